package dev.dovetail.exec.function;

import static dev.dovetail.core.type.SqlType.BIGINT;
import static dev.dovetail.core.type.SqlType.BOOLEAN;
import static dev.dovetail.core.type.SqlType.VARCHAR;

import dev.dovetail.core.error.ErrorCode;
import dev.dovetail.core.error.SqlException;
import dev.dovetail.core.type.SqlType;
import dev.dovetail.exec.eval.CompiledExpr;
import dev.dovetail.exec.eval.RowKernel;
import dev.dovetail.exec.eval.VectorFunction;
import java.nio.charset.StandardCharsets;
import java.util.Objects;
import java.util.function.BiFunction;
import java.util.regex.Matcher;
import org.jspecify.annotations.Nullable;

/**
 * Regular expressions. The text is the first argument, the pattern the second, and flags the last.
 */
final class RegexFunctions {
  private static final double COST = 200;

  private RegexFunctions() {}

  static void define(Library library) {
    matching(
        library
            .function("regexp_matches", "regexp_like")
            .takes(VARCHAR, VARCHAR, VARCHAR)
            .optional(1)
            .returns(BOOLEAN),
        2,
        (matcher, _) -> matcher.find());
    matching(
        library
            .function("regexp_full_match")
            .takes(VARCHAR, VARCHAR, VARCHAR)
            .optional(1)
            .returns(BOOLEAN),
        2,
        (matcher, _) -> matcher.matches());
    matching(
        library.function("regexp_extract").takes(VARCHAR, VARCHAR, BIGINT, VARCHAR).optional(2),
        3,
        RegexFunctions::extract);
    matching(
        library.function("regexp_replace").takes(VARCHAR, VARCHAR, VARCHAR, VARCHAR).optional(1),
        3,
        RegexFunctions::replace);
  }

  /**
   * Defines {@code SUBSTRING(s FROM pattern)}: the first group if there is one, or else the match.
   */
  static void defineSubstring(Library library) {
    matching(
        library.function("substring").takes(VARCHAR, VARCHAR),
        2,
        (matcher, _) -> matcher.find() ? matcher.group(Math.min(1, matcher.groupCount())) : null);
  }

  /** Defines PostgreSQL's functions that count matches, and that give the first or NULL. */
  static void defineSearches(Library library) {
    matching(
        library.function("regexp_count").takes(VARCHAR, VARCHAR).returns(SqlType.INTEGER),
        2,
        (matcher, _) -> matcher.results().count());
    matching(
        library.function("regexp_substr").takes(VARCHAR, VARCHAR),
        2,
        (matcher, _) -> matcher.find() ? matcher.group() : null);
  }

  private static void matching(
      Definition definition,
      int flagsArgument,
      BiFunction<Matcher, RowKernel.Row, @Nullable Object> body) {
    definition
        .mayFail()
        .cost(COST)
        .compiled(site ->
            CompiledExpr.strict(
                    site.type(),
                    null,
                    false,
                    site.arguments(),
                    context -> {
                      GuardedRegex regex = new GuardedRegex(context.cancellation());
                      byte[] required = requiredText(site, flagsArgument);
                      return new RowKernel(
                          context,
                          site.arguments(),
                          site.type(),
                          row -> {
                            try {
                              return body.apply(
                                  regex.matcher(
                                      row.text(1),
                                      row.size() > flagsArgument ? row.text(flagsArgument) : "",
                                      row.contains(0, required) ? row.text(0) : ""),
                                  row);
                            } catch (StackOverflowError e) {
                              throw GuardedRegex.tooComplex();
                            }
                          });
                    })
                .nullable());
  }

  /**
   * What every match of a constant pattern contains. For a text without it, the matcher is given
   * the empty string, in which it fails at once.
   */
  private static byte[] requiredText(VectorFunction.Site site, int flagsArgument) {
    boolean heedsCase =
        site.arguments().size() <= flagsArgument
            || (site.argument(flagsArgument).constantValue() instanceof String flags
                && !flags.contains("i"));
    return site.fastPaths()
            && heedsCase
            && site.argument(1).constantValue() instanceof String pattern
        ? RequiredText.of(pattern).getBytes(StandardCharsets.UTF_8)
        : new byte[0];
  }

  private static String extract(Matcher matcher, RowKernel.Row row) {
    long group = row.size() > 2 ? row.slot(2) : 0;
    checkGroup(matcher, group);
    return matcher.find() ? Objects.requireNonNullElse(matcher.group((int) group), "") : "";
  }

  private static String replace(Matcher matcher, RowKernel.Row row) {
    String text = row.text(0);
    String replacement = row.text(2);
    boolean everyMatch = row.size() > 3 && row.text(3).contains("g");
    StringBuilder result = new StringBuilder();
    int copied = 0;
    for (boolean found = matcher.find(); found; found = everyMatch && matcher.find()) {
      // After an empty match Java moves on by a char, which may be half of a code point.
      if (matcher.start() < text.length()
          && Character.isLowSurrogate(text.charAt(matcher.start()))) {
        continue;
      }
      result.append(text, copied, matcher.start());
      expand(replacement, matcher, result, row);
      copied = matcher.end();
    }
    return result.append(text, copied, text.length()).toString();
  }

  /** A backslash and a digit stand for that group, and a backslash and ampersand for the match. */
  private static void expand(
      String replacement, Matcher matcher, StringBuilder result, RowKernel.Row row) {
    int position = 0;
    while (position < replacement.length()) {
      char symbol = replacement.charAt(position++);
      char escaped =
          symbol == '\\' && position < replacement.length() ? replacement.charAt(position) : ' ';
      if (escaped == '&' || (escaped >= '0' && escaped <= '9')) {
        int group = escaped == '&' ? 0 : escaped - '0';
        checkGroup(matcher, group);
        result.append(Objects.requireNonNullElse(matcher.group(group), ""));
        position++;
      } else {
        result.append(symbol);
        position += escaped == '\\' ? 1 : 0;
      }
      RowKernel.checkTextSize(result.length());
    }
    row.checkValueSize(result.length());
  }

  private static void checkGroup(Matcher matcher, long group) {
    if (group < 0 || group > matcher.groupCount()) {
      throw new SqlException(
          ErrorCode.INVALID_ARGUMENT, "the regular expression has no group " + group);
    }
  }
}
