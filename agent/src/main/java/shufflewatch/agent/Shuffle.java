package shufflewatch.agent;

/** Numbers the records of one shuffle. */
final class Shuffle {
  static final int ALREADY_DONE = -1;

  final int id;
  volatile Origin origin;
  private int records;
  private boolean registered;
  private boolean expired;

  Shuffle(int id, Origin origin) {
    this.id = id;
    this.origin = origin;
  }

  synchronized int nextSeq() {
    return records++;
  }

  synchronized int records() {
    return records;
  }

  synchronized boolean isRegistered() {
    return registered;
  }

  synchronized boolean hasExpired() {
    return expired;
  }

  /** The seq of the registration, or {@link #ALREADY_DONE}. */
  synchronized int register() {
    if (registered) return ALREADY_DONE;
    registered = true;
    expired = false;
    return nextSeq();
  }

  /** The seq of the expiry, or {@link #ALREADY_DONE}: Celeborn repeats it until its master agrees. */
  synchronized int expire() {
    if (!registered) return ALREADY_DONE;
    registered = false;
    expired = true;
    return nextSeq();
  }
}
