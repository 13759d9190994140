package dev.dovetail.exec.eval;

import dev.dovetail.exec.vector.ColumnShape;
import dev.dovetail.exec.vector.Selection;
import dev.dovetail.exec.vector.StringPool;
import dev.dovetail.exec.vector.Vector;

/** Assembles one vector from pieces that each cover some of its rows. */
final class Scatter {
  private final ColumnShape shape;
  private final Vector out = new Vector();
  private int size;

  /** If the shape has a dictionary, every piece uses it. Other text is copied. */
  Scatter(ColumnShape shape, EvalContext context) {
    out.countTextAgainst(context.scratch());
    this.shape = shape;
  }

  void start(int rowCount) {
    size = rowCount;
    out.reset(rowCount);
    StringPool dictionary = shape.dictionary();
    if (dictionary != null) {
      out.useStrings(dictionary);
    } else if (shape.type().isText()) {
      out.resetStrings();
    }
  }

  Vector vector() {
    return out;
  }

  /** Sets the given rows to the piece's first, second and further values. */
  void put(Selection targets, Vector piece) {
    int[] rows = targets.rows();
    int count = targets.count();
    if (shape.type().isText() && shape.dictionary() == null) {
      copyText(rows, count, piece);
    } else {
      scatter(piece.values(), rows, count, out.values());
    }
    if (piece.nulls() != null || out.nulls() != null) {
      boolean[] nulls = out.writableNulls(size);
      for (int i = 0; i < count; i++) {
        nulls[rows[i]] = piece.isNull(i);
      }
    }
    if (piece.high() != null || out.high() != null) {
      long[] high = out.writableHigh(size);
      for (int i = 0; i < count; i++) {
        high[rows[i]] = piece.highAt(i);
      }
    }
  }

  private void copyText(int[] rows, int count, Vector piece) {
    long[] codes = out.values();
    for (int i = 0; i < count; i++) {
      codes[rows[i]] =
          piece.isNull(i) ? 0 : out.strings().add(piece.strings(), (int) piece.values()[i]);
    }
  }

  private static void scatter(long[] values, int[] rows, int count, long[] target) {
    for (int i = 0; i < count; i++) {
      target[rows[i]] = values[i];
    }
  }
}
