package dev.dovetail.exec.accumulate;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * The loops of {@link SumTable}. There is one for each number of adjacent slots: the updates of one
 * row do not depend on each other, so they overlap, and a run of rows in one group waits for memory
 * once per row, not once per slot.
 */
final class SumKernels {
  static final int MAX_WIDTH = 6;

  private SumKernels() {}

  /** Adds {@code terms[first]} and those after it to {@code width} slots of each row's group. */
  static void add(
      long[][] terms, int first, int width, int[] groups, int count, long[] totals, int stride) {
    switch (width) {
      case 1 -> add1(terms, first, groups, count, totals, stride);
      case 2 -> add2(terms, first, groups, count, totals, stride);
      case 3 -> add3(terms, first, groups, count, totals, stride);
      case 4 -> add4(terms, first, groups, count, totals, stride);
      case 5 -> add5(terms, first, groups, count, totals, stride);
      default -> add6(terms, first, groups, count, totals, stride);
    }
  }

  private static void add1(
      long[][] terms, int first, int[] groups, int count, long[] totals, int stride) {
    long[] a = terms[first];
    for (int i = 0; i < count; i++) {
      int at = groups[i] * stride + first;
      totals[at] += a[i];
    }
  }

  private static void add2(
      long[][] terms, int first, int[] groups, int count, long[] totals, int stride) {
    long[] a = terms[first];
    long[] b = terms[first + 1];
    for (int i = 0; i < count; i++) {
      int at = groups[i] * stride + first;
      totals[at] += a[i];
      totals[at + 1] += b[i];
    }
  }

  private static void add3(
      long[][] terms, int first, int[] groups, int count, long[] totals, int stride) {
    long[] a = terms[first];
    long[] b = terms[first + 1];
    long[] c = terms[first + 2];
    for (int i = 0; i < count; i++) {
      int at = groups[i] * stride + first;
      totals[at] += a[i];
      totals[at + 1] += b[i];
      totals[at + 2] += c[i];
    }
  }

  private static void add4(
      long[][] terms, int first, int[] groups, int count, long[] totals, int stride) {
    long[] a = terms[first];
    long[] b = terms[first + 1];
    long[] c = terms[first + 2];
    long[] d = terms[first + 3];
    for (int i = 0; i < count; i++) {
      int at = groups[i] * stride + first;
      totals[at] += a[i];
      totals[at + 1] += b[i];
      totals[at + 2] += c[i];
      totals[at + 3] += d[i];
    }
  }

  private static void add5(
      long[][] terms, int first, int[] groups, int count, long[] totals, int stride) {
    long[] a = terms[first];
    long[] b = terms[first + 1];
    long[] c = terms[first + 2];
    long[] d = terms[first + 3];
    long[] e = terms[first + 4];
    for (int i = 0; i < count; i++) {
      int at = groups[i] * stride + first;
      totals[at] += a[i];
      totals[at + 1] += b[i];
      totals[at + 2] += c[i];
      totals[at + 3] += d[i];
      totals[at + 4] += e[i];
    }
  }

  private static void add6(
      long[][] terms, int first, int[] groups, int count, long[] totals, int stride) {
    long[] a = terms[first];
    long[] b = terms[first + 1];
    long[] c = terms[first + 2];
    long[] d = terms[first + 3];
    long[] e = terms[first + 4];
    long[] f = terms[first + 5];
    for (int i = 0; i < count; i++) {
      int at = groups[i] * stride + first;
      totals[at] += a[i];
      totals[at + 1] += b[i];
      totals[at + 2] += c[i];
      totals[at + 3] += d[i];
      totals[at + 4] += e[i];
      totals[at + 5] += f[i];
    }
  }

  static long sum(long[] terms, int count) {
    long sum = 0;
    for (int i = 0; i < count; i++) {
      sum += terms[i];
    }
    return sum;
  }

  static long[] zeroWhereNull(long[] values, boolean[] nulls, int count, long[] out) {
    for (int i = 0; i < count; i++) {
      out[i] = values[i] & ((nulls[i] ? 1L : 0L) - 1);
    }
    return out;
  }

  static long[] onesWherePresent(boolean @Nullable [] nulls, int count, long[] out) {
    if (nulls == null) {
      Arrays.fill(out, 0, count, 1);
      return out;
    }
    for (int i = 0; i < count; i++) {
      out[i] = nulls[i] ? 0 : 1;
    }
    return out;
  }
}
