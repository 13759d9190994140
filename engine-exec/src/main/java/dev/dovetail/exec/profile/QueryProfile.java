package dev.dovetail.exec.profile;

import dev.dovetail.exec.memory.MemoryAccount;
import dev.dovetail.exec.physical.PhysicalNode;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Queue;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CopyOnWriteArrayList;

/** A physical plan with everything that its run has measured so far. */
public final class QueryProfile {
  /** The sums that the JSON profile reports. */
  public record Totals(
      long rowsProbed,
      long rowsBuilt,
      long rowsFilterChecked,
      long largestJoinOutput,
      long peakMemoryBytes) {}

  /** One thread's work on one pipeline, in nanoseconds since the query was prepared. */
  public record Span(int sourceId, int sinkId, int thread, long startNanos, long endNanos) {}

  private final MemoryAccount memory;
  private final Map<Integer, OperatorProfile> operators = new TreeMap<>();
  private volatile OperatorProfile root;
  private final List<Replanned> replanned = new CopyOnWriteArrayList<>();
  private final Queue<Span> timeline = new ConcurrentLinkedQueue<>();
  private final long startNanos = System.nanoTime();

  public QueryProfile(PhysicalNode plan, MemoryAccount memory) {
    this.memory = memory;
    this.root = add(plan);
  }

  /** Goes on with another plan. The operators that both plans have keep their measurements. */
  public void switchTo(PhysicalNode plan) {
    root = add(plan);
    Set<Integer> kept = new HashSet<>();
    collectIds(root, kept);
    operators.keySet().retainAll(kept);
    timeline.removeIf(span -> !kept.contains(span.sourceId()) || !kept.contains(span.sinkId()));
  }

  private static void collectIds(OperatorProfile operator, Set<Integer> ids) {
    ids.add(operator.id());
    operator.children().forEach(child -> collectIds(child, ids));
  }

  /** The times that the remaining joins were planned again, to which the run adds. */
  public List<Replanned> replanned() {
    return replanned;
  }

  private OperatorProfile add(PhysicalNode node) {
    if (operators.get(node.id()) instanceof OperatorProfile known) {
      return known;
    }
    List<OperatorProfile> children = new ArrayList<>();
    for (PhysicalNode input : node.inputs()) {
      children.add(add(input));
    }
    OperatorProfile profile = new OperatorProfile(node, children, memory);
    operators.put(node.id(), profile);
    return profile;
  }

  public OperatorProfile root() {
    return root;
  }

  public OperatorProfile of(PhysicalNode node) {
    return Objects.requireNonNull(operators.get(node.id()));
  }

  /** All operators, inputs before their parents. */
  public List<OperatorProfile> operators() {
    return List.copyOf(operators.values());
  }

  /** Recorded only when the run is timed. A sink id of -1 is the query's result. */
  public List<Span> timeline() {
    return List.copyOf(timeline);
  }

  /** Records a span, given in {@link System#nanoTime}. */
  public void addSpan(int sourceId, int sinkId, int thread, long from, long to) {
    timeline.add(new Span(sourceId, sinkId, thread, from - startNanos, to - startNanos));
  }

  public Totals totals() {
    long probed = 0;
    long built = 0;
    long checked = 0;
    long largest = 0;
    for (OperatorProfile operator : operators.values()) {
      if (operator.kind().isJoin()) {
        probed += operator.counters().rowsIn.sum();
        built += operator.counters().rowsBuilt.sum();
        largest = Math.max(largest, operator.counters().rowsOut.sum());
      }
      checked += operator.filters().stream().mapToLong(filter -> filter.rowsIn().sum()).sum();
    }
    return new Totals(probed, built, checked, largest, memory.peak());
  }
}
