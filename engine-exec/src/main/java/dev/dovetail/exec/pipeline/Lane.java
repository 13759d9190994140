package dev.dovetail.exec.pipeline;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.function.IntConsumer;

/** One thread's passage through one pipeline. */
public final class Lane {
  private final Deque<Runnable> morselEndActions = new ArrayDeque<>();
  private long position;

  /**
   * Where the current morsel stands among all that the sink receives. Sorting batches by it,
   * stably, restores the order that a single thread would have produced.
   */
  public long position() {
    return position;
  }

  /** Registers, while opening, an action for the end of each morsel. Upstream actions run first. */
  public void onMorselEnd(Runnable action) {
    // Consumers are opened from the sink backwards.
    morselEndActions.addFirst(action);
  }

  /** Reads one morsel through {@code reader}, then lets each operator flush. */
  public void run(IntConsumer reader, int morsel, long morselPosition) {
    position = morselPosition;
    reader.accept(morsel);
    morselEndActions.forEach(Runnable::run);
  }
}
