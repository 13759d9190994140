package dev.dovetail.exec.profile;

import dev.dovetail.exec.memory.MemoryAccount;
import dev.dovetail.exec.physical.PhysicalNode;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;

/**
 * One operator of a plan with its measurements. A join's children are its probe, then its build
 * side.
 */
public final class OperatorProfile {
  private final PhysicalNode node;
  private final List<OperatorProfile> children;
  private final MemoryAccount memory;
  private final MemoryAccount scratch;
  private final Counters counters = new Counters();
  private final List<FilterProfile> filters = new CopyOnWriteArrayList<>();

  OperatorProfile(PhysicalNode node, List<OperatorProfile> children, MemoryAccount queryMemory) {
    this.node = node;
    this.children = children;
    this.memory = queryMemory.child(name());
    this.scratch = memory.temporary();
  }

  /** A profile of the same node, for work whose counts no report should show. */
  public OperatorProfile unreported() {
    return new OperatorProfile(node, List.of(), memory);
  }

  public PhysicalNode node() {
    return node;
  }

  public int id() {
    return node.id();
  }

  public OperatorKind kind() {
    return OperatorKind.of(node);
  }

  public String name() {
    return kind().label();
  }

  /** The table, conditions, keys or expressions, on one line. */
  public String detail() {
    return OperatorDetails.of(node);
  }

  /** The planner's estimate, which takes no account of join filters. */
  public double estimatedRows() {
    return node.header().estimatedRows();
  }

  public Counters counters() {
    return counters;
  }

  public MemoryAccount memory() {
    return memory;
  }

  /** The part of {@link #memory} that is returned when a pipeline ends. */
  public MemoryAccount scratch() {
    return scratch;
  }

  public long peakMemoryBytes() {
    return memory.peak();
  }

  public List<OperatorProfile> children() {
    return children;
  }

  /** The join filters that this scan applied. They are chosen while the query runs. */
  public List<FilterProfile> filters() {
    return filters;
  }

  /**
   * The filters in the order in which they mostly ran, which a scan changes as it goes. An earlier
   * filter meets more rows, or as many if it removes none.
   */
  public List<FilterProfile> filtersAsRun() {
    return filters.stream()
        .sorted(
            Comparator.<FilterProfile>comparingLong(
                    each -> -each.rowsIn().sum() - each.rowsUntested().sum())
                .thenComparingLong(FilterProfile::rowsRemoved))
        .toList();
  }
}
