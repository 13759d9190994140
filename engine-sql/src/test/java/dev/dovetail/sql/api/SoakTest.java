package dev.dovetail.sql.api;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dovetail.core.error.ErrorCode;
import dev.dovetail.core.error.SqlException;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.LongAdder;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** 10,000 statements on 8 threads that insert, cancel each other and run out of memory. */
@Timeout(300)
class SoakTest {
  private static final int THREADS = 8;
  private static final int STATEMENTS = 10_000;

  private final Database database = Database.open();
  private final List<Session> sessions = Stream.generate(database::connect).limit(THREADS).toList();
  private final Map<ErrorCode, LongAdder> failures = new ConcurrentHashMap<>();
  private final LongAdder rightAnswers = new LongAdder();

  /** The inserts into the ledger that returned. Each adds two rows, whose amounts cancel out. */
  private final AtomicLong transfers = new AtomicLong();

  @Test
  void everyAnswerIsRightAndNothingLeaks() throws Exception {
    Session session = database.connect();
    session.execute(
        """
        SET memory_limit = '16MB';
        CREATE TABLE digit AS SELECT * FROM (VALUES (0), (1), (2), (3), (4), (5), (6), (7), (8), (9)) d(x);
        CREATE TABLE thousand AS SELECT a.x * 100 + b.x * 10 + c.x AS x FROM digit a, digit b, digit c;
        CREATE TABLE ledger (account VARCHAR, amount BIGINT)\
        """);
    sessions.forEach(each -> each.execute("SET threads = 2"));
    try (ExecutorService threads = Executors.newFixedThreadPool(THREADS)) {
      for (Future<?> task :
          IntStream.range(0, THREADS)
              .mapToObj(thread -> threads.submit(() -> work(thread)))
              .toList()) {
        task.get();
      }
    }
    assertThat(failures).containsOnlyKeys(ErrorCode.CANCELLED, ErrorCode.OUT_OF_MEMORY);
    assertThat(rightAnswers.sum()).isGreaterThan(STATEMENTS / 2);
    assertThat(row(session, "SELECT count(*) FROM ledger"))
        .as("failed inserts added nothing")
        .containsExactly(2 * transfers.get());
    session.execute("DROP TABLE ledger; DROP TABLE thousand; DROP TABLE digit");
    assertThat(database.memoryUsed()).isZero();
    // Idle workers stay in their pool for a while, but none may still be inside a statement.
    assertThat(Thread.getAllStackTraces().entrySet())
        .filteredOn(thread -> thread.getKey().getName().startsWith("dovetail-worker"))
        .flatMap(thread ->
            Arrays.stream(thread.getValue()).map(StackTraceElement::getClassName).toList())
        .noneMatch(name -> name.matches("dev\\.dovetail\\.exec\\.(operator|run|storage)\\..*"));
    database.close();
  }

  private void work(int thread) {
    Random random = new Random(thread);
    Session session = sessions.get(thread);

    for (int i = 0; i < STATEMENTS / THREADS; i++) {
      if (random.nextInt(20) == 0) {
        sessions.get(random.nextInt(THREADS)).cancel();
      }
      try {
        if (i % 250 == 100) {
          row(
              session,
              "SELECT a.x, b.x, c.x FROM thousand a, thousand b, thousand c ORDER BY 3, 2, 1");
          throw new AssertionError("a billion rows were sorted within the limit");
        }
        runOne(session, random.nextInt(12), 1 + random.nextInt(999));
        rightAnswers.increment();
      } catch (SqlException e) {
        if (e.code() == ErrorCode.INTERNAL) {
          throw e;
        }
        failures.computeIfAbsent(e.code(), _ -> new LongAdder()).increment();
      }
    }
  }

  private void runOne(Session session, int kind, long n) {
    switch (kind) {
      case 0 -> {
        session.execute("INSERT INTO ledger VALUES (?, ?), (?, ?)", "a" + n, n, "b" + n, -n);
        transfers.incrementAndGet();
      }
      case 1, 2 -> checkSnapshot(session);
      case 3 ->
          expect(
              n,
              session,
              "SELECT count(*) FROM thousand a JOIN thousand b ON a.x = b.x WHERE a.x < " + n);
      case 4 ->
          expect(
              n, session, "SELECT count(*) FROM (SELECT x % " + n + " FROM thousand GROUP BY 1) t");
      case 5 -> expect(999 - n, session, "SELECT x FROM thousand ORDER BY x DESC OFFSET " + n);
      case 6 ->
          expect(
              n,
              session,
              "SELECT count(*) FROM thousand WHERE x NOT IN (SELECT x FROM thousand WHERE x >= "
                  + n
                  + ")");
      case 7 ->
          expect(
              n * (n + 1) / 2,
              session,
              "SELECT s FROM (SELECT x, sum(x) OVER (ORDER BY x) AS s FROM thousand) t WHERE x = "
                  + n);
      case 8 -> expect(n, session, "SELECT count(DISTINCT 'k' || x % " + n + ") FROM thousand");
      case 9 ->
          expect(
              1000 - Math.min(n, 10),
              session,
              "SELECT count(*) FROM thousand t LEFT JOIN digit d ON t.x = d.x AND d.x < "
                  + n
                  + " WHERE d.x IS NULL");
      case 10 ->
          expect(
              n,
              session,
              "SELECT median(x) FROM (SELECT " + n + " AS x FROM digit UNION ALL SELECT 0) t");
      // A stream that its reader abandons.
      default ->
          expect(
              0,
              session,
              "SELECT a.x - a.x FROM thousand a, " + (n < 30 ? "thousand b" : "digit b"));
    }
  }

  /** Two scans see the same whole inserts, among them all that had returned before the query. */
  private void checkSnapshot(Session session) {
    long earlier = transfers.get();
    List<Object> row =
        row(
            session,
            "SELECT coalesce(sum(amount), 0), count(*), (SELECT 2 * count(*) FROM ledger WHERE account LIKE 'a%') FROM ledger");
    assertThat(((Number) row.get(0)).longValue()).isZero();
    assertThat((Long) row.get(1))
        .isEqualTo(row.get(2))
        .isBetween(2 * earlier, 2 * (transfers.get() + THREADS));
  }

  private static void expect(long expected, Session session, String sql) {
    assertThat(((Number) row(session, sql).getFirst()).doubleValue())
        .as(sql)
        .isEqualTo((double) expected);
  }

  private static List<Object> row(Session session, String sql) {
    try (Result result = session.execute(sql)) {
      assertThat(result.next()).as(sql).isTrue();
      return IntStream.range(0, result.columnNames().size()).mapToObj(result::getObject).toList();
    }
  }
}
