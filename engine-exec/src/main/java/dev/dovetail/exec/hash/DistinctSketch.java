package dev.dovetail.exec.hash;

/**
 * Estimates a number of distinct hashes in 16 kB, to about 1%: HyperLogLog, with the estimator of
 * Ertl ("New cardinality estimation algorithms for HyperLogLog sketches", 2017). That needs no
 * tables of corrections, and is close to exact for small counts.
 */
public final class DistinctSketch {
  private static final int INDEX_BITS = 14;
  private static final int REGISTERS = 1 << INDEX_BITS;
  public static final int BYTES = REGISTERS;

  /** For the hashes that fall to each register: the most leading zeros seen, plus one. */
  private final byte[] ranks = new byte[REGISTERS];

  public DistinctSketch merge(DistinctSketch other) {
    for (int register = 0; register < REGISTERS; register++) {
      ranks[register] = (byte) Math.max(ranks[register], other.ranks[register]);
    }
    return this;
  }

  public void add(long[] hashes, int count) {
    for (int i = 0; i < count; i++) {
      add(hashes[i]);
    }
  }

  /** Every bit of the hash must be well mixed. */
  public void add(long hash) {
    int register = (int) hash & (REGISTERS - 1);
    int rank = Long.numberOfLeadingZeros(hash | REGISTERS) + 1;
    if (rank > ranks[register]) {
      ranks[register] = (byte) rank;
    }
  }

  /**
   * The share of the smaller sketch's hashes that the other has too, by inclusion and exclusion.
   * The error is a fraction of the larger count, so this only tells little overlap from much.
   */
  public double overlap(DistinctSketch other) {
    double own = estimate();
    double others = other.estimate();
    if (Math.min(own, others) <= Math.max(own, others) / 100) {
      return 1;
    }
    double share =
        (own + others - new DistinctSketch().merge(this).merge(other).estimate())
            / Math.min(own, others);
    return share > 0.75 ? 1 : share < 0.2 ? 0 : share;
  }

  public double estimate() {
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
