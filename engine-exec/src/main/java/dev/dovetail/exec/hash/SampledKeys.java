package dev.dovetail.exec.hash;

import dev.dovetail.core.type.SqlType;
import dev.dovetail.exec.vector.Rows;
import dev.dovetail.exec.vector.Vector;
import java.util.List;
import java.util.function.IntPredicate;

/**
 * Some rows of a sample, found by the hash of a key. For an estimate, equal hashes are equal keys.
 */
public final class SampledKeys {
  private final long[] hashes;

  /** An open-addressed table of the first row of each hash, plus one. */
  private final int[] slots;

  private final int[] next;

  /** For the first row of each hash, the number of rows that have it. */
  private final int[] frequencies;

  /** Leaves out the rows that are not wanted, and those whose key is NULL. */
  public SampledKeys(Vector keys, int count, SqlType type, IntPredicate wanted) {
    hashes = new long[count];
    KeyHasher.hash(new Rows(List.of(keys), count), List.of(type), hashes);
    slots = new int[8 * Integer.highestOneBit(count | 1)];
    next = new int[count];
    frequencies = new int[count];
    for (int row = 0; row < count; row++) {
      if (wanted.test(row) && !keys.isNull(row)) {
        int slot = slotOf(hashes[row]);
        next[row] = slots[slot] - 1;
        frequencies[row] = next[row] < 0 ? 1 : frequencies[next[row]] + 1;
        slots[slot] = row + 1;
      }
    }
  }

  /**
   * The pairs of a row here and a row there that have the same key.
   *
   * @param aligned whether both samples took the same row numbers. Two rows at one position are
   *     then no random pair, and do not count
   */
  public int matches(SampledKeys other, boolean aligned) {
    int matches = 0;
    for (int row = 0; row < hashes.length; row++) {
      int partner = frequencies[row] > 0 ? other.first(hashes[row]) : -1;
      if (partner >= 0) {
        boolean leftOut = aligned && other.frequencies[row] > 0 && other.hashes[row] == hashes[row];
        matches += other.frequencies[partner] - (leftOut ? 1 : 0);
      }
    }
    return matches;
  }

  /** A row with this hash, or -1. */
  public int first(long hash) {
    return slots[slotOf(hash)] - 1;
  }

  /** Another row with this row's hash, or -1 after the last. */
  public int after(int row) {
    return next[row];
  }

  private int slotOf(long hash) {
    int slot = (int) (hash >>> 40) & slots.length - 1;
    while (slots[slot] != 0 && hashes[slots[slot] - 1] != hash) {
      slot = slot + 1 & slots.length - 1;
    }
    return slot;
  }
}
