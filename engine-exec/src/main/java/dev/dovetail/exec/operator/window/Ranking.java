package dev.dovetail.exec.operator.window;

import dev.dovetail.core.error.ErrorCode;
import dev.dovetail.core.error.SqlException;
import dev.dovetail.exec.vector.Vector;
import java.util.Arrays;

/** The functions of a row's place in its partition. */
final class Ranking {
  private Ranking() {}

  static Vector rowNumber(Slab slab) {
    Vector out = slab.newVector();
    long[] values = out.values();
    long number = 0;
    for (int row = 0; row < slab.size(); row++) {
      number = slab.startsPartition(row) ? 1 : number + 1;
      values[row] = number;
    }
    return out;
  }

  /** The row number of the first peer. */
  static Vector rank(Slab slab) {
    Vector out = rowNumber(slab);
    long[] values = out.values();
    for (int row = 1; row < slab.size(); row++) {
      values[row] = slab.startsPeers(row) ? values[row] : values[row - 1];
    }
    return out;
  }

  static Vector denseRank(Slab slab) {
    Vector out = slab.newVector();
    long[] values = out.values();
    long rank = 0;
    for (int row = 0; row < slab.size(); row++) {
      rank = (slab.startsPartition(row) ? 0 : rank) + (slab.startsPeers(row) ? 1 : 0);
      values[row] = rank;
    }
    return out;
  }

  static Vector percentRank(Slab slab) {
    Vector out = rank(slab);
    long[] values = out.values();
    double others = 1;
    for (int row = 0; row < slab.size(); row++) {
      if (slab.startsPartition(row)) {
        others = Math.max(1, slab.endOfPartition(row) - row - 1);
      }
      values[row] = Double.doubleToRawLongBits((values[row] - 1) / others);
    }
    return out;
  }

  static Vector cumulativeDistribution(Slab slab) {
    Vector out = slab.newVector();
    for (int from = 0, to; from < slab.size(); from = to) {
      to = slab.endOfPartition(from);
      for (int row = from, end; row < to; row = end) {
        end = slab.endOfPeers(row);
        Arrays.fill(
            out.values(),
            row,
            end,
            Double.doubleToRawLongBits((double) (end - from) / (to - from)));
      }
    }
    return out;
  }

  /** Buckets differ in size by at most one row, and the larger come first. */
  static Vector ntile(Slab slab, Vector buckets) {
    Vector out = slab.newVector();
    out.addNullsOf(buckets, slab.size());
    for (int from = 0, to; from < slab.size(); from = to) {
      to = slab.endOfPartition(from);
      for (int row = from; row < to; row++) {
        if (!buckets.isNull(row)) {
          out.values()[row] = bucket(row - from, to - from, buckets.values()[row]);
        }
      }
    }
    return out;
  }

  private static int bucket(int position, int rows, long wanted) {
    if (wanted <= 0) {
      throw new SqlException(
          ErrorCode.INVALID_ARGUMENT, "ntile needs at least 1 bucket, not " + wanted);
    }
    int buckets = (int) Math.min(wanted, rows);
    int smallSize = rows / buckets;
    int largeBuckets = rows % buckets;
    return 1
        + (position < largeBuckets * (smallSize + 1)
            ? position / (smallSize + 1)
            : (position - largeBuckets) / smallSize);
  }
}
