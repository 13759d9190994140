package dev.dovetail.exec.task;

/** Shares a long range of rows among threads. */
public final class Blocks {
  /** Rows per block: enough to pay for handing it out, and few enough to stay in the cache. */
  public static final int SIZE = 1 << 15;

  /** Work on the rows {@code [from, to)}. */
  @FunctionalInterface
  public interface Task {
    void run(int from, int to);
  }

  private Blocks() {}

  public static void forEach(Workers workers, int from, int to, Task task) {
    workers.forEach(
        Math.ceilDiv(to - from, SIZE),
        block -> {
          int start = from + block * SIZE;
          task.run(start, start + Math.min(SIZE, to - start));
        });
  }
}
