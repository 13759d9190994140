package dev.dovetail.sql.unparse;

import dev.dovetail.core.error.ErrorCode;
import dev.dovetail.core.error.SqlException;
import dev.dovetail.core.estimate.CardinalityEstimator;
import dev.dovetail.core.expr.Call;
import dev.dovetail.core.expr.Cast;
import dev.dovetail.core.expr.Comparison;
import dev.dovetail.core.expr.Expr;
import dev.dovetail.core.expr.Is;
import dev.dovetail.core.expr.Literal;
import dev.dovetail.core.expr.Or;
import dev.dovetail.core.plan.Join;
import dev.dovetail.core.plan.JoinKind;
import dev.dovetail.core.plan.Plan;
import dev.dovetail.core.plan.SortKey;
import dev.dovetail.core.type.Interval;
import dev.dovetail.core.type.SqlType;
import dev.dovetail.sql.unparse.Fragment.Precedence;
import java.math.BigInteger;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Spark 4's SQL, written so that it gives Dovetail's results. Spark divides integers as doubles and
 * decimals to a few places, truncates where it casts, and sorts NULLs first.
 */
public final class SparkDialect extends Dialect {
  /** Spark's own default for the largest input that it sends to every executor. */
  private static final double SMALL_BYTES = 10 << 20;

  private static final Set<String> AGGREGATES =
      Set.of(
          "count",
          "sum",
          "avg",
          "min",
          "max",
          "bool_and",
          "bool_or",
          "every",
          "median",
          "var_samp",
          "var_pop",
          "variance",
          "stddev_samp",
          "stddev_pop",
          "stddev");

  private final @Nullable CardinalityEstimator estimator;
  private final @Nullable UnaryOperator<String> tableOfFile;

  /**
   * Makes the dialect for one query.
   *
   * @param estimator finds the small inputs of joins; without it there are no hints
   * @param tableOfFile gives the name under which Spark knows the files at a path; without it the
   *     query names the path
   */
  public SparkDialect(
      @Nullable CardinalityEstimator estimator, @Nullable UnaryOperator<String> tableOfFile) {
    this.estimator = estimator;
    this.tableOfFile = tableOfFile;
  }

  @Override
  SqlException refusal(String what) {
    return new SqlException(ErrorCode.UNSUPPORTED, what + " cannot be written as SQL for Spark");
  }

  @Override
  void checkStandard(String feature) {
    throw refusal(feature);
  }

  @Override
  String ignoringNulls(String call) {
    return call + " IGNORE NULLS";
  }

  /** Spark replaces {@code ${name}} anywhere in a query, and a name has no way to escape it. */
  @Override
  public String name(String name) {
    if (name.contains("${")) {
      throw refusal("the name \"" + name + "\"");
    }
    return Names.needsQuotes(name) ? quote(name, "`") : name;
  }

  @Override
  Fragment text(String text) {
    return Fragment.atom(string(text));
  }

  /** The text as a constant, in which a backslash escapes. */
  public static String string(String text) {
    StringBuilder quoted = new StringBuilder("'");
    for (int i = 0; i < text.length(); i++) {
      char each = text.charAt(i);
      if (Character.isISOControl(each) || text.startsWith("${", i)) {
        quoted.append("\\u%04X".formatted((int) each));
      } else {
        quoted.append(each == '\'' || each == '\\' ? "\\" : "").append(each);
      }
    }
    return quoted.append('\'').toString();
  }

  /** Spark has one type for months and another for shorter spans. */
  @Override
  String interval(Interval interval) {
    if (interval.months() != 0 && (interval.days() != 0 || interval.micros() != 0)) {
      throw refusal("an interval of both months and days");
    }
    return super.interval(interval);
  }

  @Override
  String type(SqlType type) {
    return switch (type.kind()) {
      case VARCHAR -> "STRING";
      case TIMESTAMP -> "TIMESTAMP_NTZ";
      case REAL -> "FLOAT";
      case BOOLEAN, SMALLINT, INTEGER, BIGINT, DECIMAL, DOUBLE, DATE -> type.toString();
      default -> throw refusal("the type " + type);
    };
  }

  /** Spark would infer other types from text than Dovetail does, and so give other rows. */
  @Override
  String file(String path, Map<String, String> options) {
    boolean isParquet =
        options.isEmpty()
            ? path.toLowerCase(Locale.ROOT).endsWith(".parquet")
            : options.equals(Map.of("format", "parquet"));
    if (!isParquet) {
      throw refusal("reading '" + path + "', which is not plain Parquet,");
    }
    return tableOfFile == null ? "parquet." + name(path) : name(tableOfFile.apply(path));
  }

  @Override
  boolean placesNullsUnasked(SortKey key) {
    return key.nullsFirst() != key.descending();
  }

  @Override
  String keyword(JoinKind kind) {
    return (kind.outputsRight() ? "" : "LEFT ") + super.keyword(kind);
  }

  /** Spark can broadcast either input of an inner join, but only the right one of the others. */
  @Override
  @Nullable Plan smallInput(Join join) {
    if (estimator == null || join.kind() == JoinKind.FULL) {
      return null;
    }
    double left = bytes(join.left(), estimator);
    double right = bytes(join.right(), estimator);
    boolean isLeft = join.kind() == JoinKind.INNER && left < right;
    return (isLeft ? left : right) > SMALL_BYTES ? null : isLeft ? join.left() : join.right();
  }

  /** Spark's rows have 8 bytes for their NULL flags and for each value, and then their text. */
  private static double bytes(Plan input, CardinalityEstimator estimator) {
    return estimator.rows(input)
        * (8 + input.output().stream().mapToInt(column -> column.type().isText() ? 40 : 8).sum());
  }

  @Override
  String hint(List<String> aliases) {
    return aliases.isEmpty()
        ? ""
        : aliases.stream()
            .map(this::name)
            .collect(Collectors.joining(", ", " /*+ BROADCAST(", ") */"));
  }

  @Override
  boolean inGivesNull() {
    return false;
  }

  @Override
  boolean windowsNeedOrder() {
    return true;
  }

  /** Spark can hash the anti join of NOT IN only if its condition has this very form. */
  @Override
  Fragment test(Is is, ExprWriter exprs) {
    return is.test() == Is.Test.NOT_FALSE
            && is.operand() instanceof Comparison test
            && !test.isVolatile()
            && test.operator() == Comparison.Operator.EQUAL
        ? exprs.write(new Or(List.of(test, new Is(test, Is.Test.NULL))))
        : super.test(is, exprs);
  }

  @Override
  Fragment cast(Cast cast, ExprWriter exprs) {
    SqlType from = cast.operand().type();
    if (cast.type().isText() && (from.isFloating() || from.equals(SqlType.INTERVAL))) {
      throw refusal("a cast of " + from + " to text");
    }
    Fragment operand = exprs.write(cast.operand());
    if (cast.type().isInteger() && (from.isFloating() || from.scale() > 0)) {
      operand = Fragment.call(from.isFloating() ? "rint" : "round", operand);
    }
    return cast(operand, cast, exprs);
  }

  /** DIV always gives a BIGINT. */
  @Override
  Fragment integerQuotient(Fragment dividend, Fragment divisor, SqlType type, ExprWriter exprs) {
    Fragment quotient = dividend.infix("DIV", Precedence.PRODUCT, divisor);
    return type.equals(SqlType.BIGINT) ? quotient : exprs.cast(quotient, type);
  }

  /**
   * Whole numbers are exact as doubles, so their quotient is the nearest double to the true one.
   */
  @Override
  Fragment quotient(Expr dividend, Expr divisor, ExprWriter exprs) {
    int shift = Math.max(dividend.type().scale(), divisor.type().scale());
    return wholeQuotient(
        ExactNumbers.shifted(dividend, shift), ExactNumbers.shifted(divisor, shift), exprs);
  }

  @Override
  Fragment wholeQuotient(Expr dividend, Expr divisor, ExprWriter exprs) {
    return exprs
        .cast(exprs.untyped(dividend), SqlType.DOUBLE)
        .infix("/", Precedence.PRODUCT, exprs.operand(divisor));
  }

  @Override
  Fragment toWhole(String function, Fragment number) {
    return SparkFunctions.toWhole(function, number);
  }

  /** Spark's LIKE has the backslash as its escape character unless another is given. */
  @Override
  Fragment patternWithoutEscape(Expr pattern, ExprWriter exprs) {
    return pattern instanceof Literal(_, String text)
        ? text(text.replace("\\", "\\\\"))
        : Fragment.call("replace", exprs.write(pattern), text("\\"), text("\\\\"));
  }

  @Override
  Fragment function(Call call, ExprWriter exprs) {
    Fragment text = SparkFunctions.write(call, exprs);
    if (text == null) {
      String types =
          call.children().stream()
              .map(each -> each.type().toString())
              .collect(Collectors.joining(", "));
      throw refusal("this call of " + call.function().name() + "(" + types + ")");
    }
    return text;
  }

  @Override
  Fragment aggregate(AggregateParts call, ExprWriter exprs) {
    SqlType type = call.arguments().isEmpty() ? SqlType.NULL : call.arguments().getFirst().type();
    if (call.name().equals("avg") && type.isExact()) {
      // Spark's average of decimals keeps only four more places than they have.
      Fragment sum = aggregate(call.of("sum", call.arguments()), exprs);
      Fragment count = aggregate(call.of("count", call.arguments()), exprs);
      Function<Fragment, Fragment> shifted =
          number ->
              type.scale() == 0
                  ? number
                  : number.infix(
                      "*",
                      Precedence.PRODUCT,
                      Fragment.atom(BigInteger.TEN.pow(type.scale()) + ".0"));
      return exprs
          .cast(shifted.apply(sum), SqlType.DOUBLE)
          .infix("/", Precedence.PRODUCT, shifted.apply(count));
    }
    if (call.name().equals("sum") && type.equals(SqlType.BIGINT)) {
      return super.aggregate(
          call.of(
              "sum",
              List.of(Cast.to(call.arguments().getFirst(), SqlType.decimal(type.precision(), 0)))),
          exprs);
    }
    if (call.name().equals("any_value")) {
      return super.aggregate(
          call.of("any_value", List.of(call.arguments().getFirst(), Literal.TRUE)), exprs);
    }
    if (call.name().equals("string_agg")) {
      String within = call.order().isEmpty() ? "" : " WITHIN GROUP (" + call.order() + ")";
      return super.aggregate(
          new AggregateParts(
              "listagg", call.distinct(), call.arguments(), "", within + call.suffix()),
          exprs);
    }
    if (!AGGREGATES.contains(call.name())) {
      throw refusal("the aggregate " + call.name());
    }
    return super.aggregate(call, exprs);
  }
}
