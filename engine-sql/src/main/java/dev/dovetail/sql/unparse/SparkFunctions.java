package dev.dovetail.sql.unparse;

import dev.dovetail.core.expr.Call;
import dev.dovetail.core.expr.Expr;
import dev.dovetail.core.expr.Literal;
import dev.dovetail.core.type.SqlType;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The scalar functions that Spark can compute as Dovetail does. Many others have a namesake there
 * that differs, so only those listed here are written.
 */
final class SparkFunctions {
  /** By name and number of arguments, or by name alone. {@code {0}} is the first argument. */
  private static final Map<String, String> FORMS = forms();

  private static final Pattern ARGUMENT = Pattern.compile("\\{(\\d|\\*)}");

  /** Each part of a date, as a form of the date. */
  private static final Map<String, String> PARTS =
      Map.ofEntries(
          Map.entry("year", "year({1})"),
          Map.entry("quarter", "quarter({1})"),
          Map.entry("month", "month({1})"),
          Map.entry("week", "weekofyear({1})"),
          Map.entry("day", "day({1})"),
          Map.entry("dayofmonth", "day({1})"),
          Map.entry("dow", "dayofweek({1}) - 1"),
          Map.entry("dayofweek", "dayofweek({1}) - 1"),
          Map.entry("isodow", "weekday({1}) + 1"),
          Map.entry("doy", "dayofyear({1})"),
          Map.entry("dayofyear", "dayofyear({1})"),
          Map.entry("hour", "hour({1})"),
          Map.entry("minute", "minute({1})"));

  private static final Set<String> UNITS =
      Set.of("year", "quarter", "month", "week", "day", "hour", "minute", "second");

  private SparkFunctions() {}

  private static Map<String, String> forms() {
    Map<String, String> forms = new HashMap<>();
    String alike =
        """
        abs greatest least nullif power pow sqrt cbrt exp ln log2 log10 sin cos tan cot asin acos atan
        atan2 sinh cosh tanh degrees radians pi random length char_length character_length
        octet_length upper lower reverse contains replace translate repeat ascii md5 concat_ws
        split_part lpad rpad make_date
        """;
    Arrays.stream(alike.strip().split("\\s+")).forEach(name -> forms.put(name, name + "({*})"));
    forms.put("sign", "CAST(sign({0}) AS INTEGER)");
    forms.put("log/1", "log10({0})");
    forms.put("log/2", "log({0}, {1})");
    forms.put("len", "length({0})");
    forms.put("concat", "concat_ws('', {*})");
    forms.put("strpos", "instr({0}, {1})");
    forms.put("instr", "instr({0}, {1})");
    forms.put("starts_with", "startswith({0}, {1})");
    forms.put("ends_with", "endswith({0}, {1})");
    forms.put("trim", "btrim({*})");
    forms.put("btrim", "btrim({*})");
    forms.put("ltrim/1", "ltrim({0})");
    forms.put("rtrim/1", "rtrim({0})");
    forms.put("ltrim/2", "trim(LEADING {1} FROM {0})");
    forms.put("rtrim/2", "trim(TRAILING {1} FROM {0})");
    forms.put("last_day", "last_day({0})");
    forms.put("dayname", "date_format({0}, 'EEEE')");
    forms.put("monthname", "date_format({0}, 'MMMM')");
    return Map.copyOf(forms);
  }

  /** Null if Spark has nothing that is sure to give the same result. */
  static @Nullable Fragment write(Call call, ExprWriter exprs) {
    String name = call.function().name();
    List<Expr> operands = call.children();
    List<Fragment> arguments = exprs.arguments(call);
    if (!Character.isLetter(name.charAt(0))) {
      return operator(call, arguments, exprs);
    }
    if (ExactNumbers.isRoundingFunction(name)) {
      return rounding(call, arguments, exprs);
    }
    String unit =
        !operands.isEmpty() && operands.getFirst() instanceof Literal(_, String text)
            ? text.toLowerCase(Locale.ROOT)
            : "";
    String form =
        switch (name) {
          case "date_part", "datepart" ->
              PARTS.containsKey(unit) && isPointInTime(operands.getLast())
                  ? "CAST(" + PARTS.get(unit) + " AS BIGINT)"
                  : null;
          case "date_trunc", "datetrunc" ->
              UNITS.contains(unit) ? "CAST(date_trunc({0}, {1}) AS TIMESTAMP_NTZ)" : null;
          case "substring", "substr" -> substring(operands);
          // Spark gives empty text for a negative count, where Dovetail counts from the other end.
          case "left", "right" -> isAtLeast(0, operands.getLast()) ? name + "({*})" : null;
          default -> FORMS.getOrDefault(name + "/" + operands.size(), FORMS.get(name));
        };
    return form == null ? null : fill(form, arguments);
  }

  /** Spark counts a start before 1 from the end, where Dovetail lets it use up the length. */
  private static @Nullable String substring(List<Expr> operands) {
    if (operands.get(1).type().isText() || operands.get(1).isVolatile()) {
      return null;
    }
    if (isAtLeast(1, operands.get(1))) {
      return "substring({*})";
    }
    String length = operands.size() == 2 ? "" : ", ({2}) + least({1}, 1) - 1";
    return "substring({0}, CASE WHEN ({1}) < 1 THEN 1 ELSE {1} END" + length + ")";
  }

  private static @Nullable Fragment operator(
      Call call, List<Fragment> arguments, ExprWriter exprs) {
    String symbol = call.function().name();
    Expr left = call.children().getFirst();
    Expr right = call.children().getLast();
    if (symbol.equals("||")) {
      return Dialect.operator(symbol, arguments);
    }
    if (!symbol.equals("+") && !symbol.equals("-")) {
      return null;
    }
    if (left.type().equals(SqlType.DATE) && right.type().equals(SqlType.DATE)) {
      return Fragment.call("datediff", arguments);
    }
    if (call.type().equals(SqlType.DATE)) {
      boolean dateIsFirst = left.type().equals(SqlType.DATE);
      return Fragment.call(
          symbol.equals("+") ? "date_add" : "date_sub",
          exprs.write(dateIsFirst ? left : right),
          Dialect.asInteger(dateIsFirst ? right : left, exprs));
    }
    return call.type().equals(SqlType.TIMESTAMP) ? Dialect.operator(symbol, arguments) : null;
  }

  private static @Nullable Fragment rounding(
      Call call, List<Fragment> arguments, ExprWriter exprs) {
    String name = call.function().name();
    if (name.equals("round")
        && (arguments.size() == 1 || call.children().getLast() instanceof Literal)) {
      return Fragment.call(name, arguments);
    }
    if (arguments.size() > 1 || call.isVolatile()) {
      return null;
    }
    return exprs.cast(exactWhole(name, arguments.getFirst()), call.type());
  }

  /**
   * Spark's {@code floor} and {@code ceil} of a DOUBLE are BIGINTs, and it has no {@code trunc}.
   */
  static Fragment toWhole(String function, Fragment number) {
    Fragment whole = exactWhole(function, number);
    return function.equals("round") ? whole : Fragment.atom("CAST(" + whole + " AS DOUBLE)");
  }

  private static Fragment exactWhole(String function, Fragment number) {
    return function.equals("trunc")
        ? fill("CASE WHEN ({0}) < 0 THEN ceil({0}) ELSE floor({0}) END", List.of(number))
        : Fragment.call(function, number);
  }

  private static Fragment fill(String form, List<Fragment> arguments) {
    return Fragment.atom(
        ARGUMENT
            .matcher(form)
            .replaceAll(place ->
                Matcher.quoteReplacement(
                    place.group(1).equals("*")
                        ? arguments.stream().map(Fragment::text).collect(Collectors.joining(", "))
                        : arguments.get(Integer.parseInt(place.group(1))).text())));
  }

  private static boolean isAtLeast(long least, Expr number) {
    return number instanceof Literal(_, Long value) && value >= least;
  }

  private static boolean isPointInTime(Expr value) {
    return value.type().equals(SqlType.DATE) || value.type().equals(SqlType.TIMESTAMP);
  }
}
