package dev.dovetail.sql.eval;

import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** Divides every price from -1,000.00 to 999.99, and compares with BigDecimal. */
class MoneyTest {
  private static final int PRICES = 200_000;
  private static Connection connection;

  @BeforeAll
  static void createPrices() throws SQLException {
    connection = DriverManager.getConnection("jdbc:dovetail:");
    try (Statement statement = connection.createStatement()) {
      statement.execute(
          """
          CREATE TABLE price AS
          WITH digit (d) AS (VALUES (0), (1), (2), (3), (4), (5), (6), (7), (8), (9))
          SELECT CAST(s.d * 1000 + a.d * 100 + b.d * 10 + c.d + e.d * 0.1 + f.d * 0.01 AS DECIMAL(9,2)) AS p
          FROM (VALUES (-1), (0)) s (d), digit a, digit b, digit c, digit e, digit f
          """);
      statement.execute("CREATE VIEW monthly AS SELECT p, p / 12 AS rate FROM price");
      statement.execute("CREATE TABLE stored AS SELECT p, p / 2 AS half FROM price");
    }
  }

  @AfterAll
  static void close() throws SQLException {
    connection.close();
  }

  @Test
  void aQuotientIsTheNearestDouble() throws SQLException {
    check(
        "SELECT p, p / 0.07 FROM price",
        p ->
            BigDecimal.valueOf(
                p.divide(new BigDecimal("0.07"), MathContext.DECIMAL128).doubleValue()));
  }

  @Test
  void halvesRoundAwayFromZero() throws SQLException {
    UnaryOperator<BigDecimal> half = p -> p.divide(BigDecimal.TWO, 2, RoundingMode.HALF_UP);
    check("SELECT p, round(p / 2, 2) FROM price", half);
    check("SELECT p, CAST(p / 2 AS DECIMAL(9,2)) FROM price", half);
    check("SELECT p, round(rate * 6, 2) FROM monthly", half);
    check("SELECT p, round(half, 2) FROM stored", half);
    check("SELECT p, CAST(half * 0.1 * 10 AS DECIMAL(9,2)) FROM stored", half);
    check("SELECT p, round((CAST(p AS DOUBLE) * 0.1 * 5)::numeric, 2) FROM price", half);
    check("SELECT p, round(avg(p * k), 2) FROM price, (VALUES (0), (1)) v (k) GROUP BY p", half);
  }

  @Test
  void wholeQuotientsStayWhole() throws SQLException {
    BigDecimal step = new BigDecimal("0.03");
    check("SELECT p, floor(p / 0.03) FROM price", p -> p.divide(step, 0, RoundingMode.FLOOR));
    check("SELECT p, ceil(p / 0.03) FROM price", p -> p.divide(step, 0, RoundingMode.CEILING));
    check("SELECT p, trunc(p / 3 * 100, 1) FROM price", p -> p.divide(step, 1, RoundingMode.DOWN));
    check(
        "SELECT p, floor(half, 2) FROM stored",
        p -> p.divide(BigDecimal.TWO, 2, RoundingMode.FLOOR));
  }

  /** The query gives each price and a result. */
  private static void check(String sql, UnaryOperator<BigDecimal> expected) throws SQLException {
    int count = 0;
    List<BigDecimal> wrong = new ArrayList<>();
    try (Statement statement = connection.createStatement();
        ResultSet rows = statement.executeQuery(sql)) {
      for (; rows.next(); count++) {
        BigDecimal price = rows.getBigDecimal(1);
        if (rows.getDouble(2) != expected.apply(price).doubleValue()) {
          wrong.add(price);
        }
      }
    }
    assertThat(wrong).as("prices with a wrong result in %s", sql).isEmpty();
    assertThat(count).isEqualTo(PRICES);
  }
}
