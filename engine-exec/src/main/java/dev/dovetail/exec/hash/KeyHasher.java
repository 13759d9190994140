package dev.dovetail.exec.hash;

import dev.dovetail.core.type.SqlType;
import dev.dovetail.exec.kernel.Utf8;
import dev.dovetail.exec.vector.Batch;
import dev.dovetail.exec.vector.ColumnShape;
import dev.dovetail.exec.vector.Doubles;
import dev.dovetail.exec.vector.StringPool;
import dev.dovetail.exec.vector.Vector;
import java.util.Arrays;
import java.util.List;

/** Hashes keys so that values which SQL calls equal hash alike, whatever their encoding. */
public final class KeyHasher {

  private static final long GOLDEN = 0x9E3779B97F4A7C15L;
  private static final long ODD = 0xD6E8FEB86659FD93L;
  private static final long NULL_WORD = 0x5851F42D4C957F2DL;

  private KeyHasher() {}

  /**
   * A bijection in which every input bit reaches the upper half, so regular keys do not cluster.
   */
  public static long mix(long value) {
    long once = (value ^ value >>> 32) * GOLDEN;
    return (once ^ once >>> 32) * ODD;
  }

  /** Which of {@code partitions}, a power of two, a code belongs to; independent of its slot. */
  public static int partition(long code, int partitions) {
    return (int) (mix(code) >>> 22) & partitions - 1;
  }

  /** Whether equal values of the two types hash alike. */
  public static boolean hashAlike(SqlType a, SqlType b) {
    return (a.isInteger() && b.isInteger()) || (a.kind() == b.kind() && a.scale() == b.scale());
  }

  /**
   * The types as which to hash and compare keys that all have these shapes. Text from one
   * dictionary counts as an integer, since its codes are equal exactly when its strings are.
   */
  static List<SqlType> typesWithCodes(List<ColumnShape> shapes) {
    return shapes.stream()
        .map(shape -> shape.dictionary() != null ? SqlType.INTEGER : shape.type())
        .toList();
  }

  /** Hashes all columns of {@code keys}, whose types are given, row by row. */
  public static void hash(Batch keys, List<SqlType> types, long[] hashes) {
    int count = keys.rowCount();
    Arrays.fill(hashes, 0, count, 0);
    for (int column = 0; column < types.size(); column++) {
      Vector vector = keys.column(column);
      SqlType type = types.get(column);
      if (type.isText()) {
        addText(vector, count, hashes);
      } else if (vector.nulls() == null && vector.high() == null && !type.isFloating()) {
        addLongs(vector.values(), count, hashes);
      } else {
        for (int i = 0; i < count; i++) {
          hashes[i] = combine(hashes[i], word(vector, i, type));
        }
      }
    }
  }

  private static long combine(long hash, long word) {
    return mix(Long.rotateLeft(hash, 29) ^ word);
  }

  private static void addLongs(long[] values, int count, long[] hashes) {
    for (int i = 0; i < count; i++) {
      hashes[i] = combine(hashes[i], values[i]);
    }
  }

  private static long word(Vector vector, int row, SqlType type) {
    if (vector.isNull(row)) {
      return NULL_WORD;
    }
    long value = vector.values()[row];
    if (type.isFloating()) {
      return Doubles.sortable(value);
    }
    // An upper half that only extends the sign adds nothing, as mix(0) is 0.
    return type.isExact() ? value ^ mix(vector.highAt(row) ^ value >> 63) : value;
  }

  private static void addText(Vector vector, int count, long[] hashes) {
    long[] codes = vector.values();
    boolean[] nulls = vector.nulls();
    StringPool pool = vector.strings();
    int[] offsets = pool.offsets();
    vector.prefetchText(count);
    for (int i = 0; i < count; i++) {
      int code = (int) codes[i];
      hashes[i] =
          combine(
              hashes[i],
              nulls != null && nulls[i]
                  ? NULL_WORD
                  : hashBytes(pool.bytes(code), offsets[code], offsets[code + 1]));
    }
  }

  /**
   * Takes 16 bytes with each multiplication, as wyhash does. It reads up to two words past the end,
   * which a pool's padding allows.
   */
  private static long hashBytes(byte[] bytes, int from, int to) {
    long hash = (to - from + 1) * ODD;
    int at = from;
    for (; to - at > 2 * Long.BYTES; at += 2 * Long.BYTES) {
      hash = absorb(hash, Utf8.word(bytes, at), Utf8.word(bytes, at + Long.BYTES));
    }
    return absorb(
        hash,
        Utf8.word(bytes, at) & Utf8.maskOfFirst(to - at),
        Utf8.word(bytes, at + Long.BYTES) & Utf8.maskOfFirst(Math.max(0, to - at - Long.BYTES)));
  }

  /** The factors are added back, so that one of them being zero does not erase the other. */
  private static long absorb(long hash, long first, long second) {
    long left = first ^ GOLDEN;
    long right = second ^ hash;
    return (left * right ^ Math.multiplyHigh(left, right)) + left + right;
  }
}
