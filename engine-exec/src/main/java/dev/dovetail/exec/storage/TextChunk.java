package dev.dovetail.exec.storage;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT_UNALIGNED;

import dev.dovetail.exec.vector.StringPool;
import dev.dovetail.exec.vector.Vector;
import java.lang.foreign.MemorySegment;
import org.apache.arrow.memory.util.MemoryUtil;
import org.apache.arrow.vector.FieldVector;

/**
 * Text without a dictionary. Reading copies it to the vector's own pool, in which row {@code i}
 * gets code {@code i} and a NULL is an empty string.
 */
final class TextChunk extends ColumnChunk {
  private final MemorySegment offsets;

  TextChunk(FieldVector vector, int nullCount) {
    super(vector, nullCount);
    this.offsets = segmentOf(vector.getOffsetBuffer());
  }

  @Override
  void readValues(int from, int count, Vector out) {
    int start = offset(from);
    int length = offset(from + count) - start;
    StringPool pool = startPool(out, count, length);
    MemorySegment.copy(data, JAVA_BYTE, start, pool.lastPage(), 0, length);
    int[] ends = pool.offsets();
    MemorySegment.copy(
        offsets, JAVA_INT_UNALIGNED, (long) from * Integer.BYTES, ends, 0, count + 1);
    subtract(ends, count + 1, start);
    pool.commitAll(count);
  }

  @Override
  void gatherValues(int[] rows, int count, Vector out) {
    long length = 0;
    for (int i = 0; i < count; i++) {
      length += offset(rows[i] + 1) - offset(rows[i]);
    }
    StringPool pool = startPool(out, count, length);
    byte[] bytes = pool.lastPage();
    int[] ends = pool.offsets();
    int end = 0;
    for (int i = 0; i < count; i++) {
      int start = offset(rows[i]);
      int size = offset(rows[i] + 1) - start;
      MemorySegment.copy(data, JAVA_BYTE, start, bytes, end, size);
      end += size;
      ends[i + 1] = end;
    }
    pool.commitAll(count);
  }

  @Override
  long byteSize() {
    return super.byteSize() + offsets.byteSize();
  }

  private int offset(int row) {
    return MemoryUtil.getInt(NarrowIntegers.addressOf(offsets, Integer.BYTES, row, 1));
  }

  private static StringPool startPool(Vector out, int count, long bytes) {
    out.resetToSequence(0, count);
    StringPool pool = out.resetStrings();
    pool.ensureRoom(count, bytes);
    return pool;
  }

  private static void subtract(int[] positions, int count, int start) {
    for (int i = 0; i < count; i++) {
      positions[i] -= start;
    }
  }
}
