package dev.dovetail.sql.parse;

import dev.dovetail.core.error.ErrorCode;
import java.util.Locale;
import java.util.Map;

/** Reads the options of COPY and of file readers, and the values of settings. */
final class Options {
  private Options() {}

  /** Reads all that remains: {@code name [=] [value]}, with commas between. */
  static void readInto(Map<String, String> options, Cursor in) {
    while (!in.atEnd()) {
      if (!in.peek().isWordOrName()) {
        throw in.expected("the name of an option");
      }
      String name = in.peek().text().toLowerCase(Locale.ROOT);
      if (options.containsKey(name)) {
        throw in.error(ErrorCode.DUPLICATE_NAME, "the option \"" + name + "\" is given twice");
      }
      in.take();
      boolean assigned = acceptAssignment(in) || in.accept("AS");
      options.put(name, !assigned && (in.atEnd() || in.sees(",")) ? "true" : value(in));
      if (!in.atEnd()) {
        in.expect(",");
      }
    }
  }

  /** Reads PostgreSQL's older form, without parentheses: {@code CSV HEADER DELIMITER '|'}. */
  static void readBareInto(Map<String, String> options, Cursor in) {
    while (!in.atEnd()) {
      if (in.accept("CSV")) {
        options.put("format", "csv");
      } else if (in.accept("HEADER")) {
        options.put("header", "true");
      } else if (in.sees("DELIMITER") || in.sees("NULL") || in.sees("QUOTE") || in.sees("ESCAPE")) {
        String name = in.take().text().toLowerCase(Locale.ROOT);
        in.accept("AS");
        options.put(name, value(in));
      } else {
        throw in.expected("options in parentheses");
      }
    }
  }

  static boolean acceptAssignment(Cursor in) {
    return in.accept("=") || in.accept(":=") || in.accept("=>");
  }

  /** A string, a number or a word, as text. A word comes in lower case. */
  static String value(Cursor in) {
    String sign = in.peek(1).kind() == Lexeme.Kind.NUMBER && in.accept("-") ? "-" : "";
    return switch (in.peek().kind()) {
      case STRING, NUMBER, QUOTED_NAME -> sign + in.take().text();
      case WORD -> in.take().text().toLowerCase(Locale.ROOT);
      case PARAMETER, SYMBOL, UNTERMINATED, END ->
          throw in.expected("a string, a number or a word");
    };
  }
}
