package dev.dovetail.exec.hash;

import dev.dovetail.core.catalog.ColumnStatistics;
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
  private static final int ROWS_WORTH_A_THREAD = 500_000;

  private final KeyBitmap bitmap;
  private final int[] words;
  private final int[] bitsBeforeWord;

  /** By rank, with one spare entry; null if each rank is its row. */
  private final int @Nullable [] heads;

  private final int @Nullable [] next;

  DenseChainIndex(
      long[] codes,
      boolean @Nullable [] skipped,
      int count,
      ColumnStatistics.Range range,
      Workers workers,
      MemoryAccount memory) {
    bitmap = new KeyBitmap(range, memory);
    bitmap.addAll(codes, skipped, count);
    words = bitmap.words();
    bitsBeforeWord = memory.newInts(words.length);
    int distinct = 0;
    for (int word = 0; word < words.length; word++) {
      bitsBeforeWord[word] = distinct;
      distinct += Integer.bitCount(words[word]);
    }
    boolean ascending = skipped == null && ascend(codes, count);
    if (ascending && distinct == count) {
      heads = null;
      next = null;
      return;
    }
    int[] firsts = memory.newInts(distinct + 1L);
    heads = firsts;
    if (ascending) {
      next = linkRuns(codes, count, firsts, memory.newInts(count));
    } else if (distinct == count) {
      next = null;
      workers
          .forRows(count / 4)
          .forEach(
              Math.ceilDiv(count, 32_768),
              part ->
                  place(codes, part * 32_768, (int) Math.min(count, (part + 1L) * 32_768), firsts));
    } else {
      int[] links = memory.newInts(count);
      Arrays.fill(firsts, END);
      int parts = Math.clamp(count / ROWS_WORTH_A_THREAD, 1, workers.threads());
      long span = range.max() - range.min() + 1;
      workers.forEach(
          parts,
          part ->
              link(
                  codes,
                  skipped,
                  count,
                  span * part / parts,
                  span * (part + 1) / parts,
                  firsts,
                  links));
      next = distinct == count - countSkipped(skipped, count) ? null : links;
    }
  }

  /** The range is dense, so no difference overflows. */
  private static boolean ascend(long[] codes, int count) {
    long signs = 0;
    for (int i = 1; i < count; i++) {
      signs |= codes[i] - codes[i - 1];
    }
    return signs >= 0;
  }

  /** Each run of equal codes is a chain. Without branches, since runs tend to be short. */
  private static int[] linkRuns(long[] codes, int count, int[] firsts, int[] links) {
    int rank = 0;
    for (int row = 1; row < count; row++) {
      int startsRun = (int) (codes[row - 1] - codes[row] >>> 63);
      links[row - 1] = row | -startsRun;
      firsts[rank + 1] = row;
      rank += startsRun;
    }
    links[count - 1] = END;
    return links;
  }

  private static int countSkipped(boolean @Nullable [] skipped, int count) {
    int total = 0;
    for (int i = 0; skipped != null && i < count; i++) {
      total += skipped[i] ? 1 : 0;
    }
    return total;
  }

  private void place(long[] codes, int from, int to, int[] firsts) {
    for (int row = from; row < to; row++) {
      firsts[rankOf(bitmap.bitOf(codes[row]))] = row;
    }
  }

  /** Each thread owns the codes of a range of bits, so none needs an atomic write. */
  private void link(
      long[] codes,
      boolean @Nullable [] skipped,
      int count,
      long fromBit,
      long toBit,
      int[] firsts,
      int[] links) {
    for (int row = count - 1; row >= 0; row--) {
      long bit = bitmap.bitOf(codes[row]);
      if (bit >= fromBit && bit < toBit && (skipped == null || !skipped[row])) {
        int rank = rankOf(bit);
        links[row] = firsts[rank];
        firsts[rank] = row;
      }
    }
  }

  private int rankOf(long bit) {
    int word = (int) (bit >>> 5);
    return bitsBeforeWord[word] + Integer.bitCount(words[word] & (1 << bit) - 1);
  }

  @Override
  public void find(long[] codes, int count, int[] found) {
    for (int i = 0; i < count; i++) {
      long bit = bitmap.bitOf(codes[i]);
      int present = words[(int) (bit >>> 5)] >>> bit & 1;
      found[i] = rankOf(bit) | present - 1;
    }
    if (heads != null) {
      ranksToRows(heads, count, found);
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
