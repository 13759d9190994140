package dev.dovetail.sql.rewrite;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dovetail.core.optimizer.Optimizer;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

/**
 * Random nested queries give DuckDB's rows, with all passes on and with a random few off. The
 * system properties {@code rewrites.first} and {@code rewrites.count} choose other seeds.
 */
class RandomRewritesTest {
  private static final int FIRST_SEED = Integer.getInteger("rewrites.first", 0);
  private static final int QUERIES = Integer.getInteger("rewrites.count", 120);

  @Test
  void rewritesKeepTheRows() throws SQLException {
    try (Connection dovetail = DriverManager.getConnection("jdbc:dovetail:");
        Connection duckdb = Queries.openDuckDb()) {
      for (String statement : RandomQueries.schema()) {
        Queries.run(dovetail, statement);
        Queries.run(duckdb, statement);
      }
      List<String> mismatches = new ArrayList<>();
      int refereed = 0;
      for (int seed = FIRST_SEED; seed < FIRST_SEED + QUERIES; seed++) {
        String query = new RandomQueries(seed).next();
        String reference = outcome(duckdb, query);
        // DuckDB refuses some correlated outer joins. The two runs here must still agree.
        boolean refused = isError(reference);
        refereed += refused ? 0 : 1;
        for (String disabled : List.of("", somePasses(seed))) {
          Queries.run(dovetail, "SET disabled_rewrites = '" + disabled + "'");
          String actual = outcome(dovetail, query);
          reference = refused && disabled.isEmpty() ? actual : reference;
          if (isError(actual) || !actual.equals(reference)) {
            mismatches.add(
                "seed %d without [%s]: %s%n  gave %s%n  not  %s%n"
                    .formatted(seed, disabled, query, actual, reference));
            break;
          }
        }
      }
      mismatches.sort(Comparator.comparingInt(String::length));
      assertThat(mismatches).isEmpty();
      assertThat(refereed).isGreaterThan(QUERIES * 3 / 4);
    }
  }

  private static String somePasses(int seed) {
    SplittableRandom random = new SplittableRandom(seed);
    return Optimizer.optionalPasses().stream()
        .filter(_ -> random.nextInt(4) == 0)
        .collect(Collectors.joining(","));
  }

  /** The sorted rows, or the error. */
  private static String outcome(Connection connection, String query) {
    try {
      return Queries.sortedRows(connection, query).toString();
    } catch (SQLException e) {
      return "error: " + e.getMessage();
    }
  }

  private static boolean isError(String outcome) {
    return outcome.startsWith("error");
  }
}
