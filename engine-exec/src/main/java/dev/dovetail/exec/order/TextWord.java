package dev.dovetail.exec.order;

import dev.dovetail.exec.vector.StringPool;
import dev.dovetail.exec.vector.Vector;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * A few bytes of a text key. Rows that tie take this word again, further along, until their text
 * ends. Each byte is raised by one, which UTF-8 leaves room for, so that zero can mean "ended".
 * NULL counts as the empty string; a field before this word sets it apart.
 */
final class TextWord implements KeyWord {
  /** The place at which equal texts differ: past every byte. */
  static final int EQUAL = Integer.MAX_VALUE;

  private static final VarHandle BIG_ENDIAN =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.BIG_ENDIAN);
  private static final long ONES = 0x0101_0101_0101_0101L;

  private final long[] codes;
  private final boolean @Nullable [] nulls;
  private final StringPool pool;
  private final int[] offsets;
  private final int width;
  private final long rowMask;
  private final long flip;
  private final byte change;

  TextWord(Vector text, boolean descending, byte change, int rowBits) {
    this.codes = text.values();
    this.nulls = text.nulls();
    this.pool = text.strings();
    this.offsets = text.strings().offsets();
    this.width = (Long.SIZE - rowBits) / Byte.SIZE;
    this.rowMask = (1L << rowBits) - 1;
    this.flip = descending ? leadingBytes(width) : 0;
    this.change = change;
  }

  /** The bytes of text in one word. */
  int width() {
    return width;
  }

  @Override
  public void encode(long[] entries, int from, int to, int depth) {
    for (int i = from; i < to; i++) {
      int row = (int) (entries[i] & rowMask);
      long word = 0;
      if (nulls == null || !nulls[row]) {
        int code = (int) codes[row];
        int start = offsets[code] + depth;
        long kept = leadingBytes(Math.min(width, offsets[code + 1] - start));
        word = ((long) BIG_ENDIAN.get(pool.bytes(code), start) & kept) + (ONES & kept);
      }
      entries[i] ^= word ^ flip;
    }
  }

  @Override
  public byte changeAt(int bit) {
    return bit >= Long.bitCount(rowMask) ? change : SortedRows.NONE;
  }

  /**
   * Reads the codes, the offsets and the text in a loop each, so that no load waits for another.
   * Storing what was read keeps the compiler from dropping the loads.
   */
  @Override
  public void prefetch(long[] entries, int count) {
    for (int i = 0; i < count; i++) {
      int row = (int) (entries[i] & rowMask);
      entries[i] = nulls != null && nulls[row] ? 0 : codes[row];
    }
    for (int i = 0; i < count; i++) {
      entries[i] = entries[i] << Integer.SIZE | offsets[(int) entries[i]];
    }
    for (int i = 0; i < count; i++) {
      byte[] bytes = pool.bytes((int) (entries[i] >>> Integer.SIZE));
      entries[i] = bytes[(int) entries[i]] + bytes[(int) entries[i] + 2 * Long.BYTES];
    }
  }

  /** Whether the text of an encoded entry ends within this word. */
  boolean hasEnded(long entry) {
    return ((entry ^ flip) >>> (Long.SIZE - Byte.SIZE * width) & 0xFF) == 0;
  }

  /**
   * The first byte, from {@code depth} on, at which any of these rows differs from that of {@code
   * firstEntry}, or else {@link #EQUAL}.
   */
  int firstDifference(long firstEntry, long[] entries, int from, int to, int depth) {
    int firstRow = (int) (firstEntry & rowMask);
    // Rows that have tied so far are all NULL, or none is.
    if (nulls != null && nulls[firstRow]) {
      return EQUAL;
    }
    int first = (int) codes[firstRow];
    int common = EQUAL;
    for (int i = from; i < to && common > 0; i++) {
      int code = (int) codes[(int) (entries[i] & rowMask)];
      int mismatch =
          code == first
              ? -1
              : Arrays.mismatch(
                  pool.bytes(first),
                  offsets[first] + depth,
                  offsets[first + 1],
                  pool.bytes(code),
                  offsets[code] + depth,
                  offsets[code + 1]);
      common = mismatch < 0 ? common : Math.min(common, mismatch);
    }
    return common == EQUAL ? EQUAL : depth + common;
  }

  private static long leadingBytes(int count) {
    return ~(-1L >>> (Byte.SIZE * count));
  }
}
