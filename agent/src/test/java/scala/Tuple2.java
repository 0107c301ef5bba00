package scala;

/** Stands in for Scala's pair, which the hooked methods return. */
public final class Tuple2 {
  private final Object first;
  private final Object second;

  public Tuple2(Object first, Object second) {
    this.first = first;
    this.second = second;
  }

  public Object _1() {
    return first;
  }

  public Object _2() {
    return second;
  }
}
