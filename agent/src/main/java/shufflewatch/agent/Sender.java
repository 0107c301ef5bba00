package shufflewatch.agent;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.locks.LockSupport;

/** The thread that takes one application's reports to the server, until the application or the JVM ends. */
final class Sender {
  /** Encoded, this stays under the 1 MB that proxies allow by default. */
  private static final long BATCH_WEIGHT = 700_000;
  private static final int LOSSES_PER_REQUEST = 1_000;
  private static final long IDLE_MILLIS = 1_000;
  private static final long FIRST_RETRY_MILLIS = 250;
  private static final long LONGEST_RETRY_MILLIS = 15_000;
  /** How long a stopped application's reports wait for the server, in a JVM that lives on. */
  private static final long LINGER_MILLIS = 600_000;

  private final Settings settings;
  private final Application application;
  private final Outbox outbox;
  private final IngestClient client;
  private final Status status;
  private final Thread thread = new Thread(this::run, "shufflewatch-sender");
  private final Thread exitHook = new Thread(this::flushAtExit, "shufflewatch-exit");

  private volatile long abandonAt = Long.MAX_VALUE;
  private volatile boolean jvmIsExiting;

  /** Taken from the outbox, and kept until the server has answered. */
  private List<Report> batch = new ArrayList<>();
  /** Shuffles whose record count goes with the next request, so that the server can tell that a tail is missing. */
  private final Set<Shuffle> toCount = new LinkedHashSet<>();
  private long retryMillis = FIRST_RETRY_MILLIS;

  Sender(Settings settings, Application application) {
    this.settings = settings;
    this.application = application;
    outbox = application.outbox;
    client = new IngestClient(settings, application.celeborn.appId);
    status = new Status(settings, application.celeborn, outbox);
  }

  void start() {
    Runtime.getRuntime().addShutdownHook(exitHook);
    thread.setDaemon(true);
    thread.start();
  }

  /** Asks for the rest to be sent, without waiting for it. */
  void finish() {
    abandonAfter(LINGER_MILLIS);
  }

  static long now() {
    return NANOSECONDS.toMillis(System.nanoTime());
  }

  private synchronized void abandonAfter(long millis) {
    abandonAt = Math.min(abandonAt, now() + millis);
    LockSupport.unpark(thread);
  }

  private void flushAtExit() {
    jvmIsExiting = true;
    // The last third is for signing off.
    abandonAfter(settings.flushMillis * 2 / 3);
    try {
      MILLISECONDS.timedJoin(thread, settings.flushMillis);
    } catch (InterruptedException interrupted) {
      Thread.currentThread().interrupt();
    }
    if (thread.isAlive()) Log.line("The server did not answer in time, so the last reports may be missing.");
  }

  private void run() {
    try {
      status.started();
      while (abandonAt == Long.MAX_VALUE) sendWhileRunning();
      sendTheRest();
      status.ended();
    } catch (Throwable fault) {
      // Spark and Flink end the JVM on an uncaught exception.
      Log.line("Stopped reporting: " + fault);
    }
    try {
      Runtime.getRuntime().removeShutdownHook(exitHook);
    } catch (IllegalStateException alreadyExiting) {
      // The hook is running, and returns now.
    }
  }

  private void sendWhileRunning() {
    try {
      send(false);
      if (outbox.isEmpty()) pause(IDLE_MILLIS);
    } catch (IOException failure) {
      pause(backOff(failure));
    }
  }

  private void sendTheRest() {
    application.describeEnd();
    toCount.addAll(outbox.waitingShuffles());
    while (true) {
      boolean outOfTime = now() >= abandonAt;
      boolean exiting = jvmIsExiting;
      if (outOfTime) dropWhatIsLeft();
      try {
        if (send(true)) return;
      } catch (IOException failure) {
        // A server that is down must not hold up every job's exit.
        if (outOfTime || (exiting && !(failure instanceof IngestClient.Busy))) {
          status.failed(failure);
          dropWhatIsLeft();
          return;
        }
        pause(Math.min(backOff(failure), abandonAt - now()));
      }
    }
  }

  /** Makes one request, if there is anything to say. True once it has signed off. */
  private boolean send(boolean finishing) throws IOException {
    if (batch.isEmpty()) batch = outbox.take(BATCH_WEIGHT);
    toCount.addAll(outbox.takeShufflesWithLosses(LOSSES_PER_REQUEST - toCount.size()));
    for (Report report : batch) toCount.add(report.shuffle());
    toCount.remove(null);
    boolean signOff = finishing && outbox.isEmpty() && !outbox.hasLossesToTell();
    boolean beat = signOff || status.heartbeatIsDue();

    List<Report> request = new ArrayList<>(batch);
    for (Shuffle shuffle : toCount) {
      request.add(application.report("shuffle.progress", shuffle).with("records", shuffle.records()));
    }
    if (beat) request.add(status.heartbeat(signOff));
    if (request.isEmpty()) return false;

    IngestClient.Refused refused = client.post(request);
    // Counts and heartbeats never were in the outbox, and the next ones replace them.
    refused.reports.retainAll(batch);
    batch.removeAll(refused.reports);
    outbox.drop(refused.reports);
    outbox.release(batch);
    status.answered(batch.size(), beat, refused.reason);
    batch.clear();
    toCount.clear();
    retryMillis = FIRST_RETRY_MILLIS;
    return signOff;
  }

  private void dropWhatIsLeft() {
    outbox.drop(batch);
    outbox.drop(outbox.take(Long.MAX_VALUE));
    batch.clear();
  }

  private long backOff(IOException failure) {
    status.failed(failure);
    long asked = failure instanceof IngestClient.Busy ? ((IngestClient.Busy) failure).retryAfterMillis : 0;
    long wait = Math.min(Math.max(asked, retryMillis), LONGEST_RETRY_MILLIS);
    retryMillis = Math.min(retryMillis * 2, LONGEST_RETRY_MILLIS);
    // Many drivers lose the server at the same moment, and should not all come back at once.
    return wait + ThreadLocalRandom.current().nextLong(wait / 4);
  }

  private static void pause(long millis) {
    // A stray interrupt would otherwise end every later pause at once.
    Thread.interrupted();
    LockSupport.parkNanos(MILLISECONDS.toNanos(millis));
  }
}
