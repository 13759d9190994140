package dev.dovetail.tools.cli;

import dev.dovetail.exec.memory.MemoryPool;
import dev.dovetail.sql.session.SqlSession;
import java.io.IOException;
import java.io.Writer;
import java.util.Locale;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;

/** Shows that a long statement is alive, until it prints its first line or ends. */
final class Ticker implements AutoCloseable {
  private static final long FIRST_TICK_MILLIS = 700;
  private static final long TICK_MILLIS = 200;

  private final ProgressBar bar;
  private final SqlSession session;
  private final long start = System.nanoTime();
  private final CountDownLatch stopped = new CountDownLatch(1);

  Ticker(ProgressBar bar, SqlSession session, Console console) {
    this.bar = bar;
    this.session = session;
    if (console.showsProgress()) {
      Thread.ofPlatform().name("dovetail-ticker").daemon().start(this::tickUntilStopped);
    }
  }

  /** The console, whose first output ends the ticking, so that rows get a clean line. */
  Console stoppingAtOutput(Console console) {
    Writer out =
        new Writer() {
          @Override
          public void write(char[] text, int from, int length) throws IOException {
            Ticker.this.close();
            console.out().write(text, from, length);
          }

          @Override
          public void flush() throws IOException {
            console.out().flush();
          }

          @Override
          public void close() throws IOException {
            console.out().close();
          }
        };
    return console.showsProgress() ? console.withOutput(out) : console;
  }

  private void tickUntilStopped() {
    try {
      for (long wait = FIRST_TICK_MILLIS;
          !stopped.await(wait, TimeUnit.MILLISECONDS);
          wait = TICK_MILLIS) {
        tick();
      }
    } catch (InterruptedException _) {
      Thread.currentThread().interrupt();
    }
  }

  private synchronized void tick() {
    if (stopped.getCount() > 0) {
      bar.showStatus(
          String.format(
              Locale.ROOT,
              "Running for %.1f s: %,d rows handled, %s in use",
              (System.nanoTime() - start) / 1e9,
              session.rowsHandled(),
              MemoryPool.describe(session.engine().memory().used())));
    }
  }

  @Override
  public synchronized void close() {
    if (stopped.getCount() > 0) {
      stopped.countDown();
      bar.clear();
    }
  }
}
