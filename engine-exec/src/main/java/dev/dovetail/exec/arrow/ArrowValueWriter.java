package dev.dovetail.exec.arrow;

import dev.dovetail.core.error.ErrorCode;
import dev.dovetail.core.error.SqlException;
import dev.dovetail.core.type.Interval;
import dev.dovetail.core.type.SqlType;
import dev.dovetail.exec.vector.Boxing;
import dev.dovetail.exec.vector.StringPool;
import dev.dovetail.exec.vector.Vector;
import java.util.Objects;
import java.util.function.IntConsumer;
import org.apache.arrow.vector.BigIntVector;
import org.apache.arrow.vector.BitVector;
import org.apache.arrow.vector.DateDayVector;
import org.apache.arrow.vector.DecimalVector;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.Float4Vector;
import org.apache.arrow.vector.Float8Vector;
import org.apache.arrow.vector.IntVector;
import org.apache.arrow.vector.IntervalMonthDayNanoVector;
import org.apache.arrow.vector.NullVector;
import org.apache.arrow.vector.SmallIntVector;
import org.apache.arrow.vector.TimeMicroVector;
import org.apache.arrow.vector.TimeStampMicroVector;
import org.apache.arrow.vector.VarCharVector;

/** Copies a vector of the executor's to an Arrow vector of a standard type. */
final class ArrowValueWriter {
  private ArrowValueWriter() {}

  static void write(Vector source, int count, FieldVector target) {
    // Fresh buffers, since the consumer may have kept a reference to the last ones.
    target.setInitialCapacity(count);
    target.allocateNew();
    IntConsumer copier = rowCopier(source, target);
    for (int row = 0; row < count; row++) {
      if (!source.isNull(row)) {
        copier.accept(row);
      }
    }
    target.setValueCount(count);
  }

  private static IntConsumer rowCopier(Vector source, FieldVector target) {
    long[] values = source.values();
    return switch (target) {
      case NullVector _ -> row -> {};
      case BitVector out -> row -> out.set(row, (int) values[row]);
      case SmallIntVector out -> row -> out.set(row, (short) values[row]);
      case IntVector out -> row -> out.set(row, (int) values[row]);
      case BigIntVector out -> row -> out.set(row, values[row]);
      case Float4Vector out -> row -> out.set(row, (float) source.doubleAt(row));
      case Float8Vector out -> row -> out.set(row, source.doubleAt(row));
      case DateDayVector out -> row -> out.set(row, (int) values[row]);
      case TimeStampMicroVector out -> row -> out.set(row, values[row]);
      case TimeMicroVector out -> row -> out.set(row, values[row]);
      case DecimalVector out ->
          row -> {
            out.set(row, values[row]);
            out.getDataBuffer()
                .setLong((long) row * DecimalVector.TYPE_WIDTH + Long.BYTES, source.highAt(row));
          };
      case VarCharVector out ->
          row -> {
            StringPool pool = source.strings();
            out.setSafe(
                row,
                pool.bytes((int) values[row]),
                pool.start((int) values[row]),
                pool.length((int) values[row]));
          };
      case IntervalMonthDayNanoVector out -> row -> writeInterval(source, row, out);
      default -> throw new IllegalArgumentException("not a result type: " + target.getField());
    };
  }

  private static void writeInterval(Vector source, int row, IntervalMonthDayNanoVector out) {
    Interval interval =
        (Interval) Objects.requireNonNull(Boxing.get(source, row, SqlType.INTERVAL));
    if (Math.abs(interval.micros()) > Long.MAX_VALUE / 1000) {
      throw new SqlException(
          ErrorCode.OUT_OF_RANGE, "interval " + interval + " is too long for Arrow's nanoseconds");
    }
    out.set(row, interval.months(), interval.days(), interval.micros() * 1000);
  }
}
