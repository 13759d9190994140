package dev.dovetail.exec.operator.scan;

import dev.dovetail.exec.eval.Selector;
import dev.dovetail.exec.memory.MemoryAccount;
import dev.dovetail.exec.pipeline.BatchConsumer;
import dev.dovetail.exec.scan.Morsel;
import dev.dovetail.exec.vector.Batch;
import dev.dovetail.exec.vector.Selection;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The rows of a morsel that have passed every test so far, in one thread's hands. They start as a
 * mask with a bit per row, and become a list of row numbers when a test needs them singly.
 */
final class Survivors {
  private final int batchSize;
  private final boolean decodesSparsely;
  private final MorselBatch batch;
  private @Nullable Morsel morsel;
  private long[] mask = {};
  private int[] rows = {};
  private boolean listed;
  private int count;

  Survivors(List<Integer> ordinals, int batchSize, boolean decodesSparsely, MemoryAccount scratch) {
    this.decodesSparsely = decodesSparsely;
    this.batchSize = batchSize;
    this.batch = new MorselBatch(ordinals, scratch);
  }

  Morsel morsel() {
    return Objects.requireNonNull(morsel);
  }

  int count() {
    return count;
  }

  boolean isMask() {
    return !listed;
  }

  void startWithAll(Morsel next) {
    morsel = next;
    count = next.count();
    listed = false;
    if (mask.length < RowMasks.wordsFor(count)) {
      mask = new long[RowMasks.wordsFor(count)];
    }
    RowMasks.setAll(mask, count);
  }

  /** Lets {@code test} clear bits of the mask. Only while {@link #isMask}. */
  void retainByMask(Consumer<long[]> test) {
    assert !listed;
    if (count > 0) {
      test.accept(mask);
      count = RowMasks.count(mask, morsel().count());
    }
  }

  /** Keeps the rows that the selector picks. */
  void retain(Selector selector) {
    listIfSparse();
    makeRoomForList();
    int kept = 0;
    for (int start = 0; start < count; start += batchSize) {
      Selection passed = selector.select(batchAt(start));
      if (listed) {
        compact(rows, start, passed.rows(), passed.count(), kept);
      } else {
        shift(passed.rows(), passed.count(), morsel().from() + start, rows, kept);
      }
      kept += passed.count();
    }
    listed |= kept < count;
    count = kept;
  }

  private static void compact(int[] rows, int from, int[] passed, int count, int to) {
    for (int i = 0; i < count; i++) {
      rows[to + i] = rows[from + passed[i]];
    }
  }

  private static void shift(int[] passed, int count, int by, int[] rows, int to) {
    for (int i = 0; i < count; i++) {
      rows[to + i] = passed[i] + by;
    }
  }

  /** Returns false if {@code out} wants no more rows. */
  boolean emit(BatchConsumer out) {
    listIfSparse();
    boolean wanted = true;
    for (int start = 0; wanted && start < count; start += batchSize) {
      wanted = out.accept(batchAt(start));
    }
    return wanted;
  }

  long[] copyAsMask(MemoryAccount memory) {
    long[] copy = memory.newLongs(RowMasks.wordsFor(morsel().count()));
    if (!listed) {
      System.arraycopy(mask, 0, copy, 0, copy.length);
    }
    for (int i = 0; listed && i < count; i++) {
      int bit = rows[i] - morsel().from();
      copy[bit >>> 6] |= 1L << bit;
    }
    return copy;
  }

  /** All of a morsel's rows need no list. */
  private void listIfSparse() {
    if (!listed && count < morsel().count()) {
      makeRoomForList();
      count = count == 0 ? 0 : RowMasks.list(mask, morsel().from(), morsel().count(), count, rows);
      listed = true;
    }
    if (listed && decodesSparsely) {
      morsel().columns().narrowTo(rows, count);
    }
  }

  private void makeRoomForList() {
    if (rows.length < count + RowMasks.OVERRUN) {
      rows = new int[Math.min(2 * count, morsel().count()) + RowMasks.OVERRUN];
    }
  }

  private Batch batchAt(int start) {
    int size = Math.min(batchSize, count - start);
    return listed
        ? batch.pick(morsel(), rows, start, size)
        : batch.slice(morsel(), morsel().from() + start, size);
  }
}
