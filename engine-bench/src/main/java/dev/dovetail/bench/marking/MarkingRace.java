package dev.dovetail.bench.marking;

import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.function.IntSupplier;

/**
 * Runs {@link MarkingBenchmark}'s methods in turn. JMH times one after another, and on a noisy
 * machine the ratio of two such times says little.
 */
public final class MarkingRace {
  private static final int WARM_UP_ROUNDS = 10;
  private static final int TIMED_ROUNDS = 21;

  private MarkingRace() {}

  public static void report() {
    System.out.println(
        "duplicates  residual  list, then mark  mark while probing  gain  left semi  right semi  right/left");
    for (boolean residual : new boolean[] {false, true}) {
      for (int duplicates : new int[] {8, 32}) {
        MarkingBenchmark joins = new MarkingBenchmark();
        joins.duplicates = duplicates;
        joins.residual = residual;
        joins.setUp();
        double[] ms =
            medians(
                List.of(
                    joins::listThenMark,
                    joins::markWhileProbing,
                    joins::wholeLeftSemi,
                    joins::wholeRightSemi));
        System.out.printf(
            Locale.ROOT,
            "%10d %9s %13.1f ms %16.1f ms %4.1fx %7.1f ms %8.1f ms %10.2fx%n",
            duplicates,
            residual,
            ms[0],
            ms[1],
            ms[0] / ms[1],
            ms[2],
            ms[3],
            ms[3] / ms[2]);
      }
    }
  }

  private static double[] medians(List<IntSupplier> joins) {
    double[][] millis = new double[joins.size()][TIMED_ROUNDS];
    for (int round = -WARM_UP_ROUNDS; round < TIMED_ROUNDS; round++) {
      for (int join = 0; join < joins.size(); join++) {
        long start = System.nanoTime();
        if (joins.get(join).getAsInt() == 0) {
          throw new IllegalStateException("a join found no row");
        }
        millis[join][Math.max(0, round)] = (System.nanoTime() - start) / 1e6;
      }
    }
    return Arrays.stream(millis)
        .mapToDouble(times -> Arrays.stream(times).sorted().toArray()[TIMED_ROUNDS / 2])
        .toArray();
  }
}
