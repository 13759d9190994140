package dev.dovetail.exec.accumulate;

import dev.dovetail.core.plan.AggregateFunction;
import dev.dovetail.exec.memory.MemoryAccount;
import dev.dovetail.exec.vector.Batch;
import dev.dovetail.exec.vector.ColumnShape;
import dev.dovetail.exec.vector.Layout;
import dev.dovetail.exec.vector.SelectedBatch;
import dev.dovetail.exec.vector.Selection;
import dev.dovetail.exec.vector.Vector;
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

  /**
   * Arguments that are never NULL all want the same rows, those that open a group.
   *
   * @param opener an accumulator that has already found those rows when this one gets a batch
   */
  AnyValue(Argument argument, Layout input, @Nullable AnyValue opener, MemoryAccount memory) {
    ColumnShape shape = argument.shape(input);
    this.reader = new ArgumentReader(argument, input);
    this.nullable = shape.nullable();
    this.kept = new KeptValues(shape, memory);
    this.opener = opener;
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

  @Override
  public void result(AggregateFunction function, int[] groups, int count, Vector out) {
    kept.write(groups, count, out);
  }

  @Override
  public void clear(int groups) {
    kept.clear(groups);
  }
}
