package dev.dovetail.sql.cli;

import dev.dovetail.exec.storage.Progress;

/** One line of standard error that shows how a load advances, if a person is watching. */
final class ProgressBar implements Progress {
  private static final int WIDTH = 24;
  private static final long NANOS_BETWEEN_DRAWINGS = 100_000_000;
  private static final String ERASE_LINE = "\r\033[K";

  private final Console console;
  private long lastDrawn = System.nanoTime() - NANOS_BETWEEN_DRAWINGS;
  private boolean visible;

  ProgressBar(Console console) {
    this.console = console;
  }

  @Override
  public synchronized void update(String task, long done, long total) {
    long now = System.nanoTime();
    if (!console.showsProgress() || now - lastDrawn < NANOS_BETWEEN_DRAWINGS) {
      return;
    }
    double share = Math.clamp((double) done / Math.max(1, total), 0, 1);
    int filled = (int) (share * WIDTH);
    console
        .err()
        .printf(
            "%s%s%s %3d%% %s",
            ERASE_LINE,
            "█".repeat(filled),
            "░".repeat(WIDTH - filled),
            (int) (100 * share),
            TerminalText.truncate(TerminalText.escape(task), 48));
    lastDrawn = now;
    visible = true;
  }

  synchronized void clear() {
    if (visible) {
      console.err().printf(ERASE_LINE);
      visible = false;
    }
  }
}
