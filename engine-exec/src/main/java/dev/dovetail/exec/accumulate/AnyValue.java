package dev.dovetail.exec.accumulate;

import dev.dovetail.exec.vector.Batch;
import dev.dovetail.exec.vector.SelectedBatch;
import dev.dovetail.exec.vector.Selection;
import dev.dovetail.exec.vector.Vector;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The first value that each group sees. It carries the grouping keys that other keys determine, so
 * it fetches its column only for rows whose group has no value yet.
 */
final class AnyValue implements Accumulator {
  private final ArgumentReader reader;
  private final boolean nullable;
  private final KeptValues kept;
  private final @Nullable AnyValue opener;
  private final Selection wanted = new Selection();
  private final SelectedBatch selected = new SelectedBatch();

  AnyValue(Setup setup) {
    this.reader = setup.reader(0);
    this.nullable = setup.shape(0).nullable();
    this.kept = new KeptValues(setup, 0);
    this.opener = nullable ? null : firstWithoutNulls(setup.earlier());
  }

  /**
   * Arguments that are never NULL all want the same rows, those that open a group. The first such
   * accumulator finds them for the rest.
   */
  private static @Nullable AnyValue firstWithoutNulls(List<Accumulator> accumulators) {
    for (Accumulator accumulator : accumulators) {
      if (accumulator instanceof AnyValue any && !any.nullable) {
        return any;
      }
    }
    return null;
  }

  @Override
  public void grow(int groups) {
    kept.grow(groups);
  }

  @Override
  public void add(Batch batch, int[] groupOfRow) {
    Selection rows = opener != null ? opener.wanted : findWanted(groupOfRow, batch.rowCount());
    if (rows.count() == 0) {
      return;
    }
    Vector argument =
        reader.read(rows.count() == batch.rowCount() ? batch : selected.select(batch, rows));
    int[] picked = rows.rows();
    boolean[] present = kept.present();
    for (int i = 0; i < rows.count(); i++) {
      int group = groupOfRow[picked[i]];
      if (!nullable || !(present[group] || argument.isNull(i))) {
        kept.set(group, argument, i);
      }
    }
  }

  private Selection findWanted(int[] groupOfRow, int count) {
    boolean[] present = kept.present();
    boolean firstRowSuffices = !nullable;
    int[] rows = wanted.writable(count);
    int found = 0;
    for (int i = 0; i < count; i++) {
      int group = groupOfRow[i];
      rows[found] = i;
      found += present[group] ? 0 : 1;
      present[group] |= firstRowSuffices;
    }
    return wanted.setCount(found);
  }

  @Override
  public void merge(Accumulator other, int[] otherGroups, int[] ownGroups, int count) {
    KeptValues from = ((AnyValue) other).kept;
    for (int i = 0; i < count; i++) {
      if (from.present()[otherGroups[i]] && !kept.present()[ownGroups[i]]) {
        kept.set(ownGroups[i], from, otherGroups[i]);
      }
    }
  }

  void result(int[] groups, int count, Vector out) {
    kept.write(groups, count, out);
  }

  @Override
  public void clear(int groups) {
    kept.clear(groups);
  }
}
