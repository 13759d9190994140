package dev.dovetail.sql.unparse;

import java.util.List;

/** Keeps what is short on one line, and gives each part of anything longer a line of its own. */
final class Layout {
  /** Stands for a line break within quotes until the end, so that indenting cannot change it. */
  static final char QUOTED_LINE_BREAK = '\0';

  private static final int WIDTH = 80;

  private Layout() {}

  static String finish(String query) {
    return query.replace(QUOTED_LINE_BREAK, '\n');
  }

  /** The clauses of a subquery. On one line, they must leave room for a keyword and an alias. */
  static String clauses(List<String> clauses) {
    String line = String.join(" ", clauses);
    return fits(line + " ".repeat(WIDTH / 5)) ? line : String.join("\n", clauses);
  }

  /** Parts that need no separator but white space. */
  static String lines(List<String> parts) {
    String line = String.join(" ", parts);
    return fits(line) ? line : String.join("\n", parts);
  }

  /** A first part, and further ones that are indented beneath it if they do not fit beside it. */
  static String hanging(String first, List<String> rest) {
    String line = first + " " + String.join(" ", rest);
    return rest.isEmpty() ? first : fits(line) ? line : first + indented(String.join("\n", rest));
  }

  /** A keyword and a list with commas. */
  static String list(String keyword, List<String> items) {
    return hanging(keyword, List.of(commas(items)));
  }

  static String inParentheses(List<String> items) {
    String text = commas(items);
    return text.contains("\n") ? "(" + indented(text) + "\n)" : "(" + text + ")";
  }

  static String indented(String text) {
    return ("\n" + text).replace("\n", "\n  ");
  }

  static boolean fits(String line) {
    return line.length() <= WIDTH && !line.contains("\n");
  }

  private static String commas(List<String> items) {
    String line = String.join(", ", items);
    return fits(line) ? line : String.join(",\n", items);
  }
}
