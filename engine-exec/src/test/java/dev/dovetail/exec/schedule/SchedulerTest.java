package dev.dovetail.exec.schedule;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.dovetail.core.error.Cancellation;
import dev.dovetail.exec.task.ThreadPool;
import dev.dovetail.exec.task.Workers;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.concurrent.BrokenBarrierException;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class SchedulerTest {
  private static Workers workers(int threads) {
    return new Workers(new ThreadPool(threads), threads, new Cancellation());
  }

  private static int meet(CyclicBarrier all) {
    try {
      return all.await();
    } catch (InterruptedException | BrokenBarrierException e) {
      throw new AssertionError(e);
    }
  }

  /**
   * Runs a random graph whose stages add up their inputs, and returns the order of their making.
   */
  private static List<Integer> runRandomGraph(long seed, int threads) {
    Random random = new Random(seed);
    List<Stage<Long>> stages = new ArrayList<>();
    List<Long> expected = new ArrayList<>();
    List<Integer> made = new ArrayList<>();
    AtomicInteger runs = new AtomicInteger();
    for (int id = 0; id < 200; id++) {
      int own = id;
      int[] inputs = id == 0 ? new int[0] : random.ints(random.nextInt(4), 0, id).toArray();
      expected.add(own + Arrays.stream(inputs).mapToLong(expected::get).sum());
      stages.add(
          Stage.all(Arrays.stream(inputs).mapToObj(stages::get).toList())
              .then(results -> {
                made.add(own);
                return Stage.running(() -> {
                  runs.incrementAndGet();
                  return own + results.stream().mapToLong(Long::longValue).sum();
                });
              }));
    }
    assertThat(Scheduler.run(Stage.all(stages), workers(threads))).isEqualTo(expected);
    assertThat(runs).hasValue(200);
    return made;
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 4, 32})
  void eachStageRunsOnceAfterItsInputsAndIsMadeInTheSameOrder(int threads) {
    for (int seed = 0; seed < 10; seed++) {
      assertThat(runRandomGraph(seed, threads)).isEqualTo(runRandomGraph(seed, 1));
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 4, 32})
  void independentStagesRunAtTheSameTime(int threads) {
    CyclicBarrier all = new CyclicBarrier(threads);
    List<Stage<Integer>> stages = new ArrayList<>();
    for (int i = 0; i < threads; i++) {
      // However many steps it takes to make them, they fall into one round.
      Stage<Integer> steps = Stage.done(0);
      for (int step = 0; step < i; step++) {
        steps = steps.map(same -> same);
      }
      stages.add(steps.then(_ -> Stage.running(() -> meet(all))));
    }
    assertThat(Scheduler.run(Stage.all(stages), workers(threads)))
        .hasSize(threads)
        .doesNotHaveDuplicates();
  }

  @Test
  void onlyWhatTheGoalNeedsRunsAndOnlyOnce() {
    AtomicInteger builds = new AtomicInteger();
    AtomicInteger probes = new AtomicInteger();
    Stage<Integer> build = Stage.running(builds::getAndIncrement);
    Stage<Integer> probe = Stage.running(probes::incrementAndGet);
    for (int run = 0; run < 2; run++) {
      Stage<Integer> join = build.then(rows -> rows == 0 ? Stage.done(-1) : probe);
      assertThat(Scheduler.run(join, workers(4))).isEqualTo(-1);
    }
    assertThat(builds).hasValue(1);
    assertThat(probes).hasValue(0);
  }

  @Test
  void aLongChainNeedsNoDeepStack() {
    Stage<Integer> stage = Stage.done(0);
    for (int i = 0; i < 100_000; i++) {
      stage = stage.then(sum -> Stage.running(() -> sum + 1));
    }
    assertThat(Scheduler.run(stage, workers(1))).isEqualTo(100_000);
  }

  @ParameterizedTest
  @ValueSource(ints = {4, 32})
  void aFailureStopsTheStagesBesideItAndIsTheOneReported(int threads) {
    Workers workers = workers(threads);
    CyclicBarrier both = new CyclicBarrier(2);
    Stage<Integer> endless =
        Stage.running(() -> {
          meet(both);
          while (true) {
            workers.cancellation().check();
          }
        });
    Stage<Integer> failing = Stage.running(() -> meet(both) / 0);
    assertThatThrownBy(() -> Scheduler.run(Stage.all(List.of(endless, failing)), workers))
        .isInstanceOf(ArithmeticException.class);
  }

  @Test
  void stagesThatWaitForEachOtherAreReported() {
    List<Stage<Integer>> loop = new ArrayList<>();
    loop.add(Stage.done(0).then(_ -> loop.getFirst().map(same -> same)));
    assertThatThrownBy(() -> Scheduler.run(loop.getFirst(), workers(1)))
        .hasMessageContaining("wait for each other");
  }
}
