package dev.dovetail.sql.unparse;

import dev.dovetail.core.error.ErrorCode;
import dev.dovetail.core.error.SqlException;
import dev.dovetail.core.expr.Call;
import dev.dovetail.core.expr.Cast;
import dev.dovetail.core.expr.Expr;
import dev.dovetail.core.expr.Is;
import dev.dovetail.core.expr.Literal;
import dev.dovetail.core.plan.Join;
import dev.dovetail.core.plan.JoinKind;
import dev.dovetail.core.plan.Plan;
import dev.dovetail.core.plan.SortKey;
import dev.dovetail.core.type.Interval;
import dev.dovetail.core.type.SqlType;
import dev.dovetail.exec.format.FileOptions;
import dev.dovetail.sql.unparse.Fragment.Precedence;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * All that engines spell differently. This class is the default dialect, which Dovetail and DuckDB
 * both run, whatever their settings for integer division and the order of NULLs.
 */
public sealed class Dialect permits SparkDialect {
  public static final Dialect DEFAULT = new Dialect();

  /** Functions that DuckDB knows only by another of Dovetail's names for them. */
  private static final Map<String, String> SHARED_NAMES =
      Map.of("regexp_like", "regexp_matches", "btrim", "trim");

  /** For each of these functions, the argument that DuckDB refuses as a BIGINT. */
  private static final Map<String, Integer> INTEGER_POSITIONS =
      Map.of("chr", 0, "lpad", 1, "rpad", 1, "round", 1, "trunc", 1);

  /**
   * A call of an aggregate.
   *
   * @param order its ORDER BY, or empty
   * @param suffix its FILTER or OVER after a space, or empty
   */
  record AggregateParts(
      String name, boolean distinct, List<Expr> arguments, String order, String suffix) {
    /** Another aggregate of the same rows. */
    AggregateParts of(String otherName, List<Expr> otherArguments) {
      return new AggregateParts(otherName, distinct, otherArguments, order, suffix);
    }
  }

  Dialect() {}

  SqlException refusal(String what) {
    return new SqlException(ErrorCode.UNSUPPORTED, what + " cannot be written as SQL");
  }

  /** Refuses a part of standard SQL if the engine lacks it. */
  void checkStandard(String feature) {}

  /** A call of a window function that passes over NULLs. */
  String ignoringNulls(String call) {
    return call.substring(0, call.length() - 1) + " IGNORE NULLS)";
  }

  String name(String name) {
    return Names.needsQuotes(name) ? quote(name, "\"") : name;
  }

  final String quote(String text, String mark) {
    if (text.indexOf(Layout.QUOTED_LINE_BREAK) >= 0) {
      throw refusal("a name with the character U+0000");
    }
    return mark + text.replace(mark, mark + mark).replace('\n', Layout.QUOTED_LINE_BREAK) + mark;
  }

  /** Control characters are spelled with {@code chr}, so that no terminal or editor alters them. */
  Fragment text(String text) {
    return Arrays.stream(text.splitWithDelimiters("\\p{Cc}", 0))
        .filter(part -> !part.isEmpty())
        .map(part ->
            Fragment.atom(
                Character.isISOControl(part.charAt(0))
                    ? "chr(" + (int) part.charAt(0) + ")"
                    : quote(part, "'")))
        .reduce((left, right) -> left.infix("||", Precedence.CONCATENATION, right))
        .orElse(Fragment.atom("''"));
  }

  String interval(Interval interval) {
    List<String> parts = new ArrayList<>();
    if (interval.months() != 0) {
      parts.add(interval.months() + " months");
    }
    if (interval.days() != 0) {
      parts.add(interval.days() + " days");
    }
    if (interval.micros() != 0 || parts.isEmpty()) {
      parts.add(
          BigDecimal.valueOf(interval.micros(), 6).stripTrailingZeros().toPlainString()
              + " seconds");
    }
    return "INTERVAL '" + String.join(" ", parts) + "'";
  }

  String type(SqlType type) {
    return type.toString();
  }

  String file(String path, Map<String, String> options) {
    if (options.isEmpty()) {
      return quote(path, "'");
    }
    List<String> arguments = new ArrayList<>(List.of(quote(path, "'")));
    new TreeMap<>(options)
        .forEach((option, value) -> {
          if (!option.equals("format")) {
            arguments.add(name(option) + " = " + option(option, value));
          }
        });
    return "read_" + options.get("format") + Layout.inParentheses(arguments);
  }

  private String option(String option, String value) {
    if (!option.equals("names") && !option.equals("types")) {
      return value.matches("true|false|-?\\d+") ? value : quote(value, "'");
    }
    List<String> items = new ArrayList<>();
    boolean isMap = option.equals("types") && value.contains(":");
    for (String item : value.split(FileOptions.LIST_SEPARATOR, -1)) {
      int colon = item.lastIndexOf(':');
      items.add(
          isMap
              ? quote(item.substring(0, colon), "'") + ": " + quote(item.substring(colon + 1), "'")
              : quote(item, "'"));
    }
    return (isMap ? "{" : "[") + String.join(", ", items) + (isMap ? "}" : "]");
  }

  /** The words after a sort key. The place of NULLs is said only where it is in doubt. */
  final String direction(SortKey key, boolean nullable) {
    String nulls = key.nullsFirst() ? " NULLS FIRST" : " NULLS LAST";
    return (key.descending() ? " DESC" : "") + (nullable && !placesNullsUnasked(key) ? nulls : "");
  }

  /** The two engines agree only that NULLs come last in ascending order. */
  boolean placesNullsUnasked(SortKey key) {
    return !key.descending() && !key.nullsFirst();
  }

  String keyword(JoinKind kind) {
    return kind == JoinKind.INNER ? "JOIN" : kind + " JOIN";
  }

  /** The input of a join that deserves a hint for being small, or null. */
  @Nullable Plan smallInput(Join join) {
    return null;
  }

  /** What follows SELECT to say that the sources of these aliases are small. */
  String hint(List<String> aliases) {
    return "";
  }

  /** Whether {@code x IN (query)} can be trusted to give NULL where the standard says so. */
  boolean inGivesNull() {
    return true;
  }

  boolean windowsNeedOrder() {
    return false;
  }

  Fragment test(Is is, ExprWriter exprs) {
    return exprs.write(is.operand()).postfix("IS " + is.test().name().replace('_', ' '));
  }

  Fragment cast(Cast cast, ExprWriter exprs) {
    Fragment operand =
        cast.type().isExact() ? asFloating(cast.operand(), exprs) : exprs.write(cast.operand());
    return cast(operand, cast, exprs);
  }

  final Fragment cast(Fragment operand, Cast cast, ExprWriter exprs) {
    return Fragment.atom((cast.lenient() ? "TRY_" : "") + exprs.cast(operand, cast.type()));
  }

  /**
   * A value to be rounded. The cast keeps Dovetail from rounding a quotient's true value instead.
   */
  private static Fragment asFloating(Expr value, ExprWriter exprs) {
    Fragment text = exprs.write(value);
    boolean isCast = text.precedence() == Precedence.ATOM && text.text().startsWith("CAST(");
    return value.type().equals(SqlType.DOUBLE) && !isCast ? exprs.cast(text, SqlType.DOUBLE) : text;
  }

  Fragment integerQuotient(Fragment dividend, Fragment divisor, SqlType type, ExprWriter exprs) {
    return dividend.infix("//", Precedence.PRODUCT, divisor);
  }

  /** The quotient of exact numbers, as a DOUBLE. */
  Fragment quotient(Expr dividend, Expr divisor, ExprWriter exprs) {
    return wholeQuotient(dividend, divisor, exprs);
  }

  /** The same, of numbers that need no scaling to be exact as doubles. */
  Fragment wholeQuotient(Expr dividend, Expr divisor, ExprWriter exprs) {
    Fragment left = exprs.operand(dividend);
    if (dividend.type().scale() == 0 && divisor.type().scale() == 0) {
      left = Fragment.atom("1.0").infix("*", Precedence.PRODUCT, left);
    }
    return left.infix("/", Precedence.PRODUCT, exprs.operand(divisor));
  }

  /** A call of {@code round}, {@code trunc}, {@code floor} or {@code ceil} that gives a DOUBLE. */
  Fragment toWhole(String function, Fragment number) {
    return Fragment.call(function, number);
  }

  Fragment patternWithoutEscape(Expr pattern, ExprWriter exprs) {
    return exprs.write(pattern);
  }

  Fragment function(Call call, ExprWriter exprs) {
    String name = call.function().name();
    List<Fragment> arguments = new ArrayList<>(exprs.arguments(call));
    boolean isOperator = !Character.isLetter(name.charAt(0));
    for (int i = 0; i < arguments.size(); i++) {
      Expr argument = call.children().get(i);
      boolean needsInteger =
          isOperator
              ? call.type().equals(SqlType.DATE)
              : INTEGER_POSITIONS.getOrDefault(name, -1) == i;
      if (needsInteger && argument.type().equals(SqlType.BIGINT)) {
        arguments.set(i, asInteger(argument, exprs));
      }
    }
    if (isOperator) {
      return operator(name, arguments);
    }
    if (ExactNumbers.isRoundingFunction(name)) {
      arguments.set(0, asFloating(call.children().getFirst(), exprs));
    }
    if (name.equals("date_part")
        && call.children().getFirst() instanceof Literal(_, String part)
        && part.matches("[a-zA-Z]+")) {
      return Fragment.atom(
          "extract(" + part.toLowerCase(Locale.ROOT) + " FROM " + arguments.getLast() + ")");
    }
    return Fragment.call(SHARED_NAMES.getOrDefault(name, name), arguments);
  }

  /** A count for a place where other engines take an INTEGER, but the plan has a BIGINT. */
  static Fragment asInteger(Expr count, ExprWriter exprs) {
    return switch (count) {
      case Literal constant when !constant.isNull() -> exprs.untyped(constant);
      case Cast widened when widened.operand().type().equals(SqlType.INTEGER) ->
          exprs.write(widened.operand());
      default -> exprs.cast(exprs.write(count), SqlType.INTEGER);
    };
  }

  static Fragment operator(String symbol, List<Fragment> operands) {
    if (operands.size() == 1) {
      // Unlike a sign, ~ binds more loosely than arithmetic.
      return new Fragment(
          symbol + operands.getFirst().within(Precedence.SIGN),
          symbol.equals("~") ? Precedence.OR : Precedence.SIGN);
    }
    Fragment left = operands.getFirst();
    Fragment right = operands.getLast();
    return switch (symbol) {
      case "+", "-" -> left.infix(symbol, Precedence.SUM, right);
      case "*", "/" -> left.infix(symbol, Precedence.PRODUCT, right);
      case "#" -> Fragment.call("xor", operands);
      case "||" -> left.infix(symbol, Precedence.CONCATENATION, right);
      // Engines rank the other operators differently, so all of these get parentheses.
      default ->
          new Fragment(
              left.within(Precedence.SIGN) + " " + symbol + " " + right.within(Precedence.SIGN),
              Precedence.OR);
    };
  }

  Fragment aggregate(AggregateParts call, ExprWriter exprs) {
    // DuckDB has no WITHIN GROUP in a window, and there the plain mode needs none.
    boolean isModeOfFrame = call.name().equals("mode") && call.suffix().startsWith(" OVER");
    if (!call.distinct()
        && !isModeOfFrame
        && (call.name().endsWith("mode") || call.name().equals("percentile_disc"))) {
      return withinGroup(call, exprs);
    }
    String arguments =
        call.arguments().stream()
            .map(each -> exprs.write(each).text())
            .collect(Collectors.joining(", "));
    String inside =
        (call.distinct() ? "DISTINCT " : "")
            + (arguments.isEmpty() ? "*" : arguments)
            + (call.order().isEmpty() ? "" : " " + call.order());
    return Fragment.atom(Fragment.call(call.name(), Fragment.atom(inside)) + call.suffix());
  }

  /** Only in this form does DuckDB know percentile_disc, or settle a tie between modes as we do. */
  private Fragment withinGroup(AggregateParts call, ExprWriter exprs) {
    boolean descending = call.name().equals("greatest_mode");
    String head = "mode()";
    if (call.arguments().size() > 1
        && call.arguments().getLast() instanceof Literal(_, Double fraction)) {
      descending = fraction < 0;
      head = "percentile_disc(" + Math.abs(fraction) + ")";
    } else if (call.arguments().size() > 1) {
      throw refusal("a percentile whose fraction has become a column");
    }
    return Fragment.atom(
        "%s WITHIN GROUP (ORDER BY %s%s)%s"
            .formatted(
                head,
                exprs.write(call.arguments().getFirst()),
                descending ? " DESC" : "",
                call.suffix()));
  }
}
