package dev.dovetail.exec.operator.scan;

import dev.dovetail.core.expr.Column;
import dev.dovetail.core.expr.Comparison;
import dev.dovetail.core.expr.Expr;
import dev.dovetail.core.expr.InList;
import dev.dovetail.core.expr.Literal;
import dev.dovetail.core.plan.Scan;
import dev.dovetail.exec.scan.KeyBounds;
import dev.dovetail.exec.scan.ZoneMap;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.NavigableSet;
import java.util.TreeSet;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/**
 * What a scan's conditions demand of a text or floating-point column, to be held against a file's
 * {@link KeyBounds}. Both ends are included, and a null one is open.
 */
record KeyRange(int ordinal, byte @Nullable [] low, byte @Nullable [] high) {
  /** Null if the condition is not a comparison of such a column with constants. */
  static @Nullable KeyRange of(Expr condition, Scan scan) {
    return switch (condition) {
      case Comparison(var operator, Column column, Literal literal) ->
          of(scan.ordinalOf(column), operator, keyOf(literal, column));
      case Comparison(var operator, Literal literal, Column column) ->
          of(scan.ordinalOf(column), operator.flipped(), keyOf(literal, column));
      case InList(Column column, var literals) -> {
        NavigableSet<byte[]> keys = new TreeSet<>(Arrays::compareUnsigned);
        for (Literal literal : literals) {
          byte[] key = keyOf(literal, column);
          if (key == null) {
            yield null;
          }
          keys.add(key);
        }
        yield keys.isEmpty()
            ? null
            : new KeyRange(scan.ordinalOf(column), keys.first(), keys.last());
      }
      default -> null;
    };
  }

  private static @Nullable KeyRange of(
      int ordinal, Comparison.Operator operator, byte @Nullable [] key) {
    return key == null
        ? null
        : switch (operator) {
          case EQUAL, NOT_DISTINCT -> new KeyRange(ordinal, key, key);
          case LESS, LESS_OR_EQUAL -> new KeyRange(ordinal, null, key);
          case GREATER, GREATER_OR_EQUAL -> new KeyRange(ordinal, key, null);
          case NOT_EQUAL, DISTINCT -> null;
        };
  }

  private static byte @Nullable [] keyOf(Literal literal, Column column) {
    return switch (literal.value()) {
      case String text when column.type().isText() -> text.getBytes(StandardCharsets.UTF_8);
      case Double number when column.type().isFloating() && !number.isNaN() ->
          KeyBounds.keyOf(number);
      case null, default -> null;
    };
  }

  /** The ends of BETWEEN must be held together, since only the upper one rules out NaN. */
  KeyRange and(KeyRange other) {
    return new KeyRange(
        ordinal,
        low == null || (other.low != null && Arrays.compareUnsigned(other.low, low) > 0)
            ? other.low
            : low,
        high == null || (other.high != null && Arrays.compareUnsigned(other.high, high) < 0)
            ? other.high
            : high);
  }

  boolean mayPass(IntFunction<ZoneMap> zoneMaps) {
    KeyBounds bounds = zoneMaps.apply(ordinal).keys();
    return bounds == null || bounds.overlaps(low, high);
  }
}
