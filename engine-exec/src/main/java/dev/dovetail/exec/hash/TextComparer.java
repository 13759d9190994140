package dev.dovetail.exec.hash;

import dev.dovetail.exec.kernel.Utf8;
import dev.dovetail.exec.vector.StringPool;
import dev.dovetail.exec.vector.Vector;

/**
 * Tests pairs of strings for equality, where the right one lies anywhere in a large table. Reaching
 * it takes three cache misses in a row: its code, its offset and its bytes. Each step therefore has
 * a short loop of its own, in which the processor waits for the misses of many pairs at once.
 */
final class TextComparer {
  /** The pairs without a NULL, and what the steps have found for each. */
  private int[] pairs = {};

  private int[] leftCodes = {};
  private int[] rightCodes = {};
  private int[] lengths = {};
  private long[] mismatches = {};

  /** Sets the flag of each pair that differs. NULL equals NULL. */
  void flagDifferences(
      Vector left, int[] leftRows, Vector right, int[] rightRows, int count, boolean[] differs) {
    if (pairs.length < count) {
      pairs = new int[2 * count];
      leftCodes = new int[2 * count];
      rightCodes = new int[2 * count];
      lengths = new int[2 * count];
      mismatches = new long[2 * count];
    }
    int present = 0;
    for (int i = 0; i < count; i++) {
      boolean leftNull = left.isNull(leftRows[i]);
      boolean rightNull = right.isNull(rightRows[i]);
      differs[i] |= leftNull != rightNull;
      pairs[present] = i;
      leftCodes[present] = (int) left.values()[leftRows[i]];
      rightCodes[present] = (int) right.values()[rightRows[i]];
      present += leftNull || rightNull ? 0 : 1;
    }
    compareLengths(left.strings(), right.strings(), present);
    compareEnds(left.strings(), right.strings(), present);
    compareMiddles(left.strings(), right.strings(), present, differs);
  }

  private void compareLengths(StringPool left, StringPool right, int count) {
    for (int i = 0; i < count; i++) {
      int leftLength = left.length(leftCodes[i]);
      int rightLength = right.length(rightCodes[i]);
      mismatches[i] = leftLength ^ rightLength;
      lengths[i] = Math.min(leftLength, rightLength);
    }
  }

  /**
   * Compares the first two and the last two words, which also brings most strings into the cache.
   */
  private void compareEnds(StringPool left, StringPool right, int count) {
    for (int i = 0; i < count; i++) {
      byte[] leftBytes = left.bytes(leftCodes[i]);
      byte[] rightBytes = right.bytes(rightCodes[i]);
      int leftStart = left.start(leftCodes[i]);
      int rightStart = right.start(rightCodes[i]);
      int last = Math.max(0, lengths[i] - Long.BYTES);
      int inward = Math.min(last, Long.BYTES);
      long ends =
          (Utf8.word(leftBytes, leftStart) ^ Utf8.word(rightBytes, rightStart))
              | (Utf8.word(leftBytes, leftStart + inward)
                  ^ Utf8.word(rightBytes, rightStart + inward))
              | (Utf8.word(leftBytes, leftStart + last - inward)
                  ^ Utf8.word(rightBytes, rightStart + last - inward))
              | (Utf8.word(leftBytes, leftStart + last) ^ Utf8.word(rightBytes, rightStart + last));
      mismatches[i] |= ends & Utf8.maskOfFirst(lengths[i]);
    }
  }

  private void compareMiddles(StringPool left, StringPool right, int count, boolean[] differs) {
    for (int i = 0; i < count; i++) {
      differs[pairs[i]] |=
          mismatches[i] != 0
              || (lengths[i] > 4 * Long.BYTES && !left.isEqual(leftCodes[i], right, rightCodes[i]));
    }
  }
}
