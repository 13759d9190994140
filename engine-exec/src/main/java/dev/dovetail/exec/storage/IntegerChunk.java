package dev.dovetail.exec.storage;

import dev.dovetail.exec.scan.NarrowColumn;
import dev.dovetail.exec.vector.Vector;
import org.apache.arrow.vector.BaseFixedWidthVector;
import org.apache.arrow.vector.FieldVector;
import org.jspecify.annotations.Nullable;

/** Integers, decimals, dates, timestamps, booleans or dictionary codes, in 1, 2, 4 or 8 bytes. */
final class IntegerChunk extends ColumnChunk {
  private final NarrowColumn narrow;
  private final @Nullable Dictionary dictionary;

  IntegerChunk(
      FieldVector vector, int nullCount, long min, long max, @Nullable Dictionary dictionary) {
    super(vector, nullCount);
    this.narrow = new NarrowColumn(data, ((BaseFixedWidthVector) vector).getTypeWidth(), min, max);
    this.dictionary = dictionary;
  }

  @Nullable Dictionary dictionary() {
    return dictionary;
  }

  @Override
  public NarrowColumn narrow() {
    return narrow;
  }

  @Override
  public int width() {
    return narrow.width();
  }

  @Override
  public long min() {
    return narrow.min();
  }

  @Override
  public long max() {
    return narrow.max();
  }

  @Override
  void readValues(int from, int count, Vector out) {
    NarrowIntegers.read(data, width(), from, count, out.reset(count));
    if (dictionary != null) {
      out.useStrings(dictionary.strings());
    }
  }

  @Override
  public void readRuns(int[] rows, int[] runStarts, int runs, Vector out) {
    if (nullCount() > 0) {
      super.readRuns(rows, runStarts, runs, out);
      return;
    }
    long[] values = out.reset(runStarts[runs]);
    for (int run = 0; run < runs; run++) {
      int start = runStarts[run];
      NarrowIntegers.read(data, width(), rows[start], runStarts[run + 1] - start, values, start);
    }
    if (dictionary != null) {
      out.useStrings(dictionary.strings());
    }
  }

  @Override
  void gatherValues(int[] rows, int count, Vector out) {
    NarrowIntegers.gather(data, width(), rows, count, out.reset(count));
    if (dictionary != null) {
      out.useStrings(dictionary.strings());
    }
  }
}
