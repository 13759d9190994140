package dev.dovetail.exec.operator.window;

import dev.dovetail.core.error.ErrorCode;
import dev.dovetail.core.error.SqlException;
import dev.dovetail.exec.order.Ties;
import dev.dovetail.exec.vector.Vector;
import java.util.Arrays;

/** The functions of a row's place in its partition. */
final class Ranking {
  private Ranking() {}

  static Vector rowNumber(Partitions partitions) {
    Vector out = partitions.newVector();
    long[] values = out.values();
    partitions.forEachPartition((start, _, from, to) -> {
      for (int row = from; row < to; row++) {
        values[row] = row - start + 1;
      }
    });
    return out;
  }

  /** The row number of the first peer. */
  static Vector rank(Partitions partitions) {
    Vector out = partitions.newVector();
    long[] values = out.values();
    Ties peers = partitions.peers();
    partitions.forEachPartition((start, _, from, to) -> {
      int firstPeer = peers.startOf(from);
      for (int row = from; row < to; row++) {
        firstPeer = peers.startsRun(row) ? row : firstPeer;
        values[row] = firstPeer - start + 1;
      }
    });
    return out;
  }

  static Vector denseRank(Partitions partitions) {
    Vector out = partitions.newVector();
    long[] values = out.values();
    Ties peers = partitions.peers();
    partitions.forEachPartition((start, _, from, to) -> {
      long rank = from == start ? 0 : peers.runsBefore(from) - peers.runsBefore(start);
      for (int row = from; row < to; row++) {
        rank += peers.startsRun(row) ? 1 : 0;
        values[row] = rank;
      }
    });
    return out;
  }

  static Vector percentRank(Partitions partitions) {
    Vector out = rank(partitions);
    long[] values = out.values();
    partitions.forEachPartition((start, end, from, to) -> {
      double others = Math.max(1, end - start - 1);
      for (int row = from; row < to; row++) {
        values[row] = Double.doubleToRawLongBits((values[row] - 1) / others);
      }
    });
    return out;
  }

  static Vector cumulativeDistribution(Partitions partitions) {
    Vector out = partitions.newVector();
    partitions.forEachPartition((start, end, from, to) -> {
      for (int row = from, endOfPeers; row < to; row = endOfPeers) {
        endOfPeers = partitions.peers().endOf(row);
        double share = (double) (endOfPeers - start) / (end - start);
        Arrays.fill(out.values(), row, Math.min(endOfPeers, to), Double.doubleToRawLongBits(share));
      }
    });
    return out;
  }

  /** Buckets differ in size by at most one row, and the larger come first. */
  static Vector ntile(Partitions partitions, Vector buckets) {
    Vector out = partitions.newVector();
    out.addNullsOf(buckets, partitions.size());
    partitions.forEachPartition((start, end, from, to) -> {
      for (int row = from; row < to; row++) {
        if (!buckets.isNull(row)) {
          out.values()[row] = bucket(row - start, end - start, buckets.values()[row]);
        }
      }
    });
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
