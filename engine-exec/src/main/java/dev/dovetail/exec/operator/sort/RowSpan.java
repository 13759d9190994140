package dev.dovetail.exec.operator.sort;

import dev.dovetail.exec.pipeline.OperatorContext;
import dev.dovetail.exec.pipeline.RowsSource;
import dev.dovetail.exec.pipeline.Source;
import dev.dovetail.exec.vector.Rows;
import org.jspecify.annotations.Nullable;

/** The rows that LIMIT {@code count} OFFSET {@code offset} keeps. */
record RowSpan(long count, long offset) {
  /** How many leading rows decide the result. */
  long needed() {
    return count == 0 ? 0 : Math.min(count, Long.MAX_VALUE - offset) + offset;
  }

  /** Reads this span of the rows, taken in {@code order} if there is one. */
  Source of(Rows rows, int @Nullable [] order, OperatorContext context) {
    int to = (int) Math.min(needed(), rows.rowCount());
    return new RowsSource(rows, order, (int) Math.min(offset, to), to, context);
  }
}
