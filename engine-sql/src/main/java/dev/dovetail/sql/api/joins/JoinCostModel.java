package dev.dovetail.sql.api.joins;

/**
 * Says what a hash join costs. Without an enumerator of your own, DPsub finds the cheapest plan by
 * it.
 */
public interface JoinCostModel {
  /**
   * The cost of one join, without that of its inputs: a finite number, and not a negative one.
   *
   * @param probe the input whose rows are looked up
   * @param build the input that is put in a hash table
   * @param rows the join's estimated rows
   */
  double cost(JoinPlan probe, JoinPlan build, double rows);
}
