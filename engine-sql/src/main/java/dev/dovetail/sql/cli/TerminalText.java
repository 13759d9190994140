package dev.dovetail.sql.cli;

import org.jline.utils.WCWidth;

/** Makes text safe to show, and measures it in a terminal's columns. */
final class TerminalText {
  private TerminalText() {}

  /** Spells out control characters, which could move the cursor or reorder what is shown. */
  static String escape(String text) {
    if (text.chars().noneMatch(TerminalText::isControl)) {
      return text;
    }
    StringBuilder safe = new StringBuilder();
    for (char c : text.toCharArray()) {
      switch (c) {
        case '\n' -> safe.append("\\n");
        case '\r' -> safe.append("\\r");
        case '\t' -> safe.append("\\t");
        default ->
            safe.append(isControl(c) ? (c < 256 ? "\\x%02x" : "\\u%04x").formatted((int) c) : c);
      }
    }
    return safe.toString();
  }

  private static boolean isControl(int c) {
    boolean overridesDirection = (c >= 0x202A && c <= 0x202E) || (c >= 0x2066 && c <= 0x2069);
    return Character.isISOControl(c) || overridesDirection;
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
    int end = 0;
    for (int used = width(text.codePointAt(0));
        used < columns;
        used += width(text.codePointAt(end))) {
      end = text.offsetByCodePoints(end, 1);
    }
    return text.substring(0, end) + "…";
  }

  static String pad(String text, int columns, boolean alignRight) {
    String spaces = " ".repeat(Math.max(0, columns - width(text)));
    return alignRight ? spaces + text : text + spaces;
  }
}
