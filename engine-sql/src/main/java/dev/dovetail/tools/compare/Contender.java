package dev.dovetail.tools.compare;

import dev.dovetail.core.error.Cancellation;
import dev.dovetail.core.joinorder.JoinSearch;
import java.util.List;

/**
 * One way to plan and run a query. {@link OrderRace} judges it against the contender that is named
 * {@link #BASELINE} and has the same filters. Each method must end soon after its cancellation.
 */
public interface Contender {
  String BASELINE = "greedy";

  /**
   * What planning gave.
   *
   * @param searches one for each tree of joins
   * @param shape any text that is equal for two contenders only if they run the same plan
   * @param nanos the time from text to physical plan
   */
  record Planned(List<JoinSearch> searches, String shape, long nanos) {}

  /**
   * What a run returned.
   *
   * @param joinRows the rows that all its joins output
   * @param checksum of the rows as a bag, from a {@link Checksum}
   * @param nanos the run's time, which is reported only if there is no time for another run
   */
  record Answer(long joinRows, long resultRows, long checksum, long nanos) {}

  /** Such as {@code dpsub}. */
  String name();

  /** The setting of the join filters, such as {@code off}. */
  String filters();

  /** Plans the query, and runs nothing. */
  Planned plan(String sql, Cancellation cancellation);

  /** Runs the query and reads its rows. */
  Answer answer(String sql, Cancellation cancellation);

  /** Runs the query, and returns the nanoseconds that this took, without planning. */
  long time(String sql, Cancellation cancellation);
}
