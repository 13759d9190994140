package dev.dovetail.tools.compare;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.dovetail.core.error.Cancellation;
import dev.dovetail.core.error.SqlException;
import dev.dovetail.core.settings.JoinOrder;
import dev.dovetail.sql.session.Engine;
import dev.dovetail.sql.session.RunningQuery;
import dev.dovetail.sql.session.SqlSession;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

class OrderRaceTest {
  private static final Engine ENGINE = Engine.open();
  private static final SqlSession SESSION = ENGINE.connect();
  private static final String SEMI_JOIN =
      "SELECT sum(big.v + mid.v) FROM big JOIN mid ON big.k = mid.k LEFT SEMI JOIN tiny ON big.k = tiny.k";

  @BeforeAll
  static void createTables() {
    SESSION.execute(
        """
        CREATE TABLE digits (d INTEGER);
        INSERT INTO digits VALUES (0), (1), (2), (3), (4), (5), (6), (7), (8), (9);
        CREATE TABLE thousand AS SELECT 100 * a.d + 10 * b.d + c.d AS n FROM digits a, digits b, digits c;
        CREATE TABLE big AS
          SELECT (1000000 * c.d + 1000 * a.n + b.n) % 18000 AS k, b.n AS v FROM thousand a, thousand b, digits c WHERE c.d < 3;
        CREATE TABLE mid AS SELECT 18 * a.n + b.n AS k, a.n AS v FROM thousand a, thousand b WHERE b.n < 18;
        CREATE TABLE tiny AS SELECT 500 * n AS k FROM thousand WHERE n < 36\
        """);
  }

  @AfterAll
  static void closeEngine() {
    ENGINE.close();
  }

  @Test
  void aSelectiveSemiJoinGoesFirst() {
    long written = largestJoinOutput("written");
    assertThat(written).isEqualTo(3_000_000);
    for (String order : List.of("auto", "dpsub", "greedy")) {
      assertThat(largestJoinOutput(order))
          .as(order)
          .isPositive()
          .isLessThanOrEqualTo(written / 400);
    }
  }

  @Test
  void theOrdersDifferInWorkButNotInResult() {
    OrderComparison comparison = compare(SEMI_JOIN, Duration.ofMinutes(1));
    assertThat(comparison.resultsAgree()).isTrue();
    assertThat(comparison.measurements())
        .map(each -> each.contender().filters() + " " + each.title())
        .containsExactly(
            "off written", "off greedy", "off dpsub", "auto written", "auto greedy", "auto dpsub");
    assertThat(finished(comparison, 0).joinRows()).isEqualTo(3_006_000);
    assertThat(finished(comparison, 2).joinRows()).isLessThanOrEqualTo(12_000);
    assertThat(finished(comparison, 2).runNanos()).hasSize(2);
    assertThat(SESSION.settings().joinOrder()).isEqualTo(JoinOrder.AUTO);
    assertThat(comparison.verdict(comparison.measurements().get(2)).kind())
        .isEqualTo(Verdict.Kind.SAME_PLAN);
    assertThat(comparison.verdict(comparison.measurements().get(0)).kind())
        .isNotEqualTo(Verdict.Kind.SAME_PLAN);
  }

  @Test
  void theChecksumSeesEveryValueButNoOrder() {
    long checksum = checksumOf("VALUES (1, 'a'), (2, NULL), (2, NULL)");
    assertThat(checksumOf("VALUES (2, NULL), (1, 'a'), (2, NULL)")).isEqualTo(checksum);
    assertThat(checksumOf("VALUES (1, 'a')")).isNotEqualTo(checksum);
    assertThat(checksumOf("VALUES (1, NULL), (2, 'a'), (2, NULL)")).isNotEqualTo(checksum);
    assertThat(checksumOf("SELECT 0.1e0 + 0.2e0"))
        .isEqualTo(checksumOf("SELECT 0.3e0"))
        .isNotEqualTo(checksumOf("SELECT 0.30001e0"));
    assertThat(compare("SELECT random()", Duration.ofMinutes(1)).resultsAgree()).isFalse();
  }

  @Test
  void aRunawayIsStoppedAndReported() {
    OrderComparison comparison =
        compare("SELECT count(*) FROM big a, big b WHERE a.k + b.v < b.k", Duration.ofMillis(50));
    assertThat(comparison.measurements())
        .map(Measurement::ending)
        .containsOnly(new Measurement.Stopped("over 0.05 s", 50_000_000));
  }

  @Test
  void anErrorIsNotTakenForARunaway() {
    assertThatThrownBy(() -> compare("SELECT 1 / d FROM digits", Duration.ofMinutes(1)))
        .isInstanceOf(SqlException.class)
        .hasMessageContaining("zero");
  }

  private static long largestJoinOutput(String order) {
    try (SqlSession session = ENGINE.connect()) {
      session.set("join_filters", "off");
      session.set("join_order", order);
      try (RunningQuery query = session.plan(SEMI_JOIN, false, new Cancellation())) {
        query.drain();
        return query.profile().totals().largestJoinOutput();
      }
    }
  }

  private static long checksumOf(String sql) {
    return finished(compare(sql, Duration.ofMinutes(1)), 0).checksum();
  }

  private static Measurement.Finished finished(OrderComparison comparison, int contestant) {
    return (Measurement.Finished) comparison.measurements().get(contestant).ending();
  }

  private static OrderComparison compare(String sql, Duration limit) {
    try (OrderRace race = new OrderRace(new OrderRace.Effort(2, limit, limit))) {
      return race.compare("query", sql, SessionContender.orders(SESSION, false));
    }
  }
}
