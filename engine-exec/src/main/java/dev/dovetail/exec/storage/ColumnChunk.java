package dev.dovetail.exec.storage;

import dev.dovetail.exec.scan.ColumnData;
import dev.dovetail.exec.vector.Vector;
import java.lang.foreign.MemorySegment;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.memory.util.MemoryUtil;
import org.apache.arrow.vector.FieldVector;

/**
 * One column of one chunk: an immutable Arrow vector, read in bulk or by address, since Arrow's
 * getters check every element. It may be used only while its table is retained.
 */
public abstract sealed class ColumnChunk implements ColumnData
    permits IntegerChunk, DoubleChunk, WideChunk, TextChunk {
  private final FieldVector vector;
  private final MemorySegment validity;
  private final int nullCount;
  private final AtomicInteger references = new AtomicInteger(1);

  /** The values, or for text their bytes. */
  final MemorySegment data;

  ColumnChunk(FieldVector vector, int nullCount) {
    this.vector = vector;
    this.nullCount = nullCount;
    this.validity = segmentOf(vector.getValidityBuffer());
    this.data = segmentOf(vector.getDataBuffer());
  }

  static MemorySegment segmentOf(ArrowBuf buffer) {
    return buffer.capacity() == 0
        ? MemorySegment.NULL
        : MemorySegment.ofBuffer(buffer.nioBuffer(0, Math.toIntExact(buffer.capacity())));
  }

  @Override
  public final void read(int from, int count, Vector out) {
    readValues(from, count, out);
    if (nullCount > 0) {
      readNulls(from, count, out);
    }
  }

  @Override
  public final void gather(int[] rows, int count, Vector out) {
    gatherValues(rows, count, out);
    if (nullCount > 0) {
      gatherNulls(rows, count, out.writableNulls(count));
    }
  }

  @Override
  public final void clearNulls(int from, int count, long[] mask) {
    if (nullCount == 0) {
      return;
    }
    long bits = validityUpTo(from + count);
    int wholeWords = from % Byte.SIZE == 0 ? count / Long.SIZE : 0;
    for (int word = 0; word < wholeWords; word++) {
      mask[word] &= MemoryUtil.getLong(bits + from / Byte.SIZE + (long) word * Long.BYTES);
    }
    for (int i = wholeWords * Long.SIZE; i < count; i++) {
      long valid = MemoryUtil.getByte(bits + ((from + i) >>> 3)) >> (from + i & 7) & 1;
      mask[i >>> 6] &= ~((valid ^ 1) << i);
    }
  }

  abstract void readValues(int from, int count, Vector out);

  abstract void gatherValues(int[] rows, int count, Vector out);

  /** Bytes per value if {@link #data()} holds signed integers or dictionary codes, or else 0. */
  public int width() {
    return 0;
  }

  /** The values, in native byte order. A NULL's slot holds a value from min() to max(). */
  public final MemorySegment data() {
    return data;
  }

  /** Arrow's bitmap, in which a row's bit is clear if it is NULL. */
  public final MemorySegment validity() {
    return validity;
  }

  /** The smallest value or code, if {@link #width()} is not 0. It is 0 if all rows are NULL. */
  public long min() {
    return Long.MIN_VALUE;
  }

  /** The largest value or code, if {@link #width()} is not 0. It is 0 if all rows are NULL. */
  public long max() {
    return Long.MAX_VALUE;
  }

  public final int nullCount() {
    return nullCount;
  }

  final int rowCount() {
    return vector.getValueCount();
  }

  final FieldVector vector() {
    return vector;
  }

  long byteSize() {
    return validity.byteSize() + data.byteSize();
  }

  final ColumnChunk retain() {
    references.incrementAndGet();
    return this;
  }

  final void release() {
    if (references.decrementAndGet() == 0) {
      vector.close();
    }
  }

  /** The address of the bitmap, which must have whole words for this many rows. */
  private long validityUpTo(int rows) {
    return NarrowIntegers.addressOf(validity, Long.BYTES, 0, Math.ceilDiv(rows, Long.SIZE));
  }

  /** Visits only the clear bits, a word at a time, since NULLs are usually few. */
  final void readNulls(int from, int count, Vector out) {
    boolean[] nulls = null;
    int end = from + count;
    long bits = validityUpTo(end);
    for (int first = from & -Long.SIZE; first < end; first += Long.SIZE) {
      long missing = ~MemoryUtil.getLong(bits + (first >>> 3));
      missing &= first < from ? -1L << from : -1L;
      missing &= end - first < Long.SIZE ? (1L << end) - 1 : -1L;
      for (; missing != 0; missing &= missing - 1) {
        nulls = nulls == null ? out.writableNulls(count) : nulls;
        nulls[first + Long.numberOfTrailingZeros(missing) - from] = true;
      }
    }
  }

  private void gatherNulls(int[] rows, int count, boolean[] nulls) {
    long bits = validity.address();
    for (int i = 0; i < count; i++) {
      nulls[i] = (MemoryUtil.getByte(bits + (rows[i] >>> 3)) >> (rows[i] & 7) & 1) == 0;
    }
  }
}
