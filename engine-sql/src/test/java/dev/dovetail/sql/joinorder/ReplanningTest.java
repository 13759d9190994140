package dev.dovetail.sql.joinorder;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dovetail.core.error.Cancellation;
import dev.dovetail.core.error.ErrorCode;
import dev.dovetail.core.error.SqlException;
import dev.dovetail.exec.profile.Replanned;
import dev.dovetail.sql.session.Engine;
import dev.dovetail.sql.session.RowCursor;
import dev.dovetail.sql.session.RunningQuery;
import dev.dovetail.sql.session.SqlSession;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ReplanningTest {
  private static final Engine ENGINE = Engine.open();

  /** The filter on the groups is expected to keep a few of them, and keeps all. */
  private static final String MISJUDGED =
      """
      SELECT g.id, f.n, t.tag, r.id%s
      FROM (SELECT id, max(n) AS top FROM lot GROUP BY id HAVING max(n) - min(n) = 1000) g
        JOIN fact f ON f.lot = g.id JOIN tag t ON t.lot = g.id JOIN rare r ON r.id = f.n %s
      """;

  @BeforeAll
  static void createTables() {
    ENGINE
        .connect()
        .execute(
            """
            CREATE TABLE lot AS SELECT n % 1000 AS id, n FROM range(2000) t(n);
            CREATE TABLE fact AS SELECT n, nullif(n % 1000, 7) AS lot FROM range(30000) t(n);
            CREATE TABLE tag AS SELECT n % 1000 AS lot, 't' || n % 17 AS tag FROM range(40000) t(n);
            CREATE TABLE rare AS SELECT n * 67 AS id FROM range(400) t(n)
            """);
  }

  @AfterAll
  static void close() {
    ENGINE.close();
  }

  @ParameterizedTest
  @ValueSource(strings = {"auto", "off", "runtime", "double_scan"})
  void aWrongEstimateIsPutRightWhileTheQueryRuns(String filters) {
    for (String more :
        List.of(
            "",
            "LEFT JOIN rare s ON s.id = f.n + 67 WHERE NOT EXISTS (SELECT 1 FROM rare u WHERE u.id = f.lot)")) {
      try (SqlSession session = ENGINE.connect()) {
        session.set("join_filters", filters);
        String sql = MISJUDGED.formatted(more.isEmpty() ? "" : ", s.id", more);
        Planned adaptive = Planned.of(session, sql);
        session.set("join_order", "dpsub");
        Planned fixed = Planned.of(session, sql);
        assertThat(adaptive.profile().replanned()).anyMatch(Replanned::orderChanged);
        assertThat(fixed.profile().replanned()).isEmpty();
        assertThat(adaptive.rows()).isEqualTo(fixed.rows()).isNotEmpty();
        if (filters.equals("off")) {
          assertThat(adaptive.profile().totals().largestJoinOutput())
              .isLessThan(fixed.profile().totals().largestJoinOutput());
        }
      }
    }
  }

  @Test
  void explainAnalyzeShowsItAndTheFinishedPartRunsOnce() {
    try (SqlSession session = ENGINE.connect()) {
      String sql = MISJUDGED.formatted("", "");
      assertThat(explain(session, "EXPLAIN ANALYZE " + sql))
          .containsPattern(
              "Planned again: \\{lot} had .* rows, not the estimated .* got a new order")
          .contains("SharedScan built_");
      assertThat(explain(session, "EXPLAIN (ANALYZE, FORMAT JSON) " + sql))
          .containsPattern("\"order_changed\": ?true");
      session.set("join_filters", "off");
      assertThat(Planned.of(session, sql).profile().operators())
          .filteredOn(operator -> operator.detail().equals("lot"))
          .singleElement()
          .matches(scan -> scan.counters().rowsOut.sum() == 2000);
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"written", "greedy", "dphyp"})
  void aChosenSearchKeepsItsOrder(String order) {
    try (SqlSession session = ENGINE.connect()) {
      session.set("join_order", order);
      assertThat(Planned.of(session, MISJUDGED.formatted("", "")).profile().replanned()).isEmpty();
    }
  }

  @Test
  void aQueryThatIsCancelledAtAnyPointGivesBackItsMemory() {
    try (SqlSession session = ENGINE.connect()) {
      session.set("threads", "1");
      String sql = MISJUDGED.formatted("", "");
      Planned.of(session, sql);
      long before = ENGINE.memory().used();
      int cancelledAfterTheSwitch = 0;
      for (int checks = 1; ; checks += 1 + checks / 4) {
        Countdown countdown = new Countdown();
        RunningQuery query = session.plan(sql, false, countdown);
        try (query) {
          countdown.left.set(checks);
          query.drain();
          break;
        } catch (SqlException e) {
          assertThat(e.code()).isEqualTo(ErrorCode.CANCELLED);
          cancelledAfterTheSwitch += query.profile().replanned().size();
        }
        assertThat(ENGINE.memory().used()).isEqualTo(before);
      }
      assertThat(cancelledAfterTheSwitch).isPositive();
    }
  }

  private static final class Countdown extends Cancellation {
    final AtomicInteger left = new AtomicInteger(Integer.MAX_VALUE);

    @Override
    public void check() {
      if (left.decrementAndGet() == 0) {
        cancel("the countdown ended");
      }
      super.check();
    }
  }

  private static String explain(SqlSession session, String sql) {
    StringBuilder text = new StringBuilder();
    for (RowCursor lines = new RowCursor(session.execute(sql)); lines.next(); ) {
      text.append(lines.getString(0)).append('\n');
    }
    return text.toString();
  }
}
