package dev.dovetail.sql.api.joins;

/**
 * One table, or a tree of joins. Its {@code toString} shows the tree. Only a {@link JoinProblem}
 * makes these.
 */
public interface JoinPlan {
  /** Its tables: bit {@code i} stands for {@code problem.tables().get(i)}. */
  long tables();

  /** The estimated rows. They depend on the tables alone, and not on the order of their joins. */
  double rows();

  /** The cost of all its joins; 0 for a table. */
  double cost();
}
