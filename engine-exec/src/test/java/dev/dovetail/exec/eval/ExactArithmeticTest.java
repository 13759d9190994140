package dev.dovetail.exec.eval;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.dovetail.core.error.SqlException;
import dev.dovetail.core.expr.Arithmetic;
import dev.dovetail.core.expr.Arithmetic.Operator;
import dev.dovetail.core.expr.Cast;
import dev.dovetail.core.expr.Coercion;
import dev.dovetail.core.expr.Column;
import dev.dovetail.core.expr.Expr;
import dev.dovetail.core.expr.Literal;
import dev.dovetail.core.type.SqlType;
import dev.dovetail.exec.vector.ColumnShape;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.function.IntFunction;
import org.junit.jupiter.api.Test;

/** Exact arithmetic and casts against BigDecimal, from tiny values to those that overflow. */
class ExactArithmeticTest {
  private static final int ROWS = 5;

  private final Random random = new Random(11);

  @Test
  void arithmeticIsExactOrAnError() {
    int errors = 0;
    for (int round = 0; round < 6_000; round++) {
      Operator operator = Operator.values()[random.nextInt(Operator.values().length)];
      Coercion.ArithmeticTypes types = Coercion.arithmetic(operator, randomType(), randomType());
      if (types.result().isFloating()) {
        continue;
      }
      TestTable table = new TestTable();
      Object[] left = randomValues(types.left());
      Object[] right = randomValues(types.right());
      Expr expr =
          new Arithmetic(
              operator,
              operand(table, types.left(), left),
              operand(table, types.right(), right),
              types.result());
      errors +=
          check(
              table,
              expr,
              i ->
                  left[i] == null || right[i] == null
                      ? null
                      : compute(operator, decimal(left[i]), decimal(right[i])));
    }
    assertThat(errors).isBetween(100, 2_000);
  }

  @Test
  void castsRoundHalfAwayOrAreAnError() {
    int errors = 0;
    for (int round = 0; round < 4_000; round++) {
      SqlType from = randomType();
      SqlType to = randomType();
      TestTable table = new TestTable();
      Object[] values = randomValues(from);
      errors +=
          check(
              table,
              new Cast(table.add(from, values), to, false),
              i ->
                  values[i] == null
                      ? null
                      : decimal(values[i]).setScale(to.scale(), RoundingMode.HALF_UP));
    }
    assertThat(errors).isBetween(100, 2_000);
  }

  /** Returns 1 if the right outcome was an error. */
  private static int check(TestTable table, Expr expr, IntFunction<BigDecimal> reference) {
    List<Object> expected = new ArrayList<>();
    try {
      for (int i = 0; i < ROWS; i++) {
        expected.add(box(reference.apply(i), expr.type()));
      }
    } catch (ArithmeticException e) {
      assertThrows(SqlException.class, () -> table.evaluate(expr, true));
      assertThrows(SqlException.class, () -> table.evaluate(expr, false));
      return 1;
    }
    assertEquals(expected, table.evaluate(expr, true));
    assertEquals(expected, table.evaluate(expr, false));
    return 0;
  }

  private Expr operand(TestTable table, SqlType type, Object[] values) {
    boolean constant = random.nextInt(4) == 0;
    if (constant) {
      Arrays.fill(values, values[0]);
    }
    Column column = table.add(type, values);
    return constant ? new Literal(type, values[0]) : column;
  }

  private static BigDecimal compute(Operator operator, BigDecimal left, BigDecimal right) {
    return switch (operator) {
      case ADD -> left.add(right);
      case SUBTRACT -> left.subtract(right);
      case MULTIPLY -> left.multiply(right);
      case DIVIDE -> left.divide(right, 0, RoundingMode.DOWN);
      case MODULO -> left.remainder(right);
    };
  }

  private static BigDecimal decimal(Object value) {
    return new BigDecimal(value.toString());
  }

  private static Object box(BigDecimal value, SqlType type) {
    if (value == null) {
      return null;
    }
    BigDecimal scaled = value.setScale(type.scale(), RoundingMode.UNNECESSARY);
    if (scaled.precision() > type.precision()) {
      throw new ArithmeticException();
    }
    return switch (type.kind()) {
      case SMALLINT -> (long) scaled.shortValueExact();
      case INTEGER -> (long) scaled.intValueExact();
      case BIGINT -> scaled.longValueExact();
      default -> scaled;
    };
  }

  private SqlType randomType() {
    int precision = 1 + random.nextInt(SqlType.MAX_PRECISION);
    return switch (random.nextInt(6)) {
      case 0 -> SqlType.SMALLINT;
      case 1 -> SqlType.INTEGER;
      case 2 -> SqlType.BIGINT;
      default -> SqlType.decimal(precision, random.nextInt(Math.min(precision, 19) + 1));
    };
  }

  private Object[] randomValues(SqlType type) {
    BigInteger largest =
        type.isInteger()
            ? BigInteger.valueOf(ColumnShape.of(type).range().max())
            : BigInteger.TEN.pow(type.precision()).subtract(BigInteger.ONE);
    int bits = random.nextInt(largest.bitLength() + 3);
    Object[] values = new Object[ROWS];
    for (int i = 0; i < ROWS; i++) {
      BigInteger size = new BigInteger(bits, random).min(largest);
      BigInteger value =
          random.nextBoolean() ? size : type.isInteger() ? size.not() : size.negate();
      values[i] = random.nextInt(6) == 0 ? null : box(new BigDecimal(value, type.scale()), type);
    }
    return values;
  }
}
