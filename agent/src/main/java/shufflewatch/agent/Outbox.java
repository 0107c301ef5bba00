package shufflewatch.agent;

import java.util.ArrayList;
import java.util.Collection;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicLong;

/**
 * Reports that the server has not yet taken, bounded in bytes. Any thread adds without waiting, and one thread takes.
 * Urgent reports go first and have room of their own, so that a flood of mappers cannot push out a failed read.
 */
final class Outbox {
  private static final int MAX_SHUFFLES_WITH_LOSSES = 100_000;

  private final long capacity;
  private final Queue<Report> urgent = new ConcurrentLinkedQueue<>();
  private final Queue<Report> ordinary = new ConcurrentLinkedQueue<>();
  private final Set<Shuffle> withLosses = ConcurrentHashMap.newKeySet();
  private final AtomicLong weight = new AtomicLong();
  private final AtomicLong dropped = new AtomicLong();

  Outbox(long capacity) {
    this.capacity = capacity;
  }

  void add(Report report) {
    offer(ordinary, report, capacity - capacity / 8);
  }

  void addUrgent(Report report) {
    offer(urgent, report, capacity);
  }

  /** The next reports up to a weight, and at least one if there are any. They keep their room until released. */
  List<Report> take(long maxWeight) {
    List<Report> batch = new ArrayList<>();
    long taken = 0;
    while (true) {
      Queue<Report> queue = urgent.isEmpty() ? ordinary : urgent;
      Report next = queue.peek();
      if (next == null || (!batch.isEmpty() && taken + next.weight() > maxWeight)) return batch;
      taken += next.weight();
      batch.add(queue.remove());
    }
  }

  void release(Collection<Report> reports) {
    for (Report report : reports) weight.addAndGet(-report.weight());
  }

  /** Releases reports that the server will never have. */
  void drop(Collection<Report> reports) {
    release(reports);
    for (Report report : reports) noteLoss(report);
  }

  /** Shuffles that have lost a report since they were last taken. */
  Set<Shuffle> takeShufflesWithLosses(int limit) {
    Set<Shuffle> taken = new LinkedHashSet<>();
    for (Iterator<Shuffle> all = withLosses.iterator(); all.hasNext() && taken.size() < limit; all.remove()) {
      taken.add(all.next());
    }
    return taken;
  }

  /** Shuffles that have reports waiting. */
  Set<Shuffle> waitingShuffles() {
    Set<Shuffle> waiting = new LinkedHashSet<>();
    for (Report report : urgent) waiting.add(report.shuffle());
    for (Report report : ordinary) waiting.add(report.shuffle());
    waiting.remove(null);
    return waiting;
  }

  boolean hasLossesToTell() {
    return !withLosses.isEmpty();
  }

  boolean isEmpty() {
    return urgent.isEmpty() && ordinary.isEmpty();
  }

  long dropped() {
    return dropped.get();
  }

  private void offer(Queue<Report> queue, Report report, long limit) {
    if (weight.addAndGet(report.weight()) <= limit) {
      queue.add(report);
    } else {
      weight.addAndGet(-report.weight());
      noteLoss(report);
    }
  }

  private void noteLoss(Report report) {
    dropped.incrementAndGet();
    if (report.shuffle() != null && withLosses.size() < MAX_SHUFFLES_WITH_LOSSES) withLosses.add(report.shuffle());
  }
}
