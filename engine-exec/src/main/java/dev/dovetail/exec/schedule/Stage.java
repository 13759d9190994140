package dev.dovetail.exec.schedule;

import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A step of a query, which gives a result once the stages that it depends on have finished.
 * Constructing one runs nothing: the {@link Scheduler} does that.
 *
 * <p>The graph grows while it runs. In {@code build.then(table -> probe(table))}, the probe's stage
 * is made only when the build side has finished, and so can go by its true size, or be left out if
 * it is empty.
 */
final class Stage<T> {
  private List<? extends Stage<?>> inputs = List.of();
  private @Nullable Supplier<T> work;
  private @Nullable Supplier<Stage<T>> maker;

  /** What {@link #maker} made. Its result will be this stage's. */
  private @Nullable Stage<T> made;

  private @Nullable T result;

  private Stage() {}

  /** A stage that has finished already. */
  static <T> Stage<T> done(T result) {
    Stage<T> stage = new Stage<>();
    stage.result = result;
    return stage;
  }

  /** Work on rows, such as running a pipeline. It may run beside other work, on any thread. */
  static <T> Stage<T> running(Supplier<T> work) {
    Stage<T> stage = new Stage<>();
    stage.work = work;
    return stage;
  }

  /**
   * The stage that {@code maker} makes when the inputs have finished. Makers are called one at a
   * time and while no work runs, so what they share needs no lock.
   */
  static <T> Stage<T> after(List<? extends Stage<?>> inputs, Supplier<Stage<T>> maker) {
    Stage<T> stage = new Stage<>();
    stage.inputs = inputs;
    stage.maker = maker;
    return stage;
  }

  /** The results of stages that may run at the same time. */
  static <T> Stage<List<T>> all(List<Stage<T>> stages) {
    return after(stages, () -> done(stages.stream().map(Stage::result).toList()));
  }

  <U> Stage<U> then(Function<T, Stage<U>> next) {
    return after(List.of(this), () -> next.apply(result()));
  }

  <U> Stage<U> map(Function<T, U> change) {
    return after(List.of(this), () -> done(change.apply(result())));
  }

  boolean isFinished() {
    return result != null;
  }

  T result() {
    return Objects.requireNonNull(result, "the stage has not finished");
  }

  /** The stages that must finish before {@link #advance} is called. */
  List<? extends Stage<?>> inputs() {
    return inputs;
  }

  boolean isWork() {
    return work != null;
  }

  /** Takes the next step. Afterwards the stage has either finished, or has new inputs. */
  void advance() {
    if (work != null) {
      result = work.get();
    } else if (made == null) {
      made = Objects.requireNonNull(maker).get();
      inputs = List.of(made);
    } else {
      result = made.result();
    }
  }
}
