package dev.dovetail.exec.hash;

import dev.dovetail.core.catalog.ColumnStatistics;
import dev.dovetail.core.type.SqlType;
import dev.dovetail.exec.vector.Batch;
import dev.dovetail.exec.vector.ColumnShape;
import dev.dovetail.exec.vector.Selection;
import dev.dovetail.exec.vector.StringPool;
import dev.dovetail.exec.vector.Vector;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Packs a key whose columns have known ranges into one long, and back. Each column gets a bit field
 * that holds its value less its minimum; NULL is the number after the largest.
 *
 * <pre>
 *   flag (3 dictionary codes), year (1992..1998, or NULL)    ...0 | year: 3 bits | flag: 2 bits
 * </pre>
 */
public final class KeyPacker {
  /** The code of a key outside the ranges, which no key inside them has. */
  public static final long OUTSIDE = -1;

  private record Field(ColumnShape shape, long min, long span, int shift, long mask) {}

  private final List<Field> fields;
  private final long codeCount;

  private KeyPacker(List<Field> fields, long codeCount) {
    this.fields = fields;
    this.codeCount = codeCount;
  }

  /** Null if a column has no range, or together they need more than 62 bits. */
  public static @Nullable KeyPacker forShapes(List<ColumnShape> shapes) {
    return forShapes(shapes, 62);
  }

  /** Codes of more than 62 bits serve only {@link #pack} and {@link #unpack}. */
  static @Nullable KeyPacker forShapes(List<ColumnShape> shapes, int mostBits) {
    List<Field> fields = new ArrayList<>();
    int shift = 0;
    long codeCount = 1;
    for (ColumnShape shape : shapes) {
      ColumnStatistics.Range range = shape.range();
      if (range == null) {
        return null;
      }
      // The span is unsigned. If it is the largest, no number is left for NULL.
      long span = range.max() - range.min();
      long largest = span + (shape.nullable() ? 1 : 0);
      int bits = Long.SIZE - Long.numberOfLeadingZeros(largest);
      if (shift + bits > mostBits || (span == -1 && shape.nullable())) {
        return null;
      }
      long mask = bits == 0 ? 0 : -1L >>> Long.SIZE - bits;
      fields.add(new Field(shape, range.min(), span, shift, mask));
      codeCount = shift + bits > 62 ? Long.MAX_VALUE : (largest + 1) << shift;
      shift += bits;
    }
    return new KeyPacker(fields, codeCount);
  }

  /** Whether each of these values is equal to another exactly when its long is. */
  public static boolean isPlainLong(SqlType type, Vector vector) {
    return !type.isText()
        && !type.isFloating()
        && type.kind() != SqlType.Kind.INTERVAL
        && vector.high() == null;
  }

  /** Every code is below this, unless it is {@link Long#MAX_VALUE}. */
  public long codeCount() {
    return codeCount;
  }

  /** Packs keys that have the shapes given. */
  public void pack(Batch keys, long[] codes) {
    int count = keys.rowCount();
    Arrays.fill(codes, 0, count, 0);
    for (int column = 0; column < fields.size(); column++) {
      Field field = fields.get(column);
      Vector vector = keys.column(column);
      boolean[] nulls = vector.nulls();
      if (nulls == null) {
        addField(vector.values(), field.min(), field.shift(), count, codes);
      } else {
        long[] values = vector.values();
        for (int i = 0; i < count; i++) {
          codes[i] |= (nulls[i] ? field.span() + 1 : values[i] - field.min()) << field.shift();
        }
      }
    }
  }

  private static void addField(long[] values, long min, int shift, int count, long[] codes) {
    for (int i = 0; i < count; i++) {
      codes[i] |= values[i] - min << shift;
    }
  }

  /** Packs any keys, such as a join's probe side. Rows with a NULL get an arbitrary code. */
  public void packOrReject(Batch keys, long[] codes) {
    int count = keys.rowCount();
    Arrays.fill(codes, 0, count, 0);
    for (int column = 0; column < fields.size(); column++) {
      Field field = fields.get(column);
      addCheckedField(
          keys.column(column).values(), field.min(), field.span(), field.shift(), count, codes);
    }
  }

  private static void addCheckedField(
      long[] values, long min, long span, int shift, int count, long[] codes) {
    for (int i = 0; i < count; i++) {
      long offset = values[i] - min;
      // The second term is OUTSIDE, all ones, unless 0 <= offset <= span.
      codes[i] |= offset << shift | (offset | span - offset) >> 63;
    }
  }

  /** Writes one column of the keys that the picked codes stand for. */
  public void unpack(int column, long[] codes, Selection picks, Vector out) {
    out.gather(new Vector(codes, null, null, null), picks.rows(), picks.count());
    unpackInPlace(fields.get(column), picks.count(), out);
  }

  /** Writes one column of the keys that have these codes. */
  public void unpack(int column, Selection codes, Vector out) {
    int[] narrow = codes.rows();
    long[] wide = out.reset(codes.count());
    for (int i = 0, count = codes.count(); i < count; i++) {
      wide[i] = narrow[i];
    }
    unpackInPlace(fields.get(column), codes.count(), out);
  }

  private static void unpackInPlace(Field field, int count, Vector out) {
    long[] values = out.values();
    for (int i = 0; i < count; i++) {
      values[i] = (values[i] >>> field.shift() & field.mask()) + field.min();
    }
    if (field.shape().nullable()) {
      boolean[] nulls = out.writableNulls(count);
      for (int i = 0; i < count; i++) {
        nulls[i] = values[i] - field.min() == field.span() + 1;
      }
    }
    StringPool pool = field.shape().poolForNulls();
    if (pool != null) {
      out.useStrings(pool);
    }
  }
}
