package dev.dovetail.exec.hash;

import dev.dovetail.exec.vector.Batch;
import dev.dovetail.exec.vector.SelectedBatch;
import dev.dovetail.exec.vector.Selection;
import dev.dovetail.exec.vector.Vector;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Fast path: finds the runs of rows that repeat the key before them, as the lines of one order do
 * after a join, so that only the first of each is hashed and compared. It looks at a row's slots
 * alone: equal slots are equal values, and equal values in unequal slots merely start another run.
 */
final class KeyRuns {
  private static final int BATCHES_OF_REST = 7;

  private final Selection starts = new Selection();
  private final SelectedBatch firstRows = new SelectedBatch();
  private long[] changes = {};
  private int restLeft;

  /** The first row of each run; null if the runs are too short to be worth it, or lately were. */
  @Nullable Batch firstRows(Batch keys) {
    if (restLeft > 0) {
      restLeft--;
      return null;
    }
    int runs = findRuns(keys);
    if (2 * runs > keys.rowCount()) {
      restLeft = BATCHES_OF_REST;
      return null;
    }
    return firstRows.select(keys, starts.setCount(runs));
  }

  private int findRuns(Batch keys) {
    int count = keys.rowCount();
    changes = changes.length < count ? new long[Math.max(count, 2 * changes.length)] : changes;
    Arrays.fill(changes, 0, count, 0);
    for (int column = 0; column < keys.columnCount(); column++) {
      Vector vector = keys.column(column);
      noteChanges(vector.values(), count, changes);
      long[] high = vector.high();
      if (high != null) {
        noteChanges(high, count, changes);
      }
      boolean[] nulls = vector.nulls();
      for (int i = 1; nulls != null && i < count; i++) {
        changes[i] |= nulls[i] == nulls[i - 1] ? 0 : 1;
      }
    }
    int[] rows = starts.writable(count + 1);
    int runs = 1;
    for (int i = 1; i < count; i++) {
      rows[runs] = i;
      runs += isSet(changes[i]);
    }
    return runs;
  }

  /** Turns a number for each run into one for each of the {@code count} rows, in place. */
  void spread(int[] numbers, int count) {
    int run = starts.count() - 1;
    for (int i = count - 1; i > 0; i--) {
      numbers[i] = numbers[run];
      run -= isSet(changes[i]);
    }
  }

  private static void noteChanges(long[] slots, int count, long[] changes) {
    for (int i = 1; i < count; i++) {
      changes[i] |= slots[i] ^ slots[i - 1];
    }
  }

  private static int isSet(long bits) {
    return (int) ((bits | -bits) >>> 63);
  }
}
