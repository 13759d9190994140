package dev.dovetail.bench;

import dev.dovetail.core.error.Cancellation;
import dev.dovetail.core.settings.Settings;
import dev.dovetail.exec.profile.OperatorProfile;
import dev.dovetail.exec.profile.QueryProfile;
import dev.dovetail.sql.session.RunningQuery;
import dev.dovetail.sql.session.SqlSession;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/**
 * How far the estimates of TPC-H's joins are from the truth, with join filters off. A join's
 * q-error is the larger of its estimated and actual rows divided by the smaller, each taken as at
 * least 1.
 *
 * @param actualCost the rows that the joins really built, probed and output, by the cost weights
 */
record EstimateAccuracy(List<JoinEstimate> joins, double actualCost) {
  record JoinEstimate(String query, String join, double estimated, long actual) {
    double qError() {
      double ratio = Math.max(1, estimated) / Math.max(1, actual);
      return Math.max(ratio, 1 / ratio);
    }
  }

  /** Runs the queries under one value of {@code join_order}. */
  static EstimateAccuracy measure(SqlSession session, List<Task> queries, String order) {
    session.set("join_filters", "off");
    session.set("join_order", order);
    List<JoinEstimate> joins = new ArrayList<>();
    Settings weights = session.settings();
    double cost = 0;
    for (Task task : queries) {
      try (RunningQuery query = session.plan(task.sql(), false, new Cancellation())) {
        query.drain();
        QueryProfile.Totals totals = query.profile().totals();
        cost +=
            weights.costBuild() * totals.rowsBuilt() + weights.costProbe() * totals.rowsProbed();
        for (OperatorProfile operator : query.profile().operators()) {
          if (operator.kind().isJoin()) {
            cost += weights.costOutput() * operator.counters().rowsOut.sum();
            joins.add(
                new JoinEstimate(
                    task.name(),
                    operator.detail(),
                    operator.estimatedRows(),
                    operator.counters().rowsOut.sum()));
          }
        }
      }
    }
    return new EstimateAccuracy(joins, cost);
  }

  static int report(SqlSession session, List<Task> queries) {
    EstimateAccuracy dpSub = measure(session, queries, "dpsub");
    if (dpSub.joins.isEmpty()) {
      System.err.println("These queries have no joins.");
      return 2;
    }
    System.out.printf(
        "%-6s %12s %12s %8s  %s%n", "query", "estimated", "actual", "q-error", "join");
    for (JoinEstimate join : dpSub.joins) {
      System.out.printf(
          Locale.ROOT,
          "%-6s %,12.0f %,12d %8.2f  %.76s%n",
          join.query(),
          join.estimated(),
          join.actual(),
          join.qError(),
          join.join());
    }
    System.out.printf(
        Locale.ROOT,
        "%nq-error of %d joins: median %.2f, 90th percentile %.2f, largest %.1f%n",
        dpSub.joins.size(),
        dpSub.percentile(50),
        dpSub.percentile(90),
        dpSub.percentile(100));
    System.out.printf(
        Locale.ROOT,
        "Rows output by all joins: DPsub %,d, greedy %,d%n",
        dpSub.actualRows(),
        measure(session, queries, "greedy").actualRows());
    return 0;
  }

  /** The least q-error that this percentage of the joins do not exceed. */
  double percentile(int percent) {
    double[] sorted = joins.stream().mapToDouble(JoinEstimate::qError).sorted().toArray();
    return sorted[Math.ceilDiv(sorted.length * percent, 100) - 1];
  }

  long actualRows() {
    return joins.stream().mapToLong(JoinEstimate::actual).sum();
  }
}
