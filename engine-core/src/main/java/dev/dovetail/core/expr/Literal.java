package dev.dovetail.core.expr;

import dev.dovetail.core.type.SqlType;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A constant. The value's class follows the type: Boolean; Long for every integer; BigDecimal at
 * the type's scale; Double for REAL and DOUBLE; String; LocalDate; LocalDateTime; Interval;
 * LocalTime.
 */
public record Literal(SqlType type, @Nullable Object value) implements Expr {
  public static final Literal TRUE = new Literal(SqlType.BOOLEAN, true);
  public static final Literal FALSE = new Literal(SqlType.BOOLEAN, false);

  public static Literal nullOf(SqlType type) {
    return new Literal(type, null);
  }

  public static Literal of(boolean value) {
    return value ? TRUE : FALSE;
  }

  public static Literal integer(int value) {
    return new Literal(SqlType.INTEGER, (long) value);
  }

  public static Literal bigint(long value) {
    return new Literal(SqlType.BIGINT, value);
  }

  public static Literal text(String value) {
    return new Literal(SqlType.VARCHAR, value);
  }

  public boolean isNull() {
    return value == null;
  }

  @Override
  public List<Expr> children() {
    return List.of();
  }

  @Override
  public Expr withChildren(List<Expr> children) {
    return this;
  }
}
