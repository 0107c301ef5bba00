package shufflewatch.agent;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/** How sending is going: told to the server in heartbeats, and to the job's log once per change. */
final class Status {
  private static final int HEARTBEAT_SECONDS = 30;
  private static final int MAX_PROBLEM_LENGTH = 500;

  private final Settings settings;
  private final Celeborn celeborn;
  private final Outbox outbox;
  private long nextHeartbeat = Sender.now();
  private long sent;
  private boolean failing;
  private boolean toldOfRefusal;

  Status(Settings settings, Celeborn celeborn, Outbox outbox) {
    this.settings = settings;
    this.celeborn = celeborn;
    this.outbox = outbox;
  }

  void started() {
    Log.line("Reporting " + celeborn.appId + " of cluster " + settings.cluster + " to "
        + (settings.dryRun ? "this log only" : settings.ingestUrl) + ".");
    if (!celeborn.checkEnabled) {
      Log.line("Celeborn's integrity check is off, so nothing can be verified. Set "
          + "celeborn.client.shuffle.integrityCheck.enabled to true (in Spark, with the prefix \"spark.\").");
    }
  }

  void ended() {
    Log.line("Sent " + sent + " reports and dropped " + outbox.dropped() + ", taking " + Cost.describe() + ".");
  }

  void failed(IOException failure) {
    String reason = failure.getClass() == IOException.class || failure instanceof IngestClient.Busy
        ? failure.getMessage()
        : failure.toString();
    if (!failing) Log.line("Cannot send to " + settings.ingestUrl + ": " + reason + ". Will keep trying.");
    failing = true;
  }

  /** @param refusal why a record was refused, or null */
  void answered(int taken, boolean withHeartbeat, String refusal) {
    sent += taken;
    if (withHeartbeat) nextHeartbeat = Sender.now() + HEARTBEAT_SECONDS * 1000L;
    if (refusal != null && !toldOfRefusal) Log.line("The server refused a report: " + refusal);
    toldOfRefusal |= refusal != null;
    // Waiting for a heartbeat keeps a server that comes and goes to two lines per interval.
    if (withHeartbeat && failing) {
      Log.line("Sending again.");
      failing = false;
    }
  }

  boolean heartbeatIsDue() {
    return Sender.now() >= nextHeartbeat;
  }

  Report heartbeat(boolean signOff) {
    List<String> problems = new ArrayList<>();
    if (Hooks.fault != null) problems.add(Report.shorten(Hooks.fault, MAX_PROBLEM_LENGTH));
    String version = celeborn.version == null ? "" : " " + celeborn.version;
    return Report.of("agent.heartbeat", settings.cluster)
        .with("name", celeborn.appId)
        .with("kind", "jvm")
        .with("intervalSeconds", HEARTBEAT_SECONDS)
        .with("version", Agent.class.getPackage().getImplementationVersion())
        .with("detail", "Celeborn" + version + ", integrity check " + (celeborn.checkEnabled ? "on" : "off"))
        .with("problems", problems)
        .with("dropped", outbox.dropped())
        .with("signOff", signOff);
  }
}
