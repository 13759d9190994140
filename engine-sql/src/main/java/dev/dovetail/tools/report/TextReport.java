package dev.dovetail.tools.report;

import dev.dovetail.exec.memory.MemoryPool;
import dev.dovetail.exec.profile.FilterProfile;
import dev.dovetail.exec.profile.OperatorProfile;
import dev.dovetail.exec.profile.QueryProfile;
import dev.dovetail.sql.explain.Estimates;
import dev.dovetail.sql.explain.Prose;
import dev.dovetail.sql.explain.Timings;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/**
 * A run on one screen. The figures come first, so that a caller can cut a long line at the edge of
 * the screen and lose only the end of a condition.
 */
public final class TextReport {
  private final ProfiledRun run;
  private final Estimates estimates;
  private final long totalNanos;

  public TextReport(ProfiledRun run) {
    this.run = run;
    this.estimates = new Estimates(run.profile());
    this.totalNanos = run.operatorNanos();
  }

  /** The plan, the totals and the findings, whose sentences are wrapped to {@code width}. */
  public List<String> lines(String title, int width) {
    QueryProfile.Totals totals = run.profile().totals();
    List<String> lines =
        new ArrayList<>(
            Prose.wrap(
                "",
                "%s: %s in %s on %s, after %s of planning (%s)"
                    .formatted(
                        title,
                        Prose.count(run.profile().root().counters().rowsOut.sum(), "row"),
                        Timings.describe(run.timings().runNanos()),
                        Prose.count(run.settings().threads(), "thread"),
                        Timings.describe(run.timings().planningNanos()),
                        run.runs() == 1
                            ? "a first run, with the JVM's warm-up"
                            : "the fastest of " + run.runs() + " runs"),
                width));
    lines.add("");
    lines.addAll(plan(true));
    lines.add("");
    lines.addAll(
        Prose.wrap(
            lead("Totals"),
            "%s probed, %s built, %s checked by join filters. Peak memory %s."
                .formatted(
                    Prose.count(totals.rowsProbed(), "row"),
                    Prose.count(totals.rowsBuilt()),
                    Prose.count(totals.rowsFilterChecked()),
                    MemoryPool.describe(totals.peakMemoryBytes())),
            width));
    for (Findings.Finding finding : Findings.of(run)) {
      lines.addAll(Prose.wrap(lead(finding.topic()), finding.text(), width));
    }
    return lines;
  }

  /** A line for each operator and join filter. A join's probe side comes before its build side. */
  public List<String> plan(boolean withTimes) {
    List<List<String>> rows = new ArrayList<>();
    rows.add(List.of("estimate", "actual ", "time", "", "memory", "operator"));
    add(run.profile().root(), "", "", rows);
    List<StringBuilder> lines = rows.stream().map(_ -> new StringBuilder()).toList();
    for (int column : withTimes ? List.of(0, 1, 2, 3, 4) : List.of(0, 1, 4)) {
      int width = rows.stream().mapToInt(row -> row.get(column).length()).max().orElseThrow();
      for (int i = 0; i < rows.size(); i++) {
        String cell = rows.get(i).get(column);
        lines
            .get(i)
            .repeat(' ', width - cell.length())
            .append(cell)
            .append(column == 1 || column == 2 ? " " : "  ");
      }
    }
    return IntStream.range(0, rows.size())
        .mapToObj(i -> lines.get(i) + rows.get(i).getLast())
        .toList();
  }

  private void add(OperatorProfile operator, String lead, String indent, List<List<String>> rows) {
    long nanos = operator.counters().nanos.sum();
    boolean filtered = estimates.coverage(operator) == Estimates.Coverage.FILTERED;
    rows.add(
        List.of(
            Prose.count(operator.estimatedRows()),
            Prose.count(operator.counters().rowsOut.sum()) + (filtered ? "*" : " "),
            Timings.describe(nanos),
            nanos * 100 < totalNanos ? "" : Prose.percent(nanos, totalNanos),
            operator.peakMemoryBytes() == 0 ? "" : MemoryPool.describe(operator.peakMemoryBytes()),
            lead + (operator.name() + " " + operator.detail()).strip()));
    for (FilterProfile filter : operator.filtersAsRun()) {
      long tested = filter.rowsIn().sum();
      rows.add(
          List.of(
              "",
              "",
              "",
              "",
              "",
              "%s  ← %s in %s: %s, %s"
                  .formatted(
                      indent,
                      filter.target(),
                      filter.qualifiedSource(),
                      tested == 0
                          ? "tested no row"
                          : "removed "
                              + Prose.count(filter.rowsRemoved())
                              + " of "
                              + Prose.count(tested),
                      filter.kind())));
    }
    List<OperatorProfile> children = operator.children();
    for (int i = 0; i < children.size(); i++) {
      boolean last = i == children.size() - 1;
      if (children.size() == 1) {
        add(children.get(i), indent, indent, rows);
      } else {
        add(children.get(i), indent + (last ? "└ " : "├ "), indent + (last ? "  " : "│ "), rows);
      }
    }
  }

  private static String lead(String topic) {
    return "%-11s".formatted(topic);
  }
}
