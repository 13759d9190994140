package dev.dovetail.sql.filters;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dovetail.core.error.Cancellation;
import dev.dovetail.exec.physical.PhysicalNode;
import dev.dovetail.exec.profile.FilterProfile;
import dev.dovetail.exec.profile.OperatorProfile;
import dev.dovetail.exec.profile.QueryProfile;
import dev.dovetail.sql.session.Engine;
import dev.dovetail.sql.session.RunningQuery;
import dev.dovetail.sql.session.SqlSession;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Shows that each kind of join filter removes rows, and that none goes where it must not. */
class JoinFiltersTest {
  private static Engine engine;

  private record Run(long answer, QueryProfile profile) {
    OperatorProfile scan(String alias) {
      return profile.operators().stream()
          .filter(operator ->
              operator.node() instanceof PhysicalNode.TableScan scan
                  && scan.scan().alias().equals(alias))
          .findFirst()
          .orElseThrow();
    }

    long rowsFrom(String alias) {
      return scan(alias).counters().rowsOut.sum();
    }
  }

  /**
   * Tables a and b have 100,000 rows each, and share 500 keys, scattered so that ranges cannot find
   * them.
   */
  @BeforeAll
  static void load() {
    engine = Engine.open();
    try (SqlSession session = engine.connect()) {
      session
          .execute(
              """
              CREATE TABLE digit AS SELECT * FROM (VALUES (0), (1), (2), (3), (4), (5), (6), (7), (8), (9)) AS v(d);
              CREATE TABLE n AS SELECT CAST(a.d * 10000 + b.d * 1000 + c.d * 100 + d.d * 10 + e.d AS BIGINT) AS i
                FROM digit a, digit b, digit c, digit d, digit e ORDER BY 1;
              CREATE VIEW numbered AS SELECT i, i * 2 AS a_key, i * 2 + CASE WHEN i % 200 = 0 THEN 0 ELSE 1 END AS b_key FROM n;
              CREATE TABLE a AS SELECT i, a_key * 1000003 AS k, 'key ' || a_key AS t, a_key % 1000 AS x, a_key / 1000 AS y,
                CAST(a_key AS DECIMAL(12,1)) AS d FROM numbered;
              CREATE TABLE b AS SELECT i, b_key * 1000003 AS k, 'key ' || b_key AS t, b_key % 1000 AS x, b_key / 1000 AS y,
                CAST(b_key AS DECIMAL(14,3)) AS d FROM numbered;
              CREATE TABLE few AS SELECT i FROM n WHERE i BETWEEN 70000 AND 70009
              """)
          .close();
    }
  }

  @AfterAll
  static void close() {
    engine.close();
  }

  private static Run run(String mode, String sql) {
    try (SqlSession session = engine.connect()) {
      session.set("join_filters", mode);
      session.set("join_order", "written");
      session.set("disabled_rewrites", "push_aggregates,count_matches");
      try (RunningQuery query = session.plan(sql, false, new Cancellation())) {
        long answer = query.next().column(0).values()[0];
        query.drain();
        return new Run(answer, query.profile());
      }
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"a.k = b.k", "a.t = b.t", "a.x = b.x AND a.y = b.y", "a.d = b.d"})
  void aDoubleScanShrinksBothSidesThroughBloomFilters(String condition) {
    Run run = run("double_scan", "SELECT count(*) FROM a JOIN b ON " + condition);
    assertThat(run.answer()).isEqualTo(500);
    for (String side : List.of("a", "b")) {
      // More than the 500 that match: the filters are approximate, at 1% of the other 99,500.
      assertThat(run.rowsFrom(side)).isBetween(501L, 2000L);
      assertThat(run.scan(side).filters())
          .extracting(FilterProfile::kind)
          .containsExactly("double-scan Bloom");
      assertThat(run.scan(side).counters().rowsIn.sum())
          .as("rows that met the table's own filters")
          .isEqualTo(100_000);
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"a.k = b.k", "a.t = b.t", "a.x = b.x AND a.y = b.y", "a.d = b.d"})
  void aRuntimeFilterShrinksTheProbeSide(String condition) {
    String sql = "SELECT count(*) FROM a JOIN b ON " + condition;
    Run run = run("runtime", sql);
    assertThat(run.answer()).isEqualTo(500);
    assertThat(run.profile().totals().rowsProbed()).isBetween(500L, 2000L);
    assertThat(run("off", sql).profile().totals().rowsProbed()).isEqualTo(100_000);
  }

  @Test
  void theBuildSidesRangeSkipsChunks() {
    Run run = run("runtime", "SELECT count(*) FROM a JOIN few ON a.i = few.i");
    assertThat(run.rowsFrom("a")).isEqualTo(10);
    // Each morsel of the query that made the table became one of its seven chunks.
    assertThat(run.scan("a").counters().chunksSkipped.sum()).isEqualTo(6);
  }

  @Test
  void autoReachesIntoAnAggregatedSubquery() {
    Run run =
        run(
            "auto",
            "SELECT sum(c) FROM few JOIN (SELECT y, count(*) AS c FROM a GROUP BY y) g ON g.y = few.i - 70000");
    assertThat(run.answer()).isEqualTo(5000);
    assertThat(run.rowsFrom("a")).isEqualTo(5000);
  }

  @Test
  void autoCarriesAFilterBackwardIntoABuildSide() {
    // The digits multiply a's 2,000 rows past b's number, so b is built before a is probed.
    Run run =
        run(
            "auto",
            "SELECT count(*) FROM a CROSS JOIN digit d CROSS JOIN digit e JOIN b ON a.k = b.k WHERE a.i < 2000");
    assertThat(run.answer()).isEqualTo(10 * 100);
    assertThat(run.scan("b").filters())
        .extracting(FilterProfile::kind)
        .contains("first-scan Bloom");
    assertThat(run.rowsFrom("b")).isLessThan(2000);
  }

  @Test
  void autoRestsAFilterThatRemovesTooLittle() {
    String sql =
        "SELECT count(*) FROM a JOIN (SELECT i FROM n ORDER BY i LIMIT 1000) c ON a.x = c.i";
    assertThat(run("runtime", sql).profile().totals().rowsFilterChecked()).isEqualTo(100_000);
    assertThat(run("auto", sql).profile().totals().rowsFilterChecked()).isLessThan(70_000);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "100000 | a LEFT JOIN few ON a.i = few.i",
        "99990  | a WHERE i NOT IN (SELECT i FROM few)",
        "10     | (SELECT i FROM a ORDER BY k DESC LIMIT 30000) l JOIN few ON l.i = few.i",
        "10     | (SELECT i, rank() OVER (ORDER BY k) AS r FROM a) w JOIN few ON w.i = few.i AND w.r = few.i + 1",
        "10     | (SELECT i FROM a WHERE random() < 2) v JOIN few ON v.i = few.i"
      })
  void noFilterReachesAScanWhoseRowsAreAllNeeded(long expected, String from) {
    for (String mode : List.of("auto", "runtime", "double_scan")) {
      Run run = run(mode, "SELECT count(*) FROM " + from);
      assertThat(run.answer()).isEqualTo(expected);
      assertThat(run.scan("a").filters()).isEmpty();
    }
  }
}
