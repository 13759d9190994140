package dev.dovetail.sql.joinorder;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dovetail.sql.session.Engine;
import dev.dovetail.sql.session.SqlSession;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Matches that are counted or intersected give the rows of those that are listed, with less work.
 */
class ManyToManyTest {
  private static final Engine ENGINE = Engine.open();

  @BeforeAll
  static void createTables() {
    ENGINE
        .connect()
        .execute(
            """
            CREATE TABLE digits AS SELECT * FROM (VALUES (0), (1), (2), (3), (4), (5), (6), (7), (8), (9)) t(n);
            CREATE TABLE numbers AS SELECT 100 * a.n + 10 * b.n + c.n AS n FROM digits a, digits b, digits c ORDER BY 1;
            CREATE TABLE t AS
              SELECT nullif(n % 13, 0) AS k, n * n % 29 AS j, n AS whole, nullif(n % 5, 2) AS v, n * 0.25 - 30 AS price,
                     CAST(n AS DOUBLE) / 7 AS ratio, 9000000000000000000 + n AS huge, CAST(NULL AS INTEGER) AS nothing, 'g' || n % 3 AS tag
              FROM numbers WHERE n < 400;
            CREATE TABLE edge AS
              SELECT src, dst, 'n' || src AS source, 'n' || dst AS target, n FROM (
                SELECT n, CASE WHEN n % 3 = 0 THEN 0 ELSE nullif(n * 7 % 331, 5) END AS src,
                       CASE WHEN n % 3 = 1 THEN 0 ELSE nullif(n * n % 307, 9) END AS dst
                FROM numbers) t
            """);
  }

  @AfterAll
  static void close() {
    ENGINE.close();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "count(*) FROM t a JOIN t b USING (k)",
        "count(*), sum(a.v), sum(b.v), count(a.v), count(b.v), min(a.tag), max(b.price) FROM t a JOIN t b USING (k)",
        "sum(a.price), sum(b.price), sum(a.huge), sum(b.huge), sum(a.nothing), count(b.nothing) FROM t a JOIN t b USING (k)",
        "avg(a.v), avg(b.price), avg(a.huge), avg(b.nothing), avg(a.nothing) FROM t a JOIN t b USING (k)",
        "sum(a.ratio), avg(a.ratio), count(*) FROM t a JOIN t b USING (k)",
        "sum(a.whole + b.whole), sum(a.price - b.price) FROM t a JOIN t b USING (k)",
        "sum(a.v + b.whole), sum(a.v * b.price) FROM t a JOIN t b USING (k)",
        "count(DISTINCT a.v), count(DISTINCT b.whole), count(*) FROM t a JOIN t b USING (k)",
        "count(*) FILTER (WHERE a.v > 0), sum(b.v) FILTER (WHERE a.v < b.v) FROM t a JOIN t b USING (k)",
        "b.tag, count(*), sum(b.whole) FROM t a JOIN t b ON a.k = b.k AND a.v <> b.v GROUP BY b.tag",
        "a.tag, count(*), count(b.v), sum(b.whole), sum(a.whole) FROM t a LEFT JOIN t b USING (k) GROUP BY a.tag",
        "count(*), sum(a.v), sum(b.v), sum(c.v) FROM t a JOIN t b ON a.k = b.k JOIN t c ON b.j = c.j",
        "count(*) FROM edge ab JOIN edge bc ON ab.dst = bc.src",
      })
  void matchesAreCounted(String select) {
    compare("SELECT " + select, "disabled_rewrites", "count_matches, push_aggregates");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "ab.n, bc.n, ca.n FROM edge ab, edge bc, edge ca WHERE ab.dst = bc.src AND bc.dst = ca.src AND ca.dst = ab.src",
        "count(*) FROM edge ab, edge bc, edge ca WHERE ab.target = bc.source AND bc.target = ca.source AND ca.target = ab.source AND ab.n < bc.n",
        "count(*) FROM edge ab JOIN edge bc ON ab.dst = bc.src WHERE EXISTS (SELECT 1 FROM edge ca WHERE bc.dst = ca.src AND ca.dst = ab.src)",
      })
  void aTriangleDoesNotListItsPaths(String select) {
    compare("SELECT " + select, "fast_paths", "false");
  }

  @Test
  void countsOfNoMatchesAreZero() {
    try (SqlSession session = ENGINE.connect()) {
      assertThat(
              Planned.of(
                      session,
                      "SELECT count(*), count(b.v), sum(a.v), avg(b.v) FROM t a JOIN t b ON a.k = b.k + 100")
                  .rows())
          .containsExactly("[0, 0, null, null]");
    }
  }

  @Test
  void thePathsThroughAChainAreCountedInLinearTime() {
    try (SqlSession session = ENGINE.connect()) {
      Planned chain =
          Planned.of(
              session,
              "SELECT count(*) FROM t a JOIN t b ON a.k = b.k JOIN t c ON b.k = c.k JOIN t d ON c.k = d.k JOIN t e ON d.k = e.k");
      // Nine keys have 31 rows, and three have 30.
      assertThat(chain.rows())
          .containsExactly("[" + (9 * 31L * 31 * 31 * 31 * 31 + 3 * 30L * 30 * 30 * 30 * 30) + "]");
      assertThat(chain.profile().totals().largestJoinOutput()).isLessThanOrEqualTo(400);
    }
  }

  private static void compare(String sql, String setting, String listing) {
    try (SqlSession session = ENGINE.connect()) {
      session.set("batch_size", "100");
      Planned quick = Planned.of(session, sql);
      session.set(setting, listing);
      Planned listed = Planned.of(session, sql);
      assertThat(quick.rows()).isEqualTo(listed.rows()).isNotEmpty();
      assertThat(quick.profile().totals().largestJoinOutput())
          .isLessThan(listed.profile().totals().largestJoinOutput() / 4);
    }
  }
}
