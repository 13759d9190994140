package dev.dovetail.core.expr;

import dev.dovetail.core.error.ErrorCode;
import dev.dovetail.core.error.SqlException;
import dev.dovetail.core.type.SqlType;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * How types combine. Text converts to other types only by a cast: it is for the binder to give a
 * quoted constant, such as {@code '2000-01-01'}, the type of what it meets.
 */
public final class Coercion {
  /** The types to cast two operands to, and the type of their result. */
  public record ArithmeticTypes(SqlType left, SqlType right, SqlType result) {}

  /** The types to cast two operands to, so that they compare. */
  public record ComparisonTypes(SqlType left, SqlType right) {}

  private Coercion() {}

  /**
   * The type of a result that may be either value, as in CASE and UNION; null if there is none. As
   * in PostgreSQL, an exact number beside a REAL becomes a REAL, so {@code coalesce(r, 0)} prints
   * as r does.
   */
  public static @Nullable SqlType choiceType(SqlType left, SqlType right) {
    boolean realAndExact =
        (left.equals(SqlType.REAL) && right.isExact())
            || (left.isExact() && right.equals(SqlType.REAL));
    return realAndExact ? SqlType.REAL : commonType(left, right);
  }

  /** The type that best holds the values of both; null if there is none. */
  public static @Nullable SqlType commonType(SqlType left, SqlType right) {
    if (left.equals(right) || right.kind() == SqlType.Kind.NULL) {
      return left;
    }
    if (left.kind() == SqlType.Kind.NULL) {
      return right;
    }
    if (left.isInteger() && right.isInteger()) {
      return left.precision() > right.precision() ? left : right;
    }
    if (left.isExact() && right.isExact()) {
      return decimal(
          Math.max(wholeDigits(left), wholeDigits(right)), Math.max(left.scale(), right.scale()));
    }
    if (left.isNumeric() && right.isNumeric()) {
      return SqlType.DOUBLE;
    }
    return isPointInTime(left) && isPointInTime(right) ? SqlType.TIMESTAMP : null;
  }

  /** Whether CAST accepts these types. Single values may still fail to convert. */
  public static boolean canCast(SqlType from, SqlType to) {
    if (from.kind() == to.kind() || from.kind() == SqlType.Kind.NULL) {
      return true;
    }
    if (from.isText() || to.isText()) {
      return to.kind() != SqlType.Kind.NULL;
    }
    return (isNumberOrBoolean(from) && isNumberOrBoolean(to))
        || (isPointInTime(from) && isPointInTime(to))
        || (to.equals(SqlType.TIME)
            && (from.equals(SqlType.TIMESTAMP) || from.equals(SqlType.INTERVAL)))
        || (from.equals(SqlType.TIME) && to.equals(SqlType.INTERVAL));
  }

  /**
   * The types of an {@link Arithmetic} on numbers or bare NULLs.
   *
   * @throws SqlException if an operand is no number, or a product has too many decimal places
   */
  public static ArithmeticTypes arithmetic(
      Arithmetic.Operator operator, SqlType leftType, SqlType rightType) {
    SqlType left = orElse(leftType, orElse(rightType, SqlType.INTEGER));
    SqlType right = orElse(rightType, left);
    if (!left.isNumeric() || !right.isNumeric()) {
      throw new SqlException(
          ErrorCode.TYPE_MISMATCH,
          "there is no operator %s %s %s".formatted(leftType, operator.symbol(), rightType));
    }
    SqlType common = Objects.requireNonNull(commonType(left, right));
    if (common.isFloating()) {
      return new ArithmeticTypes(common, common, common);
    }
    if (common.isInteger()) {
      return new ArithmeticTypes(left, right, common);
    }
    int scale = common.scale();
    return switch (operator) {
      case ADD, SUBTRACT ->
          new ArithmeticTypes(
              withScale(left, scale),
              withScale(right, scale),
              decimal(wholeDigits(common) + 1, scale));
      case MODULO -> new ArithmeticTypes(withScale(left, scale), withScale(right, scale), common);
      case MULTIPLY -> new ArithmeticTypes(left, right, product(left, right));
      case DIVIDE -> new ArithmeticTypes(left, right, SqlType.DOUBLE);
    };
  }

  /** The types at which two values compare, changing as few as possible; null if they do not. */
  public static @Nullable ComparisonTypes comparison(SqlType left, SqlType right) {
    if (left.isComparableWith(right)) {
      return new ComparisonTypes(left, right);
    }
    SqlType common = commonType(left, right);
    if (common == null) {
      return null;
    }
    if (left.isExact() && right.isExact()) {
      return new ComparisonTypes(withScale(left, common.scale()), withScale(right, common.scale()));
    }
    return new ComparisonTypes(
        left.isFloating() ? left : common, right.isFloating() ? right : common);
  }

  /**
   * The constant, such as 1.00, that brings an exact number to the scale of a wider type by
   * multiplication. Null unless 38 digits leave too little room for some values, so that a cast
   * could fail.
   */
  public static @Nullable Literal rescalingFactor(SqlType from, SqlType to) {
    int digits = to.scale() - from.scale();
    if (!from.isExact() || !to.isExact() || digits <= 0 || wholeDigits(from) <= wholeDigits(to)) {
      return null;
    }
    return new Literal(
        decimal(1, digits), BigDecimal.ONE.setScale(digits, RoundingMode.UNNECESSARY));
  }

  private static SqlType product(SqlType left, SqlType right) {
    int scale = left.scale() + right.scale();
    if (scale > SqlType.MAX_PRECISION) {
      throw new SqlException(
          ErrorCode.OUT_OF_RANGE,
          "the product of %s and %s has over %d decimal places; cast an operand to fewer, or to DOUBLE"
              .formatted(left, right, SqlType.MAX_PRECISION));
    }
    return decimal(wholeDigits(left) + wholeDigits(right), scale);
  }

  private static SqlType withScale(SqlType type, int scale) {
    return type.scale() == scale ? type : decimal(wholeDigits(type), scale);
  }

  /** Past 38 digits the scale is kept, so a value is exact or else an error, never rounded. */
  private static SqlType decimal(int wholeDigits, int scale) {
    return SqlType.decimal(Math.min(SqlType.MAX_PRECISION, wholeDigits + scale), scale);
  }

  private static int wholeDigits(SqlType type) {
    return type.precision() - type.scale();
  }

  private static SqlType orElse(SqlType type, SqlType forNull) {
    return type.kind() == SqlType.Kind.NULL ? forNull : type;
  }

  private static boolean isPointInTime(SqlType type) {
    return type.kind() == SqlType.Kind.DATE || type.kind() == SqlType.Kind.TIMESTAMP;
  }

  private static boolean isNumberOrBoolean(SqlType type) {
    return type.isNumeric() || type.kind() == SqlType.Kind.BOOLEAN;
  }
}
