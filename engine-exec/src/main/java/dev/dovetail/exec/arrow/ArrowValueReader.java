package dev.dovetail.exec.arrow;

import dev.dovetail.core.error.ErrorCode;
import dev.dovetail.core.error.SqlException;
import dev.dovetail.core.type.Interval;
import dev.dovetail.core.type.SqlType;
import dev.dovetail.core.type.TimeOfDay;
import dev.dovetail.exec.vector.Boxing;
import dev.dovetail.exec.vector.StringPool;
import dev.dovetail.exec.vector.Vector;
import java.util.Arrays;
import java.util.function.IntToLongFunction;
import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.vector.BaseIntVector;
import org.apache.arrow.vector.BitVector;
import org.apache.arrow.vector.DateDayVector;
import org.apache.arrow.vector.DateMilliVector;
import org.apache.arrow.vector.DecimalVector;
import org.apache.arrow.vector.DurationVector;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.FloatingPointVector;
import org.apache.arrow.vector.IntervalDayVector;
import org.apache.arrow.vector.IntervalMonthDayNanoVector;
import org.apache.arrow.vector.IntervalYearVector;
import org.apache.arrow.vector.LargeVarCharVector;
import org.apache.arrow.vector.TimeStampVector;
import org.apache.arrow.vector.UInt1Vector;
import org.apache.arrow.vector.UInt4Vector;
import org.apache.arrow.vector.UInt8Vector;
import org.apache.arrow.vector.VarCharVector;
import org.apache.arrow.vector.ViewVarCharVector;
import org.apache.arrow.vector.dictionary.Dictionary;
import org.apache.arrow.vector.dictionary.DictionaryProvider;
import org.apache.arrow.vector.types.TimeUnit;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;
import org.jspecify.annotations.Nullable;

/**
 * Copies Arrow data that others made. Kernels trust that text is UTF-8 and that a decimal has no
 * more digits than its type, so both are checked here.
 */
final class ArrowValueReader {
  private static final long MILLIS_PER_DAY = 86_400_000;
  private static final int VIEW_BYTES = 16;
  private static final int MAX_INLINE_BYTES = 12;

  private final FieldVector source;
  private final String name;
  private final Vector out;
  private final int count;

  /** Where in the source each row is, or -1 if it is NULL. */
  private final int[] positions;

  private ArrowValueReader(FieldVector source, String name, int[] positions, Vector out) {
    this.source = source;
    this.name = name;
    this.positions = positions;
    this.count = positions.length;
    this.out = out;
  }

  static void read(
      FieldVector source,
      @Nullable DictionaryProvider dictionaries,
      int from,
      int count,
      Vector out) {
    Field field = source.getField();
    SqlType type = ArrowConversion.toSqlType(field, dictionaries);
    boolean encoded = field.getDictionary() != null;
    FieldVector values = encoded ? dictionaryOf(field, dictionaries) : source;
    int[] positions = new int[count];
    ArrowValueReader reader = new ArrowValueReader(values, field.getName(), positions, out);
    out.reset(count);
    for (int i = 0; i < count; i++) {
      boolean isNull = source.isNull(from + i);
      long position = encoded && !isNull ? integer((BaseIntVector) source, from + i) : from + i;
      if (!isNull && (position < 0 || position >= values.getValueCount())) {
        throw reader.invalid("an index outside its dictionary");
      }
      positions[i] = isNull || (encoded && values.isNull((int) position)) ? -1 : (int) position;
      if (positions[i] < 0) {
        out.writableNulls(count)[i] = true;
      }
    }
    try {
      reader.readValues(type);
    } catch (ArithmeticException e) {
      throw reader.invalid("a value outside the range of " + type);
    }
  }

  static FieldVector dictionaryOf(Field field, @Nullable DictionaryProvider dictionaries) {
    Dictionary dictionary =
        dictionaries == null ? null : dictionaries.lookup(field.getDictionary().getId());
    if (dictionary == null) {
      throw new SqlException(
          ErrorCode.INVALID_ARGUMENT,
          "column \""
              + field.getName()
              + "\" is dictionary-encoded, but its dictionary was not given");
    }
    return dictionary.getVector();
  }

  private void readValues(SqlType type) {
    switch (source) {
      case BitVector bits -> fill(bits::get);
      case UInt8Vector numbers -> {
        fill(numbers::get);
        Arrays.fill(out.writableHigh(count), 0, count, 0);
      }
      case BaseIntVector numbers when type.kind() == SqlType.Kind.DECIMAL ->
          fill(at -> checkDigits(integer(numbers, at), type));
      case BaseIntVector numbers -> fill(at -> integer(numbers, at));
      case FloatingPointVector numbers ->
          fill(at -> Double.doubleToLongBits(numbers.getValueAsDouble(at)));
      case DateDayVector dates -> fill(dates::get);
      case DateMilliVector dates ->
          fill(at -> Math.toIntExact(Math.floorDiv(dates.get(at), MILLIS_PER_DAY)));
      case TimeStampVector times -> {
        TimeUnit unit = ((ArrowType.Timestamp) source.getField().getType()).getUnit();
        fill(at -> micros(times.get(at), unit));
      }
      case FieldVector _ when source.getField().getType() instanceof ArrowType.Time time ->
          fill(at -> timeOfDay(at, time));
      case DecimalVector _ -> readDecimals(type);
      default -> {
        fill(at -> 0);
        if (type.isText()) {
          readText();
        } else if (type.kind() == SqlType.Kind.INTERVAL) {
          readIntervals();
        }
      }
    }
  }

  private void fill(IntToLongFunction valueAt) {
    long[] values = out.values();
    for (int i = 0; i < count; i++) {
      values[i] = positions[i] < 0 ? 0 : valueAt.applyAsLong(positions[i]);
    }
  }

  private static long integer(BaseIntVector numbers, int at) {
    return switch (numbers) {
      case UInt1Vector bytes -> Byte.toUnsignedLong(bytes.get(at));
      case UInt4Vector ints -> Integer.toUnsignedLong(ints.get(at));
      default -> numbers.getValueAsLong(at);
    };
  }

  private long checkDigits(long unscaled, SqlType type) {
    if (!ValueChecks.fitsPrecision(unscaled >> 63, unscaled, type.precision())) {
      throw invalid("a value outside the range of " + type);
    }
    return unscaled;
  }

  private long timeOfDay(long at, ArrowType.Time type) {
    ArrowBuf data = source.getDataBuffer();
    long stored =
        type.getBitWidth() == Long.SIZE
            ? data.getLong(at * Long.BYTES)
            : data.getInt(at * Integer.BYTES);
    long micros = micros(stored, type.getUnit());
    if (!TimeOfDay.isValid(micros)) {
      throw invalid("a value outside the range of TIME");
    }
    return micros;
  }

  private static long micros(long time, TimeUnit unit) {
    return switch (unit) {
      case SECOND -> Math.multiplyExact(time, 1_000_000);
      case MILLISECOND -> Math.multiplyExact(time, 1000);
      case MICROSECOND -> time;
      case NANOSECOND -> Math.floorDiv(time, 1000);
    };
  }

  private void readDecimals(SqlType type) {
    ArrowBuf data = source.getDataBuffer();
    fill(at -> data.getLong((long) at * DecimalVector.TYPE_WIDTH));
    for (int i = 0; i < count; i++) {
      long low = out.values()[i];
      long high =
          positions[i] < 0
              ? 0
              : data.getLong((long) positions[i] * DecimalVector.TYPE_WIDTH + Long.BYTES);
      if (!ValueChecks.fitsPrecision(high, low, type.precision())) {
        throw invalid("a value outside the range of " + type);
      }
      if (high != low >> 63) {
        out.writableHigh(count)[i] = high;
      }
    }
  }

  private void readIntervals() {
    long[] high = out.writableHigh(count);
    for (int i = 0; i < count; i++) {
      if (positions[i] >= 0) {
        Interval interval = intervalAt(positions[i]);
        out.values()[i] = Boxing.low(interval);
        high[i] = Boxing.high(interval);
      }
    }
  }

  private Interval intervalAt(int at) {
    ArrowBuf data = source.getDataBuffer();
    return switch (source) {
      case IntervalYearVector months -> new Interval(months.get(at), 0, 0);
      case IntervalDayVector _ ->
          new Interval(
              0,
              IntervalDayVector.getDays(data, at),
              IntervalDayVector.getMilliseconds(data, at) * 1000L);
      case DurationVector durations ->
          new Interval(0, 0, micros(DurationVector.get(data, at), durations.getUnit()));
      default ->
          new Interval(
              IntervalMonthDayNanoVector.getMonths(data, at),
              IntervalMonthDayNanoVector.getDays(data, at),
              IntervalMonthDayNanoVector.getNanoseconds(data, at) / 1000);
    };
  }

  private void readText() {
    StringPool pool = out.resetStrings();
    for (int i = 0; i < count; i++) {
      long at = positions[i];
      if (at < 0) {
        continue;
      }
      ArrowBuf data = source.getDataBuffer();
      long start;
      long end;
      switch (source) {
        case VarCharVector _ -> {
          start = source.getOffsetBuffer().getInt(at * Integer.BYTES);
          end = source.getOffsetBuffer().getInt((at + 1) * Integer.BYTES);
        }
        case LargeVarCharVector _ -> {
          start = source.getOffsetBuffer().getLong(at * Long.BYTES);
          end = source.getOffsetBuffer().getLong((at + 1) * Long.BYTES);
        }
        default -> {
          // A view is a length, then the text itself or else a prefix, a buffer and an offset.
          long view = at * VIEW_BYTES;
          int length = data.getInt(view);
          start = length <= MAX_INLINE_BYTES ? view + 4 : data.getInt(view + 12);
          end = start + length;
          data =
              length <= MAX_INLINE_BYTES
                  ? data
                  : ((ViewVarCharVector) source).getDataBuffers().get(data.getInt(view + 8));
        }
      }
      out.values()[i] = addText(pool, data, start, end);
    }
  }

  private int addText(StringPool pool, ArrowBuf data, long start, long end) {
    if (start < 0 || end < start || end > data.capacity()) {
      throw invalid("text outside its buffer");
    }
    pool.ensureRoom(1, end - start);
    int length = (int) (end - start);
    data.getBytes(start, pool.lastPage(), pool.byteCount(), length);
    if (ValueChecks.findInvalidUtf8(pool.lastPage(), pool.byteCount(), pool.byteCount() + length)
        >= 0) {
      throw invalid("text that is not UTF-8");
    }
    return pool.commit(length);
  }

  private SqlException invalid(String what) {
    return new SqlException(
        ErrorCode.INVALID_ARGUMENT, "Arrow column \"" + name + "\" holds " + what);
  }
}
