package dev.dovetail.exec.order;

import dev.dovetail.core.error.Cancellation;
import dev.dovetail.core.settings.Settings;
import dev.dovetail.exec.memory.MemoryAccount;
import dev.dovetail.exec.task.Blocks;
import dev.dovetail.exec.task.Workers;
import dev.dovetail.exec.vector.Rows;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import it.unimi.dsi.fastutil.ints.IntArrays;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * A stable, parallel sort that compares no rows. Keys are normalized to a string of bits that
 * orders as they do, and the first bits share a long with the row's number. Sorting 10 million rows
 * by {@code (status, price DESC)} might use:
 *
 * <pre>
 *   | rank of status: 2 bits | max(price) - price: 24 bits | unused | row number: 24 bits |
 * </pre>
 *
 * <p>The longs are {@link RadixSort radix sorted}. If the keys need more bits, each run of ties is
 * given the next {@link KeyWord} and sorted again, so later keys and the ends of strings are read
 * only where they matter. Rows are not moved: the result is a permutation.
 */
public final class RowSorter {
  /** A run of ties longer than this is sorted by all threads together. */
  private static final int LONG_RUN = 1 << 17;

  private static final int PREFETCH_ROWS = 512;

  /** Positions that tie so far, and the word and depth of text at which to go on. */
  private record Run(int from, int to, int word, int depth) {}

  private final List<KeyWord> words;
  private final Workers workers;
  private final int rowBits;
  private final long[] entries;
  private final long[] scratch;
  private final byte[] changes;
  private final Queue<Run> longRuns = new ConcurrentLinkedQueue<>();

  private RowSorter(
      List<KeyWord> words, int rowBits, byte[] changes, Workers workers, MemoryAccount memory) {
    this.words = words;
    this.workers = workers;
    this.rowBits = rowBits;
    this.changes = changes;
    // Zeroing a large array takes long enough to give each its own thread.
    long[][] arrays = new long[2][];
    workers.forEach(arrays.length, i -> arrays[i] = memory.newLongs(changes.length));
    this.entries = arrays[0];
    this.scratch = arrays[1];
  }

  /**
   * Sorts by all the keys, keeping ties in their order, and reserves the result in {@code memory}.
   *
   * @param majorKeys how many leading keys make a {@link SortedRows#MAJOR} change when they differ
   */
  public static SortedRows sort(
      Rows rows,
      List<OrderKey> keys,
      int majorKeys,
      Settings settings,
      Workers workers,
      MemoryAccount memory) {
    return settings.fastPaths()
        ? byRadix(rows, keys, majorKeys, workers, memory)
        : byComparing(rows, keys, majorKeys, workers.cancellation(), memory);
  }

  static SortedRows byRadix(
      Rows rows, List<OrderKey> keys, int majorKeys, Workers allWorkers, MemoryAccount memory) {
    int count = rows.rowCount();
    Workers workers = allWorkers.forRows(count);
    SortedRows sorted = allocate(count, memory);
    if (count > 1) {
      try (MemoryAccount working = memory.temporary()) {
        int rowBits = Integer.SIZE - Integer.numberOfLeadingZeros(count - 1);
        List<KeyWord> words =
            new KeyNormalizer(rows, rowBits, workers, working).normalize(keys, majorKeys);
        new RowSorter(words, rowBits, sorted.changes(), workers, working).sortInto(sorted.order());
      }
    }
    return sorted;
  }

  /** The general path, which defines the result: a merge sort on one thread. */
  private static SortedRows byComparing(
      Rows rows,
      List<OrderKey> keys,
      int majorKeys,
      Cancellation cancellation,
      MemoryAccount memory) {
    SortedRows sorted = allocate(rows.rowCount(), memory);
    int[] order = sorted.order();
    RowComparator all = new RowComparator(keys);
    RowComparator major = new RowComparator(keys.subList(0, majorKeys));
    Arrays.setAll(order, row -> row);
    try (MemoryAccount working = memory.temporary()) {
      working.reserve((long) Integer.BYTES * order.length);
      IntArrays.mergeSort(
          order,
          (a, b) -> {
            cancellation.check();
            return all.compare(rows, a, rows, b);
          });
    }
    for (int i = 1; i < order.length; i++) {
      if (all.compare(rows, order[i - 1], rows, order[i]) != 0) {
        sorted.changes()[i] =
            major.compare(rows, order[i - 1], rows, order[i]) != 0
                ? SortedRows.MAJOR
                : SortedRows.MINOR;
      }
    }
    return sorted;
  }

  private static SortedRows allocate(int count, MemoryAccount memory) {
    byte[] changes = memory.grow(new byte[0], count);
    if (count > 0) {
      changes[0] = SortedRows.MAJOR;
    }
    return new SortedRows(memory.newInts(count), changes);
  }

  private void sortInto(int[] order) {
    Blocks.forEach(
        workers,
        0,
        order.length,
        (from, to) -> {
          for (int row = from; row < to; row++) {
            entries[row] = row;
          }
        });
    Run everything = new Run(0, order.length, 0, 0);
    if (order.length > LONG_RUN) {
      longRuns.add(everything);
    } else {
      new ShortRuns().sort(everything);
    }
    for (Run run = longRuns.poll(); run != null; run = longRuns.poll()) {
      sortLongRun(run);
    }
    long rowMask = (1L << rowBits) - 1;
    Blocks.forEach(
        workers,
        0,
        order.length,
        (from, to) -> {
          for (int i = from; i < to; i++) {
            order[i] = (int) (entries[i] & rowMask);
          }
        });
  }

  private void sortLongRun(Run tied) {
    Run run = skipEqualText(tied);
    if (run.word() == words.size()) {
      return;
    }
    Blocks.forEach(workers, run.from(), run.to(), (from, to) -> encode(run, from, to));
    newRadixSort().sortInParallel(run.from(), run.to(), workers);
    Blocks.forEach(workers, run.from() + 1, run.to(), (from, to) -> markChanges(run, from, to));
    if (isLastWord(run)) {
      return;
    }
    // The rows are divided between runs before any run is sorted further, so that no two threads
    // touch the same run.
    Ties ties = new Ties(changes, run.from(), run.to(), SortedRows.MINOR, workers);
    IntArrayList cuts = IntArrayList.of(run.from());
    while (cuts.topInt() < run.to()) {
      int lastOfBlock = (cuts.topInt() - run.from()) | Blocks.SIZE - 1;
      cuts.add(run.from() + ties.endOf(Math.min(lastOfBlock, run.to() - run.from() - 1)));
    }
    workers.forEach(
        cuts.size() - 1,
        thread -> {
          ShortRuns shortRuns = new ShortRuns();
          return share -> shortRuns.sortTies(run, cuts.getInt(share), cuts.getInt(share + 1));
        },
        () -> false);
  }

  /** One thread's work on runs that it sorts alone. A stack, since text may tie to any depth. */
  private final class ShortRuns {
    private final RadixSort radixSort = newRadixSort();
    private final long[] tiedEntries = new long[Math.min(PREFETCH_ROWS, entries.length)];
    private final Deque<Run> pending = new ArrayDeque<>();

    void sort(Run run) {
      pending.push(run);
      drain();
    }

    void sortTies(Run sorted, int from, int to) {
      for (int start = from, end; start < to; start = end) {
        end = endOfTies(start + Math.min(PREFETCH_ROWS, to - start) - 1, to);
        prefetchKeys(sorted, start, Math.min(end, start + PREFETCH_ROWS));
        pushTies(sorted, start, end);
        drain();
      }
    }

    /** Short runs would each wait for their own cache misses. One pass over many overlaps them. */
    private void prefetchKeys(Run sorted, int from, int to) {
      int tied = 0;
      for (int i = from; i < to; i++) {
        tiedEntries[tied] = entries[i];
        boolean tiesWithNext = i + 1 < to && changes[i + 1] == SortedRows.NONE;
        tied += changes[i] == SortedRows.NONE || tiesWithNext ? 1 : 0;
      }
      int next = words.get(sorted.word()) instanceof TextWord ? sorted.word() : sorted.word() + 1;
      words.get(next).prefetch(tiedEntries, tied);
    }

    private void drain() {
      while (!pending.isEmpty()) {
        workers.cancellation().check();
        Run run = skipEqualText(pending.pop());
        if (run.word() < words.size()) {
          encode(run, run.from(), run.to());
          radixSort.sort(run.from(), run.to());
          markChanges(run, run.from() + 1, run.to());
          if (!isLastWord(run)) {
            pushTies(run, run.from(), run.to());
          }
        }
      }
    }

    private void pushTies(Run sorted, int from, int to) {
      for (int start = from, end; start < to; start = end) {
        end = endOfTies(start, to);
        if (end - start > 1) {
          Run ties =
              words.get(sorted.word()) instanceof TextWord text && !text.hasEnded(entries[start])
                  ? new Run(start, end, sorted.word(), sorted.depth() + text.width())
                  : new Run(start, end, sorted.word() + 1, 0);
          if (end - start > LONG_RUN) {
            longRuns.add(ties);
          } else {
            pending.push(ties);
          }
        }
      }
    }
  }

  /** Moves a run past the text that all its rows have in common. */
  private Run skipEqualText(Run run) {
    int word = run.word();
    int depth = run.depth();
    while (word < words.size() && words.get(word) instanceof TextWord text) {
      depth = firstDifference(text, run, depth);
      if (depth != TextWord.EQUAL) {
        break;
      }
      word++;
      depth = 0;
    }
    return new Run(run.from(), run.to(), word, depth);
  }

  private int firstDifference(TextWord text, Run run, int depth) {
    long first = entries[run.from()];
    if (run.to() - run.from() <= LONG_RUN) {
      return text.firstDifference(first, entries, run.from() + 1, run.to(), depth);
    }
    AtomicInteger least = new AtomicInteger(TextWord.EQUAL);
    Blocks.forEach(
        workers,
        run.from() + 1,
        run.to(),
        (from, to) ->
            least.accumulateAndGet(
                text.firstDifference(first, entries, from, to, depth), Math::min));
    return least.get();
  }

  private void encode(Run run, int from, int to) {
    long rowMask = (1L << rowBits) - 1;
    for (int i = from; i < to; i++) {
      entries[i] = (entries[i] & rowMask) | Long.MIN_VALUE;
    }
    words.get(run.word()).encode(entries, from, to, run.depth());
  }

  private void markChanges(Run run, int from, int to) {
    KeyWord word = words.get(run.word());
    for (int i = from; i < to; i++) {
      changes[i] =
          word.changeAt(Long.SIZE - 1 - Long.numberOfLeadingZeros(entries[i - 1] ^ entries[i]));
    }
  }

  private boolean isLastWord(Run run) {
    return run.word() == words.size() - 1 && words.getLast() instanceof PackedWord;
  }

  private int endOfTies(int position, int limit) {
    int end = position + 1;
    while (end < limit && changes[end] == SortedRows.NONE) {
      end++;
    }
    return end;
  }

  private RadixSort newRadixSort() {
    return new RadixSort(entries, scratch, rowBits, workers.cancellation());
  }
}
