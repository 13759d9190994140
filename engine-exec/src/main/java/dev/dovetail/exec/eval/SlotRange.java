package dev.dovetail.exec.eval;

import dev.dovetail.core.expr.Comparison;
import dev.dovetail.core.expr.Literal;
import dev.dovetail.exec.kernel.Int128;
import dev.dovetail.exec.vector.Boxing;
import dev.dovetail.exec.vector.ColumnShape;
import org.jspecify.annotations.Nullable;

/**
 * The slot values that pass a comparison with a constant: those from {@code min} to {@code max}
 * inclusive, or if {@code negated} all others. The bounds never cross. NULL rows never pass.
 */
public record SlotRange(long min, long max, boolean negated) {
  private static final SlotRange NOTHING = new SlotRange(Long.MIN_VALUE, Long.MAX_VALUE, true);

  /**
   * The range for {@code operand operator constant}. Null unless the operand's slots order as its
   * values do, which rules out text, floating types, intervals and decimals that may be wide.
   */
  public static @Nullable SlotRange of(
      ColumnShape operand, Comparison.Operator operator, Literal constant) {
    Object value = constant.value();
    if (operand.range() == null || operand.type().isText() || operator.isNullSafe()) {
      return null;
    }
    if (value == null) {
      return NOTHING;
    }
    long slot = Boxing.low(value);
    if (!Int128.fitsLong(Boxing.high(value), slot)) {
      return null;
    }
    return switch (operator) {
      case EQUAL, NOT_DISTINCT -> new SlotRange(slot, slot, false);
      case NOT_EQUAL, DISTINCT -> new SlotRange(slot, slot, true);
      case LESS ->
          slot == Long.MIN_VALUE ? NOTHING : new SlotRange(Long.MIN_VALUE, slot - 1, false);
      case LESS_OR_EQUAL -> new SlotRange(Long.MIN_VALUE, slot, false);
      case GREATER ->
          slot == Long.MAX_VALUE ? NOTHING : new SlotRange(slot + 1, Long.MAX_VALUE, false);
      case GREATER_OR_EQUAL -> new SlotRange(slot, Long.MAX_VALUE, false);
    };
  }

  long flip() {
    return negated ? 1 : 0;
  }
}
