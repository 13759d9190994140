package dev.dovetail.exec.vector;

import dev.dovetail.exec.memory.MemoryAccount;
import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A column of values, each one a long. With a single layout, moving, hashing and comparing rows are
 * written once for all types:
 *
 * <pre>
 *   BOOLEAN          0 or 1
 *   integers         the value
 *   DECIMAL          the unscaled value; if any needs over 64 bits, high() has the upper halves
 *   REAL, DOUBLE     the bits of a double (a REAL is a double that a float holds exactly)
 *   DATE, TIMESTAMP  days or microseconds since 1970
 *   TIME             microseconds since midnight
 *   INTERVAL         its total length in microseconds; high() has months (upper 32 bits) and days
 *   VARCHAR          a code: the index of its bytes in strings()
 * </pre>
 *
 * <p>A null {@code high()} stands for the sign extension of each value, for every type. The value
 * in a NULL slot is arbitrary: it must raise no error, and is no code to look up. Arrays may be
 * longer than the row count, which the batch knows. A vector is written by one owner, who reuses
 * it; everyone else only reads it.
 */
public final class Vector {
  private static final long[] NO_LONGS = {};
  private static final boolean[] NO_BOOLEANS = {};

  private long[] values = NO_LONGS;
  private boolean @Nullable [] nulls;
  private long @Nullable [] high;
  private @Nullable StringPool strings;

  private boolean[] ownNulls = NO_BOOLEANS;
  private long[] ownHigh = NO_LONGS;
  private @Nullable StringPool ownStrings;
  private @Nullable MemoryAccount textMemory;

  /** An empty vector, to be {@link #reset} and filled. */
  public Vector() {}

  /** A view of finished arrays. */
  public Vector(
      long[] values,
      boolean @Nullable [] nulls,
      long @Nullable [] high,
      @Nullable StringPool strings) {
    this.values = values;
    this.nulls = nulls;
    this.high = high;
    this.strings = strings;
  }

  public long[] values() {
    return values;
  }

  /** Which rows are NULL; null if none is. */
  public boolean @Nullable [] nulls() {
    return nulls;
  }

  public long @Nullable [] high() {
    return high;
  }

  public boolean hasStrings() {
    return strings != null;
  }

  /** The pool that a text vector's codes refer to. A text vector has one even if all are NULL. */
  public StringPool strings() {
    return Objects.requireNonNull(strings);
  }

  public boolean isNull(int row) {
    return nulls != null && nulls[row];
  }

  public long highAt(int row) {
    return high == null ? values[row] >> 63 : high[row];
  }

  public double doubleAt(int row) {
    return Double.longBitsToDouble(values[row]);
  }

  /** Call it before reading the text of each row. It does nothing for other types. */
  public void prefetchText(int count) {
    if (strings != null) {
      strings.prefetch(values, nulls, count);
    }
  }

  long slotBytes() {
    long longs = (long) values.length + (high == null ? 0 : high.length);
    return Long.BYTES * longs + (nulls == null ? 0 : nulls.length);
  }

  /** Starts new contents with no NULLs, upper halves or strings, and returns the array to fill. */
  public long[] reset(int count) {
    if (values.length < count) {
      values = new long[Math.max(count, 2 * values.length)];
    }
    nulls = null;
    high = null;
    strings = null;
    return values;
  }

  /** Like {@link #reset}, with the numbers from {@code first} on as the values. */
  public void resetToSequence(int first, int count) {
    long[] target = reset(count);
    for (int i = 0; i < count; i++) {
      target[i] = first + i;
    }
  }

  /** NULL flags that may be written, starting from the present ones. */
  public boolean[] writableNulls(int count) {
    if (nulls != ownNulls) {
      if (ownNulls.length < values.length) {
        ownNulls = new boolean[values.length];
      }
      if (nulls == null) {
        Arrays.fill(ownNulls, 0, count, false);
      } else {
        System.arraycopy(nulls, 0, ownNulls, 0, count);
      }
      nulls = ownNulls;
    }
    return ownNulls;
  }

  /** Makes NULL every row that is NULL in {@code other}, borrowing its flags where possible. */
  public void addNullsOf(Vector other, int count) {
    boolean[] added = other.nulls;
    if (added == null || added == nulls) {
      return;
    }
    if (nulls == null) {
      nulls = added;
      return;
    }
    boolean[] merged = writableNulls(count);
    for (int i = 0; i < count; i++) {
      merged[i] |= added[i];
    }
  }

  /** Upper halves that may be written; new ones start as the sign extension of the values. */
  public long[] writableHigh(int count) {
    if (high == null) {
      if (ownHigh.length < values.length) {
        ownHigh = new long[values.length];
      }
      for (int i = 0; i < count; i++) {
        ownHigh[i] = values[i] >> 63;
      }
      high = ownHigh;
    }
    return high;
  }

  /** Makes the values codes into a pool that someone else owns. */
  public void useStrings(StringPool pool) {
    strings = pool;
  }

  /** Names who pays if this vector's own text grows large. Call it before {@link #resetStrings}. */
  public void countTextAgainst(MemoryAccount account) {
    textMemory = account;
  }

  /** Makes the values codes into this vector's own pool, which is returned empty. */
  public StringPool resetStrings() {
    if (ownStrings == null) {
      ownStrings = StringPool.scratch(textMemory != null ? textMemory : MemoryAccount.unlimited());
    }
    ownStrings.clear();
    strings = ownStrings;
    return ownStrings;
  }

  /** Becomes the given rows of {@code source}. Text is not copied: the pool is borrowed. */
  public void gather(Vector source, int[] rows, int count) {
    gather(source.values, rows, count, reset(count));
    boolean[] sourceNulls = source.nulls;
    if (sourceNulls != null) {
      boolean[] flags = writableNulls(count);
      for (int i = 0; i < count; i++) {
        flags[i] = sourceNulls[rows[i]];
      }
    }
    if (source.high != null) {
      gather(source.high, rows, count, writableHigh(count));
    }
    strings = source.strings;
  }

  private static void gather(long[] source, int[] rows, int count, long[] target) {
    for (int i = 0; i < count; i++) {
      target[i] = source[rows[i]];
    }
  }

  /** Becomes {@code count} consecutive rows of {@code source}, whose pool is borrowed. */
  public void slice(Vector source, int from, int count) {
    System.arraycopy(source.values, from, reset(count), 0, count);
    if (source.nulls != null) {
      System.arraycopy(source.nulls, from, writableNulls(count), 0, count);
    }
    if (source.high != null) {
      System.arraycopy(source.high, from, writableHigh(count), 0, count);
    }
    strings = source.strings;
  }

  /** Becomes {@code count} NULLs; {@code pool} is given for text. */
  public void fillWithNulls(int count, @Nullable StringPool pool) {
    Arrays.fill(reset(count), 0, count, 0);
    Arrays.fill(writableNulls(count), 0, count, true);
    strings = pool;
  }
}
