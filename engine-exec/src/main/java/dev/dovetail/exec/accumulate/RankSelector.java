package dev.dovetail.exec.accumulate;

import dev.dovetail.exec.memory.MemoryAccount;
import dev.dovetail.exec.pipeline.OperatorContext;
import java.util.concurrent.ThreadLocalRandom;

/**
 * Finds values by rank in an unsorted list, in linear expected time and without changing the list.
 *
 * <p>Quickselect runs on a copy. For a long list, most of the copying and of the mispredicted
 * branches is avoided as Floyd and Rivest do: a sample gives two bounds that very probably enclose
 * the rank, and only the few values between them are copied.
 */
final class RankSelector {
  private static final int SHORTEST_SAMPLED = 512;
  private static final int LARGEST_SAMPLE = 16_384;

  private final OperatorContext context;
  private final MemoryAccount memory;
  private long[] candidates = {};

  /** The values found by the last {@link #select}. */
  long lower;

  long upper;

  RankSelector(OperatorContext context, MemoryAccount memory) {
    this.context = context;
    this.memory = memory;
  }

  /** Finds the values of two ranks, of which the upper is the lower or the next. */
  void select(long[] values, int size, int lowerRank, int upperRank) {
    if (size < SHORTEST_SAMPLED || !selectBetweenBounds(values, size, lowerRank, upperRank)) {
      candidates = memory.grow(candidates, size);
      System.arraycopy(values, 0, candidates, 0, size);
      selectAmongCandidates(size, lowerRank, upperRank);
    }
  }

  /** Returns false if the bounds miss a rank. */
  private boolean selectBetweenBounds(long[] values, int size, int lowerRank, int upperRank) {
    int sampled = (int) Math.min(LARGEST_SAMPLE, Math.pow(size, 2.0 / 3));
    candidates = memory.grow(candidates, sampled);
    for (int i = 0; i < sampled; i++) {
      candidates[i] = values[ThreadLocalRandom.current().nextInt(size)];
    }
    // The margin is at least three standard deviations of the rank's place in the sample.
    int place = (int) ((long) lowerRank * sampled / size);
    int margin = (int) (1.5 * Math.sqrt(sampled));
    long least = place - margin < 0 ? Long.MIN_VALUE : quickselect(sampled, place - margin);
    long greatest =
        place + margin >= sampled ? Long.MAX_VALUE : quickselect(sampled, place + margin);

    int below = 0;
    int kept = 0;
    for (int from = 0, to; from < size; from = to) {
      context.checkCancelled();
      to = from + Math.min(size - from, LARGEST_SAMPLE);
      candidates = memory.grow(candidates, (long) kept + to - from);
      below += countBelow(values, from, to, least);
      kept = keepBetween(values, from, to, least, greatest, kept);
    }
    if (lowerRank < below || upperRank >= below + kept) {
      return false;
    }
    selectAmongCandidates(kept, lowerRank - below, upperRank - below);
    return true;
  }

  private static int countBelow(long[] values, int from, int to, long bound) {
    long below = 0;
    for (int i = from; i < to; i++) {
      below += isLess(values[i], bound);
    }
    return (int) below;
  }

  /** 1 or 0, without a branch, which would be mispredicted for half of the values. */
  private static long isLess(long a, long b) {
    long difference = a - b;
    return (difference ^ ((a ^ b) & (difference ^ a))) >>> 63;
  }

  private int keepBetween(long[] values, int from, int to, long least, long greatest, int kept) {
    long[] target = candidates;
    long width = greatest - least;
    int end = kept;
    for (int i = from; i < to; i++) {
      if (Long.compareUnsigned(values[i] - least, width) <= 0) {
        target[end++] = values[i];
      }
    }
    return end;
  }

  private void selectAmongCandidates(int size, int lowerRank, int upperRank) {
    upper = quickselect(size, upperRank);
    lower = lowerRank == upperRank ? upper : Long.MIN_VALUE;
    for (int i = 0; lowerRank < upperRank && i < upperRank; i++) {
      lower = Math.max(lower, candidates[i]);
    }
  }

  /** Moves the candidate of the given rank to that index, with none greater before it. */
  private long quickselect(int size, int rank) {
    long[] values = candidates;
    int first = 0;
    int last = size - 1;
    while (first < last) {
      context.checkCancelled();
      long pivot = values[ThreadLocalRandom.current().nextInt(first, last + 1)];
      int left = first;
      int right = last;
      while (left <= right) {
        while (values[left] < pivot) {
          left++;
        }
        while (values[right] > pivot) {
          right--;
        }
        if (left <= right) {
          long moved = values[left];
          values[left++] = values[right];
          values[right--] = moved;
        }
      }
      first = rank > right ? left : first;
      last = rank < left ? right : last;
    }
    return values[rank];
  }
}
