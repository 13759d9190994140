package dev.dovetail.tools.report;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dovetail.exec.profile.OperatorProfile;
import dev.dovetail.exec.profile.QueryProfile;
import dev.dovetail.sql.datasets.Workload;
import dev.dovetail.sql.explain.Estimates;
import dev.dovetail.sql.session.Engine;
import dev.dovetail.sql.session.SqlSession;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Whatever a run with join filters says of an estimate, the same plan without them bears out. */
class EstimateClaimsTest {
  @ParameterizedTest
  @EnumSource
  void onEveryBundledQuery(Workload workload) {
    try (Engine engine = Engine.open()) {
      SqlSession session = engine.connect();
      session.execute("CALL " + workload.dataset().procedure() + "(sf = 0.01)");
      int claims = 0;
      for (String sql : workload.queries()) {
        claims += checkClaims(session, sql, "auto") + checkClaims(session, sql, "runtime");
      }
      assertThat(claims).isGreaterThan(200);
    }
  }

  @Test
  void aFilterOnAnAntiJoinsSubqueryRaisesItsCount() {
    try (Engine engine = Engine.open()) {
      SqlSession session = engine.connect();
      session.execute(
          """
          CREATE TABLE sale AS SELECT i AS k FROM range(20000) t(i);
          CREATE TABLE refund AS SELECT i AS k FROM range(19990) t(i);
          CREATE TABLE wanted AS SELECT 100 * i AS k FROM range(100) t(i)\
          """);
      String sql =
          "/*+ Leading(((sale refund) wanted)) */ SELECT sale.k FROM sale JOIN wanted ON sale.k = wanted.k WHERE NOT EXISTS (SELECT 1 FROM refund WHERE refund.k = sale.k)";
      ProfiledRun run = ProfiledRun.repeat(session, sql, 1);
      OperatorProfile anti =
          run.profile().operators().stream()
              .filter(each -> each.detail().contains("anti"))
              .findFirst()
              .orElseThrow();
      assertThat(anti.children().getLast().filters()).isNotEmpty();

      // Should the filter reach only the subquery, every other sale would leave the join.
      anti.counters().rowsOut.add(19_900);
      assertThat(new Estimates(run.profile()).verdict(anti))
          .isEqualTo("before join filters removed rows");
    }
  }

  /** Returns how many there were. */
  private static int checkClaims(SqlSession session, String sql, String filters) {
    session.set("join_filters", filters);
    session.set("join_order", "dpsub");
    ProfiledRun filtered = ProfiledRun.repeat(session, sql, 1);
    String hints =
        filtered.query().joinSearches().stream()
            .map(search -> search.hintFor(search.tree()))
            .collect(Collectors.joining(" ", "/*+ ", " */ "));
    session.set("join_filters", "off");
    QueryProfile plain = ProfiledRun.repeat(session, hints + sql, 1).profile();
    Estimates plainEstimates = new Estimates(plain);
    Map<String, Long> truths = new HashMap<>();
    plain.operators().stream()
        .filter(each -> plainEstimates.coverage(each) == Estimates.Coverage.COMPLETE)
        .forEach(each -> truths.put(workOf(each), each.counters().rowsOut.sum()));

    Estimates estimates = new Estimates(filtered.profile());
    int checked = 0;
    for (OperatorProfile operator : filtered.profile().operators()) {
      long count = operator.counters().rowsOut.sum();
      Long truth = truths.get(workOf(operator));
      if (truth != null && estimates.canJudge(operator)) {
        String claim = operator.detail() + " is " + estimates.verdict(operator) + " in " + sql;
        boolean complete = estimates.coverage(operator) == Estimates.Coverage.COMPLETE;
        assertThat(count).as(claim).isBetween(complete ? truth : 0, truth);
        checked++;
      }
    }
    return checked;
  }

  /** Names an operator by all that is beneath it, whichever side a join builds on. */
  private static String workOf(OperatorProfile operator) {
    List<String> inputs =
        operator.children().stream().map(EstimateClaimsTest::workOf).sorted().toList();
    return operator.name() + (inputs.isEmpty() ? operator.node().output() : inputs);
  }
}
