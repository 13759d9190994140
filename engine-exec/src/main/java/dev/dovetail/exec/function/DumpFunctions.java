package dev.dovetail.exec.function;

import static dev.dovetail.core.type.SqlType.BIGINT;
import static dev.dovetail.core.type.SqlType.VARCHAR;

import dev.dovetail.core.error.ErrorCode;
import dev.dovetail.core.error.SqlException;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The functions with which SQLite's dumps spell line breaks and other control characters. */
final class DumpFunctions {
  private static final Pattern ESCAPE = Pattern.compile("\\\\(?:(\\\\)|u?(\\p{XDigit}{4}))?");

  private DumpFunctions() {}

  static void define(Library library) {
    library
        .function("char")
        .takes(BIGINT)
        .returns(VARCHAR)
        .mayFail()
        .rows(row -> TextFunctions.character(row.slot(0)));
    library
        .function("unistr")
        .takes(VARCHAR)
        .mayFail()
        .rows(row ->
            ESCAPE
                .matcher(row.text(0))
                .replaceAll(escape -> {
                  if (escape.group().length() == 1) {
                    throw new SqlException(
                        ErrorCode.INVALID_TEXT,
                        "in unistr, a backslash must be followed by another, or by four hexadecimal digits");
                  }
                  return Matcher.quoteReplacement(
                      escape.group(1) != null
                          ? "\\"
                          : TextFunctions.character(Long.parseLong(escape.group(2), 16)));
                }));
  }
}
