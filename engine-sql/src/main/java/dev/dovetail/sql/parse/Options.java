package dev.dovetail.sql.parse;

import dev.dovetail.core.error.Cancellation;
import dev.dovetail.core.error.ErrorCode;
import dev.dovetail.core.type.SqlType;
import dev.dovetail.exec.format.FileOptions;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;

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
      options.put(
          name,
          switch (name) {
            case "partition_by" ->
                in.sees("(") ? list(in, "(", ")", Options::columnName) : columnName(in);
            case "names" -> list(in, "[", "]", Options::columnName);
            case "types" ->
                in.sees("{")
                    ? list(in, "{", "}", Options::namedType)
                    : list(in, "[", "]", Options::type);
            default -> !assigned && (in.atEnd() || in.sees(",")) ? "true" : value(in);
          });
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

  private static String list(
      Cursor in, String opener, String closer, Function<Cursor, String> item) {
    Cursor bracketed = opener.equals("[") ? in.insideBracketedName() : null;
    if (bracketed != null) {
      return String.join(FileOptions.LIST_SEPARATOR, bracketed.wholeList(item));
    }
    in.expect(opener);
    String items = String.join(FileOptions.LIST_SEPARATOR, in.list(item));
    in.expect(closer);
    return items;
  }

  private static String columnName(Cursor in) {
    String name = in.peek().kind() == Lexeme.Kind.STRING ? in.take().text() : in.name().text();
    return name.replace(FileOptions.LIST_SEPARATOR, "");
  }

  private static String namedType(Cursor in) {
    String name = columnName(in);
    in.expect(":");
    return name + ":" + type(in);
  }

  /** A type, which may be in quotes, in its own spelling. */
  private static String type(Cursor in) {
    if (in.peek().kind() != Lexeme.Kind.STRING) {
      return TypeNames.read(in).toString();
    }
    Cursor quoted = new Tokens(StatementText.of(in.take().text()), new Cancellation()).cursor();
    SqlType type = TypeNames.read(quoted);
    quoted.expectEnd();
    return type.toString();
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
      case PARAMETER, SYMBOL, UNTERMINATED, MALFORMED, END ->
          throw in.expected("a string, a number or a word");
    };
  }
}
