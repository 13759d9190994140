package dev.dovetail.exec.format;

import dev.dovetail.core.error.ErrorCode;
import dev.dovetail.core.error.SqlException;
import dev.dovetail.core.error.Suggestions;
import dev.dovetail.core.type.DateOrder;
import java.nio.charset.Charset;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The options of a COPY or of a file reader, under their main names. Absent ones are null. */
public final class FileOptions {
  /** What stands between the items of a list, in an option's text. */
  public static final String LIST_SEPARATOR = "\0";

  private static final Map<String, String> ALIASES =
      Map.of(
          "delim",
          "delimiter",
          "sep",
          "delimiter",
          "nullstr",
          "null",
          "timestampformat",
          "dateformat");

  private final Map<String, String> values = new TreeMap<>();

  private final Consumer<String> warnings;

  public FileOptions(Map<String, String> given) {
    this(given, _ -> {});
  }

  /** The names are in lower case. {@code warnings} is told what the options have let pass. */
  public FileOptions(Map<String, String> given, Consumer<String> warnings) {
    this.warnings = warnings;
    given.forEach((name, value) -> {
      String main = ALIASES.getOrDefault(name, name);
      // Formats for dates and for timestamps may differ in all but the order of day and month.
      String earlier = values.put(main, value);
      if (earlier != null
          && !(main.equals("dateformat") && dateOrderOf(earlier) == dateOrderOf(value))) {
        throw invalid(main, "is given twice");
      }
    });
  }

  /** These options, less those that someone else has dealt with. */
  public FileOptions without(Set<String> names) {
    Map<String, String> rest = new TreeMap<>(values);
    rest.keySet().removeAll(names);
    return new FileOptions(rest, warnings);
  }

  /** Refuses every option but these and FORMAT, since one that is ignored would mislead. */
  public void allowOnly(Set<String> names, String purpose) {
    for (String name : values.keySet()) {
      if (!names.contains(name) && !name.equals("format")) {
        Set<String> known = new TreeSet<>(names);
        known.add("format");
        String suggestion = Suggestions.didYouMean(name, known);
        throw new SqlException(
            ErrorCode.INVALID_ARGUMENT,
            "there is no option \"%s\" for %s%s"
                .formatted(
                    name,
                    purpose,
                    suggestion.isEmpty()
                        ? "; the options are " + String.join(", ", known)
                        : suggestion));
      }
    }
  }

  public void warn(String message) {
    warnings.accept(message);
  }

  public @Nullable String text(String name) {
    return values.get(name);
  }

  /** Empty if the option is absent. */
  public List<String> list(String name) {
    String value = values.get(name);
    return value == null ? List.of() : List.of(value.split(LIST_SEPARATOR, -1));
  }

  public @Nullable Boolean flag(String name) {
    String value = values.get(name);
    return value == null
        ? null
        : switch (value.toLowerCase(Locale.ROOT)) {
          case "true", "on", "1" -> true;
          case "false", "off", "0" -> false;
          default -> throw invalid(name, "must be true or false, not " + FileErrors.quote(value));
        };
  }

  public boolean flag(String name, boolean otherwise) {
    return Objects.requireNonNullElse(flag(name), otherwise);
  }

  public @Nullable Integer count(String name) {
    String value = values.get(name);
    if (value != null && !value.matches("\\d{1,9}")) {
      throw invalid(name, "must be a whole number, not " + FileErrors.quote(value));
    }
    return value == null ? null : Integer.valueOf(value);
  }

  /** One ASCII character, which may be written {@code \t}. */
  public @Nullable Character character(String name) {
    String value = "\\t".equals(values.get(name)) ? "\t" : values.get(name);
    if (value != null && !value.matches("[\\x01-\\x7F&&[^\\r\\n]]")) {
      throw invalid(
          name,
          "must be one ASCII character other than a line break, not " + FileErrors.quote(value));
    }
    return value == null ? null : value.charAt(0);
  }

  public @Nullable Charset encoding() {
    String name = values.get("encoding");
    try {
      return name == null
          ? null
          : Charset.forName(name.equalsIgnoreCase("latin-1") ? "latin1" : name);
    } catch (IllegalArgumentException e) {
      throw invalid(
          "encoding", "must name an encoding, such as 'utf-8', 'utf-16' or 'windows-1252'");
    }
  }

  public @Nullable DateOrder dateOrder() {
    String format = values.get("dateformat");
    return format == null ? null : dateOrderOf(format);
  }

  /**
   * The order in a DATEFORMAT such as {@code DMY}, {@code DD/MM/YYYY} or {@code %d.%m.%Y %H:%M}.
   */
  private static DateOrder dateOrderOf(String format) {
    String letters =
        format
            .replaceAll("%-?[HIMSfgpzZaA]", "")
            .replaceAll("%[bB]", "m")
            .replaceAll("%e", "d")
            .toUpperCase(Locale.ROOT)
            .replaceAll("[^DMY]", "")
            .replaceAll("(.)\\1+", "$1");
    return Arrays.stream(DateOrder.values())
        .filter(order -> letters.startsWith(order.name()))
        .findFirst()
        .orElseThrow(() ->
            invalid(
                "dateformat",
                "must give the order of day, month and year, as 'DMY', 'MDY' or '%d/%m/%Y' do"));
  }

  public static SqlException invalid(String name, String problem) {
    return new SqlException(
        ErrorCode.INVALID_ARGUMENT, "the option " + name.toUpperCase(Locale.ROOT) + " " + problem);
  }
}
