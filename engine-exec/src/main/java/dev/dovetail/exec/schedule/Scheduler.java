package dev.dovetail.exec.schedule;

import dev.dovetail.exec.task.Workers;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/**
 * Runs a graph of {@link Stage}s in rounds. A round first makes every stage that can be made, on
 * the calling thread. It then runs all the work that is ready, side by side, and a thread that ends
 * its own stage helps with the others.
 *
 * <p>Stages are made only between two rounds of work. So what a stage is made of, such as a scan's
 * join filters, never depends on which thread was the faster.
 */
final class Scheduler {
  /** An unfinished stage that the goal needs. */
  private static final class Pending {
    final Stage<?> stage;
    final List<Pending> dependents = new ArrayList<>(1);
    int unfinishedInputs;

    Pending(Stage<?> stage) {
      this.stage = stage;
    }
  }

  private final Workers workers;
  private final Map<Stage<?>, Pending> pending = new IdentityHashMap<>();

  /** The stages that wait for nothing. A stack, so that each input is made before the next. */
  private final Deque<Pending> unblocked = new ArrayDeque<>();

  private Scheduler(Workers workers) {
    this.workers = workers;
  }

  /** Runs the goal and all that it needs. Stages that have finished earlier do not run again. */
  static <T> T run(Stage<T> goal, Workers workers) {
    Scheduler scheduler = new Scheduler(workers);
    scheduler.require(goal);
    while (!goal.isFinished()) {
      List<Pending> ready = scheduler.makeStages();
      if (ready.isEmpty() && !goal.isFinished()) {
        throw new IllegalStateException("stages wait for each other");
      }
      scheduler.runTogether(ready);
      scheduler.unblocked.addAll(ready);
    }
    return goal.result();
  }

  private Pending require(Stage<?> stage) {
    Pending known = pending.get(stage);
    if (known == null) {
      known = new Pending(stage);
      pending.put(stage, known);
      unblocked.push(known);
    }
    return known;
  }

  /** Goes as far as it can without reading a row, and returns the work that is then ready. */
  private List<Pending> makeStages() {
    List<Pending> ready = new ArrayList<>();
    while (!unblocked.isEmpty()) {
      workers.cancellation().check();
      Pending next = unblocked.pop();
      if (next.stage.isFinished()) {
        pending.remove(next.stage);
        for (Pending dependent : next.dependents.reversed()) {
          if (--dependent.unfinishedInputs == 0) {
            unblocked.push(dependent);
          }
        }
      } else if (next.stage.isWork()) {
        ready.add(next);
      } else if (!waitsForInputs(next)) {
        next.stage.advance();
        unblocked.push(next);
      }
    }
    return ready;
  }

  private boolean waitsForInputs(Pending dependent) {
    for (Stage<?> input : dependent.stage.inputs().reversed()) {
      if (!input.isFinished()) {
        require(input).dependents.add(dependent);
        dependent.unfinishedInputs++;
      }
    }
    return dependent.unfinishedInputs > 0;
  }

  private void runTogether(List<Pending> ready) {
    if (ready.size() <= 1) {
      ready.forEach(only -> only.stage.advance());
      return;
    }
    AtomicReference<@Nullable RuntimeException> cause = new AtomicReference<>();
    try {
      workers.forEach(
          ready.size(),
          number -> {
            try {
              ready.get(number).stage.advance();
            } catch (RuntimeException e) {
              // The statement is lost, so the stages beside this one must not run to their end.
              cause.compareAndSet(null, e);
              workers.cancellation().cancel("another stage of the statement failed");
              throw e;
            }
          });
    } catch (RuntimeException e) {
      throw Objects.requireNonNullElse(cause.get(), e);
    }
  }
}
