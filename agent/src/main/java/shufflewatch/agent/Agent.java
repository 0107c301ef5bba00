package shufflewatch.agent;

import java.lang.instrument.Instrumentation;

/** What {@code -javaagent} starts. No thread or connection is made until Celeborn starts in this JVM. */
public final class Agent {
  private Agent() {}

  public static void premain(String options, Instrumentation instrumentation) {
    long started = System.nanoTime();
    try {
      Hooks.observer = new Observer(Settings.parse(options, System.getenv()));
      instrumentation.addTransformer(new HookInstaller());
    } catch (IllegalArgumentException badSetting) {
      Log.line("Not reporting: " + badSetting.getMessage());
    } catch (Throwable fault) {
      // Anything thrown from here would stop the JVM from starting.
      Log.line("Not reporting: " + fault);
    }
    Cost.spentSince(started);
  }
}
