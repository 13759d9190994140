package dev.dovetail.exec.accumulate;

import dev.dovetail.core.expr.Column;
import dev.dovetail.core.expr.Literal;
import dev.dovetail.exec.vector.Batch;
import dev.dovetail.exec.vector.Boxing;
import dev.dovetail.exec.vector.Layout;
import dev.dovetail.exec.vector.Vector;
import java.util.Collections;
import org.jspecify.annotations.Nullable;

/**
 * Reads an {@link Argument} for one thread. Rows that fail the filter come out as NULL, which every
 * aggregate skips, so no accumulator knows of FILTER.
 */
final class ArgumentReader {
  private final @Nullable Literal constant;
  private final int column;
  private final @Nullable ArgumentReader filter;
  private final Vector repeated = new Vector();
  private int repeatedCount;
  private final Vector masked = new Vector();

  ArgumentReader(Argument argument, Layout input) {
    constant = argument.value() instanceof Literal literal ? literal : null;
    column = constant == null ? input.indexOf((Column) argument.value()) : -1;
    filter =
        argument.isFiltered()
            ? new ArgumentReader(Argument.unfiltered(argument.filter()), input)
            : null;
  }

  /** The argument's values, valid until the next call. */
  Vector read(Batch batch) {
    int count = batch.rowCount();
    Vector values = constant == null ? batch.column(column) : repeat(constant, count);
    if (filter == null) {
      return values;
    }
    Vector passes = filter.read(batch);
    masked.slice(values, 0, count);
    masked.addNullsOf(passes, count);
    markFalse(passes.values(), count, masked.writableNulls(count));
    return masked;
  }

  private Vector repeat(Literal literal, int count) {
    if (repeatedCount < count) {
      repeatedCount = Math.max(count, 2 * repeatedCount);
      Vector single = new Vector();
      Boxing.fill(
          single, Collections.<@Nullable Object>singletonList(literal.value()), literal.type());
      repeated.gather(single, new int[repeatedCount], repeatedCount);
    }
    return repeated;
  }

  private static void markFalse(long[] truths, int count, boolean[] nulls) {
    for (int i = 0; i < count; i++) {
      nulls[i] |= truths[i] == 0;
    }
  }
}
