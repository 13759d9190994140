package dev.dovetail.exec.hash;

import dev.dovetail.core.type.SqlType;
import dev.dovetail.exec.vector.Batch;
import dev.dovetail.exec.vector.Doubles;
import dev.dovetail.exec.vector.Vector;
import java.util.Arrays;
import java.util.List;

/** Confirms that rows whose hashes agree have equal keys. Here NULL equals NULL. */
public final class KeyComparer {
  private final List<SqlType> types;
  private final TextComparer texts = new TextComparer();
  private boolean[] differs = {};

  public KeyComparer(List<SqlType> types) {
    this.types = types;
  }

  /** For each pair of rows, whether any key column differs. Valid until the next call. */
  public boolean[] differences(
      Batch left, int[] leftRows, Batch right, int[] rightRows, int count) {
    if (differs.length < count) {
      differs = new boolean[2 * count];
    }
    Arrays.fill(differs, 0, count, false);
    for (int column = 0; column < types.size(); column++) {
      compare(
          types.get(column), left.column(column), leftRows, right.column(column), rightRows, count);
    }
    return differs;
  }

  private void compare(
      SqlType type, Vector left, int[] leftRows, Vector right, int[] rightRows, int count) {
    boolean[] result = differs;
    long[] leftValues = left.values();
    long[] rightValues = right.values();
    boolean equalBitsMeanEqual =
        type.isText()
            ? left.strings() == right.strings() && left.strings().isDictionary()
            : !type.isFloating() && left.high() == null && right.high() == null;
    if (equalBitsMeanEqual && left.nulls() == null && right.nulls() == null) {
      for (int i = 0; i < count; i++) {
        result[i] |= leftValues[leftRows[i]] != rightValues[rightRows[i]];
      }
      return;
    }
    if (type.isText() && !equalBitsMeanEqual) {
      texts.flagDifferences(left, leftRows, right, rightRows, count, result);
      return;
    }
    for (int i = 0; i < count; i++) {
      int l = leftRows[i];
      int r = rightRows[i];
      if (left.isNull(l) || right.isNull(r)) {
        result[i] |= left.isNull(l) != right.isNull(r);
      } else if (equalBitsMeanEqual) {
        result[i] |= leftValues[l] != rightValues[r];
      } else if (type.isFloating()) {
        result[i] |= Doubles.sortable(leftValues[l]) != Doubles.sortable(rightValues[r]);
      } else {
        result[i] |=
            leftValues[l] != rightValues[r]
                || (type.isExact() && left.highAt(l) != right.highAt(r));
      }
    }
  }
}
