package dev.dovetail.tools.warmup;

import dev.dovetail.core.error.SqlException;
import dev.dovetail.exec.kernel.SimdGate;
import dev.dovetail.sql.parse.ScriptSplitter;
import dev.dovetail.sql.parse.StatementText;
import dev.dovetail.sql.session.Engine;
import dev.dovetail.sql.session.EngineListener;
import dev.dovetail.sql.session.Outcome;
import dev.dovetail.sql.session.RowCursor;
import dev.dovetail.sql.session.SqlSession;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/**
 * Runs typical analytical queries on made-up tables in the background, once per process, so that
 * the JIT compiler has compiled the engine by the time the user's first query arrives. Cold, that
 * query takes five to ten times as long. It starts only when large data is being loaded, uses a
 * database of its own, and stands aside while any user's query runs. {@code
 * -Ddovetail.warmup=false} turns it off.
 */
public final class WarmUp implements EngineListener {
  private static final long LARGE_DATA_BYTES = 100_000_000;
  private static final int ROUNDS = 6;
  private static final Duration QUIET_TIME = Duration.ofMillis(100);

  private static final AtomicBoolean STARTED =
      new AtomicBoolean("false".equals(System.getProperty("dovetail.warmup")));
  private static final AtomicInteger RUNNING_QUERIES = new AtomicInteger();
  private static volatile long lastQueryEnd = System.nanoTime() - QUIET_TIME.toNanos();
  private static volatile @Nullable Thread thread;

  private WarmUp() {}

  /** Starts the warm-up once this database's tables are large, and lets its queries go first. */
  public static void watch(Engine engine) {
    engine.listen(new WarmUp());
  }

  @Override
  public void dataLoaded(long bytes) {
    if (bytes >= LARGE_DATA_BYTES && !STARTED.getAndSet(true)) {
      Thread started =
          Thread.ofPlatform().name("dovetail-warm-up").daemon().unstarted(WarmUp::runQuietly);
      thread = started;
      started.start();
    }
  }

  /** Waits for a warm-up that has begun, so that it cannot disturb what a benchmark times next. */
  public static void await() throws InterruptedException {
    Thread running = thread;
    if (running != null) {
      running.join();
    }
  }

  @Override
  public void queryStarted() {
    RUNNING_QUERIES.incrementAndGet();
  }

  @Override
  public void queryEnded() {
    lastQueryEnd = System.nanoTime();
    RUNNING_QUERIES.decrementAndGet();
  }

  private static void runQuietly() {
    try {
      Thread.sleep(QUIET_TIME);
      run(ROUNDS);
    } catch (InterruptedException | SqlException e) {
      // Short of memory, perhaps. The engine then warms up on the user's queries, as it otherwise
      // would.
    }
  }

  /** Makes the tables, and runs all the queries so many times. Returns the rows that they gave. */
  static long run(int rounds) throws InterruptedException {
    try (Engine engine = Engine.open();
        SqlSession session = engine.connect()) {
      // The other cores are for the load, and for the compiler.
      session.set("threads", "1");
      runAll(script("warm-up-tables.sql"), session);
      SimdGate.warmEagerly();
      List<StatementText> queries = script("warm-up-queries.sql");
      long rows = 0;
      for (int round = 0; round < rounds; round++) {
        rows += runAll(queries, session);
      }
      return rows;
    }
  }

  private static long runAll(List<StatementText> statements, SqlSession session)
      throws InterruptedException {
    long rows = 0;
    for (StatementText statement : statements) {
      awaitQuiet();
      try (Outcome outcome = session.execute(statement.text())) {
        rows += readAll(new RowCursor(outcome), outcome.names().size());
      }
    }
    return rows;
  }

  private static long readAll(RowCursor cursor, int columns) {
    long rows = 0;
    for (; cursor.next(); rows++) {
      for (int column = 0; column < columns; column++) {
        cursor.getObject(column);
      }
    }
    return rows;
  }

  private static void awaitQuiet() throws InterruptedException {
    while (RUNNING_QUERIES.get() > 0 || System.nanoTime() - lastQueryEnd < QUIET_TIME.toNanos()) {
      Thread.sleep(QUIET_TIME);
    }
  }

  private static List<StatementText> script(String name) {
    try (InputStream in = Objects.requireNonNull(WarmUp.class.getResourceAsStream(name))) {
      return ScriptSplitter.split(new String(in.readAllBytes(), StandardCharsets.UTF_8));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
