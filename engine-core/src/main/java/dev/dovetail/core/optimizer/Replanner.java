package dev.dovetail.core.optimizer;

import dev.dovetail.core.plan.Plan;
import dev.dovetail.core.plan.SharedScan;
import java.util.Map;

/** Orders the remaining joins of a running query again, now that some inputs' sizes are known. */
public interface Replanner {
  /**
   * What the search found. Both costs are of the remaining joins, with the true sizes.
   *
   * @param costAsItStands if the joins keep their order
   */
  record Revision(Plan plan, double cost, double costAsItStands) {}

  /**
   * @param rest the optimized plan, with a shared scan in place of each part that has finished
   * @param rows the true size of each of those scans
   */
  Revision replan(Plan rest, Map<SharedScan, Long> rows);
}
