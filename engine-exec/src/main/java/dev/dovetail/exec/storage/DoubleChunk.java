package dev.dovetail.exec.storage;

import dev.dovetail.exec.vector.Vector;
import org.apache.arrow.vector.FieldVector;

/** REAL or DOUBLE values, whose bits are already what a vector holds. */
final class DoubleChunk extends ColumnChunk {
  DoubleChunk(FieldVector vector, int nullCount) {
    super(vector, nullCount);
  }

  @Override
  void readValues(int from, int count, Vector out) {
    NarrowIntegers.read(data, Long.BYTES, from, count, out.reset(count));
  }

  @Override
  void gatherValues(int[] rows, int count, Vector out) {
    NarrowIntegers.gather(data, Long.BYTES, rows, count, out.reset(count));
  }
}
