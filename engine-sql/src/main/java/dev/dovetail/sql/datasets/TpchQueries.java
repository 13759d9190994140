package dev.dovetail.sql.datasets;

import dev.dovetail.core.error.ErrorCode;
import dev.dovetail.core.error.SqlException;

/** The 22 TPC-H queries with their validation parameters, from the generator library. */
public final class TpchQueries {
  public static final int COUNT = 22;

  private TpchQueries() {}

  /** One SELECT statement in standard SQL, without a semicolon. */
  public static String text(int number) {
    if (number < 1 || number > COUNT) {
      throw new SqlException(
          ErrorCode.INVALID_ARGUMENT, "TPC-H has queries 1 to " + COUNT + ", not " + number);
    }
    // The library spells two literals as only Trino does, and makes a view for query 15.
    return Resources.text("/io/trino/tpch/queries/q" + number + ".sql")
        .replaceAll("(?m)^--.*\\R", "")
        .replaceAll("(?i)decimal '([0-9.]+)'", "$1")
        .replaceAll("(?i)date\\(('[0-9-]+')\\)", "DATE $1")
        .replaceAll("(?s)CREATE OR REPLACE VIEW (\\w+) AS(.*?);\\s*", "WITH $1 AS ($2)\n")
        .replace(";", "")
        .strip();
  }
}
