package dev.dovetail.exec.function;

import dev.dovetail.core.error.ErrorCode;
import dev.dovetail.core.error.SqlException;
import dev.dovetail.exec.eval.ValueCast;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.List;
import java.util.Locale;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * A template of PostgreSQL's {@code to_char} for numbers, such as {@code FM999,990.00}. A 9 is a
 * digit that may be blank, and a 0 one that is always written. FM drops the blanks and the 9s that
 * would be trailing zeros.
 */
final class NumberTemplate {
  private static final Pattern ITEM =
      Pattern.compile(
          "\"(?:\\\\.|[^\"])*+\"?|FM|MI|PL|SG|PR|RN|TH|EEEE|.",
          Pattern.CASE_INSENSITIVE | Pattern.DOTALL);
  private static final int LARGEST_ROMAN = 3999;

  private final List<String> written;

  /** The items in upper case, with a point for D and a comma for G. */
  private final List<String> items;

  /** The template's 9s and 0s before and after its point. */
  private final String wholePlaces;

  private final String fractionPlaces;
  private final boolean padded;

  /** The index of the last item that is a digit or the point. */
  private final int lastPlace;

  NumberTemplate(String text) {
    written = ITEM.matcher(text).results().map(MatchResult::group).toList();
    items =
        written.stream()
            .map(item -> item.toUpperCase(Locale.ROOT))
            .map(item -> item.equals("D") ? "." : item.equals("G") ? "," : item)
            .toList();
    for (String unknown : List.of("L", "V", "EEEE")) {
      if (items.contains(unknown)) {
        throw new SqlException(
            ErrorCode.UNSUPPORTED,
            unknown + " in a number's template is not supported; put text in double quotes");
      }
    }
    String[] places =
        items.stream()
            .filter(item -> item.matches("[90.]"))
            .collect(Collectors.joining())
            .split("\\.", -1);
    if (places.length > 2) {
      throw new SqlException(
          ErrorCode.INVALID_ARGUMENT, "a number's template has at most one decimal point");
    }
    wholePlaces = places[0];
    fractionPlaces = places.length == 2 ? places[1] : "";
    padded = !items.contains("FM");
    lastPlace =
        Math.max(items.lastIndexOf("."), Math.max(items.lastIndexOf("9"), items.lastIndexOf("0")));
  }

  /** A number that does not fit, or is not finite, is written as #s. */
  String format(Number value) {
    BigDecimal rounded = round(value);
    boolean negative = rounded != null && rounded.signum() < 0;
    String digits = digitsOf(rounded);
    String blank = padded ? " " : "";
    StringBuilder out = new StringBuilder();
    boolean started = false;
    for (int i = 0, place = 0; i < items.size(); i++) {
      switch (items.get(i)) {
        case "9", "0", "." -> {
          char shown = items.get(i).equals(".") ? '.' : digits.charAt(place++);
          if (shown != ' ' && !started) {
            out.append(leadingSign(negative, blank));
            started = true;
          }
          boolean isNeedless = shown == '.' && fractionPlaces.isEmpty() && !digits.contains("#");
          out.append(isNeedless ? "" : shown == ' ' ? blank : shown);
          out.append(i == lastPlace ? trailingSign(negative, blank) : "");
        }
        case "," -> out.append(started ? "," : blank);
        case "MI" -> out.append(negative ? "-" : blank);
        case "PL" -> out.append(negative ? blank : "+");
        case "SG" -> out.append(negative ? "-" : "+");
        case "TH" ->
            out.append(
                negative || items.contains(".") || digits.contains("#")
                    ? ""
                    : DateTemplate.inCaseOf(written.get(i), ordinalSuffix(digits)));
        case "RN" -> {
          boolean fits =
              rounded != null
                  && rounded.compareTo(BigDecimal.ONE) >= 0
                  && rounded.doubleValue() <= LARGEST_ROMAN;
          String numeral = rounded != null && fits ? roman(rounded.intValue()) : "#".repeat(15);
          out.append(blank.repeat(15 - numeral.length()))
              .append(DateTemplate.inCaseOf(written.get(i), numeral));
        }
        case "FM", "S", "PR", "B", "C" -> {}
        default -> out.append(written.get(i).replaceAll("\\\\(.)|\"", "$1"));
      }
    }
    return out.toString();
  }

  /** A double rounds by its exact binary value, as in C. Null if it is not finite. */
  private @Nullable BigDecimal round(Number value) {
    if (value instanceof Double floating) {
      return Double.isFinite(floating)
          ? new BigDecimal(floating).setScale(fractionPlaces.length(), RoundingMode.HALF_EVEN)
          : null;
    }
    return ValueCast.decimalOf(value).setScale(fractionPlaces.length(), RoundingMode.HALF_UP);
  }

  /** A character for each 9 and 0 of the template, which is a space if no digit is shown there. */
  private String digitsOf(@Nullable BigDecimal rounded) {
    int places = fractionPlaces.length();
    String all = rounded == null ? "" : rounded.unscaledValue().abs().toString();
    all = "0".repeat(Math.max(0, places + 1 - all.length())) + all;
    String whole = all.substring(0, all.length() - places);
    if (rounded == null || whole.length() > wholePlaces.length()) {
      return "#".repeat(wholePlaces.length() + places);
    }
    int shown = places;
    while (!padded
        && shown > 0
        && all.charAt(whole.length() + shown - 1) == '0'
        && fractionPlaces.charAt(shown - 1) == '9') {
      shown--;
    }
    String fraction =
        all.substring(whole.length(), whole.length() + shown) + " ".repeat(places - shown);
    int zeros = wholePlaces.contains("0") ? wholePlaces.length() - wholePlaces.indexOf('0') : 0;
    whole = whole.equals("0") && shown > 0 ? "" : whole;
    whole = "0".repeat(Math.max(0, zeros - whole.length())) + whole;
    return " ".repeat(wholePlaces.length() - whole.length()) + whole + fraction;
  }

  private String leadingSign(boolean negative, String blank) {
    if (items.contains("MI") || items.contains("SG") || items.indexOf("S") > lastPlace) {
      return "";
    }
    return negative ? (items.contains("PR") ? "<" : "-") : items.contains("S") ? "+" : blank;
  }

  private String trailingSign(boolean negative, String blank) {
    if (items.indexOf("S") > lastPlace) {
      return negative ? "-" : "+";
    }
    return !items.contains("PR") ? "" : negative ? ">" : blank;
  }

  /** ST, ND, RD or TH, for a number that ends in these digits. */
  static String ordinalSuffix(String digits) {
    return digits.matches(".*1\\d")
        ? "TH"
        : digits.endsWith("1")
            ? "ST"
            : digits.endsWith("2") ? "ND" : digits.endsWith("3") ? "RD" : "TH";
  }

  static String roman(int number) {
    String[] forms = {"", "a", "aa", "aaa", "ab", "b", "ba", "baa", "baaa", "ac"};
    String letters = "IVXLCDM??";
    StringBuilder numeral = new StringBuilder();
    for (int rest = number, one = 0; rest > 0; rest /= 10, one += 2) {
      numeral.insert(
          0,
          forms[rest % 10]
              .replace('a', letters.charAt(one))
              .replace('b', letters.charAt(one + 1))
              .replace('c', letters.charAt(one + 2)));
    }
    return numeral.toString();
  }
}
