package dev.dovetail.exec.order;

import dev.dovetail.exec.memory.MemoryAccount;
import dev.dovetail.exec.task.Blocks;
import dev.dovetail.exec.task.Workers;
import dev.dovetail.exec.vector.Rows;
import dev.dovetail.exec.vector.StringPool;
import dev.dovetail.exec.vector.Vector;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntToLongFunction;
import org.jspecify.annotations.Nullable;

/**
 * Turns sort keys into {@link KeyWord}s, after looking at the rows to see how narrow they can be.
 */
final class KeyNormalizer {
  private final Rows rows;
  private final int rowBits;
  private final Workers workers;
  private final MemoryAccount memory;
  private final List<KeyWord> words = new ArrayList<>();

  KeyNormalizer(Rows rows, int rowBits, Workers workers, MemoryAccount memory) {
    this.rows = rows;
    this.rowBits = rowBits;
    this.workers = workers;
    this.memory = memory;
  }

  List<KeyWord> normalize(List<OrderKey> keys, int majorKeys) {
    for (int i = 0; i < keys.size(); i++) {
      add(keys.get(i), i < majorKeys ? SortedRows.MAJOR : SortedRows.MINOR);
    }
    return words;
  }

  private void add(OrderKey key, byte change) {
    Vector vector = rows.column(key.column());
    boolean[] nulls = vector.nulls();
    long[] high = vector.high();
    if (nulls != null) {
      addField(
          tabulate(rows.rowCount(), row -> nulls[row] ? 1 : 0),
          null,
          false,
          key.nullsFirst(),
          change);
    }
    if (key.order() == ValueOrder.TEXT) {
      addText(vector, key.descending(), change);
    } else if (key.order() == ValueOrder.EXACT && high != null) {
      addField(high, nulls, false, key.descending(), change);
      // The lower half is unsigned. Flipping its top bit makes it order as a signed long.
      long[] low = tabulate(rows.rowCount(), row -> vector.values()[row] ^ Long.MIN_VALUE);
      addField(low, nulls, false, key.descending(), change);
    } else {
      addField(
          vector.values(), nulls, key.order() == ValueOrder.FLOATING, key.descending(), change);
    }
  }

  /** Text that repeats is replaced by its rank, since sorting the pool costs less than the rows. */
  private void addText(Vector text, boolean descending, byte change) {
    if (text.strings().size() > rows.rowCount() / 2) {
      words.add(new TextWord(text, descending, change, rowBits));
      return;
    }
    int[] ranks = ranks(text.strings());
    long[] codes = text.values();
    long[] rankOfRow = memory.newLongs(rows.rowCount());
    Blocks.forEach(
        workers,
        0,
        rankOfRow.length,
        (from, to) -> {
          for (int row = from; row < to; row++) {
            rankOfRow[row] = text.isNull(row) ? 0 : ranks[(int) codes[row]];
          }
        });
    addField(rankOfRow, text.nulls(), false, descending, change);
  }

  /** The function's value for each number below {@code count}, computed on all threads. */
  private long[] tabulate(int count, IntToLongFunction function) {
    long[] values = memory.newLongs(count);
    Blocks.forEach(
        workers,
        0,
        count,
        (from, to) -> {
          for (int i = from; i < to; i++) {
            values[i] = function.applyAsLong(i);
          }
        });
    return values;
  }

  private int[] ranks(StringPool pool) {
    // A code that lies between two pages names no string, so any other stands in for it.
    long[] codes = tabulate(pool.size(), code -> pool.length(code) < 0 ? 0 : code);
    Rows entries = new Rows(List.of(new Vector(codes, null, null, pool)), codes.length);
    SortedRows sorted =
        RowSorter.byRadix(
            entries, List.of(new OrderKey(0, ValueOrder.TEXT, false, false)), 0, workers, memory);
    Ties ties = new Ties(sorted.changes(), 0, codes.length, SortedRows.MINOR, workers);
    int[] ranks = memory.newInts(codes.length);
    Blocks.forEach(
        workers,
        0,
        codes.length,
        (from, to) -> {
          int rank = ties.runsBefore(from);
          for (int i = from; i < to; i++) {
            rank += ties.startsRun(i) ? 1 : 0;
            ranks[sorted.order()[i]] = rank;
          }
        });
    return ranks;
  }

  private void addField(
      long[] values,
      boolean @Nullable [] nulls,
      boolean floating,
      boolean descending,
      byte change) {
    Field field =
        Field.measure(values, nulls, floating, descending, change, rows.rowCount(), workers);
    int bitsLeft = field.bits();
    while (bitsLeft > 0) {
      if (!words.isEmpty() && words.getLast() instanceof PackedWord word && !word.isFull()) {
        bitsLeft = word.take(field, bitsLeft);
      } else {
        words.add(new PackedWord(rowBits));
      }
    }
  }
}
