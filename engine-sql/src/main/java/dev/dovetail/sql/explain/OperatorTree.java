package dev.dovetail.sql.explain;

import dev.dovetail.exec.memory.MemoryPool;
import dev.dovetail.exec.profile.Counters;
import dev.dovetail.exec.profile.FilterProfile;
import dev.dovetail.exec.profile.OperatorProfile;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/**
 * Draws a plan with one line per operator, and one more for each join filter that a scan applied.
 * An only input stands straight below its operator; a join branches to its probe, then its build
 * side. The figures come first, so that they line up however long a condition is.
 */
public final class OperatorTree {
  private static final int LONGEST_DETAIL = 400;

  private final boolean measured;
  private final List<String> lines = new ArrayList<>();

  /** With {@code measured}, the actual rows, time and memory stand beside the estimates. */
  public OperatorTree(boolean measured) {
    this.measured = measured;
  }

  public List<String> lines(OperatorProfile root) {
    lines.clear();
    addLine("estimate", "actual", "time", "memory", "operator");
    add(root, "", "");
    return List.copyOf(lines);
  }

  private void add(OperatorProfile operator, String lead, String indent) {
    Counters counters = operator.counters();
    String detail = operator.detail();
    if (detail.length() > LONGEST_DETAIL) {
      detail = detail.substring(0, LONGEST_DETAIL) + "...";
    }
    addLine(
        count(Math.round(operator.estimatedRows())),
        count(counters.rowsOut.sum()),
        Timings.describe(counters.nanos.sum()),
        operator.peakMemoryBytes() == 0 ? "" : MemoryPool.describe(operator.peakMemoryBytes()),
        lead + (operator.name() + " " + detail).strip() + skipped(counters.chunksSkipped.sum()));
    for (FilterProfile filter : operator.filtersAsRun()) {
      addLine(
          "",
          "",
          "",
          "",
          "%s  filter %s from %s: %s, %s, %s -> %s rows"
              .formatted(
                  indent,
                  filter.target(),
                  filter.qualifiedSource(),
                  filter.kind(),
                  MemoryPool.describe(filter.bytes()),
                  count(filter.rowsIn().sum()),
                  count(filter.rowsOut().sum())));
    }
    List<OperatorProfile> children = operator.children();
    for (int i = 0; i < children.size(); i++) {
      if (children.size() == 1) {
        add(children.get(i), indent, indent);
      } else {
        boolean last = i == children.size() - 1;
        add(children.get(i), indent + (last ? "└ " : "├ "), indent + (last ? "  " : "│ "));
      }
    }
  }

  private static String skipped(long chunks) {
    return chunks == 0
        ? ""
        : " (" + count(chunks) + (chunks == 1 ? " chunk" : " chunks") + " skipped)";
  }

  private void addLine(
      String estimate, String actual, String time, String memory, String operator) {
    lines.add(
        measured
            ? "%11s %11s %9s %9s  %s".formatted(estimate, actual, time, memory, operator)
            : "%11s  %s".formatted(estimate, operator));
  }

  private static String count(long rows) {
    return rows < 1_000_000_000L
        ? String.format(Locale.ROOT, "%,d", rows)
        : String.format(Locale.ROOT, "%.2e", (double) rows);
  }
}
