package dev.dovetail.exec.storage;

import dev.dovetail.core.catalog.TableSchema;
import dev.dovetail.exec.task.Workers;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;

/**
 * Estimates a number of distinct hashes in 16 kB, to about 1%: HyperLogLog, with the estimator of
 * Ertl ("New cardinality estimation algorithms for HyperLogLog sketches", 2017). That needs no
 * tables of corrections, and is close to exact for small counts.
 */
final class DistinctSketch {
  private static final int INDEX_BITS = 14;
  private static final int REGISTERS = 1 << INDEX_BITS;

  /** For the hashes that fall to each register: the most leading zeros seen, plus one. */
  private final byte[] ranks = new byte[REGISTERS];

  /** Distinct combinations of the columns, with NULL counted as a value. */
  static double estimate(
      TableSchema schema, List<Chunk> chunks, List<Integer> ordinals, Workers workers) {
    Queue<DistinctSketch> sketches = new ConcurrentLinkedQueue<>();
    workers.forEach(
        chunks.size(),
        _ -> {
          DistinctSketch sketch = new DistinctSketch();
          sketches.add(sketch);
          ValueHashes hasher = new ValueHashes(schema, ordinals);
          return i -> sketch.add(hasher.of(chunks.get(i)), chunks.get(i).rowCount());
        },
        () -> false);
    return Math.rint(
        sketches.stream().reduce(DistinctSketch::merge).map(all -> all.estimate()).orElse(0.0));
  }

  private DistinctSketch merge(DistinctSketch other) {
    for (int register = 0; register < REGISTERS; register++) {
      ranks[register] = (byte) Math.max(ranks[register], other.ranks[register]);
    }
    return this;
  }

  private void add(long[] hashes, int count) {
    for (int i = 0; i < count; i++) {
      int register = (int) hashes[i] & (REGISTERS - 1);
      int rank = Long.numberOfLeadingZeros(hashes[i] | REGISTERS) + 1;
      if (rank > ranks[register]) {
        ranks[register] = (byte) rank;
      }
    }
  }

  private double estimate() {
    int[] registersOfRank = new int[Long.SIZE];
    for (byte rank : ranks) {
      registersOfRank[rank]++;
    }
    if (registersOfRank[0] == REGISTERS) {
      return 0;
    }
    double sum = 0;
    for (int rank = Long.SIZE - 1; rank >= 1; rank--) {
      sum = (sum + registersOfRank[rank]) / 2;
    }
    sum += REGISTERS * sigma((double) registersOfRank[0] / REGISTERS);
    return (double) REGISTERS * REGISTERS / (2 * Math.log(2) * sum);
  }

  /** The paper's series x + sum of x^(2^k) * 2^(k-1), which stands in for the empty registers. */
  private static double sigma(double emptyShare) {
    double sum = emptyShare;
    double power = emptyShare;
    for (double weight = 1; power > 1e-30; weight *= 2) {
      power *= power;
      sum += power * weight;
    }
    return sum;
  }
}
