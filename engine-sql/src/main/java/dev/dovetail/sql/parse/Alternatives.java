package dev.dovetail.sql.parse;

import dev.dovetail.core.error.Suggestions;
import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;

/**
 * What to write in place of SQL that other systems have and Dovetail lacks. Each answer ends an
 * error message. A name that is listed here is spelled rightly, so it never gets a "did you mean".
 */
public final class Alternatives {
  private static final Map<String, String> CLAUSES =
      table(
          """
          APPLY: write CROSS JOIN LATERAL, or LEFT JOIN LATERAL ... ON TRUE
          ANY JOIN: write SEMI JOIN, or keep one match with DISTINCT ON
          AT TIME ZONE, WITH TIME ZONE: times have no zone, so add an INTERVAL
          BY NAME: list the columns in the same order
          COLLATE: text compares by its bytes, so use lower(x) to ignore case
          COLUMNS with a pattern: list the columns, or write COLUMNS(* EXCLUDE (a, b))
          COLUMNS: list the columns, or write * EXCLUDE (a, b)
          CONNECT, START WITH: write WITH RECURSIVE
          CYCLE: UNION without ALL ends a cycle, or carry the path as text and test it
          SEARCH: carry a depth or a path as a column, and sort by it
          USING KEY: keep every round's rows, and choose among them with QUALIFY
          DIV: write a // b
          FOR: a query takes no locks, so leave out FOR UPDATE
          GLOB: write LIKE
          GROUP BY DISTINCT: list each set once in GROUPING SETS
          INTO: write CREATE TABLE name AS query
          LIMIT with a comma: write LIMIT count OFFSET skipped
          MINUS: write EXCEPT
          OVERLAPS: write start1 < end2 AND start2 < end1
          PERCENT: write USING SAMPLE 10%, or QUALIFY cume_dist() OVER (ORDER BY key) <= 0.1
          POSITIONAL: join on row_number() OVER ()
          REGEXP, RLIKE, SIMILAR, SUBSTRING with a SIMILAR pattern: write text ~ 'pattern', or call regexp_extract
          STRAIGHT_JOIN: write JOIN, after SET join_order = 'written'
          SYMMETRIC: write BETWEEN least(a, b) AND greatest(a, b)
          WITH ORDINALITY: select row_number() OVER ()
          WITH ROLLUP: write GROUP BY ROLLUP (keys)
          XOR: write a <> b for conditions, or xor(a, b) for integers
          a list, an array type: write IN (a, b), or rows in VALUES
          a struct: give each field a column
          """);

  private static final Map<String, String> STATEMENTS =
      table(
          """
          ATTACH, DETACH, CHECKPOINT: EXPORT DATABASE keeps the tables, and IMPORT DATABASE restores them
          PREPARE, EXECUTE, DEALLOCATE, DECLARE: prepare the statement in JDBC or the Java API, with ? for each value
          INSTALL, LOAD: there are no extensions, and COPY reads a file into a table
          CREATE FUNCTION, CREATE MACRO, CREATE PROCEDURE: name a query with CREATE VIEW, or register a function in Java
          PRAGMA, SHOW CREATE: write SHOW TABLES, DESCRIBE name or SET
          MERGE: write INSERT with ON CONFLICT, or UPDATE with FROM
          SAVEPOINT, RELEASE: ROLLBACK undoes the whole transaction
          PIVOT_WIDER: write PIVOT
          PIVOT_LONGER: write UNPIVOT
          UPSERT: write INSERT or UPDATE
          """);

  private static final Map<String, String> FUNCTIONS =
      table(
          """
          array_agg, list, json_agg, jsonb_agg, json_group_array, collect_list, collect_set: there are no lists, but string_agg joins values as text
          unnest, explode, string_split, str_split, split, string_to_array, string_to_table, regexp_split_to_array, regexp_split_to_table: there are no lists, but split_part(text, ',', i) with i from generate_series gives each part a row
          array, list_value, list_contains, array_contains, array_length, cardinality: there are no lists, so give each value a row
          generate_series, range: it gives rows, so call it in FROM
          columns: list the columns, or write * EXCLUDE (a, b)
          crosstab: write PIVOT
          histogram: count the rows of each value with GROUP BY
          product: write exp(sum(ln(x)))
          geomean, geometric_mean: write exp(avg(ln(x)))
          mad: write median(abs(x - m)), where m is the median
          stdev, std: write stddev
          var: write variance
          total, fsum, ksum: write sum
          favg: write avg
          isnull, nvl2, iff, decode: write coalesce or CASE
          rand: write random()
          sysdate, curdate, clock_timestamp, statement_timestamp: write now() or current_date
          dateadd, adddate, timestampadd, add_months, date_sub, datesub: add an INTERVAL, or call date_diff
          date_format, format_date: write strftime
          str_to_date, parse_date: write strptime
          datetime, convert, to_number, to_varchar, str, text, int, float, bool: write CAST(x AS type)
          timezone: times have no zone, so add an INTERVAL
          charindex, locate: write strpos
          lcase: write lower
          ucase: write upper
          mid: write substring
          truncate: write trunc
          regexp_match: write regexp_extract
          hash, sha1, sha256: write md5(x)
          setseed: a sample takes a seed, as in REPEATABLE (1)
          read_xlsx, read_excel: save the sheet as CSV, and call read_csv
          parquet_scan: write read_parquet
          duckdb_tables, duckdb_columns, pragma_table_info: write SHOW TABLES or DESCRIBE
          """);

  /** Functions that have no stand-in, and whose names are one slip away from one of ours. */
  private static final Set<String> LOOK_ALIKES =
      Keywords.words(
          """
          acosd acosh asind asinh atan2d atand atanh bin cosd cotd fmod log1p make_timestamptz map
          rlike row sem sind tand wavg
          """);

  private Alternatives() {}

  /** For the name by which a clause or a statement is refused; empty if nothing comes near. */
  static String forFeature(String name) {
    return CLAUSES.getOrDefault(name, STATEMENTS.getOrDefault(name, ""));
  }

  static boolean isStatement(String word) {
    return STATEMENTS.containsKey(word);
  }

  /**
   * For a function that does not exist: what to use instead, or else the name it was meant to be.
   */
  public static String forFunction(String name, Collection<String> known) {
    return FUNCTIONS.getOrDefault(
        name,
        LOOK_ALIKES.contains(name) || known.contains(name)
            ? ""
            : Suggestions.ifMistyped(name, known));
  }

  /** Each line has names with commas between them, a colon, and the advice for them all. */
  private static Map<String, String> table(String lines) {
    Map<String, String> advice = new HashMap<>();
    for (String line : lines.lines().toList()) {
      int colon = line.indexOf(": ");
      for (String name : line.substring(0, colon).split(", ", -1)) {
        advice.put(name, "; " + line.substring(colon + 2));
      }
    }
    return advice;
  }
}
