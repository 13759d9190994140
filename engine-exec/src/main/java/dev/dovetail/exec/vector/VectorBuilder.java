package dev.dovetail.exec.vector;

import dev.dovetail.core.type.SqlType;
import dev.dovetail.exec.memory.MemoryAccount;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * A column that grows, and owns what it holds. Text keeps its codes while all of it comes from one
 * frozen pool, and is copied otherwise.
 */
public final class VectorBuilder {
  /** Small enough that little room goes unused, and large enough that pages are few. */
  private static final int TEXT_PAGE_BYTES = 4 << 20;

  private final MemoryAccount memory;
  private long[] values = {};
  private boolean @Nullable [] nulls;
  private long @Nullable [] high;
  private @Nullable StringPool strings;
  private boolean ownsStrings;
  private int size;

  public VectorBuilder(SqlType type, MemoryAccount memory) {
    this.memory = memory;
    this.strings = type.isText() ? StringPool.EMPTY : null;
  }

  public int size() {
    return size;
  }

  public void ensureCapacity(long rows) {
    values = memory.grow(values, rows);
    nulls = nulls == null ? null : memory.grow(nulls, values.length);
    high = high == null ? null : memory.grow(high, values.length);
  }

  public void append(Vector source, int from, int count) {
    ensureCapacity((long) size + count);
    System.arraycopy(source.values(), from, values, size, count);
    boolean[] sourceNulls = source.nulls();
    if (sourceNulls != null && (nulls != null || anyTrue(sourceNulls, from, count))) {
      nulls = nulls == null ? memory.newBooleans(values.length) : nulls;
      System.arraycopy(sourceNulls, from, nulls, size, count);
    }
    if (source.high() != null || high != null) {
      appendHigh(source, from, count);
    }
    if (strings != null && count > 0) {
      adoptStrings(strings, source.strings(), count);
    }
    size += count;
  }

  void clear() {
    if (nulls != null) {
      Arrays.fill(nulls, 0, size, false);
    }
    if (ownsStrings && strings != null) {
      strings.clear();
    }
    size = 0;
  }

  /** Hands over the rows so far, and starts again with none. Text goes on in the same pool. */
  Vector takeBlock() {
    Vector block = view();
    values = new long[0];
    nulls = null;
    high = null;
    size = 0;
    return block;
  }

  /** The rows so far. The view is valid until the next append. */
  public Vector view() {
    return new Vector(values, nulls, high, strings);
  }

  /** The finished column, whose text may now be referred to by code. */
  public Vector finish() {
    if (ownsStrings && strings != null) {
      strings.freeze();
    }
    return view();
  }

  private void appendHigh(Vector source, int from, int count) {
    if (high == null) {
      high = memory.newLongs(values.length);
      for (int i = 0; i < size; i++) {
        high[i] = values[i] >> 63;
      }
    }
    for (int i = 0; i < count; i++) {
      high[size + i] = source.highAt(from + i);
    }
  }

  /**
   * Makes the codes just appended, which refer to {@code incoming}, refer to this column's pool.
   */
  private void adoptStrings(StringPool present, StringPool incoming, int count) {
    // The empty pool belongs to vectors that are all NULL, whose codes mean nothing.
    if (incoming == present || incoming == StringPool.EMPTY) {
      return;
    }
    if (present == StringPool.EMPTY && incoming.isFrozen()) {
      strings = incoming;
      return;
    }
    StringPool own = ownsStrings ? present : new StringPool(TEXT_PAGE_BYTES, memory);
    if (!ownsStrings) {
      own.addAndRecode(present, values, nulls, 0, size);
      strings = own;
      ownsStrings = true;
    }
    own.addAndRecode(incoming, values, nulls, size, size + count);
  }

  private static boolean anyTrue(boolean[] flags, int from, int count) {
    for (int i = from; i < from + count; i++) {
      if (flags[i]) {
        return true;
      }
    }
    return false;
  }
}
