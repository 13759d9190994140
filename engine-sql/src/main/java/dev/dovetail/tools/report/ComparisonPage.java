package dev.dovetail.tools.report;

import dev.dovetail.core.joinorder.JoinSearch;
import dev.dovetail.exec.format.json.Json;
import dev.dovetail.exec.storage.Progress;
import dev.dovetail.tools.compare.Measurement;
import dev.dovetail.tools.compare.OrderComparison;
import dev.dovetail.tools.compare.SessionContender;
import dev.dovetail.tools.compare.Verdict;
import dev.dovetail.tools.compare.VerdictReport;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * Makes the page for {@code compare}. Its times and verdicts are the terminal's own. Those runs are
 * not timed by operator, so the plans are drawn from one more run of each contender.
 *
 * @param sampledOrders how many further orders of each query to measure for the plot
 */
public record ComparisonPage(int sampledOrders, Duration timeLimit, Progress progress) {

  /** {@code setting} names the data and the threads. */
  public HtmlReport of(String setting, List<OrderComparison> comparisons) {
    HtmlReport report = new HtmlReport(setting);
    report.summarize(VerdictReport.METHOD, new VerdictReport(comparisons).totals());
    for (int i = 0; i < comparisons.size(); i++) {
      OrderComparison comparison = comparisons.get(i);
      progress.update("Making the page", i, comparisons.size());
      report.add(
          comparison.name(),
          comparison.sql(),
          Json.object(
              "runs", profiles(comparison),
              "standings",
                  comparison.measurements().stream()
                      .map(each -> standing(comparison, each))
                      .toList(),
              "samples", samples(comparison),
              "notes",
                  comparison.resultsAgree()
                      ? List.of()
                      : List.of("The orders returned different rows.")));
    }
    return report;
  }

  private static List<Map<String, Object>> profiles(OrderComparison comparison) {
    List<Map<String, Object>> runs = new ArrayList<>();
    for (Measurement measurement : comparison.measurements()) {
      if (measurement.ending() instanceof Measurement.Finished
          && measurement.contender() instanceof SessionContender ours) {
        ProfiledRun run =
            ours.withSettings(session -> ProfiledRun.repeat(session, comparison.sql(), 1));
        runs.add(PageData.of(label(measurement), run));
      }
    }
    return runs;
  }

  private List<Map<String, Object>> samples(OrderComparison comparison) {
    return comparison.measurements().stream()
        .filter(each -> each.contender().name().equals("dpsub"))
        .flatMap(dpsub -> OrderSample.measure(comparison, dpsub, sampledOrders, timeLimit).stream())
        .filter(sample -> !sample.searches().isEmpty())
        .map(ComparisonPage::point)
        .toList();
  }

  private static Map<String, Object> standing(OrderComparison comparison, Measurement measurement) {
    Verdict verdict = comparison.verdict(measurement);
    Map<String, Object> json = point(measurement);
    json.putAll(
        Json.object(
            "label", label(measurement),
            "name", measurement.contender().name(),
            "isBaseline", measurement.isBaseline(),
            "planNanos", measurement.plan().nanos(),
            "kind", verdict.kind().text(),
            "verdict", verdict.describe(measurement.title())));
    return json;
  }

  /**
   * For a run that was stopped, {@code nanos} is how long it had run, and {@code timedRuns} is 0.
   */
  private static Map<String, Object> point(Measurement measurement) {
    JoinSearch search =
        measurement.searches().isEmpty() ? null : OrderSample.largestOf(measurement.searches());
    Map<String, Object> json =
        Json.object(
            "filters", measurement.contender().filters(),
            "order", search == null ? "" : search.describe(search.tree()),
            "cost", measurement.estimatedCost(),
            "time", VerdictReport.time(measurement));
    json.putAll(
        switch (measurement.ending()) {
          case Measurement.Finished run ->
              Json.object(
                  "nanos",
                  run.medianNanos(),
                  "timedRuns",
                  run.runNanos().size(),
                  "joinRows",
                  run.joinRows());
          case Measurement.Stopped stopped ->
              Json.object("nanos", stopped.afterNanos(), "timedRuns", 0);
        });
    return json;
  }

  private static String label(Measurement measurement) {
    return measurement.title() + ", filters " + measurement.contender().filters();
  }
}
