package dev.dovetail.tools.report;

import dev.dovetail.core.joinorder.JoinSearch;
import dev.dovetail.core.joinorder.JoinTree;
import dev.dovetail.core.joinorder.RelationSet;
import dev.dovetail.tools.compare.Contender;
import dev.dovetail.tools.compare.Measurement;
import dev.dovetail.tools.compare.OrderComparison;
import dev.dovetail.tools.compare.OrderRace;
import dev.dovetail.tools.compare.SessionContender;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/** Measures legal orders drawn by chance, to show how well the cost model predicts time. */
final class OrderSample {
  private static final int TIMED_RUNS = 3;

  /** Most random orders are bad, and one this much slower than DPsub's has made its point. */
  private static final int RUNAWAY_FACTOR = 20;

  private static final long LEAST_LIMIT_MILLIS = 500;

  private OrderSample() {}

  /**
   * Varies the largest tree of joins in DPsub's plan, under DPsub's filters. It leaves out the
   * orders that the comparison has measured, and a query that has hints of its own.
   */
  static List<Measurement> measure(
      OrderComparison comparison, Measurement dpsub, int count, Duration timeLimit) {
    List<JoinSearch> searches = dpsub.searches();
    if (!(dpsub.contender() instanceof SessionContender ours)
        || !(dpsub.ending() instanceof Measurement.Finished run)
        || searches.isEmpty()
        || searches.stream().anyMatch(each -> each.algorithm() == JoinSearch.Algorithm.HINTED)) {
      return List.of();
    }
    JoinSearch largest = largestOf(searches);
    List<Set<RelationSet>> measured =
        comparison.measurements().stream()
            .filter(each ->
                each.contender().filters().equals(ours.filters()) && !each.searches().isEmpty())
            .map(each -> setsOf(largestOf(each.searches()).tree()))
            .toList();
    List<Contender> contenders = new ArrayList<>();
    for (JoinTree order : largest.sampleOrders(count + measured.size(), 0)) {
      if (contenders.size() < count && !measured.contains(setsOf(order))) {
        String hints =
            searches.stream()
                .map(each -> each.hintFor(each == largest ? order : each.tree()))
                .collect(Collectors.joining(" "));
        contenders.add(
            new SessionContender(ours.session(), "sample", ours.filters(), ours.settings(), hints));
      }
    }
    if (contenders.isEmpty()) {
      return List.of();
    }
    long millis = Math.max(LEAST_LIMIT_MILLIS, RUNAWAY_FACTOR * run.medianNanos() / 1_000_000);
    Duration limit = Collections.min(List.of(timeLimit, Duration.ofMillis(millis)));
    try (OrderRace race = new OrderRace(new OrderRace.Effort(TIMED_RUNS, limit, limit))) {
      contenders.add(ours);
      OrderComparison later = race.compare(comparison.name(), comparison.sql(), contenders);
      if (!(later.of(ours).ending() instanceof Measurement.Finished again)) {
        return List.of();
      }
      // The JVM is warmer by now, and the machine may be busier. DPsub's two times tell how much.
      double drift = (double) run.medianNanos() / again.medianNanos();
      return later.measurements().stream()
          .filter(each -> !each.contender().equals(ours))
          .map(each -> new Measurement(each.contender(), each.plan(), scaled(each.ending(), drift)))
          .toList();
    }
  }

  private static Measurement.Ending scaled(Measurement.Ending ending, double factor) {
    return switch (ending) {
      case Measurement.Finished run ->
          new Measurement.Finished(
              run.joinRows(),
              run.resultRows(),
              run.checksum(),
              run.runNanos().stream().map(nanos -> Math.round(nanos * factor)).toList());
      case Measurement.Stopped stopped ->
          new Measurement.Stopped("stopped", Math.round(stopped.afterNanos() * factor));
    };
  }

  static JoinSearch largestOf(List<JoinSearch> searches) {
    return Collections.max(searches, Comparator.comparingInt(each -> each.relationNames().size()));
  }

  private static Set<RelationSet> setsOf(JoinTree order) {
    return order.joins().stream().map(JoinTree::relations).collect(Collectors.toSet());
  }
}
