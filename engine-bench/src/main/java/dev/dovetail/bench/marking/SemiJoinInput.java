package dev.dovetail.bench.marking;

import dev.dovetail.core.expr.Column;
import dev.dovetail.core.expr.Comparison;
import dev.dovetail.core.expr.Expr;
import dev.dovetail.core.type.SqlType;
import dev.dovetail.exec.physical.JoinKey;
import dev.dovetail.exec.pipeline.BatchConsumer;
import dev.dovetail.exec.pipeline.Driver;
import dev.dovetail.exec.pipeline.OperatorContext;
import dev.dovetail.exec.pipeline.RowsSource;
import dev.dovetail.exec.pipeline.Source;
import dev.dovetail.exec.vector.Layout;
import dev.dovetail.exec.vector.Rows;
import dev.dovetail.exec.vector.Vector;
import it.unimi.dsi.fastutil.longs.LongArrays;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/**
 * Two inputs of equal size, in random order, in which every key occurs {@code duplicates} times.
 */
record SemiJoinInput(Rows probe, Rows build, List<Expr> residual) {
  static final int ROWS = 1 << 18;

  private static final Column PROBE_KEY = new Column(0, "", "k", SqlType.BIGINT);
  private static final Column PROBE_COIN = new Column(1, "", "coin", SqlType.BIGINT);
  private static final Column BUILD_KEY = new Column(2, "", "k", SqlType.BIGINT);
  private static final Column BUILD_COIN = new Column(3, "", "coin", SqlType.BIGINT);

  static final Layout PROBE = Layout.ofTypes(List.of(PROBE_KEY, PROBE_COIN));
  static final Layout BUILD = Layout.ofTypes(List.of(BUILD_KEY, BUILD_COIN));
  static final List<JoinKey> KEYS =
      List.of(new JoinKey(PROBE_KEY, BUILD_KEY, JoinKey.Nulls.NEVER_MATCH));

  /** The residual compares two coin flips, so half of all pairs pass it. */
  static SemiJoinInput of(int duplicates, boolean withResidual) {
    return new SemiJoinInput(
        side(duplicates, 1),
        side(duplicates, 2),
        withResidual ? List.of(Comparison.equal(PROBE_COIN, BUILD_COIN)) : List.of());
  }

  private static Rows side(int duplicates, int seed) {
    Random random = new Random(seed);
    long[] keys = LongStream.range(0, ROWS).map(row -> row / duplicates).toArray();
    LongArrays.shuffle(keys, random);
    return new Rows(
        List.of(
            new Vector(keys, null, null, null),
            new Vector(random.longs(ROWS, 0, 2).toArray(), null, null, null)),
        ROWS);
  }

  /** Pushes all the probe rows to the consumer. */
  void probe(BatchConsumer consumer, OperatorContext context) {
    read(new RowsSource(probe, context), consumer);
  }

  static void read(Source source, BatchConsumer consumer) {
    IntStream.range(0, source.morselCount()).forEach(source.open(new Driver(), consumer));
  }
}
