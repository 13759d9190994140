package dev.dovetail.core.rewrite.expression;

import dev.dovetail.core.expr.Bounds;
import dev.dovetail.core.expr.Cast;
import dev.dovetail.core.expr.Comparison;
import dev.dovetail.core.expr.Expr;
import dev.dovetail.core.expr.InList;
import dev.dovetail.core.expr.Literal;
import dev.dovetail.core.type.SqlType;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Moves a widening cast from a compared value to the constant, so that statistics and the scans see
 * a bare column: {@code CAST(n AS DECIMAL(12,1)) < 2.5} is {@code n < 3}.
 */
final class CastRemoval {
  private CastRemoval() {}

  static Expr from(Comparison comparison) {
    Expr left = widened(comparison.left());
    if (left != null && comparison.right() instanceof Literal literal) {
      Literal narrow = narrow(literal, left.type(), rounding(comparison.operator()));
      return narrow == null
          ? comparison
          : from(new Comparison(comparison.operator(), left, narrow));
    }
    Expr right = widened(comparison.right());
    Expr bareLeft = left == null ? comparison.left() : left;
    Expr bareRight = right == null ? comparison.right() : right;
    return (left != null || right != null) && bareLeft.type().isComparableWith(bareRight.type())
        ? new Comparison(comparison.operator(), bareLeft, bareRight)
        : comparison;
  }

  static Expr from(InList in) {
    Expr operand = widened(in.operand());
    if (operand == null) {
      return in;
    }
    List<Literal> values = new ArrayList<>();
    for (Literal value : in.values()) {
      Literal narrow = narrow(value, operand.type(), RoundingMode.UNNECESSARY);
      if (narrow == null) {
        return in;
      }
      values.add(narrow);
    }
    return new InList(operand, values);
  }

  /** The operand of a cast that keeps every value as it is. */
  private static @Nullable Expr widened(Expr expr) {
    if (!(expr instanceof Cast cast)) {
      return null;
    }
    SqlType from = cast.operand().type();
    SqlType to = cast.type();
    boolean widens =
        from.isExact() && to.isExact()
            ? to.scale() >= from.scale() && largest(to).compareTo(largest(from)) >= 0
            : from.equals(SqlType.DATE) && to.equals(SqlType.TIMESTAMP);
    return widens ? cast.operand() : null;
  }

  /** Which way a constant may be rounded to the other side's grid without changing the outcome. */
  private static RoundingMode rounding(Comparison.Operator operator) {
    return switch (operator) {
      case LESS, GREATER_OR_EQUAL -> RoundingMode.CEILING;
      case LESS_OR_EQUAL, GREATER -> RoundingMode.FLOOR;
      case EQUAL, NOT_EQUAL, NOT_DISTINCT, DISTINCT -> RoundingMode.UNNECESSARY;
    };
  }

  private static @Nullable Literal narrow(Literal literal, SqlType type, RoundingMode rounding) {
    return switch (literal.value()) {
      case null -> Literal.nullOf(type);
      case Long whole -> narrowNumber(BigDecimal.valueOf(whole), type, rounding);
      case BigDecimal decimal -> narrowNumber(decimal, type, rounding);
      case LocalDateTime moment -> {
        LocalDate day = moment.toLocalDate();
        if (rounding == RoundingMode.FLOOR || moment.equals(day.atStartOfDay())) {
          yield new Literal(type, day);
        }
        yield rounding == RoundingMode.CEILING ? new Literal(type, day.plusDays(1)) : null;
      }
      default -> null;
    };
  }

  private static @Nullable Literal narrowNumber(
      BigDecimal number, SqlType type, RoundingMode rounding) {
    if (rounding == RoundingMode.UNNECESSARY
        && number.stripTrailingZeros().scale() > type.scale()) {
      return null;
    }
    BigDecimal rounded = number.setScale(type.scale(), rounding);
    if (rounded.abs().compareTo(largest(type)) > 0) {
      return null;
    }
    return type.isInteger()
        ? new Literal(type, rounded.longValueExact())
        : new Literal(type, rounded);
  }

  private static BigDecimal largest(SqlType type) {
    return new BigDecimal(Bounds.of(type).max(), type.scale());
  }
}
