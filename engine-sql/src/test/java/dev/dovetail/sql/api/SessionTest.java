package dev.dovetail.sql.api;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Snapshots, failures and limits, as a program with several threads meets them. */
class SessionTest {
  /** A table keeps the sample that planning draws from it. */
  private static final long SAMPLE_BYTES = 10_000;

  private final Database database = Database.open();
  private final Session session = database.connect();

  @BeforeEach
  void createNumbers() {
    session.execute(
        """
        CREATE TABLE digit AS SELECT * FROM (VALUES (0), (1), (2), (3), (4), (5), (6), (7), (8), (9)) d(x);
        CREATE TABLE thousand AS SELECT a.x * 100 + b.x * 10 + c.x AS x FROM digit a, digit b, digit c\
        """);
  }

  @AfterEach
  void nothingLeaks() {
    database.close();
    assertThat(database.memoryUsed()).isZero();
  }

  @Test
  void anOpenResultOutlivesItsTableAndThenFreesIt() {
    long before = database.memoryUsed();
    session.execute(
        "CREATE TABLE big AS SELECT a.x * 1000 + b.x AS x FROM thousand a, thousand b WHERE a.x < 300");
    Result open = session.execute("SELECT x FROM big");
    session.execute("DROP TABLE big");
    long sum = 0;
    while (open.next()) {
      sum += open.getLong(0);
    }
    assertThat(sum).isEqualTo(299_999L * 300_000 / 2);
    assertThat(database.memoryUsed()).isBetween(before, before + SAMPLE_BYTES);
  }

  @Test
  void closingTheDatabaseEndsOpenResults() {
    Result endless =
        session.execute("SELECT a.x FROM thousand a, thousand b, thousand c, thousand d");
    assertThat(endless.next()).isTrue();
    database.close();
    assertThatThrownBy(endless::toList).hasMessage("the database was closed");
    assertThatThrownBy(() -> session.execute("SELECT 1")).hasMessage("the database is closed");
  }

  @Test
  void pastTheMemoryLimitAStatementFailsAndTheNextWorks() {
    long before = database.memoryUsed();
    session.execute("SET memory_limit = '4MB'");
    assertThatThrownBy(() ->
            session.execute(
                "CREATE TABLE t AS SELECT a.x * 1000 + b.x AS x FROM thousand a, thousand b ORDER BY 1 DESC"))
        .hasMessageContaining("Sort")
        .hasMessageContaining("memory_limit");
    assertThat(database.memoryUsed()).isBetween(before, before + SAMPLE_BYTES);
    assertThat(session.execute("SHOW TABLES").toList()).hasSize(2);
    assertThat(value(database.connect(), "SHOW memory_limit")).isEqualTo("4MB");
  }

  @Test
  void aSmallStackIsNoLimit() throws InterruptedException {
    AtomicReference<Object> answer = new AtomicReference<>();
    String sql =
        "SELECT max(x) FROM " + "(SELECT x + 1 AS x FROM ".repeat(60) + "digit" + ") t".repeat(60);
    Thread.ofPlatform().stackSize(160 << 10).start(() -> answer.set(value(session, sql))).join();
    assertThat(answer.get()).isEqualTo(69);
  }

  @Test
  void writersTakeTurnsAndReadersSeeWholeStatements() throws Exception {
    session.execute("CREATE TABLE ledger (amount INTEGER)");
    inParallel(
        4,
        thread -> {
          Session own = database.connect();
          for (int i = 0; i < 50; i++) {
            own.execute("INSERT INTO ledger VALUES (?), (?)", i, -i);
            assertThat(
                    own.execute(
                            "SELECT sum(amount) = 0 AND count(*) = (SELECT count(amount) FROM ledger) FROM ledger")
                        .toList())
                .containsExactly(List.of(true));
          }
        });
    assertThat(value(session, "SELECT count(*) FROM ledger")).isEqualTo(400L);
  }

  private static Object value(Session own, String sql) {
    try (Result result = own.execute(sql)) {
      assertThat(result.next()).isTrue();
      return result.getObject(0);
    }
  }

  private static void inParallel(int threads, IntConsumer work) throws Exception {
    try (ExecutorService pool = Executors.newFixedThreadPool(threads)) {
      for (Future<?> task :
          IntStream.range(0, threads)
              .mapToObj(thread -> pool.submit(() -> work.accept(thread)))
              .toList()) {
        task.get();
      }
    }
  }
}
