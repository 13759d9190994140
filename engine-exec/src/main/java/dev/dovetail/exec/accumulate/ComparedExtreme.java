package dev.dovetail.exec.accumulate;

import dev.dovetail.exec.vector.Batch;
import dev.dovetail.exec.vector.Vector;

/** MIN or MAX of any type, by comparing each row with its group's value. */
final class ComparedExtreme implements Accumulator {
  private final ArgumentReader reader;
  private final int direction;
  private final KeptValues best;

  ComparedExtreme(Setup setup, boolean maximum) {
    this.reader = setup.reader(0);
    this.direction = maximum ? 1 : -1;
    this.best = new KeptValues(setup, 0);
  }

  @Override
  public void grow(int groups) {
    best.grow(groups);
  }

  @Override
  public void add(Batch batch, int[] groupOfRow) {
    Vector argument = reader.read(batch);
    argument.prefetchText(batch.rowCount());
    boolean[] present = best.present();
    for (int i = 0, count = batch.rowCount(); i < count; i++) {
      int group = groupOfRow[i];
      if (!argument.isNull(i)
          && (!present[group] || direction * best.compare(argument, i, group) > 0)) {
        best.set(group, argument, i);
      }
    }
    best.dropReplacedText();
  }

  @Override
  public void merge(Accumulator other, int[] otherGroups, int[] ownGroups, int count) {
    KeptValues from = ((ComparedExtreme) other).best;
    for (int i = 0; i < count; i++) {
      int source = otherGroups[i];
      int group = ownGroups[i];
      if (from.present()[source]
          && (!best.present()[group] || direction * best.compare(from, source, group) > 0)) {
        best.set(group, from, source);
      }
    }
  }

  void result(int[] groups, int count, Vector out) {
    best.write(groups, count, out);
  }

  @Override
  public void clear(int groups) {
    best.clear(groups);
  }
}
