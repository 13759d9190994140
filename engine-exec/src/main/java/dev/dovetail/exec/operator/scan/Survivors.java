package dev.dovetail.exec.operator.scan;

import dev.dovetail.exec.eval.Selector;
import dev.dovetail.exec.memory.MemoryAccount;
import dev.dovetail.exec.pipeline.BatchConsumer;
import dev.dovetail.exec.vector.Batch;
import dev.dovetail.exec.vector.SelectedBatch;
import dev.dovetail.exec.vector.Selection;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The rows of a morsel that have passed every test so far, in one thread's hands. They are all its
 * rows until a test drops one, and only then are they listed.
 */
final class Survivors {
  private final int batchSize;
  private final ChunkBatch consecutive;
  private final ChunkBatch wholeChunk;
  private final SelectedBatch picked = new SelectedBatch();
  private final Selection picks = new Selection();
  private @Nullable Morsel morsel;
  private int[] rows = {};
  private boolean listed;
  private int count;

  Survivors(List<Integer> ordinals, int batchSize) {
    this.batchSize = batchSize;
    this.consecutive = new ChunkBatch(ordinals);
    this.wholeChunk = new ChunkBatch(ordinals);
  }

  int count() {
    return count;
  }

  void startWithAll(Morsel next) {
    morsel = next;
    count = next.count();
    listed = false;
    wholeChunk.slice(next.chunk(), 0, next.chunk().rowCount());
    if (rows.length < count + RowMasks.OVERRUN) {
      rows = new int[count + RowMasks.OVERRUN];
    }
  }

  /** Starts with the rows whose bits are set. */
  void startWith(Morsel next, long[] mask) {
    startWithAll(next);
    count = RowMasks.list(mask, next.from(), next.count(), rows);
    listed = count < next.count();
  }

  long[] toMask(MemoryAccount memory) {
    Morsel current = Objects.requireNonNull(morsel);
    long[] mask = memory.newLongs(RowMasks.wordsFor(current.count()));
    for (int i = 0; i < count; i++) {
      int bit = listed ? rows[i] - current.from() : i;
      mask[bit >>> 6] |= 1L << bit;
    }
    return mask;
  }

  /** Keeps the rows that the selector picks. */
  void retain(Selector selector) {
    int first = Objects.requireNonNull(morsel).from();
    int kept = 0;
    for (int start = 0; start < count; start += batchSize) {
      Selection passed = selector.select(batchAt(start));
      if (listed) {
        compact(rows, start, passed.rows(), passed.count(), kept);
      } else {
        shift(passed.rows(), passed.count(), first + start, rows, kept);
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

  void emit(BatchConsumer out) {
    boolean wanted = true;
    for (int start = 0; wanted && start < count; start += batchSize) {
      wanted = out.accept(batchAt(start));
    }
  }

  private Batch batchAt(int start) {
    Morsel current = Objects.requireNonNull(morsel);
    int size = Math.min(batchSize, count - start);
    if (!listed) {
      return consecutive.slice(current.chunk(), current.from() + start, size);
    }
    System.arraycopy(rows, start, picks.writable(size), 0, size);
    return picked.select(wholeChunk, picks.setCount(size));
  }
}
