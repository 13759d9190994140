package dev.dovetail.release;

import dev.dovetail.core.error.SqlException;
import dev.dovetail.sql.api.Session;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Finds the argument types that each function accepts, and its result's type, by trying them. */
final class FunctionCalls {
  static final String ARROW = " -> ";

  private static final String AGGREGATES =
      "count sum avg median min max any_value var_samp variance var_pop stddev_samp stddev"
          + " stddev_pop bool_and every bool_or string_agg group_concat listagg";
  private static final String WINDOW_FUNCTIONS =
      "row_number rank dense_rank percent_rank cume_dist ntile lag lead first_value last_value"
          + " nth_value";

  /** Columns of {@link #SOURCE}, and text as a constant, since some arguments must be one. */
  private static final List<String> ARGUMENTS =
      List.of("i", "big", "dec", "dbl", "'day'", "d", "ts", "span", "b");

  private static final String SOURCE =
      " FROM (SELECT 1 AS i, CAST(1 AS BIGINT) AS big, 1.50 AS dec, 1e0 AS dbl, true AS b,"
          + " DATE '2020-01-02' AS d, TIMESTAMP '2020-01-02 03:04:05' AS ts,"
          + " INTERVAL '1' DAY AS span) t";

  private static final int MOST_ARGUMENTS = 3;

  /** Keeps the record short where a function takes anything, as concat does. */
  private static final int MOST_CALLS_OF_ONE_LENGTH = 20;

  private FunctionCalls() {}

  static List<String> list(Session session, List<String> scalarFunctions) {
    List<String> lines = new ArrayList<>();
    Stream.concat(scalarFunctions.stream(), Stream.of(AGGREGATES.split(" ")))
        .forEach(name -> addCalls(session, name + "(%s)", lines));
    Stream.of(WINDOW_FUNCTIONS.split(" "))
        .forEach(name -> addCalls(session, name + "(%s) OVER (ORDER BY i)", lines));
    return lines;
  }

  /** The call with the type of its result, or with "error". */
  static String describe(Session session, String call) {
    try {
      return call
          + ARROW
          + session.execute("DESCRIBE SELECT " + call + SOURCE).toList().getFirst().get(1);
    } catch (SqlException e) {
      return call + ARROW + "error";
    }
  }

  private static void addCalls(Session session, String template, List<String> lines) {
    List<String> lists = List.of("");
    for (int length = 0; length <= MOST_ARGUMENTS; length++) {
      List<String> accepted =
          lists.stream()
              .map(list -> describe(session, template.formatted(list)))
              .filter(line -> !line.endsWith("error"))
              .toList();
      int step = Math.ceilDiv(accepted.size(), MOST_CALLS_OF_ONE_LENGTH);
      for (int i = 0; i < accepted.size(); i += step) {
        lines.add(accepted.get(i));
      }
      lists =
          lists.stream()
              .flatMap(list ->
                  ARGUMENTS.stream().map(next -> list.isEmpty() ? next : list + ", " + next))
              .toList();
    }
  }
}
