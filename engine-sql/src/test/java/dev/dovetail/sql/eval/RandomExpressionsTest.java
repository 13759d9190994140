package dev.dovetail.sql.eval;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.dovetail.core.error.SqlException;
import dev.dovetail.sql.api.Database;
import dev.dovetail.sql.api.Result;
import dev.dovetail.sql.api.Session;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/**
 * Random expressions against DuckDB, over a table that is a quarter NULL, with fast paths on and
 * off. {@code -Dexpressions.seed} and {@code -Dexpressions.rounds} make a longer or different run.
 */
class RandomExpressionsTest {
  /** Enough that {@code note} is stored as plain text, while {@code tag} has a dictionary. */
  private static final int ROWS = 1_600;

  private static final int ROUNDS = Integer.getInteger("expressions.rounds", 200);

  private final Random random = new Random(Long.getLong("expressions.seed", 1));
  private final RandomExpressions expressions = new RandomExpressions(random);
  private final Database database = Database.open();
  private final Session fast = database.connect();
  private final Session general = database.connect();
  private Connection duckDb;

  @BeforeEach
  void load() throws SQLException {
    duckDb = DriverManager.getConnection("jdbc:duckdb:");
    String create =
        "CREATE TABLE t (id INTEGER NOT NULL, flag BOOLEAN, i INTEGER, big BIGINT, price DECIMAL(9,2), rate DECIMAL(4,3), wide DECIMAL(30,2), f DOUBLE, tag VARCHAR, note VARCHAR, born DATE)";
    String insert =
        IntStream.range(0, ROWS)
            .mapToObj(this::randomRow)
            .collect(Collectors.joining(", ", "INSERT INTO t VALUES ", ""));
    try (Statement statement = duckDb.createStatement()) {
      statement.execute("SET integer_division = true; SET threads = 1; " + create + "; " + insert);
      // Its optimizer drops the rows with a NULL x from: WHERE NULLIF('', x) IN ('a', '').
      statement.execute("PRAGMA disable_optimizer");
    }
    fast.execute(create).close();
    fast.execute(insert).close();
    fast.execute("SET batch_size = 500").close();
    general.execute("SET fast_paths = false").close();
  }

  @AfterEach
  void close() throws SQLException {
    duckDb.close();
    database.close();
  }

  @Test
  void valuesEqualDuckDbs() throws SQLException {
    for (int round = 0; round < ROUNDS; round++) {
      String sql = "SELECT " + expressions.value() + " FROM t ORDER BY id";
      List<Object> expected = askDuckDb(sql);
      assertSameValues(expected, ask(fast, sql), sql);
      assertSameValues(expected, ask(general, sql), sql);
    }
  }

  @Test
  void theRowsWhereAConditionIsTrueFalseAndNullAreTheTable() throws SQLException {
    for (int round = 0; round < ROUNDS / 2; round++) {
      String condition = expressions.condition();
      String select = "SELECT id FROM t WHERE ";
      List<Object> expected = askDuckDb("SELECT id FROM t WHERE " + condition + " ORDER BY id");
      for (Session session : List.of(fast, general)) {
        List<Object> all = ask(session, select + condition + " ORDER BY id");
        assertEquals(expected, all, condition);
        all.addAll(ask(session, select + "NOT " + condition));
        all.addAll(ask(session, select + condition + " IS NULL"));
        assertThat(new HashSet<>(all)).as(condition).hasSize(ROWS).hasSameSizeAs(all);
      }
    }
  }

  private static void assertSameValues(List<Object> expected, List<Object> actual, String sql) {
    assertEquals(expected.size(), actual.size(), sql);
    for (int id = 0; id < expected.size(); id++) {
      assertEquals(expected.get(id), actual.get(id), "id " + id + " of " + sql);
    }
  }

  private List<Object> askDuckDb(String sql) throws SQLException {
    List<Object> values = new ArrayList<>();
    try (Statement statement = duckDb.createStatement();
        ResultSet rows = statement.executeQuery(sql)) {
      while (rows.next()) {
        values.add(comparable(rows.getObject(1)));
      }
    } catch (SQLException e) {
      throw new SQLException(sql, e);
    }
    return values;
  }

  private static List<Object> ask(Session session, String sql) {
    List<Object> values = new ArrayList<>();
    try (Result rows = session.execute(sql)) {
      while (rows.next()) {
        values.add(comparable(rows.getObject(0)));
      }
    } catch (SqlException e) {
      throw new AssertionError(sql, e);
    }
    return values;
  }

  /** Numbers compare by value, since the two engines may choose different types for them. */
  private static Object comparable(Object value) {
    return value instanceof Number
        ? new BigDecimal(value.toString()).stripTrailingZeros()
        : value == null ? null : value.toString();
  }

  private String randomRow(int id) {
    return Stream.of(
            "" + random.nextBoolean(),
            "" + random.nextInt(-4, 5),
            ""
                + (random.nextBoolean()
                    ? random.nextInt(-3, 4)
                    : random.nextLong(-6_000_000_000L, 6_000_000_000L)),
            BigDecimal.valueOf(25L * random.nextInt(-40, 41), 2).toString(),
            BigDecimal.valueOf(random.nextInt(-999, 1000), 3).toString(),
            new BigDecimal(new BigInteger(id < ROWS / 2 ? 10 : 80, random), 2)
                .multiply(BigDecimal.valueOf(random.nextInt(-1, 2)))
                .toPlainString(),
            "" + random.nextInt(-20, 21) / 4.0,
            "'" + text(random.nextInt(3)) + "'",
            "'" + text(random.nextInt(12)) + id + "'",
            "DATE '"
                + LocalDate.of(random.nextBoolean() ? 2000 : 1969, 1, 1)
                    .plusDays(random.nextInt(500))
                + "'")
        .map(value -> random.nextInt(4) == 0 ? "NULL" : value)
        .collect(Collectors.joining(", ", "(" + id + ", ", ")"));
  }

  private String text(int length) {
    return random
        .ints(length, 0, 6)
        .mapToObj(i -> "aabé _".substring(i, i + 1))
        .collect(Collectors.joining());
  }
}
