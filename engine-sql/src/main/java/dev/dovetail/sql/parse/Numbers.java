package dev.dovetail.sql.parse;

import dev.dovetail.core.expr.Literal;
import dev.dovetail.core.type.SqlType;
import java.math.BigDecimal;
import org.jspecify.annotations.Nullable;

/** Gives a written number its type. */
public final class Numbers {
  /** Longer text is never exact, and would be slow to read as if it were. */
  private static final int MAX_EXACT_LENGTH = 200;

  private Numbers() {}

  /**
   * The number in the narrowest of INTEGER, BIGINT and DECIMAL, or as a DOUBLE if it has an
   * exponent or over 38 digits. Null if the text is no number, or is too large even for that.
   */
  public static @Nullable Literal parse(String text) {
    if (!text.chars().allMatch(c -> "0123456789.+-eE".indexOf(c) >= 0)) {
      return null;
    }
    try {
      boolean hasExponent = text.indexOf('e') >= 0 || text.indexOf('E') >= 0;
      Literal exact =
          hasExponent || text.length() > MAX_EXACT_LENGTH
              ? null
              : exact(new BigDecimal(text), text.indexOf('.') < 0);
      if (exact != null) {
        return exact;
      }
      double value = Double.parseDouble(text);
      return Double.isFinite(value) ? new Literal(SqlType.DOUBLE, value) : null;
    } catch (NumberFormatException e) {
      return null;
    }
  }

  private static @Nullable Literal exact(BigDecimal value, boolean whole) {
    int bits = value.unscaledValue().bitLength();
    if (whole && bits < Long.SIZE) {
      return bits < Integer.SIZE
          ? Literal.integer(value.intValue())
          : Literal.bigint(value.longValue());
    }
    int precision = Math.max(value.precision(), value.scale());
    return precision > SqlType.MAX_PRECISION
        ? null
        : new Literal(SqlType.decimal(precision, value.scale()), value);
  }
}
