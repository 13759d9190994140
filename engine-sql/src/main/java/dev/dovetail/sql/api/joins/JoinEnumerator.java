package dev.dovetail.sql.api.joins;

/** A search for an order of joins. */
public interface JoinEnumerator {
  /** A plan that holds every table of the problem. */
  JoinPlan order(JoinProblem problem);
}
