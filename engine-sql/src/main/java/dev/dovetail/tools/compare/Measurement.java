package dev.dovetail.tools.compare;

import dev.dovetail.core.joinorder.JoinSearch;
import dev.dovetail.core.settings.JoinFilters;
import dev.dovetail.core.settings.JoinOrder;
import java.util.List;
import java.util.Locale;

/**
 * One query under one join order and one setting of the join filters.
 *
 * @param searches one for each tree of joins; none if planning was itself stopped
 * @param planningNanos the median time from text to physical plan
 */
public record Measurement(
    JoinOrder order,
    JoinFilters filters,
    List<JoinSearch> searches,
    long planningNanos,
    Ending ending) {

  /** How the runs ended. */
  public sealed interface Ending {}

  /**
   * The query ran to its end.
   *
   * @param joinRows the rows that all its joins output
   * @param checksum of the rows as a bag, whatever their order
   * @param runNanos the warm runs' times, ascending; only the first run's if there was no time for
   *     more
   */
  public record Finished(long joinRows, long resultRows, long checksum, List<Long> runNanos)
      implements Ending {
    public long medianNanos() {
      return median(runNanos);
    }

    /** From the fastest run to the slowest. */
    public long spreadNanos() {
      return runNanos.getLast() - runNanos.getFirst();
    }
  }

  /** The query ran away, and met the limit on time or on memory. */
  public record Stopped(String reason) implements Ending {}

  public long plansConsidered() {
    return searches.stream().mapToLong(JoinSearch::plansConsidered).sum();
  }

  public double estimatedCost() {
    return searches.stream().mapToDouble(JoinSearch::cost).sum();
  }

  /** The order's name, which admits it if DPsub had to leave a graph to greedy. */
  public String title() {
    boolean fellBack =
        order == JoinOrder.DPSUB
            && searches.stream().anyMatch(search -> !search.algorithm().isExact());
    return order.name().toLowerCase(Locale.ROOT) + (fellBack ? " (greedy)" : "");
  }

  static long median(List<Long> values) {
    List<Long> sorted = values.stream().sorted().toList();
    return sorted.isEmpty()
        ? 0
        : (sorted.get((sorted.size() - 1) / 2) + sorted.get(sorted.size() / 2)) / 2;
  }
}
