package dev.dovetail.exec.format.parquet;

import dev.dovetail.core.type.SqlType;
import dev.dovetail.exec.order.ValueOrder;
import dev.dovetail.exec.vector.Boxing;
import dev.dovetail.exec.vector.StringPool;
import dev.dovetail.exec.vector.Vector;
import dev.hardwood.metadata.PhysicalType;
import dev.hardwood.metadata.Statistics;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A vector's values as Parquet stores them without any further encoding, and their statistics. */
record PlainValues(Vector values, SqlType type) {
  /** Longer text gets no bounds, which would swell the footer. */
  private static final int LONGEST_BOUND = 256;

  /** Intervals are written as text. */
  static PlainValues of(Vector values, int count, SqlType type) {
    if (type.kind() != SqlType.Kind.INTERVAL) {
      return new PlainValues(values, type);
    }
    List<@Nullable Object> texts = new ArrayList<>();
    for (int row = 0; row < count; row++) {
      texts.add(values.isNull(row) ? null : String.valueOf(Boxing.get(values, row, type)));
    }
    Vector spelled = new Vector();
    Boxing.fill(spelled, texts, SqlType.VARCHAR);
    return new PlainValues(spelled, SqlType.VARCHAR);
  }

  PhysicalType physicalType() {
    return ParquetTypes.physicalTypeOf(type);
  }

  /** The most bytes that the values of {@code rows[from, to)} take. */
  int sizeOf(int[] rows, int from, int to) {
    long size = (to - from) * (type.isWideDecimal() ? 2L : 1L) * Long.BYTES;
    for (int i = from; type.isText() && i < to; i++) {
      size += values.strings().length((int) values.values()[rows[i]]);
    }
    return Math.toIntExact(size);
  }

  /** Appends the values of {@code rows[from, to)}, none of them NULL, to a little-endian buffer. */
  void write(int[] rows, int from, int to, ByteBuffer out) {
    long[] slots = values.values();
    PhysicalType physical = physicalType();
    for (int i = from; i < to; i++) {
      long slot = slots[rows[i]];
      switch (physical) {
        case BOOLEAN -> {
          int bit = (i - from) % Byte.SIZE;
          int last = bit == 0 ? out.put((byte) 0).position() - 1 : out.position() - 1;
          out.put(last, (byte) (out.get(last) | slot << bit));
        }
        case INT32 -> out.putInt((int) slot);
        case INT64, DOUBLE -> out.putLong(slot);
        case FLOAT -> out.putFloat((float) Double.longBitsToDouble(slot));
        case BYTE_ARRAY -> {
          StringPool pool = values.strings();
          int code = (int) slot;
          out.putInt(pool.length(code)).put(pool.bytes(code), pool.start(code), pool.length(code));
        }
        case FIXED_LEN_BYTE_ARRAY, INT96 ->
            out.putLong(Long.reverseBytes(values.highAt(rows[i]))).putLong(Long.reverseBytes(slot));
      }
    }
  }

  /** The bounds of these rows. */
  Statistics statistics(int[] rows, long nullCount) {
    ValueOrder order = ValueOrder.of(type);
    int least = -1;
    int greatest = -1;
    boolean hasNaN = false;
    for (int row : rows) {
      if (type.isFloating() && Double.isNaN(values.doubleAt(row))) {
        hasNaN = true;
      } else if (least < 0) {
        least = row;
        greatest = row;
      } else if (order.compare(values, row, values, greatest) > 0) {
        greatest = row;
      } else if (order.compare(values, row, values, least) < 0) {
        least = row;
      }
    }
    // Some readers skip by the bounds without a thought of NaN, and are safe only with none.
    if (least < 0 || hasNaN || sizeOf(new int[] {least, greatest}, 0, 2) > 2 * LONGEST_BOUND) {
      return new Statistics(null, null, nullCount, null, false);
    }
    Long nanCount = type.isFloating() ? 0L : null;
    return new Statistics(
        bound(least, true), bound(greatest, false), nullCount, null, false, true, true, nanCount);
  }

  private byte[] bound(int row, boolean isLower) {
    int[] one = {row};
    ByteBuffer bytes = ByteBuffer.allocate(sizeOf(one, 0, 1)).order(ByteOrder.LITTLE_ENDIAN);
    write(one, 0, 1, bytes);
    if (type.isFloating() && values.doubleAt(row) == 0) {
      // A bound of zero must admit the zeros of both signs.
      bytes.put(bytes.position() - 1, (byte) (isLower ? 0x80 : 0));
    }
    return Arrays.copyOfRange(bytes.array(), type.isText() ? Integer.BYTES : 0, bytes.position());
  }
}
