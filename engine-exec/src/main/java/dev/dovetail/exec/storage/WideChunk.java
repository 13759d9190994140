package dev.dovetail.exec.storage;

import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;

import dev.dovetail.exec.vector.Vector;
import org.apache.arrow.vector.FieldVector;

/** Intervals, or decimals of which some need over 64 bits: the lower half, then the upper. */
final class WideChunk extends ColumnChunk {
  static final int WIDTH = 16;

  WideChunk(FieldVector vector, int nullCount) {
    super(vector, nullCount);
  }

  @Override
  void readValues(int from, int count, Vector out) {
    long[] low = out.reset(count);
    long[] high = out.writableHigh(count);
    for (int i = 0; i < count; i++) {
      low[i] = data.getAtIndex(JAVA_LONG_UNALIGNED, 2L * (from + i));
      high[i] = data.getAtIndex(JAVA_LONG_UNALIGNED, 2L * (from + i) + 1);
    }
  }

  @Override
  void gatherValues(int[] rows, int count, Vector out) {
    long[] low = out.reset(count);
    long[] high = out.writableHigh(count);
    for (int i = 0; i < count; i++) {
      low[i] = data.getAtIndex(JAVA_LONG_UNALIGNED, 2L * rows[i]);
      high[i] = data.getAtIndex(JAVA_LONG_UNALIGNED, 2L * rows[i] + 1);
    }
  }
}
