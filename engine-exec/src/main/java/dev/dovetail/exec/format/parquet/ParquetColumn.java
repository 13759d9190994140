package dev.dovetail.exec.format.parquet;

import dev.dovetail.core.catalog.ColumnStatistics;
import dev.dovetail.core.error.ErrorCode;
import dev.dovetail.core.error.SqlException;
import dev.dovetail.core.type.Interval;
import dev.dovetail.core.type.SqlType;
import dev.dovetail.exec.arrow.ArrowConversion;
import dev.dovetail.exec.arrow.ValueChecks;
import dev.dovetail.exec.format.FileErrors;
import dev.dovetail.exec.vector.Boxing;
import dev.dovetail.exec.vector.ColumnShape;
import dev.dovetail.exec.vector.Vector;
import dev.hardwood.metadata.LogicalType;
import dev.hardwood.metadata.PhysicalType;
import dev.hardwood.reader.ColumnReader;
import dev.hardwood.reader.Validity;
import dev.hardwood.schema.SchemaNode;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Objects;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Turns the batches of one flat Parquet column into vectors of any length. */
final class ParquetColumn {
  static final int BATCH_ROWS = 8192;

  private static final long JULIAN_DAY_OF_1970 = 2_440_588;

  private final SchemaNode.PrimitiveNode leaf;
  private final SqlType type;
  private final ColumnReader reader;
  private final Vector out = new Vector();
  private int capacity;
  private int available;
  private int taken;

  ParquetColumn(SchemaNode.PrimitiveNode leaf, ColumnReader reader) {
    this.leaf = leaf;
    this.type = Objects.requireNonNull(typeOf(leaf));
    this.reader = reader;
  }

  /** Null if SQL has no type for it. */
  static @Nullable SqlType typeOf(SchemaNode.PrimitiveNode leaf) {
    return switch (leaf.logicalType()) {
      case null ->
          switch (leaf.type()) {
            case BOOLEAN -> SqlType.BOOLEAN;
            case INT32 -> SqlType.INTEGER;
            case INT64 -> SqlType.BIGINT;
            case INT96 -> SqlType.TIMESTAMP;
            case FLOAT -> SqlType.REAL;
            case DOUBLE -> SqlType.DOUBLE;
            // Older writers leave text unmarked. Bytes that are not text are refused when met.
            case BYTE_ARRAY -> SqlType.VARCHAR;
            case FIXED_LEN_BYTE_ARRAY -> null;
          };
      case LogicalType.IntType integer ->
          ArrowConversion.integerType(integer.bitWidth(), integer.isSigned());
      case LogicalType.DecimalType decimal ->
          ArrowConversion.decimalType(decimal.precision(), decimal.scale());
      case LogicalType.StringType _,
          LogicalType.EnumType _,
          LogicalType.JsonType _,
          LogicalType.UuidType _ ->
          SqlType.VARCHAR;
      case LogicalType.DateType _ -> SqlType.DATE;
      case LogicalType.TimestampType _ -> SqlType.TIMESTAMP;
      case LogicalType.IntervalType _ -> SqlType.INTERVAL;
      case LogicalType.Float16Type _ -> SqlType.REAL;
      case LogicalType.NullType _ -> SqlType.NULL;
      default -> null;
    };
  }

  /** The next rows, valid until the next call. */
  Vector next(int count) throws IOException {
    capacity = count;
    out.reset(count);
    if (type.isText()) {
      out.resetStrings();
    }
    for (int filled = 0; filled < count; ) {
      if (taken == available) {
        if (!reader.nextBatch()) {
          throw new IOException("column " + leaf.name() + " has too few values");
        }
        available = reader.getRecordCount();
        taken = 0;
      }
      int step = Math.min(count - filled, available - taken);
      copy(filled, step);
      filled += step;
      taken += step;
    }
    checkRange(count);
    return out;
  }

  private void copy(int to, int count) {
    Validity validity = reader.getLeafValidity();
    for (int i = 0; validity.hasNulls() && i < count; i++) {
      if (validity.isNull(taken + i)) {
        out.writableNulls(capacity)[to + i] = true;
      }
    }
    long[] values = out.values();
    boolean unsigned =
        leaf.logicalType() instanceof LogicalType.IntType integer && !integer.isSigned();
    switch (leaf.type()) {
      case BOOLEAN -> {
        boolean[] truths = reader.getBooleans();
        for (int i = 0; i < count; i++) {
          values[to + i] = truths[taken + i] ? 1 : 0;
        }
      }
      case INT32 -> {
        int[] ints = reader.getInts();
        for (int i = 0; i < count; i++) {
          values[to + i] = ints[taken + i] & (unsigned ? 0xFFFF_FFFFL : -1);
        }
      }
      case INT64 -> {
        System.arraycopy(reader.getLongs(), taken, values, to, count);
        for (int row = to; row < to + count; row++) {
          if (unsigned) {
            out.writableHigh(capacity)[row] = 0;
          } else if (leaf.logicalType() instanceof LogicalType.TimestampType time
              && !out.isNull(row)) {
            values[row] = micros(values[row], time.unit());
          }
        }
      }
      case FLOAT -> {
        float[] floats = reader.getFloats();
        for (int i = 0; i < count; i++) {
          values[to + i] = Double.doubleToLongBits(floats[taken + i]);
        }
      }
      case DOUBLE -> {
        double[] doubles = reader.getDoubles();
        for (int i = 0; i < count; i++) {
          values[to + i] = Double.doubleToLongBits(doubles[taken + i]);
        }
      }
      case INT96, BYTE_ARRAY, FIXED_LEN_BYTE_ARRAY -> {
        byte[] bytes = reader.getBinaryValues();
        int[] offsets = reader.getBinaryOffsets();
        for (int i = 0; i < count; i++) {
          if (!out.isNull(to + i)) {
            copyBinary(
                bytes, offsets[taken + i], offsets[taken + i + 1] - offsets[taken + i], to + i);
          }
        }
      }
    }
  }

  private static long micros(long time, LogicalType.TimeUnit unit) {
    return switch (unit) {
      case MILLIS -> Math.multiplyExact(time, 1000);
      case MICROS -> time;
      case NANOS -> Math.floorDiv(time, 1000);
    };
  }

  private void copyBinary(byte[] bytes, int start, int length, int row) {
    if (leaf.logicalType() instanceof LogicalType.UuidType) {
      ByteBuffer halves = ByteBuffer.wrap(bytes, start, length);
      out.values()[row] =
          out.strings().add(new UUID(halves.getLong(), halves.getLong()).toString());
      return;
    }
    if (type.isText()) {
      if (ValueChecks.findInvalidUtf8(bytes, start, start + length) >= 0) {
        throw invalid("bytes that are not UTF-8 text");
      }
      out.values()[row] = out.strings().add(bytes, start, length);
      return;
    }
    ByteBuffer value = ByteBuffer.wrap(bytes, start, length).order(ByteOrder.LITTLE_ENDIAN);
    Object boxed =
        switch (type.kind()) {
          case TIMESTAMP ->
              value.getLong() / 1000
                  + Math.multiplyExact(
                      value.getInt() - JULIAN_DAY_OF_1970, Interval.MICROS_PER_DAY);
          case INTERVAL ->
              new Interval(
                  value.getInt(), value.getInt(), Integer.toUnsignedLong(value.getInt()) * 1000);
          case REAL -> (double) Float.float16ToFloat(value.getShort());
          default -> new BigDecimal(new BigInteger(bytes, start, length));
        };
    if (boxed instanceof BigDecimal decimal && decimal.precision() > type.precision()) {
      throw invalid("a value outside the range of " + type);
    }
    out.values()[row] = Boxing.low(boxed);
    long high = Boxing.high(boxed);
    if (out.high() != null || high != out.values()[row] >> 63) {
      out.writableHigh(capacity)[row] = high;
    }
  }

  /** Kernels trust a type's range, which a file's annotation does not enforce. */
  private void checkRange(int count) {
    ColumnStatistics.Range range = ColumnShape.of(type).range();
    boolean stored = leaf.type() == PhysicalType.INT32 || leaf.type() == PhysicalType.INT64;
    for (int row = 0; stored && range != null && row < count; row++) {
      if ((out.values()[row] < range.min() || out.values()[row] > range.max())
          && !out.isNull(row)) {
        throw invalid("a value outside the range of " + type);
      }
    }
  }

  private SqlException invalid(String what) {
    return new SqlException(
        ErrorCode.INVALID_ARGUMENT,
        "column \"" + FileErrors.printable(leaf.name()) + "\" holds " + what);
  }

  void close() {
    reader.close();
  }
}
