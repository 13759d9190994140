package dev.dovetail.exec.pipeline;

import dev.dovetail.exec.profile.Counters;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.function.IntConsumer;

/** One thread's passage through one pipeline. It also keeps the clock that times each operator. */
public final class Driver {
  private record MorselEndAction(Counters owner, Runnable action) {}

  private final Deque<MorselEndAction> morselEndActions = new ArrayDeque<>();
  private final int slot;
  private final boolean timed;
  private long position;
  private Counters active = new Counters();
  private long activeSince;

  public Driver() {
    this(0, false);
  }

  public Driver(int slot, boolean timed) {
    this.slot = slot;
    this.timed = timed;
    this.activeSince = timed ? System.nanoTime() : 0;
  }

  /**
   * A number below the statement's {@code threads}, which no two drivers of a sink have at once. A
   * sink can keep its state by slot, and so reuse it for each pipeline that feeds it.
   */
  public int slot() {
    return slot;
  }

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
    morselEndActions.addFirst(new MorselEndAction(active, action));
  }

  /** Reads one morsel through {@code reader}, then lets each operator flush. */
  public void run(IntConsumer reader, int morsel, long morselPosition) {
    position = morselPosition;
    Counters source = active;
    // Between morsels the thread may have worked for another query, or slept.
    activeSince = timed ? System.nanoTime() : 0;
    reader.accept(morsel);
    for (MorselEndAction end : morselEndActions) {
      switchTo(end.owner());
      end.action().run();
    }
    switchTo(source);
  }

  /** Charges the time since the last switch to the operator that had it, which is returned. */
  public Counters switchTo(Counters operator) {
    Counters previous = active;
    if (timed) {
      long now = System.nanoTime();
      previous.nanos.add(now - activeSince);
      activeSince = now;
    }
    active = operator;
    return previous;
  }
}
