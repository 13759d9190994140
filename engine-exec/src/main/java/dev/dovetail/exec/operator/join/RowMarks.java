package dev.dovetail.exec.operator.join;

import dev.dovetail.exec.hash.ChainIndex;
import dev.dovetail.exec.memory.MemoryAccount;
import dev.dovetail.exec.pipeline.BatchConsumer;
import dev.dovetail.exec.pipeline.OperatorContext;
import dev.dovetail.exec.pipeline.RangeSource;
import dev.dovetail.exec.pipeline.Source;
import dev.dovetail.exec.vector.PairedBatch;
import dev.dovetail.exec.vector.Rows;
import dev.dovetail.exec.vector.SelectedBatch;
import dev.dovetail.exec.vector.Selection;
import dev.dovetail.exec.vector.SlicedBatch;
import dev.dovetail.exec.vector.Vector;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.util.List;
import java.util.function.Function;

/** A bit for each build row, which any thread may set. */
final class RowMarks {
  private static final VarHandle WORD = MethodHandles.arrayElementVarHandle(long[].class);

  private final long[] words;

  RowMarks(int rows, MemoryAccount memory) {
    this.words = memory.newLongs(Math.ceilDiv(rows, Long.SIZE));
  }

  /** While others mark, this may miss a fresh mark, which only repeats some work. */
  boolean isMarked(int row) {
    return (words[row >>> 6] & 1L << row) != 0;
  }

  /** 1 if the row is marked, else 0, for loops without branches. */
  int bit(int row) {
    return (int) (words[row >>> 6] >>> row) & 1;
  }

  /** Tests first: most rows are marked already, and reading leaves the cache line shared. */
  void mark(int row) {
    if (!isMarked(row)) {
      long _ = (long) WORD.getAndBitwiseOr(words, row >>> 6, 1L << row);
    }
  }

  /** Rows that lie in one word, as neighbours in a sorted input do, share one atomic write. */
  void markAll(int[] rows, int count) {
    for (int i = 0; i < count; ) {
      int word = rows[i] >>> 6;
      long bits = 0;
      for (; i < count && rows[i] >>> 6 == word; i++) {
        bits |= 1L << rows[i];
      }
      if ((bits & ~words[word]) != 0) {
        long _ = (long) WORD.getAndBitwiseOr(words, word, bits);
      }
    }
  }

  /**
   * Marks every row that follows a marked one. Chains ascend, so one pass does it. One thread only.
   */
  void spreadAlong(int[] next, int rows) {
    for (int row = 0; row < rows; row++) {
      if (isMarked(row) && next[row] != ChainIndex.END) {
        words[next[row] >>> 6] |= 1L << next[row];
      }
    }
  }

  /** A source of the rows that are marked, or of those that are not. Open it after all marking. */
  Source rowsWhere(boolean marked, Rows rows, OperatorContext context) {
    int unwanted = marked ? 0 : 1;
    return scan(
        rows,
        context,
        out -> {
          SelectedBatch picked = new SelectedBatch();
          Selection picks = new Selection();
          return (from, count) -> {
            int found = listRows(from, count, unwanted, picks.writable(count));
            return found == 0 || out.accept(picked.select(rows, picks.setCount(found)));
          };
        });
  }

  /** A source of all the rows, each with its mark as one more column. */
  Source rowsWithMarks(Rows rows, OperatorContext context) {
    return scan(
        rows,
        context,
        out -> {
          SlicedBatch slice = new SlicedBatch();
          PairedBatch paired = new PairedBatch();
          Vector marks = new Vector();
          return (from, count) -> {
            long[] values = marks.reset(count);
            for (int i = 0; i < count; i++) {
              values[i] = isMarked(from + i) ? 1 : 0;
            }
            return out.accept(
                paired.of(slice.slice(rows, from, count), new Rows(List.of(marks), count)));
          };
        });
  }

  private static Source scan(
      Rows rows, OperatorContext context, Function<BatchConsumer, RangeSource.Reader> readers) {
    return new RangeSource(0, rows.rowCount(), context, readers);
  }

  private int listRows(int from, int count, int unwantedBit, int[] rows) {
    int found = 0;
    for (int row = from; row < from + count; row++) {
      rows[found] = row;
      found += bit(row) ^ unwantedBit;
    }
    return found;
  }
}
