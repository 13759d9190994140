package dev.dovetail.exec.function;

import static dev.dovetail.core.type.SqlType.DOUBLE;
import static dev.dovetail.core.type.SqlType.VARCHAR;

import dev.dovetail.core.error.ErrorCode;
import dev.dovetail.core.error.SqlException;
import dev.dovetail.core.expr.Arithmetic;
import dev.dovetail.core.expr.Expr;
import dev.dovetail.core.type.SqlType;
import dev.dovetail.exec.eval.ExactArithmetic;
import dev.dovetail.exec.eval.ExactArithmetic.Overflow;
import dev.dovetail.exec.eval.ValueCast;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The steps by which the binder keeps numbers exact. Each name starts with a dollar sign, so that
 * it is neither listed nor in the way of a user's function. The binder may give a call another
 * result type than the one declared here.
 */
final class ExactFunctions {

  private ExactFunctions() {}

  static void define(Library library) {
    arithmetic(library.function("$try_add"), Arithmetic.Operator.ADD, Overflow.NULL);
    arithmetic(library.function("$try_multiply"), Arithmetic.Operator.MULTIPLY, Overflow.NULL);
    arithmetic(library.function("$rescale"), Arithmetic.Operator.MULTIPLY, Overflow.SATURATE);

    // A cast to NUMERIC leaves a DOUBLE as it is, and gives a REAL the digits that it prints with.
    library
        .function("$numeric")
        .takes("number", NumberFunctions::oneNumber)
        .returns(DOUBLE)
        .compiled(site ->
            site.argument(0).type().equals(DOUBLE)
                ? site.argument(0)
                : NumberFunctions.byRows(
                    site, row -> Double.valueOf(Float.toString((float) row.floating(0)))));
    library
        .function("$digits")
        .takes(DOUBLE)
        .returns(SqlType.NUMERIC_OF_TEXT)
        .cost(30)
        .compiled(site -> NumberFunctions.byRows(site, row -> digits(row.floating(0))).nullable());
    library
        .function("$parse_numeric")
        .takes(VARCHAR)
        .returns(SqlType.NUMERIC_OF_TEXT)
        .mayFail()
        .rows(row -> parse(row.text(0)));
    library
        .function("$try_parse_numeric")
        .takes(VARCHAR)
        .returns(SqlType.NUMERIC_OF_TEXT)
        .cost(30)
        .compiled(site -> NumberFunctions.byRows(site, row -> tryParse(row.text(0))).nullable());
  }

  static List<SqlType> asTheyAre(List<Expr> arguments) {
    return arguments.stream().map(Expr::type).toList();
  }

  private static void arithmetic(
      Definition definition, Arithmetic.Operator operator, Overflow overflow) {
    definition
        .takes("number, number", ExactFunctions::asTheyAre)
        .compiled(site ->
            ExactArithmetic.compile(
                operator,
                site.argument(0),
                site.argument(1),
                site.type(),
                overflow,
                site.fastPaths()));
  }

  /** The decimal that PostgreSQL makes of a double; null if the type cannot hold it. */
  private static @Nullable BigDecimal digits(double value) {
    if (!(Math.abs(value) < 1e20)) {
      return null;
    }
    // The digits of an amount so large that its cents lie past the first 15 are all kept.
    BigDecimal digits = ValueCast.withoutErrors(BigDecimal.valueOf(value), 2);
    return fits(digits)
        ? digits.setScale(SqlType.NUMERIC_OF_TEXT.scale(), RoundingMode.UNNECESSARY)
        : null;
  }

  private static Object parse(String text) {
    Object value = ValueCast.convert(text, VARCHAR, SqlType.NUMERIC_OF_TEXT);
    if (!fits(new BigDecimal(text.strip()))) {
      throw new SqlException(
          ErrorCode.OUT_OF_RANGE,
          "a cast of text to NUMERIC keeps at most %d decimal places; cast to DECIMAL(p, s) or DOUBLE"
              .formatted(SqlType.NUMERIC_OF_TEXT.scale()));
    }
    return value;
  }

  private static @Nullable Object tryParse(String text) {
    try {
      return parse(text);
    } catch (SqlException invalid) {
      return null;
    }
  }

  private static boolean fits(BigDecimal value) {
    return value.stripTrailingZeros().scale() <= SqlType.NUMERIC_OF_TEXT.scale();
  }
}
