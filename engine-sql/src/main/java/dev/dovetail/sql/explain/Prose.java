package dev.dovetail.sql.explain;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** Numbers and paragraphs as people read them. */
public final class Prose {
  private Prose() {}

  /** Such as {@code 6,001,215}; in scientific form from a trillion. */
  public static String count(double number) {
    return String.format(Locale.ROOT, number < 1e12 ? "%,.0f" : "%.1e", number);
  }

  /** Such as {@code 1 row} or {@code 1,500 rows}. */
  public static String count(double number, String noun) {
    return count(number) + " " + noun + (Math.round(number) == 1 ? "" : "s");
  }

  /** A share that never rounds to none or all unless it is. */
  public static String percent(double part, double whole) {
    double share = whole == 0 ? 0 : 100 * part / whole;
    if (share > 0 && share < 1) {
      return "<1%";
    }
    return share > 99 && share < 100 ? ">99%" : Math.round(share) + "%";
  }

  /** Breaks text between words. Later lines are indented as far as {@code lead} reaches. */
  public static List<String> wrap(String lead, String text, int width) {
    List<String> lines = new ArrayList<>();
    StringBuilder line = new StringBuilder(lead);
    for (String word : text.strip().split("\\s+", -1)) {
      if (line.length() > lead.length() && line.length() + 1 + word.length() > width) {
        lines.add(line.toString());
        line = new StringBuilder(" ".repeat(lead.length()));
      }
      line.append(line.length() > lead.length() ? " " : "").append(word);
    }
    lines.add(line.toString());
    return lines;
  }
}
