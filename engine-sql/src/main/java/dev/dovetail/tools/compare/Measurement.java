package dev.dovetail.tools.compare;

import dev.dovetail.core.joinorder.JoinSearch;
import java.util.Collections;
import java.util.List;

/**
 * One query as one contender ran it.
 *
 * @param plan with the median of the warm planning times; empty if planning was itself stopped
 */
public record Measurement(Contender contender, Contender.Planned plan, Ending ending) {

  /** How the runs ended. */
  public sealed interface Ending {}

  /**
   * The query ran to its end.
   *
   * @param runNanos the timed runs, round by round; only the first run if there was no time for
   *     more
   */
  public record Finished(long joinRows, long resultRows, long checksum, List<Long> runNanos)
      implements Ending {
    public long medianNanos() {
      return median(runNanos);
    }

    /** From the fastest run to the slowest. */
    public long spreadNanos() {
      return Collections.max(runNanos) - Collections.min(runNanos);
    }
  }

  /**
   * The query ran away, and met the limit on time or on memory.
   *
   * @param afterNanos how long it had run
   */
  public record Stopped(String reason, long afterNanos) implements Ending {}

  public List<JoinSearch> searches() {
    return plan.searches();
  }

  public long plansConsidered() {
    return searches().stream().mapToLong(JoinSearch::plansConsidered).sum();
  }

  public double estimatedCost() {
    return searches().stream().mapToDouble(JoinSearch::cost).sum();
  }

  public boolean isBaseline() {
    return contender.name().equals(Contender.BASELINE);
  }

  /** The contender's name, which admits it if an exact search had to leave a graph to greedy. */
  public String title() {
    boolean fellBack =
        !isBaseline()
            && searches().stream()
                .anyMatch(search -> search.algorithm() == JoinSearch.Algorithm.GREEDY);
    return contender.name() + (fellBack ? " (greedy)" : "");
  }

  static long median(List<Long> values) {
    List<Long> sorted = values.stream().sorted().toList();
    return (sorted.get((sorted.size() - 1) / 2) + sorted.get(sorted.size() / 2)) / 2;
  }
}
