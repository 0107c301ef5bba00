package shufflewatch.agent;

import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** Reads Celeborn's, Spark's and Flink's objects by name, as the agent's class loader may not see their classes. */
final class Reflect {
  private static final ClassValue<Map<String, Method>> METHODS = new ClassValue<Map<String, Method>>() {
    @Override
    protected Map<String, Method> computeValue(Class<?> type) {
      return new ConcurrentHashMap<>();
    }
  };

  private Reflect() {}

  /** Calls a public method that takes no argument, or one int. */
  static Object call(Object target, String name, Object... intArgument) throws ReflectiveOperationException {
    Map<String, Method> known = METHODS.get(target.getClass());
    Method method = known.get(name);
    if (method == null) {
      method = intArgument.length == 0 ? target.getClass().getMethod(name) : target.getClass().getMethod(name, int.class);
      method.setAccessible(true);
      known.put(name, method);
    }
    return method.invoke(target, intArgument);
  }

  /** Reads a private field, also under the longer name that Scala gives one that an inner class uses. */
  static Object field(Object target, String name) throws ReflectiveOperationException {
    for (Class<?> type = target.getClass(); type != null; type = type.getSuperclass()) {
      for (Field field : type.getDeclaredFields()) {
        if (field.getName().equals(name) || field.getName().endsWith("$$" + name)) {
          field.setAccessible(true);
          return field.get(target);
        }
      }
    }
    throw new NoSuchFieldException(target.getClass().getName() + "." + name);
  }
}
