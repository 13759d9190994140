package dev.dovetail.bench;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** A Markdown table of times. A speed-up is another contender's time over the first one's. */
final class Report {
  private Report() {}

  static String of(List<String> names, List<Race.Standing> standings) {
    List<Race.Standing> good =
        standings.stream().filter(standing -> standing.problem() == null).toList();
    List<List<String>> table = new ArrayList<>();
    List<String> header = new ArrayList<>(List.of("Query"));
    for (String phase : List.of("first", "warm")) {
      names.forEach(name -> header.add(name + " " + phase));
      names.stream()
          .skip(1)
          .forEach(name -> header.add(names.size() == 2 ? "Speed-up" : "Over " + name));
    }
    table.add(header);
    good.forEach(standing -> table.add(row(standing)));
    table.add(row(summary("Total", good, names.size(), times -> Arrays.stream(times).sum())));
    table.add(row(summary("Geometric mean", good, names.size(), Report::geometricMean)));
    StringBuilder text = new StringBuilder(layOut(table)).append('\n');
    standings.stream()
        .filter(standing -> standing.problem() != null)
        .forEach(standing ->
            text.append("WRONG, and left out above: ")
                .append(standing.task())
                .append(": ")
                .append(standing.problem())
                .append('\n'));
    if (good.size() == standings.size() && names.size() > 1) {
      text.append("All ").append(good.size()).append(" results agree.\n");
    }
    return text.toString();
  }

  static double geometricMean(double[] values) {
    return Math.exp(Arrays.stream(values).map(Math::log).average().orElse(Double.NaN));
  }

  private static Race.Standing summary(
      String label,
      List<Race.Standing> standings,
      int contenders,
      ToDoubleFunction<double[]> combine) {
    Function<Function<Race.Standing, double[]>, double[]> byContender =
        phase ->
            IntStream.range(0, contenders)
                .mapToDouble(i ->
                    combine.applyAsDouble(
                        standings.stream()
                            .mapToDouble(standing -> phase.apply(standing)[i])
                            .toArray()))
                .toArray();
    return new Race.Standing(
        label,
        byContender.apply(Race.Standing::first),
        byContender.apply(Race.Standing::warm),
        null);
  }

  private static List<String> row(Race.Standing standing) {
    List<String> cells = new ArrayList<>(List.of(standing.task()));
    for (double[] times : List.of(standing.first(), standing.warm())) {
      Arrays.stream(times).forEach(time -> cells.add(String.format(Locale.ROOT, "%.1f", time)));
      Arrays.stream(times)
          .skip(1)
          .forEach(time -> cells.add(String.format(Locale.ROOT, "%.2fx", time / times[0])));
    }
    return cells;
  }

  static String layOut(List<List<String>> table) {
    int[] widths =
        IntStream.range(0, table.getFirst().size())
            .map(column ->
                table.stream().mapToInt(row -> row.get(column).length()).max().orElseThrow())
            .toArray();
    List<String> lines = new ArrayList<>();
    for (List<String> row : table) {
      lines.add(
          IntStream.range(0, widths.length)
              .mapToObj(column ->
                  ("%" + (column == 0 ? "-" : "") + widths[column] + "s")
                      .formatted(row.get(column)))
              .collect(Collectors.joining(" | ", "| ", " |\n")));
    }
    lines.add(
        1,
        IntStream.range(0, widths.length)
            .mapToObj(column -> "-".repeat(widths[column] + 1) + (column == 0 ? "-" : ":"))
            .collect(Collectors.joining("|", "|", "|\n")));
    return String.join("", lines);
  }
}
