package dev.dovetail.tools.cli;

import dev.dovetail.exec.format.json.Json;
import java.util.ArrayList;
import java.util.List;
import org.jline.utils.WCWidth;

/** Makes text safe to show, and measures it in a terminal's columns. */
final class TerminalText {
  private static final int DEFAULT_WIDTH = 120;
  private static final int NARROWEST = 60;
  private static final int HANGING_INDENT = 6;

  private TerminalText() {}

  /** The columns that a plan may take. */
  static int screenWidth(Console console) {
    return console.columns() == 0 ? DEFAULT_WIDTH : Math.max(NARROWEST, console.columns());
  }

  /** Spells out control characters, which could move the cursor or reorder what is shown. */
  static String escape(String text) {
    if (text.chars().noneMatch(Json::isControl)) {
      return text;
    }
    StringBuilder safe = new StringBuilder();
    for (char c : text.toCharArray()) {
      switch (c) {
        case '\n' -> safe.append("\\n");
        case '\r' -> safe.append("\\r");
        case '\t' -> safe.append("\\t");
        default ->
            safe.append(
                Json.isControl(c) ? (c < 256 ? "\\x%02x" : "\\u%04x").formatted((int) c) : c);
      }
    }
    return safe.toString();
  }

  static int width(String text) {
    return text.codePoints().map(TerminalText::width).sum();
  }

  private static int width(int codePoint) {
    return codePoint < 128 ? 1 : Math.max(0, WCWidth.wcwidth(codePoint));
  }

  /** The text, cut with an ellipsis if it is wider than {@code columns}. */
  static String truncate(String text, int columns) {
    if (width(text) <= columns) {
      return text;
    }
    return text.substring(0, lengthWithin(text, columns - 1)) + "…";
  }

  /**
   * Breaks a line that is wider than {@code columns}, at a space where there is one. The rest is
   * indented further than the line was, so that an outline keeps its shape.
   */
  static List<String> fold(String line, int columns) {
    int depth =
        Math.min(line.length() - line.stripLeading().length() + HANGING_INDENT, columns / 2);
    List<String> lines = new ArrayList<>();
    String lead = "";
    int from = 0;
    while (true) {
      // No more than this can fit, and copying all the rest each time would be quadratic.
      String rest = line.substring(from, Math.min(line.length(), from + 4 * columns));
      int fits = lengthWithin(rest, columns - lead.length());
      if (from + fits == line.length()) {
        lines.add(lead + rest);
        return lines;
      }
      int space = rest.lastIndexOf(' ', fits);
      boolean atSpace = space > 0 && !rest.substring(0, space).isBlank();
      lines.add(lead + rest.substring(0, atSpace ? space : fits));
      from += atSpace ? space + 1 : fits;
      lead = " ".repeat(depth);
    }
  }

  /** The length of the longest start of the text that takes at most {@code columns}. */
  private static int lengthWithin(String text, int columns) {
    int end = 0;
    int used = 0;
    while (end < text.length() && used + width(text.codePointAt(end)) <= columns) {
      used += width(text.codePointAt(end));
      end = text.offsetByCodePoints(end, 1);
    }
    return end;
  }

  static String pad(String text, int columns, boolean alignRight) {
    String spaces = " ".repeat(Math.max(0, columns - width(text)));
    return alignRight ? spaces + text : text + spaces;
  }
}
