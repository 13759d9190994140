package dev.dovetail.tools.cli;

import dev.dovetail.exec.storage.Progress;

/** One line of standard error that shows how a load advances, if a person is watching. */
final class ProgressBar implements Progress {
  private static final int WIDTH = 24;
  private static final long NANOS_BETWEEN_DRAWINGS = 100_000_000;
  private static final long NANOS_A_BAR_STAYS = 2_000_000_000;
  private static final String ERASE_LINE = "\r\033[K";

  private final Console console;
  private long lastDrawn = System.nanoTime() - NANOS_A_BAR_STAYS;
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

  /** Shows a line of text, unless a load has a bar on show, which says more. */
  synchronized void showStatus(String status) {
    if (System.nanoTime() - lastDrawn > NANOS_A_BAR_STAYS) {
      int room = console.columns() == 0 ? 79 : Math.max(1, console.columns() - 1);
      console.err().printf("%s%s", ERASE_LINE, TerminalText.truncate(status, room));
      visible = true;
    }
  }

  synchronized void clear() {
    if (visible) {
      console.err().printf(ERASE_LINE);
      visible = false;
    }
  }
}
