package dev.dovetail.sql.fuzz;

import java.sql.SQLException;
import java.util.List;
import java.util.Optional;

/**
 * Checks that a query's plan, printed as SQL, gives the query's rows. On DuckDB this checks every
 * rewrite without any help from our executor.
 */
final class RoundTrip {
  private final JdbcEngine dovetail;
  private final JdbcEngine duckDb;
  private int checked;
  private int unguarded;

  RoundTrip(JdbcEngine dovetail, JdbcEngine duckDb) {
    this.dovetail = dovetail;
    this.duckDb = duckDb;
  }

  /**
   * What went wrong, if anything. Dovetail also runs the plan as it was after some earlier pass.
   */
  Optional<String> problem(FuzzQuery query, List<String> expected, Dice dice) {
    if (query.sql().contains(FuzzQuery.THEN)) {
      return Optional.empty();
    }
    checked++;
    String printed = "";
    try {
      List<String> passes =
          List.of(
              dovetail
                  .query("EXPLAIN (FORMAT SQL, PASSES) " + query.sql(), true)
                  .getFirst()
                  .split(";\n\n"));
      for (String sql : List.of(dice.pick(passes), passes.getLast())) {
        printed = sql;
        if (!dovetail.query(sql, query.ordered()).equals(expected)) {
          return Optional.of("other rows on Dovetail from\n" + printed);
        }
      }
      return RandomFunctions.FOREIGN_TO_DUCKDB.matcher(query.sql()).find()
              || agreesOnDuckDb(printed, query, expected)
          ? Optional.empty()
          : Optional.of("other rows on DuckDB from\n" + printed);
    } catch (SQLException e) {
      return Optional.of(e + " from\n" + printed);
    }
  }

  /** DuckDB's optimizer is sometimes wrong, and evaluates what can fail before its guard. */
  private boolean agreesOnDuckDb(String printed, FuzzQuery query, List<String> expected)
      throws SQLException {
    try {
      if (duckDb.query(printed, query.ordered()).equals(expected)) {
        return true;
      }
    } catch (SQLException retriedBelow) {
      // The error counts only if it comes again.
    }
    try {
      return duckDb.queryUnoptimized(printed, query.ordered()).equals(expected);
    } catch (SQLException e) {
      boolean isHazard =
          !query.sql().equals(query.referenceSql()) && Hazard.ERRORS.matcher(e.getMessage()).find();
      if (!isHazard) {
        throw e;
      }
      unguarded++;
      String harmless =
          dovetail.query("EXPLAIN (FORMAT SQL) " + query.referenceSql(), true).getFirst();
      return duckDb.query(harmless, query.ordered()).equals(expected);
    }
  }

  /** The share of queries in which DuckDB ignored a guard, and so got the form that cannot fail. */
  double unguardedShare() {
    return unguarded / (checked + 10.0);
  }
}
