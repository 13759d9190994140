package dev.dovetail.exec.task;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.dovetail.core.error.Cancellation;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicIntegerArray;
import java.util.concurrent.atomic.LongAdder;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The latches make threads meet, so these tests end only if the pool supplies the threads. */
@Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class ThreadPoolTest {
  private static Workers workers(ThreadPool pool, int threads) {
    return new Workers(pool, threads, new Cancellation());
  }

  private static void await(CountDownLatch latch) {
    try {
      latch.await();
    } catch (InterruptedException e) {
      throw new AssertionError(e);
    }
  }

  private static void meet(CountDownLatch all) {
    all.countDown();
    await(all);
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 4, 32})
  void eachTaskRunsOnceAndASlotHasOneThreadAtATime(int threads) {
    Workers workers = workers(new ThreadPool(threads), threads);
    AtomicIntegerArray runs = new AtomicIntegerArray(50 * 1000);
    AtomicIntegerArray inSlot = new AtomicIntegerArray(threads);
    workers.forEach(
        50,
        outer -> {
          AtomicIntegerArray runners = new AtomicIntegerArray(threads);
          workers.forEach(
              1000,
              slot -> {
                assertThat(runners.incrementAndGet(slot)).isOne();
                return inner -> {
                  assertThat(inSlot.incrementAndGet(slot)).isOne();
                  runs.incrementAndGet(outer * 1000 + inner);
                  inSlot.decrementAndGet(slot);
                };
              },
              () -> false);
        });
    assertThat(IntStream.range(0, runs.length()).map(runs::get)).containsOnly(1);
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 4, 32})
  void aStatementAloneGetsAllItsThreads(int threads) {
    CountDownLatch all = new CountDownLatch(threads);
    Set<Thread> seen = ConcurrentHashMap.newKeySet();
    workers(new ThreadPool(4), threads)
        .forEach(
            10 * threads,
            _ -> {
              seen.add(Thread.currentThread());
              meet(all);
            });
    assertThat(seen).hasSize(threads).contains(Thread.currentThread());
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 4, 32})
  void manyStatementsShareOneSetOfHelpers(int threads) throws InterruptedException {
    ThreadPool pool = new ThreadPool(threads);
    Set<Thread> seen = ConcurrentHashMap.newKeySet();
    LongAdder tasks = new LongAdder();
    List<Thread> callers = new ArrayList<>();
    for (int caller = 0; caller < 16; caller++) {
      callers.add(
          Thread.ofPlatform()
              .start(() -> {
                for (int round = 0; round < 50; round++) {
                  workers(pool, threads)
                      .forEach(
                          40,
                          _ -> {
                            seen.add(Thread.currentThread());
                            tasks.increment();
                            Thread.yield();
                          });
                }
              }));
    }
    for (Thread caller : callers) {
      caller.join();
    }
    callers.forEach(seen::remove);
    assertThat(tasks.sum()).isEqualTo(16 * 50 * 40);
    assertThat(seen).hasSizeLessThanOrEqualTo(threads);
  }

  @ParameterizedTest
  @ValueSource(ints = {4, 32})
  void aLongStatementGivesUpHelpersToANewOne(int threads) throws InterruptedException {
    ThreadPool pool = new ThreadPool(threads);
    CountDownLatch longOneHasAll = new CountDownLatch(threads);
    AtomicBoolean shortOneEnded = new AtomicBoolean();
    Thread longOne =
        Thread.ofPlatform()
            .start(() ->
                workers(pool, threads)
                    .forEach(
                        Integer.MAX_VALUE / 2,
                        _ -> {
                          meet(longOneHasAll);
                          return _ -> Thread.yield();
                        },
                        shortOneEnded::get));
    await(longOneHasAll);
    CountDownLatch half = new CountDownLatch(threads / 2);
    workers(pool, threads).forEach(threads, _ -> meet(half));
    assertThat(longOne.isAlive()).isTrue();
    shortOneEnded.set(true);
    longOne.join();
  }

  @Test
  void aThreadThatWaitsForAHelperJoinsTheHelpersJob() {
    Workers workers = workers(new ThreadPool(2), 2);
    Thread caller = Thread.currentThread();
    CountDownLatch outer = new CountDownLatch(2);
    CountDownLatch inner = new CountDownLatch(2);
    Set<Thread> seen = ConcurrentHashMap.newKeySet();
    workers.forEach(
        2,
        _ -> {
          meet(outer);
          if (Thread.currentThread() != caller) {
            workers.forEach(
                2,
                _ -> {
                  seen.add(Thread.currentThread());
                  meet(inner);
                });
          }
        });
    assertThat(seen).hasSize(2).contains(caller);
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 4, 32})
  void aFailureOrACancellationIsThrownOnceAllHaveStopped(int threads) {
    for (boolean cancel : new boolean[] {false, true}) {
      Workers workers = workers(new ThreadPool(threads), threads);
      AtomicInteger inTask = new AtomicInteger();
      assertThatThrownBy(() ->
              workers.forEach(
                  Integer.MAX_VALUE / 2,
                  task -> {
                    if (task == 500 && cancel) {
                      workers.cancellation().cancel("stop");
                    } else if (task == 500) {
                      throw new IllegalStateException("stop");
                    }
                    inTask.incrementAndGet();
                    Thread.yield();
                    inTask.decrementAndGet();
                  }))
          .hasMessage("stop");
      assertThat(inTask).hasValue(0);
    }
  }

  @Test
  void aBackgroundTaskWaitsForAThreadUnlessHurried() {
    Workers workers = workers(new ThreadPool(1), 1);
    CountDownLatch stuck = new CountDownLatch(1);
    CountDownLatch freed = new CountDownLatch(1);
    workers
        .newBackgroundTask(_ -> {
          stuck.countDown();
          await(freed);
        })
        .submit();
    await(stuck);
    BackgroundTask second = workers.newBackgroundTask(_ -> freed.countDown());
    second.submit();
    assertThat(second.withdraw()).isTrue();
    second.submit();
    second.hurry();
    await(freed);
    assertThat(second.withdraw()).isFalse();
  }

  @Test
  void aBlockedTaskLeavesItsCoreToAnother() {
    Workers workers = workers(new ThreadPool(1), 1);
    CountDownLatch freed = new CountDownLatch(1);
    CountDownLatch ended = new CountDownLatch(1);
    workers
        .newBackgroundTask(_ -> {
          workers.forEach(1, _ -> workers.block(() -> await(freed)));
          ended.countDown();
        })
        .submit();
    workers.newBackgroundTask(_ -> freed.countDown()).submit();
    await(ended);
    assertThat(freed.getCount()).isZero();
  }
}
