package dev.dovetail.sql.api.joins;

import java.util.List;

/** The tables of one tree of joins, and the rules for joining them. A query may have several. */
public interface JoinProblem {
  /** Between 2 and 63 tables, each with its filters. A subquery may count as one. */
  List<JoinPlan> tables();

  /**
   * Whether two plans have no table in common, a condition connects them, and joining them now
   * keeps the query's result. The order of the two does not matter.
   */
  boolean mayJoin(JoinPlan a, JoinPlan b);

  /**
   * The join of two plans, with its hash table on whichever of them makes it cheaper.
   *
   * @throws IllegalArgumentException if they have a table in common
   */
  JoinPlan join(JoinPlan a, JoinPlan b);
}
