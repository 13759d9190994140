package dev.dovetail.sql.rewrite;

import static org.assertj.core.api.Assertions.assertThat;

import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/**
 * Queries on which a careless rewrite takes exponential time or space, and so would never finish.
 */
class LargeQueriesTest {
  private Connection connection;

  @BeforeEach
  void createTable() throws SQLException {
    connection = DriverManager.getConnection("jdbc:dovetail:");
    Queries.run(connection, "CREATE TABLE t (a INTEGER, b INTEGER)");
    Queries.run(connection, "INSERT INTO t VALUES (0, 1), (1, 2), (2, 0)");
  }

  @AfterEach
  void close() throws SQLException {
    connection.close();
  }

  @Test
  void tenThousandAlternativesOverTwoTables() throws SQLException {
    String alternatives =
        repeat(
            10_000, " OR ", i -> "(x.a = y.a AND x.b = %d AND y.b < %d)".formatted(i + 1, i + 2));
    assertThat(Queries.sortedRows(connection, "SELECT x.a FROM t x, t y WHERE " + alternatives))
        .containsExactly("0", "1");
  }

  @Test
  void sixtyFourTables() throws SQLException {
    String query =
        "SELECT t63.a FROM "
            + repeat(64, ", ", i -> "t t" + i)
            + " WHERE t0.a = 1 AND "
            + repeat(63, " AND ", i -> "t%d.b = t%d.a".formatted(i, i + 1));
    assertThat(Queries.rows(connection, query)).containsExactly("1");
  }

  @Test
  void eachDefinitionReadsAColumnOfTheLastTwice() throws SQLException {
    String chain =
        repeat(50, ", ", i -> "w%d AS (SELECT (a + a) %% 3 AS a FROM w%d)".formatted(i + 1, i));
    assertThat(
            Queries.rows(
                connection,
                "WITH w0 AS (SELECT a FROM t), " + chain + " SELECT a FROM w50 WHERE a = 1"))
        .containsExactly("1");
  }

  @Test
  void eachDefinitionReadsTheLastTwice() throws SQLException {
    String chain =
        repeat(
            40,
            ", ",
            i ->
                "w%d AS (SELECT a FROM w%d WHERE a < 1 UNION ALL SELECT a FROM w%2$d WHERE a >= 1)"
                    .formatted(i + 1, i));
    assertThat(
            Queries.rows(
                connection, "WITH w0 AS (SELECT a FROM t), " + chain + " SELECT count(*) FROM w40"))
        .containsExactly("3");
  }

  @Test
  void manySubqueriesThatEachNeedADomain() throws SQLException {
    String counts =
        repeat(40, " + ", i -> "(SELECT count(*) FROM t u WHERE u.a < t.a + %d)".formatted(i));
    assertThat(Queries.sortedRows(connection, "SELECT " + counts + " FROM t"))
        .containsExactly("114", "117", "119");
  }

  private static String repeat(int count, String separator, IntFunction<String> part) {
    return IntStream.range(0, count).mapToObj(part).collect(Collectors.joining(separator));
  }
}
