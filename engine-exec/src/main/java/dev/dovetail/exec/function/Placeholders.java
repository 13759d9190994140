package dev.dovetail.exec.function;

import dev.dovetail.core.catalog.ReservedWords;
import dev.dovetail.core.error.ErrorCode;
import dev.dovetail.core.error.SqlException;
import dev.dovetail.core.type.SqlType;
import dev.dovetail.exec.eval.RowKernel;
import dev.dovetail.exec.eval.ValueCast;
import dev.dovetail.exec.eval.ValueText;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.function.Function;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Fills the placeholders of a text with a call's other arguments. PostgreSQL's {@code format} has
 * {@code %s}, DuckDB's has braces, and {@code printf} has C's conversions.
 */
final class Placeholders {
  private static final Pattern POSTGRES =
      Pattern.compile("%(?:(?<index>\\d{1,9})\\$)?(?<left>-)?(?<width>\\d{1,9})?(?<type>.?)");
  private static final Pattern BRACES =
      Pattern.compile(
          "\\{\\{|}}|\\{(?<index>\\d{1,9})?(?::(?:(?<fill>[^{}])?(?<align>[<^>]))?(?<flags>\\+?0?)(?<width>\\d{1,9})?(?<comma>,)?(?:\\.(?<places>\\d{1,3}))?(?<type>[sdfx]?))?}|[{}]");
  private static final Pattern PRINTF =
      Pattern.compile(
          "%(?<flags>[-+0,]*+)(?<width>\\d{1,9})?(?:\\.(?<places>\\d{1,3}))?(?<type>.?)");
  private static final Pattern POSTGRES_FIELD = Pattern.compile("%(?:\\d+\\$)?-?\\d*[sIL]");
  private static final Pattern BRACED_FIELD = Pattern.compile("\\{\\d*(?::[^{}]*)?}");

  private final RowKernel.Row row;
  private final List<SqlType> types;

  /** The argument that was used last. The text itself is argument 0. */
  private int argument;

  private boolean metNull;
  private long length;

  Placeholders(RowKernel.Row row, List<SqlType> types) {
    this.row = row;
    this.types = types;
  }

  /** The text is PostgreSQL's, unless it has a field in braces and none of PostgreSQL's. */
  @Nullable String format() {
    if (row.isNull(0)) {
      return null;
    }
    boolean braces =
        row.size() > 1
            && BRACED_FIELD.matcher(row.text(0)).find()
            && !POSTGRES_FIELD.matcher(row.text(0)).find();
    return braces ? fill(BRACES, this::braced) : fill(POSTGRES, this::postgres);
  }

  @Nullable String printf() {
    return row.isNull(0) ? null : fill(PRINTF, this::conversion);
  }

  private @Nullable String fill(Pattern placeholder, Function<MatchResult, String> filler) {
    String filled =
        placeholder
            .matcher(row.text(0))
            .replaceAll(field -> Matcher.quoteReplacement(filler.apply(field)));
    return metNull ? null : filled;
  }

  private String postgres(MatchResult field) {
    if (field.group().equals("%%")) {
      return "%";
    }
    if (!field.group("type").matches("[sIL]")) {
      throw unknown(field, "%s, %I, %L or %%");
    }
    Object value = take(field.group("index") == null ? argument + 1 : number(field, "index"));
    String text = value == null ? null : ValueText.format(value, types.get(argument));
    String shown =
        switch (field.group("type")) {
          case "s" -> Objects.requireNonNullElse(text, "");
          case "L" -> text == null ? "NULL" : quoteLiteral(text);
          default -> {
            if (text == null) {
              throw new SqlException(
                  ErrorCode.INVALID_ARGUMENT, "NULL cannot be formatted as a name");
            }
            yield quoteName(text);
          }
        };
    return pad(shown, field, " ", field.group("left") == null ? ">" : "<");
  }

  private String braced(MatchResult field) {
    if (field.group().equals("{{") || field.group().equals("}}")) {
      return field.group().substring(1);
    }
    if (field.group().length() == 1) {
      throw unknown(field, "a field such as {}, {0}, {:>8} or {:,.2f}");
    }
    Object value = take(field.group("index") == null ? argument + 1 : number(field, "index") + 1);
    String flags = group(field, "flags", "") + group(field, "comma", "");
    String align = group(field, "align", value instanceof Number ? ">" : "<");
    return pad(
        convert(value, field, flags),
        field,
        group(field, "fill", flags.contains("0") ? "0" : " "),
        align);
  }

  private String conversion(MatchResult field) {
    if (field.group().equals("%%")) {
      return "%";
    }
    if (!field.group("type").matches("[sdifx]")) {
      throw unknown(field, "%s, %d, %f, %x or %%");
    }
    String flags = field.group("flags");
    boolean left = flags.contains("-");
    return pad(
        convert(take(argument + 1), field, flags),
        field,
        flags.contains("0") && !left ? "0" : " ",
        left ? "<" : ">");
  }

  private String convert(@Nullable Object value, MatchResult field, String flags) {
    if (value == null) {
      metNull = true;
      return "";
    }
    String type = group(field, "type", "");
    boolean hasPlaces = field.group("places") != null;
    String text = ValueText.format(value, types.get(argument));
    if (type.equals("s") || (type.isEmpty() && !(value instanceof Number))) {
      return hasPlaces
          ? TextFunctions.firstCodePoints(
              text, Math.min(number(field, "places"), text.codePointCount(0, text.length())))
          : text;
    }
    if (!(value instanceof Number number)
        || (type.matches("[dix]")
            && (value instanceof Double || types.get(argument).scale() > 0))) {
      throw new SqlException(
          ErrorCode.INVALID_ARGUMENT,
          field.group() + " cannot format a value of type " + types.get(argument));
    }
    if (type.equals("x")) {
      text = ValueCast.decimalOf(value).toBigInteger().toString(16);
    } else if (type.equals("f") && Double.isFinite(number.doubleValue())) {
      text =
          new BigDecimal(number.doubleValue())
              .setScale(hasPlaces ? number(field, "places") : 6, RoundingMode.HALF_EVEN)
              .toPlainString();
    } else if (hasPlaces && !type.equals("f")) {
      throw unknown(field, "f after the places of a number");
    }
    text =
        flags.contains(",")
            ? text.replaceAll("(?<=^-?\\d{1,400})(?=(?:\\d{3})++(?!\\d))", ",")
            : text;
    return flags.contains("+") && !text.startsWith("-") ? "+" + text : text;
  }

  private String pad(String text, MatchResult field, String fill, String align) {
    int missing = Math.max(0, number(field, "width") - text.codePointCount(0, text.length()));
    length += (long) text.length() + missing;
    row.checkValueSize((double) length);
    int before = align.equals(">") ? missing : align.equals("^") ? missing / 2 : 0;
    // Zeros go between a number's sign and its digits.
    int sign = fill.equals("0") && (text.startsWith("-") || text.startsWith("+")) ? 1 : 0;
    return text.substring(0, sign)
        + fill.repeat(before)
        + text.substring(sign)
        + fill.repeat(missing - before);
  }

  private @Nullable Object take(int index) {
    if (index < 1 || index >= row.size()) {
      throw new SqlException(
          ErrorCode.INVALID_ARGUMENT,
          "there are too few arguments for the format '" + row.text(0) + "'");
    }
    argument = index;
    return row.isNull(index) ? null : row.value(index);
  }

  static String quoteLiteral(String text) {
    String quoted = "'" + text.replace("'", "''") + "'";
    return text.contains("\\") ? "E" + quoted.replace("\\", "\\\\") : quoted;
  }

  static String quoteName(String name) {
    return name.matches("[a-z_][a-z0-9_]*")
            && !ReservedWords.ALL.contains(name.toUpperCase(Locale.ROOT))
        ? name
        : '"' + name.replace("\"", "\"\"") + '"';
  }

  private static String group(MatchResult field, String name, String otherwise) {
    return Objects.requireNonNullElse(field.group(name), otherwise);
  }

  private static int number(MatchResult field, String name) {
    return Integer.parseInt(group(field, name, "0"));
  }

  private static SqlException unknown(MatchResult field, String expected) {
    return new SqlException(
        ErrorCode.INVALID_ARGUMENT,
        "'" + field.group() + "' is no placeholder; expected " + expected);
  }
}
