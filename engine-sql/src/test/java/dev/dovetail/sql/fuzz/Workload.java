package dev.dovetail.sql.fuzz;

import java.util.List;
import java.util.function.Function;

/**
 * What a fuzzer runs.
 *
 * @param tables the statements that make a database
 * @param runsPerQuery with four, each query meets every join order and every kind of join filter
 * @param batchSizes those to try besides the default
 */
record Workload(
    Function<Dice, List<String>> tables,
    Function<Dice, FuzzQuery> query,
    int runsPerQuery,
    List<Integer> batchSizes) {
  static Workload onSmallTables(Function<Dice, FuzzQuery> query, int runsPerQuery) {
    return new Workload(RandomTables::statements, query, runsPerQuery, List.of(1, 2, 3, 7, 64));
  }
}
