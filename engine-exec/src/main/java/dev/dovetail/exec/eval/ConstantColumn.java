package dev.dovetail.exec.eval;

import dev.dovetail.core.catalog.ColumnStatistics.Range;
import dev.dovetail.core.expr.Literal;
import dev.dovetail.core.type.SqlType;
import dev.dovetail.exec.kernel.Int128;
import dev.dovetail.exec.memory.MemoryAccount;
import dev.dovetail.exec.vector.Batch;
import dev.dovetail.exec.vector.Boxing;
import dev.dovetail.exec.vector.ColumnShape;
import dev.dovetail.exec.vector.StringPool;
import dev.dovetail.exec.vector.Vector;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** A literal as a vector. It is filled once, and again only when a longer batch arrives. */
final class ConstantColumn implements Evaluator {
  private final @Nullable Object value;
  private final ColumnShape shape;
  private final Vector out = new Vector();
  private int filled = -1;

  private ConstantColumn(@Nullable Object value, ColumnShape shape) {
    this.value = value;
    this.shape = shape;
  }

  static CompiledExpr compile(Literal literal) {
    ColumnShape shape = shapeOf(literal);
    return new CompiledExpr(shape, true, literal, _ -> new ConstantColumn(literal.value(), shape));
  }

  private static ColumnShape shapeOf(Literal literal) {
    SqlType type = literal.type();
    Object value = literal.value();
    if (type.isText()) {
      StringPool pool = new StringPool(MemoryAccount.unlimited());
      pool.add(value == null ? "" : (String) value);
      return new ColumnShape(type, value == null, new Range(0, 0), pool.freezeAsDictionary());
    }
    long slot = value == null ? 0 : Boxing.low(value);
    boolean bounded =
        !type.isFloating()
            && type.kind() != SqlType.Kind.INTERVAL
            && (value == null || Int128.fitsLong(Boxing.high(value), slot));
    return new ColumnShape(type, value == null, bounded ? new Range(slot, slot) : null, null);
  }

  @Override
  public Vector evaluate(Batch batch) {
    if (batch.rowCount() > filled) {
      filled = batch.rowCount();
      fill(filled);
    }
    return out;
  }

  private void fill(int count) {
    StringPool dictionary = shape.dictionary();
    if (value == null) {
      out.fillWithNulls(count, dictionary);
    } else if (dictionary != null) {
      Arrays.fill(out.reset(count), 0, count, 0);
      out.useStrings(dictionary);
    } else {
      Arrays.fill(out.reset(count), 0, count, Boxing.low(value));
      if (!Int128.fitsLong(Boxing.high(value), Boxing.low(value))) {
        Arrays.fill(out.writableHigh(count), 0, count, Boxing.high(value));
      }
    }
  }
}
