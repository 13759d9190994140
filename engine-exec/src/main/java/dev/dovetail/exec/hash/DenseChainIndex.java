package dev.dovetail.exec.hash;

import dev.dovetail.exec.memory.MemoryAccount;
import dev.dovetail.exec.task.Workers;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Fast path: the codes' range is dense, so a bitmap says which occur, and the number of bits set
 * before a code's own, its rank, is a perfect hash. At two bits per possible code, it stays in the
 * cache long after an array of heads would not (Barber et al., "Memory-Efficient Hash Joins", VLDB
 * 2014).
 *
 * <p>Build sides often keep their table's order. Codes that ascend need no ranking to be linked,
 * and if none repeats, a rank is the row itself.
 */
final class DenseChainIndex implements ChainIndex {
  private final KeyBitmap bitmap;
  private final int[] words;
  private final int[] bitsBeforeWord;

  /** By rank, with one spare entry; null if each rank is its row. */
  private final int @Nullable [] heads;

  private final int @Nullable [] next;

  /**
   * A partition is a range of codes, and so owns a range of the bitmap's words and of the ranks.
   */
  DenseChainIndex(KeyCodes keys, KeyPartitions partitions, Workers workers, MemoryAccount memory) {
    bitmap = new KeyBitmap(keys.range(), partitions, workers, memory);
    words = bitmap.words();
    bitsBeforeWord = memory.newInts(words.length);
    boolean unique = bitmap.cardinality() == partitions.size();
    heads = unique && keys.ascending() ? null : memory.newInts(bitmap.cardinality() + 1L);
    next = unique ? null : memory.newInts(keys.count());
    workers.forEach(
        partitions.count(), partition -> build(partitions, partition, keys.ascending()));
  }

  private void build(KeyPartitions partitions, int partition, boolean ascending) {
    int firstRank = bitmap.bitsBefore(partition);
    int endRank = firstRank;
    for (int word = bitmap.firstWord(partition), end = bitmap.firstWord(partition + 1);
        word < end;
        word++) {
      bitsBeforeWord[word] = endRank;
      endRank += Integer.bitCount(words[word]);
    }
    if (heads == null) {
      return;
    }
    Arrays.fill(heads, firstRank, endRank, END);
    // Rows are linked from the last back, so that chains ascend.
    for (KeyPartitions.Slice slice : partitions.slices(partition).reversed()) {
      if (next == null) {
        place(slice, heads);
      } else if (ascending) {
        linkRuns(slice, endRank - 1, heads, next);
      } else {
        link(slice, heads, next);
      }
    }
  }

  private void place(KeyPartitions.Slice slice, int[] firsts) {
    long[] codes = slice.codes();
    for (int i = slice.from(); i < slice.to(); i++) {
      firsts[rankOf(bitmap.bitOf(codes[i]))] = slice.rowAt(i);
    }
  }

  /**
   * Links a whole partition of ascending codes, in which each run of equal codes is a chain. It has
   * no branch, since runs tend to be short.
   */
  private static void linkRuns(KeyPartitions.Slice slice, int lastRank, int[] firsts, int[] links) {
    long[] codes = slice.codes();
    int rank = lastRank;
    links[slice.to() - 1] = END;
    for (int row = slice.to() - 1; row > slice.from(); row--) {
      // The range is dense, so the difference does not overflow.
      int startsRun = (int) (codes[row - 1] - codes[row] >>> 63);
      firsts[rank] = row;
      links[row - 1] = row | -startsRun;
      rank -= startsRun;
    }
    firsts[rank] = slice.from();
  }

  private void link(KeyPartitions.Slice slice, int[] firsts, int[] links) {
    long[] codes = slice.codes();
    for (int i = slice.to() - 1; i >= slice.from(); i--) {
      int rank = rankOf(bitmap.bitOf(codes[i]));
      int row = slice.rowAt(i);
      links[row] = firsts[rank];
      firsts[rank] = row;
    }
  }

  private int rankOf(long bit) {
    int word = (int) (bit >>> 5);
    return bitsBeforeWord[word] + Integer.bitCount(words[word] & (1 << bit) - 1);
  }

  @Override
  public void find(long[] codes, int count, int[] found) {
    bitmap.bitsOf(codes, count, found);
    bitsToRanks(words, bitsBeforeWord, count, found);
    if (heads != null) {
      ranksToRows(heads, count, found);
    }
  }

  private static void bitsToRanks(int[] words, int[] bitsBeforeWord, int count, int[] found) {
    for (int i = 0; i < count; i++) {
      int bit = found[i];
      int word = words[bit >>> 5];
      int rank = bitsBeforeWord[bit >>> 5] + Integer.bitCount(word & (1 << bit) - 1);
      found[i] = rank | (word >>> bit & 1) - 1;
    }
  }

  private static void ranksToRows(int[] heads, int count, int[] found) {
    for (int i = 0; i < count; i++) {
      int absent = found[i] >> 31;
      found[i] = heads[found[i] & ~absent] | absent;
    }
  }

  @Override
  public int @Nullable [] next() {
    return next;
  }

  @Override
  public KeyBitmap bitmap() {
    return bitmap;
  }
}
