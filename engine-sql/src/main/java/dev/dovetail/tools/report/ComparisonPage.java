package dev.dovetail.tools.report;

import dev.dovetail.tools.compare.Measurement;
import dev.dovetail.tools.compare.OrderComparison;
import dev.dovetail.tools.compare.SessionContender;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Makes the page for {@code compare}, whose own runs are not timed by operator. */
public final class ComparisonPage {
  private ComparisonPage() {}

  /** Runs each order once more with profiling, except those that the comparison had to stop. */
  public static HtmlReport of(List<OrderComparison> comparisons) {
    HtmlReport report = new HtmlReport();
    for (OrderComparison comparison : comparisons) {
      Map<String, ProfiledRun> runs = new LinkedHashMap<>();
      List<String> notes = new ArrayList<>();
      for (Measurement measurement : comparison.measurements()) {
        String label = measurement.title() + ", filters " + measurement.contender().filters();
        if (measurement.ending() instanceof Measurement.Stopped stopped) {
          notes.add("Not shown: " + label + ", which was stopped (" + stopped.reason() + ").");
        } else if (measurement.contender() instanceof SessionContender ours) {
          runs.put(
              label,
              ours.withSettings(session -> ProfiledRun.repeat(session, comparison.sql(), 1)));
        }
      }
      if (!comparison.resultsAgree()) {
        notes.add("The orders returned different rows.");
      }
      report.add(comparison.name(), comparison.sql(), runs, notes);
    }
    return report;
  }
}
