package dev.dovetail.exec.eval;

import dev.dovetail.core.error.Cancellation;
import dev.dovetail.core.error.ErrorCode;
import dev.dovetail.core.error.SqlException;
import dev.dovetail.core.type.SqlType;
import dev.dovetail.exec.kernel.ByteSearch;
import dev.dovetail.exec.kernel.Int128;
import dev.dovetail.exec.vector.Boxing;
import dev.dovetail.exec.vector.StringPool;
import dev.dovetail.exec.vector.Vector;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A kernel made from a function of one row's boxed values: the general path of casts, and the plain
 * way to write a function whose own work outweighs the boxing. Rows that are already NULL are
 * skipped, and a null result is NULL.
 */
public final class RowKernel implements Kernel {
  /** The most text that one function may produce for one batch. */
  private static final long MOST_TEXT_BYTES = 256L << 20;

  /** Computes one row's result, of the class that a {@link Literal} of the type would hold. */
  @FunctionalInterface
  public interface Body {
    @Nullable Object apply(Row row);
  }

  /** One row's arguments, by position. */
  public static final class Row {
    private final List<CompiledExpr> compiled;
    private final EvalContext context;
    private Vector[] arguments = {};
    private int index;

    /** Each argument's latest text in this batch, and its code, so a constant is decoded once. */
    private final @Nullable String[] texts;

    private final long[] textCodes;

    private Row(List<CompiledExpr> compiled, EvalContext context) {
      this.context = context;
      this.compiled = compiled;
      this.texts = new String[compiled.size()];
      this.textCodes = new long[compiled.size()];
    }

    /** For a function that may be slow for one value. */
    public Cancellation cancellation() {
      return context.cancellation();
    }

    /** As {@link #checkTextSize}, for one value, which must also fit in {@code memory_limit}. */
    public void checkValueSize(double bytes) {
      checkTextSize(bytes);
      if (bytes > StringPool.UNCOUNTED_BYTES) {
        context.scratch().checkRoomForText((long) bytes);
        context.scratch().reserve((long) bytes);
        context.scratch().release((long) bytes);
      }
    }

    public int size() {
      return arguments.length;
    }

    public boolean isNull(int argument) {
      return arguments[argument].isNull(index);
    }

    /** An integer, a date's day number or a timestamp's microseconds. */
    public long slot(int argument) {
      return arguments[argument].values()[index];
    }

    public double floating(int argument) {
      return arguments[argument].doubleAt(index);
    }

    public String text(int argument) {
      String text = texts[argument];
      if (text == null || textCodes[argument] != slot(argument)) {
        StringPool pool = arguments[argument].strings();
        context.scratch().checkRoomForText(pool.length((int) slot(argument)));
        text = pool.get((int) slot(argument));
        texts[argument] = text;
        textCodes[argument] = slot(argument);
      }
      return text;
    }

    /** Whether a text holds these UTF-8 bytes, which is found without decoding it. */
    public boolean contains(int argument, byte[] needle) {
      StringPool pool = arguments[argument].strings();
      int code = (int) slot(argument);
      return ByteSearch.indexOf(
              pool.bytes(code), pool.start(code), pool.end(code), needle, cancellation())
          >= 0;
    }

    public Object value(int argument) {
      return Objects.requireNonNull(
          Boxing.get(arguments[argument], index, compiled.get(argument).type()));
    }
  }

  private final Row row;
  private final SqlType type;
  private final Body body;

  public RowKernel(EvalContext context, List<CompiledExpr> arguments, SqlType type, Body body) {
    this.row = new Row(arguments, context);
    this.type = type;
    this.body = body;
  }

  /** Refuses text before it is built, rather than let it exhaust the heap. */
  public static void checkTextSize(double bytes) {
    if (bytes > MOST_TEXT_BYTES) {
      throw new SqlException(
          ErrorCode.OUT_OF_RANGE,
          "text result is too large: a function may produce at most "
              + (MOST_TEXT_BYTES >> 20)
              + " MB for one batch of rows");
    }
  }

  @Override
  public void apply(Vector[] arguments, int count, Vector out) {
    if (type.isText()) {
      out.resetStrings();
    }
    row.arguments = arguments;
    Arrays.fill(row.texts, null);
    Cancellation cancellation = row.cancellation();
    try {
      for (int i = 0; i < count; i++) {
        if (!out.isNull(i)) {
          cancellation.check();
          row.index = i;
          store(body.apply(row), i, count, out);
        }
      }
    } catch (ArithmeticException | DateTimeException e) {
      throw ExactArithmetic.outOfRange(type);
    }
  }

  private static void store(@Nullable Object value, int index, int count, Vector out) {
    if (value == null) {
      out.writableNulls(count)[index] = true;
    } else if (value instanceof String text) {
      checkTextSize((double) out.strings().byteCount() + text.length());
      out.values()[index] = out.strings().add(text);
    } else {
      long low =
          value instanceof LocalDate date ? Math.toIntExact(date.toEpochDay()) : Boxing.low(value);
      long high = Boxing.high(value);
      out.values()[index] = low;
      if (out.high() != null || !Int128.fitsLong(high, low)) {
        out.writableHigh(count)[index] = high;
      }
    }
  }
}
