package dev.dovetail.exec.format.parquet;

import dev.dovetail.core.catalog.ColumnStatistics;
import dev.dovetail.core.error.ErrorCode;
import dev.dovetail.core.error.SqlException;
import dev.dovetail.core.type.Interval;
import dev.dovetail.core.type.SqlType;
import dev.dovetail.exec.arrow.ValueChecks;
import dev.dovetail.exec.eval.ValueCast;
import dev.dovetail.exec.format.FileErrors;
import dev.dovetail.exec.memory.MemoryAccount;
import dev.dovetail.exec.scan.ZoneMap;
import dev.dovetail.exec.vector.Boxing;
import dev.dovetail.exec.vector.ColumnShape;
import dev.dovetail.exec.vector.StringPool;
import dev.dovetail.exec.vector.Vector;
import dev.hardwood.internal.reader.Dictionary;
import dev.hardwood.internal.reader.Page;
import dev.hardwood.metadata.LogicalType;
import dev.hardwood.metadata.PhysicalType;
import dev.hardwood.schema.ColumnSchema;
import java.io.IOException;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.UUID;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Turns the pages of one flat column in one row group into vectors, and checks their values. */
final class ParquetColumn {
  private static final long JULIAN_DAY_OF_1970 = 2_440_588;

  private final ColumnSchema leaf;
  private final SqlType type;
  private final PageCursor pages;
  private final ZoneMap zoneMap;
  private final @Nullable Dictionary dictionary;

  /** The dictionary of a text column, whose pages then decode to codes rather than to bytes. */
  private final @Nullable StringPool words;

  private final Vector out = new Vector();
  private @Nullable Page page;
  private int batchRows;

  ParquetColumn(
      ColumnSchema leaf, SqlType type, PageCursor pages, ZoneMap zoneMap, MemoryAccount memory)
      throws IOException {
    this.leaf = leaf;
    this.type = type;
    this.pages = pages;
    out.countTextAgainst(memory);
    this.zoneMap = zoneMap;
    Dictionary stored = pages.readDictionary();
    if (type.isText() && stored instanceof Dictionary.ByteArrayDictionary texts) {
      byte[][] entries =
          IntStream.range(0, texts.size()).mapToObj(texts::entry).toArray(byte[][]::new);
      this.words = new StringPool(memory);
      words.ensureRoom(
          entries.length, Arrays.stream(entries).mapToLong(entry -> entry.length).sum());
      for (byte[] entry : entries) {
        addText(entry, words);
      }
      this.dictionary = new Dictionary.IntDictionary(IntStream.range(0, entries.length).toArray());
    } else {
      this.words = null;
      this.dictionary = stored;
    }
  }

  /** Rows that lie after all read before, valid until the next call. */
  Vector read(long firstRow, int count) throws IOException {
    batchRows = count;
    out.reset(count);
    if (type.isText()) {
      out.resetStrings();
    }
    for (int filled = 0; filled < count; ) {
      long row = firstRow + filled;
      if (page == null || row >= pages.endRow()) {
        page = pages.decodePageOf(row, dictionary);
      }
      int step = (int) Math.min(count - filled, pages.endRow() - row);
      copy(page, (int) (row - pages.firstRow()), filled, step);
      filled += step;
    }
    if (ParquetTypes.isInteger(leaf)) {
      finishIntegers(count);
    }
    return out;
  }

  private void copy(Page source, int from, int to, int count) {
    copyNulls(source, from, to, count);
    long[] values = out.values();
    switch (source) {
      case Page.BooleanPage truths -> {
        for (int i = 0; i < count; i++) {
          values[to + i] = truths.get(from + i) ? 1 : 0;
        }
      }
      case Page.IntPage ints -> {
        widen(
            ints.values(),
            from,
            values,
            to,
            count,
            ParquetTypes.isUnsigned(leaf) ? 0xFFFF_FFFFL : -1);
        if (words != null) {
          lookUp(words, to, count);
        }
      }
      case Page.LongPage longs -> System.arraycopy(longs.values(), from, values, to, count);
      case Page.FloatPage floats -> {
        for (int i = 0; i < count; i++) {
          values[to + i] = Double.doubleToLongBits(floats.get(from + i));
        }
      }
      case Page.DoublePage doubles -> {
        for (int i = 0; i < count; i++) {
          values[to + i] = Double.doubleToLongBits(doubles.get(from + i));
        }
      }
      case Page.BinaryPage arrays -> {
        for (int i = 0; i < count; i++) {
          if (!out.isNull(to + i)) {
            copyBinary(arrays.get(from + i), to + i);
          }
        }
      }
    }
  }

  private void copyNulls(Page source, int from, int to, int count) {
    int[] levels = source.definitionLevels();
    if (levels == null) {
      return;
    }
    // A flat column's level is 1 for a value and 0 for NULL.
    int allPresent = 1;
    for (int i = 0; i < count; i++) {
      allPresent &= levels[from + i];
    }
    if (allPresent == 0) {
      boolean[] nulls = out.writableNulls(batchRows);
      for (int i = 0; i < count; i++) {
        nulls[to + i] = levels[from + i] == 0;
      }
    }
  }

  private static void widen(int[] ints, int from, long[] values, int to, int count, long mask) {
    for (int i = 0; i < count; i++) {
      values[to + i] = ints[from + i] & mask;
    }
  }

  /** Codes serve as they are, unless the batch spans pages, of which some may have no codes. */
  private void lookUp(StringPool entries, int to, int count) {
    if (count == batchRows) {
      out.useStrings(entries);
      return;
    }
    long[] codes = out.values();
    for (int row = to; row < to + count; row++) {
      codes[row] = out.isNull(row) ? 0 : out.strings().add(entries, (int) codes[row]);
    }
  }

  private int addText(byte[] bytes, StringPool pool) {
    if (leaf.logicalType() instanceof LogicalType.UuidType) {
      ByteBuffer halves = ByteBuffer.wrap(bytes);
      return pool.add(new UUID(halves.getLong(), halves.getLong()).toString());
    }
    if (ValueChecks.findInvalidUtf8(bytes, 0, bytes.length) >= 0) {
      throw invalid("bytes that are not UTF-8 text");
    }
    return pool.add(bytes, 0, bytes.length);
  }

  private void copyBinary(byte[] bytes, int row) {
    if (type.isText()) {
      out.values()[row] = addText(bytes, out.strings());
    } else if (type.kind() == SqlType.Kind.DECIMAL) {
      copyDecimal(bytes, row);
    } else {
      Object boxed =
          leaf.type() == PhysicalType.BYTE_ARRAY
              ? ValueCast.convert(new String(bytes, StandardCharsets.UTF_8), SqlType.VARCHAR, type)
              : boxed(ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN));
      set(row, Boxing.high(boxed), Boxing.low(boxed));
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
  private void copyDecimal(byte[] bytes, int row) {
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
    set(row, high, low);
  }

  private void set(int row, long high, long low) {
    out.values()[row] = low;
    if (out.high() != null || high != low >> 63) {
      out.writableHigh(batchRows)[row] = high;
    }
  }

  /** Kernels trust the bounds of a type and of a zone map, which nothing in a file enforces. */
  private void finishIntegers(int count) {
    long[] values = out.values();
    if (leaf.type() == PhysicalType.INT64 && ParquetTypes.isUnsigned(leaf)) {
      Arrays.fill(out.writableHigh(count), 0, count, 0);
    } else if (leaf.logicalType() instanceof LogicalType.TimestampType time) {
      for (int row = 0; row < count; row++) {
        values[row] = ParquetTypes.micros(values[row], time.unit());
      }
    }
    ColumnStatistics.Range limits = ColumnShape.of(type).range();
    if (zoneMap.isBounded() && !allWithin(zoneMap.min(), zoneMap.max(), count)) {
      throw invalid("a value outside the bounds that the file's statistics give");
    } else if (!zoneMap.isBounded()
        && limits != null
        && !allWithin(limits.min(), limits.max(), count)) {
      throw invalid("a value outside the range of " + type);
    }
  }

  private boolean allWithin(long min, long max, int count) {
    long[] values = out.values();
    for (int row = 0; row < count; row++) {
      if ((values[row] < min || values[row] > max) && !out.isNull(row)) {
        return false;
      }
    }
    return true;
  }

  private SqlException invalid(String what) {
    return new SqlException(
        ErrorCode.INVALID_ARGUMENT,
        "column \"" + FileErrors.printable(leaf.name()) + "\" holds " + what);
  }
}
