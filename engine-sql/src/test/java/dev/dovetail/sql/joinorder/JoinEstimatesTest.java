package dev.dovetail.sql.joinorder;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dovetail.exec.profile.OperatorProfile;
import dev.dovetail.sql.session.Engine;
import dev.dovetail.sql.session.SqlSession;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Joins that the assumptions of even keys and independent columns put at least tenfold wrong. */
class JoinEstimatesTest {
  private static final Engine ENGINE = Engine.open();
  private static final SqlSession SESSION = ENGINE.connect();

  @BeforeAll
  static void createTables() {
    SESSION.execute(
        """
        CREATE TABLE digits AS SELECT * FROM (VALUES (0), (1), (2), (3), (4), (5), (6), (7), (8), (9)) t(n);
        CREATE TABLE numbers AS
          SELECT n, n * 7919 % 20011 AS r FROM (
            SELECT 10000 * a.n + 1000 * b.n + 100 * c.n + 10 * d.n + e.n AS n
            FROM digits a, digits b, digits c, digits d, digits e WHERE a.n < 2) t
          ORDER BY n;
        CREATE TABLE item AS SELECT n AS id, 3 * n AS sparse, r AS shuffled, 'i' || n AS code, n % 100 AS shelf FROM numbers;
        CREATE TABLE sale AS
          SELECT item, 3 * item AS sparse, item * 7919 % 20011 AS shuffled, 'i' || item AS code, item % 100 AS shelf
          FROM (SELECT CASE WHEN r % 2 = 0 THEN r % 6 * 100 ELSE n END AS item FROM numbers) t;
        CREATE TABLE review AS SELECT CASE WHEN r % 100 = 0 THEN 0 ELSE n END AS item FROM numbers WHERE n < 15000;
        CREATE TABLE calendar AS SELECT n AS day, n / 100 AS season, n / 10 AS week FROM numbers;
        CREATE TABLE line AS SELECT 5000 + n / 20 % 500 AS day, n / 20 AS buyer, r % 1000 AS thing FROM numbers;
        CREATE TABLE wish AS SELECT r % 997 AS buyer, n % 991 AS thing FROM numbers;
        SET join_filters = 'off'; SET disabled_rewrites = 'push_aggregates'
        """);
  }

  @AfterAll
  static void close() {
    ENGINE.close();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        // The filter keeps a hundredth of the items, but the ones that sell.
        "sale s JOIN item i ON s.item = i.id WHERE i.shelf = 0",
        "sale s JOIN item i ON s.sparse = i.sparse WHERE i.shelf = 0",
        "sale s JOIN item i ON s.shuffled = i.shuffled WHERE i.shelf = 0",
        "sale s JOIN item i ON s.code = i.code WHERE i.shelf = 0",
        "sale s WHERE item IN (SELECT id FROM item WHERE shelf = 0)",
        // The two filters say the same.
        "sale s JOIN item i ON s.item = i.id WHERE i.shelf BETWEEN 3 AND 9 AND s.shelf BETWEEN 3 AND 9",
        // One item is frequent on both sides.
        "sale s JOIN review r ON s.item = r.item",
        // The lines cover five of the calendar's two hundred seasons.
        "(SELECT season, thing FROM line JOIN calendar USING (day) LIMIT 99999) t WHERE season = 52",
        "line JOIN calendar c USING (day) WHERE c.week IN (SELECT week FROM calendar WHERE day = 5200)",
        "line JOIN calendar c USING (day) JOIN calendar d ON c.week = d.week WHERE d.day BETWEEN 5100 AND 5139",
        // Both tables have most buyers and most things, but few of the same pairs.
        "line JOIN wish USING (buyer, thing)",
      })
  void theEstimateIsWithinThreefold(String from) {
    Planned planned = Planned.of(SESSION, "SELECT count(*) FROM " + from);
    OperatorProfile counted = planned.profile().root().children().getFirst();
    assertThat(counted.estimatedRows() / counted.counters().rowsOut.sum()).isBetween(1 / 3.0, 3.0);
  }

  @Test
  void theLinesOfOneBuyerAreDroppedTogether() {
    OperatorProfile buyers =
        Planned.of(
                SESSION,
                "SELECT DISTINCT buyer FROM line JOIN calendar USING (day) WHERE week % 10 = 0")
            .profile()
            .root();
    assertThat(buyers.estimatedRows() / buyers.counters().rowsOut.sum()).isBetween(0.5, 2.0);
  }
}
