package dev.dovetail.bench;

import java.math.BigDecimal;
import java.math.MathContext;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;

/** Draws the warm times as an SVG bar chart, with the speed-up over the last contender on top. */
final class Chart {
  private static final List<String> COLOURS = List.of("#0b6bcb", "#b8bec6", "#e08a1e", "#3a9a5b");
  private static final int LEFT = 64;
  private static final int TOP = 84;
  private static final int PLOT_HEIGHT = 240;
  private static final int BAR = 14;

  private final StringBuilder svg = new StringBuilder();

  private Chart() {}

  static String of(String title, List<String> names, List<Race.Standing> standings) {
    return new Chart()
        .draw(
            title,
            names,
            standings.stream().filter(standing -> standing.problem() == null).toList());
  }

  private String draw(String title, List<String> names, List<Race.Standing> standings) {
    int longestName =
        standings.stream().mapToInt(standing -> standing.task().length()).max().orElse(0);
    int group = Math.max(BAR * names.size() + 10, 7 * longestName);
    int width = Math.max(640, LEFT + group * standings.size() + 16);
    double longest =
        standings.stream()
            .flatMapToDouble(standing -> Arrays.stream(standing.warm()))
            .max()
            .orElse(1);
    double step = gridStep(longest);
    double pixelsPerMilli = PLOT_HEIGHT / (Math.ceil(longest / step) * step);
    int base = TOP + PLOT_HEIGHT;
    add(
        "<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 %d %d' font-family='sans-serif' font-size='12' role='img'>",
        width, base + 32);
    add("<title>%s</title><rect width='100%%' height='100%%' fill='white'/>", escape(title));
    add(
        "<text x='16' y='24' font-size='16' font-weight='bold'>%s: warm time, lower is better</text>",
        escape(title));
    for (int i = 0; i < names.size(); i++) {
      add(
          "<rect x='%d' y='38' width='12' height='12' fill='%s'/><text x='%d' y='48'>%s</text>",
          16 + 100 * i, colour(i), 33 + 100 * i, escape(names.get(i)));
    }
    if (names.size() > 1) {
      add(
          "<text x='%d' y='48'>Above the bars: speed-up, geometric mean %.2f×</text>",
          16 + 100 * names.size(),
          Report.geometricMean(standings.stream().mapToDouble(Chart::speedUp).toArray()));
    }
    for (int line = 0; line <= Math.ceil(longest / step); line++) {
      double y = base - line * step * pixelsPerMilli;
      add(
          "<path d='M%d %.1fH%d' stroke='#e4e7eb'/><text x='%d' y='%.1f' text-anchor='end'>%s ms</text>",
          LEFT,
          y,
          width - 16,
          LEFT - 6,
          y + 4,
          new BigDecimal(line * step, new MathContext(3)).stripTrailingZeros().toPlainString());
    }
    for (int i = 0; i < standings.size(); i++) {
      double[] times = standings.get(i).warm();
      int centre = LEFT + group * i + group / 2;
      for (int bar = 0; bar < times.length; bar++) {
        double height = times[bar] * pixelsPerMilli;
        add(
            "<rect x='%d' y='%.1f' width='%d' height='%.1f' fill='%s'/>",
            centre - BAR * times.length / 2 + BAR * bar,
            base - height,
            BAR - 1,
            height,
            colour(bar));
      }
      add(
          "<text x='%d' y='%d' text-anchor='middle'>%s</text>",
          centre, base + 18, escape(standings.get(i).task()));
      if (names.size() > 1) {
        add(
            "<text x='%d' y='%.1f' text-anchor='middle' fill='%s'>%.1f×</text>",
            centre,
            base - Arrays.stream(times).max().orElseThrow() * pixelsPerMilli - 5,
            colour(0),
            speedUp(standings.get(i)));
      }
    }
    return svg + "</svg>\n";
  }

  private static double speedUp(Race.Standing standing) {
    return standing.warm()[standing.warm().length - 1] / standing.warm()[0];
  }

  /** 1, 2 or 5 times a power of ten, giving about five lines. */
  private static double gridStep(double longest) {
    double power = Math.pow(10, Math.floor(Math.log10(longest)));
    return longest / power > 5 ? 2 * power : longest / power > 2 ? power : power / 2;
  }

  private static String colour(int index) {
    return COLOURS.get(index % COLOURS.size());
  }

  private static String escape(String text) {
    return text.replace("&", "&amp;").replace("<", "&lt;");
  }

  private void add(String format, Object... values) {
    svg.append(String.format(Locale.ROOT, format, values)).append('\n');
  }
}
