package dev.dovetail.exec.format.parquet;

import dev.dovetail.core.error.ErrorCode;
import dev.dovetail.core.error.SqlException;
import dev.dovetail.core.type.Interval;
import dev.dovetail.core.type.SqlType;
import dev.dovetail.exec.arrow.ValueChecks;
import dev.dovetail.exec.eval.ValueCast;
import dev.dovetail.exec.format.FileErrors;
import dev.dovetail.exec.vector.Boxing;
import dev.dovetail.exec.vector.StringPool;
import dev.dovetail.exec.vector.Vector;
import dev.hardwood.internal.encoding.ValueDecoder;
import dev.hardwood.metadata.Encoding;
import dev.hardwood.metadata.LogicalType;
import dev.hardwood.metadata.PhysicalType;
import dev.hardwood.schema.ColumnSchema;
import java.io.IOException;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.util.Objects;
import java.util.UUID;

/** Turns the values that a page stores into the slots of a vector, and checks them. */
final class ValueConverter {
  private static final long JULIAN_DAY_OF_1970 = 2_440_588;

  private final ColumnSchema leaf;
  private final SqlType type;

  ValueConverter(ColumnSchema leaf, SqlType type) {
    this.leaf = leaf;
    this.type = type;
  }

  /** Puts the page's next values into {@code out} from row {@code to} on. */
  void read(Page page, Vector out, int to, int count) throws IOException {
    if (page.encoding() == Encoding.RLE && leaf.type() == PhysicalType.BOOLEAN) {
      page.indexes().read(out.values(), to, count);
    } else if (!isReadInPlace(page)) {
      decode(page.values(), out, to, count);
    } else if (type.isText()) {
      readPlainText(page.body(), out, to, count);
    } else {
      page.body().asLongBuffer().get(out.values(), to, count);
      skipInPlace(page, count);
    }
    if (type.equals(SqlType.DATE)
        || (type.equals(SqlType.TIMESTAMP) && ParquetTypes.isInteger(leaf))) {
      checkFinite(out.values(), to, to + count);
    }
    LogicalType.TimeUnit unit = ParquetTypes.timeUnitOf(leaf);
    if (unit != null) {
      long[] values = out.values();
      for (int row = to; row < to + count; row++) {
        values[row] = ParquetTypes.micros(values[row], unit);
      }
    }
  }

  /** DuckDB stores infinity as the greatest integer, and minus infinity as its negative. */
  private void checkFinite(long[] values, int from, int to) {
    long infinity = leaf.type() == PhysicalType.INT32 ? Integer.MAX_VALUE : Long.MAX_VALUE;
    for (int row = from; row < to; row++) {
      if (Math.abs(values[row]) == infinity) {
        throw invalid("an infinite " + type + ", which is not supported");
      }
    }
  }

  /** Fast path: plain text and 8-byte integers are copied from the page with no array between. */
  boolean isReadInPlace(Page page) {
    return page.encoding() == Encoding.PLAIN
        && (leaf.type() == PhysicalType.INT64
            || (leaf.type() == PhysicalType.BYTE_ARRAY && type.isText()));
  }

  void skipInPlace(Page page, int count) {
    ByteBuffer body = page.body();
    for (int i = 0; type.isText() && i < count; i++) {
      int length = body.getInt();
      body.position(body.position() + length);
    }
    body.position(body.position() + (type.isText() ? 0 : count * Long.BYTES));
  }

  private void readPlainText(ByteBuffer body, Vector out, int to, int count) {
    StringPool pool = out.strings();
    long[] codes = out.values();
    byte[] bytes = body.array();
    int at = body.position();
    for (int row = to; row < to + count; row++) {
      int length = body.getInt(at);
      at += Integer.BYTES;
      Objects.checkFromIndexSize(at, length, body.limit());
      codes[row] = pool.add(bytes, at, length);
      at += length;
    }
    // Nearly always, all the bytes are ASCII, even those of the lengths between the texts.
    if (!ValueChecks.isAscii(bytes, body.position(), at)) {
      for (int row = to; row < to + count; row++) {
        int code = (int) codes[row];
        checkText(pool.bytes(code), pool.start(code), pool.end(code));
      }
    }
    body.position(at);
  }

  private void decode(ValueDecoder decoder, Vector out, int to, int count) {
    long[] values = out.values();
    switch (leaf.type()) {
      case BOOLEAN -> {
        boolean[] truths = new boolean[count];
        decoder.readBooleans(truths, null, 0);
        for (int i = 0; i < count; i++) {
          values[to + i] = truths[i] ? 1 : 0;
        }
      }
      case INT32 -> {
        int[] ints = new int[count];
        decoder.readInts(ints, null, 0);
        long mask = ParquetTypes.isUnsigned(leaf) ? 0xFFFF_FFFFL : -1;
        for (int i = 0; i < count; i++) {
          values[to + i] = ints[i] & mask;
        }
      }
      case INT64 -> {
        long[] longs = new long[count];
        decoder.readLongs(longs, null, 0);
        System.arraycopy(longs, 0, values, to, count);
      }
      case FLOAT -> {
        float[] floats = new float[count];
        decoder.readFloats(floats, null, 0);
        for (int i = 0; i < count; i++) {
          values[to + i] = Double.doubleToLongBits(floats[i]);
        }
      }
      case DOUBLE -> {
        double[] doubles = new double[count];
        decoder.readDoubles(doubles, null, 0);
        for (int i = 0; i < count; i++) {
          values[to + i] = Double.doubleToLongBits(doubles[i]);
        }
      }
      case BYTE_ARRAY, FIXED_LEN_BYTE_ARRAY, INT96 -> {
        byte[][] arrays = new byte[count][];
        decoder.readByteArrays(arrays, null, 0);
        for (int i = 0; i < count; i++) {
          copyBinary(arrays[i], out, to + i);
        }
      }
    }
  }

  private void checkText(byte[] bytes, int from, int to) {
    if (ValueChecks.findInvalidUtf8(bytes, from, to) >= 0) {
      throw invalid("bytes that are not UTF-8 text");
    }
  }

  private int addText(byte[] bytes, StringPool pool) {
    if (leaf.logicalType() instanceof LogicalType.UuidType) {
      ByteBuffer halves = ByteBuffer.wrap(bytes);
      return pool.add(new UUID(halves.getLong(), halves.getLong()).toString());
    }
    checkText(bytes, 0, bytes.length);
    return pool.add(bytes, 0, bytes.length);
  }

  private void copyBinary(byte[] bytes, Vector out, int row) {
    if (type.isText()) {
      out.values()[row] = addText(bytes, out.strings());
    } else if (type.kind() == SqlType.Kind.DECIMAL) {
      copyDecimal(bytes, out, row);
    } else {
      Object boxed =
          leaf.type() == PhysicalType.BYTE_ARRAY
              ? ValueCast.convert(new String(bytes, StandardCharsets.UTF_8), SqlType.VARCHAR, type)
              : boxed(ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN));
      set(out, row, Boxing.high(boxed), Boxing.low(boxed));
    }
  }

  private Object boxed(ByteBuffer value) {
    return switch (type.kind()) {
      case TIMESTAMP ->
          value.getLong() / 1000
              + Math.multiplyExact(value.getInt() - JULIAN_DAY_OF_1970, Interval.MICROS_PER_DAY);
      case INTERVAL ->
          new Interval(
              value.getInt(), value.getInt(), Integer.toUnsignedLong(value.getInt()) * 1000);
      case REAL -> (double) Float.float16ToFloat(value.getShort());
      default -> throw invalid("bytes in place of " + type);
    };
  }

  /** The bytes are a signed integer of any length, the most significant first. */
  private void copyDecimal(byte[] bytes, Vector out, int row) {
    long low = bytes[0] >> 7;
    long high = low;
    for (byte next : bytes) {
      high = high << Byte.SIZE | low >>> (Long.SIZE - Byte.SIZE);
      low = low << Byte.SIZE | (next & 0xFF);
    }
    boolean overflowed =
        bytes.length > 2 * Long.BYTES && new BigInteger(bytes).bitLength() >= 2 * Long.SIZE;
    if (overflowed || !ValueChecks.fitsPrecision(high, low, type.precision())) {
      throw invalid("a value outside the range of " + type);
    }
    set(out, row, high, low);
  }

  private static void set(Vector out, int row, long high, long low) {
    out.values()[row] = low;
    if (out.high() != null || high != low >> 63) {
      out.writableHigh(out.values().length)[row] = high;
    }
  }

  SqlException invalid(String what) {
    return new SqlException(
        ErrorCode.INVALID_ARGUMENT,
        "column \"" + FileErrors.printable(leaf.name()) + "\" holds " + what);
  }
}
