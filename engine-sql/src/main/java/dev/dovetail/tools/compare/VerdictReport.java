package dev.dovetail.tools.compare;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Says who won: a line for each query, and then totals. */
public final class VerdictReport {
  public static final String METHOD =
      "Times are medians in ms, without planning. A ratio comes with its 99% confidence interval.";

  private final List<OrderComparison> comparisons;
  private final List<Contender> challengers;

  /** All the comparisons must have the same contenders. */
  public VerdictReport(List<OrderComparison> comparisons) {
    this.comparisons = comparisons;
    this.challengers =
        comparisons.getFirst().measurements().stream()
            .filter(each -> !each.isBaseline())
            .map(Measurement::contender)
            .toList();
  }

  /** With several queries, the written order appears only in the totals. */
  public List<String> lines() {
    List<String> lines = new ArrayList<>(List.of(METHOD));
    for (String name : challengers.stream().map(Contender::name).distinct().toList()) {
      if (comparisons.size() == 1 || !name.equals("written")) {
        lines.add("");
        lines.addAll(table(name));
      }
    }
    if (comparisons.size() > 1) {
      lines.addAll(List.of("", "Totals against " + Contender.BASELINE + ":"));
      totals().forEach(total -> lines.add("  " + total));
    }
    return lines;
  }

  /** A sentence for each challenger under each setting of the filters. */
  public List<String> totals() {
    return challengers.stream().map(this::total).toList();
  }

  private List<String> table(String name) {
    List<Contender> sides = challengers.stream().filter(each -> each.name().equals(name)).toList();
    List<List<String>> rows = new ArrayList<>();
    List<String> heading = new ArrayList<>(List.of("query"));
    sides.forEach(side ->
        heading.addAll(
            List.of(Contender.BASELINE, name, "faster, with filters " + side.filters())));
    rows.add(heading);
    for (OrderComparison comparison : comparisons) {
      List<String> row = new ArrayList<>(List.of(comparison.name()));
      for (Contender side : sides) {
        Measurement measurement = comparison.of(side);
        row.add(time(comparison.baselineFor(measurement)));
        row.add(time(measurement));
        row.add(comparison.verdict(measurement).describe(measurement.title()));
      }
      rows.add(row);
    }
    int[] widths =
        IntStream.range(0, heading.size())
            .map(i -> rows.stream().mapToInt(row -> row.get(i).length()).max().orElseThrow())
            .toArray();
    // Of each side's three columns, the two times are set to the right.
    return rows.stream()
        .map(row ->
            IntStream.range(0, widths.length)
                .mapToObj(i ->
                    ((i % 3 == 0 ? "%-" : i % 3 == 1 ? " %" : "%") + widths[i] + "s")
                        .formatted(row.get(i)))
                .collect(Collectors.joining("  "))
                .stripTrailing())
        .toList();
  }

  /** A median in milliseconds, or why there is none. */
  public static String time(Measurement measurement) {
    return switch (measurement.ending()) {
      case Measurement.Finished run -> milliseconds(run.medianNanos());
      case Measurement.Stopped stopped -> stopped.reason();
    };
  }

  private String total(Contender challenger) {
    List<Verdict> verdicts = new ArrayList<>();
    long ours = 0;
    long theirs = 0;
    List<Double> ratios = new ArrayList<>();
    for (OrderComparison comparison : comparisons) {
      Measurement measurement = comparison.of(challenger);
      verdicts.add(comparison.verdict(measurement));
      if (measurement.ending() instanceof Measurement.Finished run
          && comparison.baselineFor(measurement).ending()
              instanceof Measurement.Finished baseline) {
        ours += run.medianNanos();
        theirs += baseline.medianNanos();
        ratios.add(Objects.requireNonNull(verdicts.getLast().ratio()));
      }
    }
    String tally =
        Stream.of(Verdict.Kind.values())
            .map(kind ->
                verdicts.stream().filter(each -> each.kind() == kind).count() + " " + kind.text())
            .filter(count -> !count.startsWith("0 "))
            .collect(Collectors.joining(", "));
    String start = "%s, filters %s: %s".formatted(challenger.name(), challenger.filters(), tally);
    if (ratios.isEmpty()) {
      return start;
    }
    double mean = Math.exp(ratios.stream().mapToDouble(Math::log).sum() / ratios.size());
    return "%s; %s%s ms against %s, geometric mean %s×"
        .formatted(
            start,
            ratios.size() == verdicts.size()
                ? ""
                : "in the " + ratios.size() + " that both finished, ",
            milliseconds(ours),
            milliseconds(theirs),
            Verdict.digits(mean));
  }

  private static String milliseconds(long nanos) {
    return String.format(Locale.ROOT, nanos < 1_000_000 ? "%.2f" : "%,.1f", nanos / 1e6);
  }
}
