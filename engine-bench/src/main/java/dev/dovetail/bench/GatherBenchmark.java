package dev.dovetail.bench;

import java.util.SplittableRandom;
import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.Warmup;

/**
 * Why joins, sorts and windows concatenate their blocks. It times fetching as many values as a
 * column has, at random, from its blocks and from one array, and the copy that makes that array.
 */
@State(Scope.Benchmark)
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.MILLISECONDS)
@Warmup(iterations = 3, time = 400, timeUnit = TimeUnit.MILLISECONDS)
@Measurement(iterations = 5, time = 300, timeUnit = TimeUnit.MILLISECONDS)
@Fork(1)
@SuppressWarnings("NullAway.Init") // JMH calls setUp first.
public class GatherBenchmark {
  private static final int BLOCK_SHIFT = 14;
  private static final int BLOCK_ROWS = 1 << BLOCK_SHIFT;

  @Param({"65536", "1048576", "16777216"})
  public int rowCount;

  private final long[] batch = new long[2048];
  private long[][] blocks;
  private long[] whole;
  private int[] rows;

  @Setup
  public void setUp() {
    blocks = new long[rowCount / BLOCK_ROWS][BLOCK_ROWS];
    whole = concatenate();
    rows = new SplittableRandom(1).ints(rowCount, 0, rowCount).toArray();
  }

  @Benchmark
  public long[] concatenate() {
    long[] values = new long[rowCount];
    for (int block = 0; block < blocks.length; block++) {
      System.arraycopy(blocks[block], 0, values, block * BLOCK_ROWS, BLOCK_ROWS);
    }
    return values;
  }

  @Benchmark
  public long[] fetchFromOneArray() {
    for (int first = 0; first < rowCount; first += batch.length) {
      for (int i = 0; i < batch.length; i++) {
        batch[i] = whole[rows[first + i]];
      }
    }
    return batch;
  }

  @Benchmark
  public long[] fetchFromBlocks() {
    for (int first = 0; first < rowCount; first += batch.length) {
      for (int i = 0; i < batch.length; i++) {
        int row = rows[first + i];
        batch[i] = blocks[row >>> BLOCK_SHIFT][row & BLOCK_ROWS - 1];
      }
    }
    return batch;
  }
}
