package dev.dovetail.sql.api;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.dovetail.core.error.Cancellation;
import dev.dovetail.core.error.ErrorCode;
import dev.dovetail.core.error.SqlException;
import dev.dovetail.exec.profile.OperatorProfile;
import dev.dovetail.exec.vector.Rows;
import dev.dovetail.sql.session.Engine;
import dev.dovetail.sql.session.Outcome;
import dev.dovetail.sql.session.RunningQuery;
import dev.dovetail.sql.session.SqlSession;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Statements that would exhaust memory or run for hours. The timeout only turns a hang into a
 * failure.
 */
@Timeout(value = 120, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class ResourceLimitsTest {
  private final Engine engine = Engine.open();
  private final SqlSession session = engine.connect();

  @BeforeEach
  void createTables() {
    session.execute(
        """
        SET threads = 2;
        CREATE TABLE digit AS SELECT * FROM (VALUES (0), (1), (2), (3), (4), (5), (6), (7), (8), (9)) d(x);
        CREATE TABLE thousand AS SELECT a.x * 100 + b.x * 10 + c.x AS x FROM digit a, digit b, digit c;
        CREATE TABLE page AS SELECT x, repeat('ab', 500) || x AS t FROM thousand;
        CREATE VIEW billion AS SELECT a.x::BIGINT * 1000000 + b.x * 1000 + c.x AS x FROM thousand a, thousand b, thousand c;
        CREATE VIEW many AS SELECT a.x::BIGINT * 1000 + b.x AS x FROM thousand a, thousand b WHERE a.x < 200;
        CREATE VIEW book AS SELECT b.x, a.t || b.x AS t FROM page a, thousand b\
        """);
  }

  @AfterEach
  void nothingLeaks() {
    engine.close();
    assertThat(engine.memory().used()).isZero();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      quoteCharacter = '"',
      textBlock =
          """
          Project; SELECT length(repeat('x', 200000000))
          Project; SELECT max(length(repeat(t, 200))) FROM page
          Project; SELECT max(length(lpad(t, 200000 + x, 'y'))) FROM page
          Project; SELECT max(length(upper(t || t || t || t || t) || lower(t || t || t || t || t))) FROM page
          Project; SELECT length(regexp_replace(repeat('a', 1000), 'a', repeat('b', 100000), 'g'))
          RecursiveUnion; WITH RECURSIVE r(n) AS (SELECT 1 UNION ALL SELECT n FROM r, digit) SELECT sum(n) FROM r
          RecursiveUnion; WITH RECURSIVE r(n) AS (SELECT x FROM thousand UNION SELECT n + 1000 FROM r) SELECT count(*) FROM r
          Sort; SELECT x FROM billion ORDER BY x DESC
          TopN; SELECT x FROM billion ORDER BY x DESC LIMIT 100000000
          Window; SELECT max(r) FROM (SELECT rank() OVER (ORDER BY x) AS r FROM billion) t
          Window; SELECT max(length(r)) FROM (SELECT string_agg(t, ',') OVER (ORDER BY x) AS r FROM page) t
          Aggregate; SELECT length(string_agg(x::VARCHAR, ',')) FROM billion
          Aggregate; SELECT median(x) FROM billion
          Aggregate; SELECT max(c) FROM (SELECT count(*) AS c FROM billion GROUP BY x * 7919) t
          Aggregate; SELECT count(DISTINCT x * 7919) FROM billion
          Join; SELECT count(*) FROM billion a JOIN billion b ON a.x = b.x
          table; CREATE TABLE copied AS SELECT * FROM billion
          TPC-H; CALL dbgen(sf = 100)
          TPC-DS; CALL dsdgen(sf = 100)
          """)
  void pastTheLimitTheErrorNamesTheOperatorAndAllIsFreed(String operator, String sql) {
    session.execute("SET memory_limit = '12MB'");
    assertRunsOutOfMemory(operator, sql);
  }

  @Test
  void aFileLargerThanTheLimitIsWrittenAndQueriedButNotLoaded(@TempDir Path folder) {
    String file = "'" + folder.resolve("book.csv") + "'";
    session.execute("SET memory_limit = '12MB'; CREATE TABLE copied (x INTEGER, t VARCHAR)");
    assertThat(session.execute("COPY (SELECT * FROM book WHERE x < 25) TO " + file).updateCount())
        .isEqualTo(25_000);
    assertRunsOutOfMemory("needs", "COPY copied FROM " + file + " (HEADER true)");
    assertThat(count("SELECT * FROM " + file + " WHERE length(t) > 0")).isEqualTo(25_000);
    assertThat(count("SELECT * FROM copied")).isZero();
  }

  /** An unread result holds few rows, however long they are, and however few there are in all. */
  @ParameterizedTest
  @ValueSource(
      strings = {"SELECT x FROM billion", "SELECT t FROM book", "SELECT t FROM book WHERE x < 200"})
  void producersWaitForTheReader(String sql) {
    session.execute("SET memory_limit = '24MB'");
    try (RunningQuery query = session.plan(sql, false, new Cancellation())) {
      assertThat(query.next()).isNotNull();
      long produced;
      do {
        produced = query.profile().root().counters().rowsOut.sum();
        LockSupport.parkNanos(100_000_000);
      } while (query.profile().root().counters().rowsOut.sum() > produced);
      assertThat(produced).isBetween(1L, query.types().getFirst().isText() ? 30_000L : 300_000L);
      assertThat(query.next()).isNotNull();
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"SELECT x FROM numbers", "SELECT x FROM billion"})
  void sixtyOpenResultsAreCountedAndHoldNoThread(String sql) {
    session.execute("CREATE TABLE numbers AS SELECT x FROM many; SET memory_limit = '50MB'");
    long before = engine.memory().used();
    List<Outcome> results = Stream.generate(() -> session.execute(sql)).limit(60).toList();
    assertThat(engine.memory().used() - before).isGreaterThan(60 * 10_000);
    // A producer that has been woken may not have got as far as to wait or to leave.
    for (int look = 0; look < 3; look++) {
      LockSupport.parkNanos(50_000_000);
      assertThat(Thread.getAllStackTraces().values())
          .noneMatch(stack -> Arrays.toString(stack).contains("ResultQueue.pause"));
    }
    results.forEach(result -> assertThat(List.of(result.next(), result.next())).hasSize(2));
    results.forEach(Outcome::close);
    assertThat(engine.memory().used()).isLessThan(before + 1_000_000);
  }

  @Test
  void returnedRowsAreCountedUntilTheyAreReadOrClosed() {
    String sql = "UPDATE digit SET x = x RETURNING repeat('y', 100000) || x";
    SqlSession other = engine.connect();
    List<Consumer<Outcome>> endings =
        List.of(
            Outcome::close,
            rows -> Stream.generate(rows::next).takeWhile(Objects::nonNull).toList(),
            _ -> other.close());
    for (Consumer<Outcome> ending : endings) {
      Outcome waiting = other.execute(sql);
      // The waiting rows keep no other writer waiting.
      session.execute("DELETE FROM digit WHERE x < 0");
      long used = engine.memory().used();
      ending.accept(waiting);
      assertThat(used - engine.memory().used()).isGreaterThan(1_000_000);
    }
    session.execute("SET memory_limit = '12MB'");
    assertThatThrownBy(() -> Stream.generate(() -> session.execute(sql)).limit(60).toList())
        .hasMessageContaining("memory_limit");
  }

  @Test
  void openResultsReachTheLimit() {
    session.execute("SET memory_limit = '12MB'");
    assertThatThrownBy(() ->
            Stream.generate(() -> session.execute("SELECT t || x FROM page")).limit(60).toList())
        .hasMessageContaining("the result needs");
  }

  /**
   * A virtual thread is never preempted, so these would take all its carriers if they did not
   * yield.
   */
  @Test
  void resultsThatFindNoRowsStarveNoOther() {
    String endless = "SELECT a.x FROM many a, many b WHERE md5((a.x + b.x)::VARCHAR) > 'g'";
    SqlSession other = engine.connect();
    List<CompletableFuture<Outcome>> running =
        Stream.generate(() ->
                CompletableFuture.supplyAsync(
                    () -> other.execute(endless), task -> new Thread(task).start()))
            .limit(Runtime.getRuntime().availableProcessors())
            .toList();
    while (other.rowsHandled() == 0) {
      LockSupport.parkNanos(1_000_000);
    }
    LockSupport.parkNanos(200_000_000);
    assertThat(count("SELECT x FROM billion LIMIT 2000000")).isEqualTo(2_000_000);
    other.close();
    running.forEach(
        query -> assertThatThrownBy(query::join).hasCauseInstanceOf(SqlException.class));
  }

  /** The first morsel fails late, when those after it have filled the buffer and wait for it. */
  @ParameterizedTest
  @ValueSource(ints = {1, 4, 32})
  void aFailingMorselEndsTheMorselsThatWaitForIt(int threads) {
    session.execute("CREATE TABLE numbers AS SELECT x FROM many ORDER BY x");
    session.execute("SET join_order = 'written'; SET threads = " + threads);
    String sql = "SELECT 1 / (a.x * 1000 + b.x - 2000000) FROM numbers a, thousand b";
    assertThatThrownBy(() -> count(sql)).hasMessageContaining("division by zero");
  }

  /** Each would run for hours, most of them without passing on a single row. */
  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT count(*) FROM many a, many b, thousand c WHERE (a.x + b.x + c.x) % 2 = 2",
        "SELECT count(*) FROM many a, many b WHERE md5((a.x + b.x)::VARCHAR) = ''",
        "SELECT count(*) FROM many a JOIN many b ON a.x % 2 = b.x % 2 AND md5((a.x + b.x)::VARCHAR) = ''",
        "SELECT count(*) FROM many a FULL JOIN many b ON md5((a.x + b.x)::VARCHAR) = ''",
        "SELECT count(*) FROM many a WHERE NOT EXISTS (SELECT 1 FROM many b WHERE md5((a.x + b.x)::VARCHAR) = '')",
        "SELECT count(*) FROM billion WHERE regexp_matches(repeat('ab', 80) || x, '(.*)(.*)z')",
        "SELECT count(*) FROM many WHERE repeat('ab', 10000) || x LIKE '%' || repeat('a_', 2000) || 'z%'"
      })
  void cancellingEndsWorkThatWouldNot(String sql) {
    CompletableFuture<Long> running = CompletableFuture.supplyAsync(() -> count(sql));
    while (session.rowsHandled() == 0 && !running.isDone()) {
      LockSupport.parkNanos(1_000_000);
    }
    LockSupport.parkNanos(100_000_000);
    session.cancel();
    assertThatThrownBy(running::join)
        .cause()
        .isInstanceOfSatisfying(
            SqlException.class, error -> assertThat(error.code()).isEqualTo(ErrorCode.CANCELLED));
    assertThat(count("SELECT * FROM thousand")).isEqualTo(1000);
  }

  /** A quadratic join would visit billions of entries for these 200,000 keys. */
  @ParameterizedTest
  @ValueSource(
      strings = {
        "x * 4294967296",
        "x * 1048576 + 1",
        "x::DOUBLE * 1024",
        "x::DECIMAL(38) * 18446744073709551616",
        "'customer number ' || x * 4096",
        "x % 2 * 1000000007"
      })
  void regularOrSkewedKeysTakeLinearWork(String key) {
    session.execute("CREATE TABLE keyed AS SELECT x, " + key + " AS k FROM many");
    long distinct = key.contains("%") ? 2 : 200_000;
    assertThat(count("SELECT k, count(*) FROM keyed GROUP BY k")).isEqualTo(distinct);
    assertLinear(200_000, "SELECT x FROM keyed JOIN (SELECT DISTINCT k FROM keyed) d USING (k)");
    assertLinear(200_000, "SELECT x FROM keyed WHERE k IN (SELECT k FROM keyed WHERE x >= 0)");
    assertLinear(
        0,
        "SELECT x FROM keyed a WHERE NOT EXISTS (SELECT 1 FROM keyed b WHERE a.k = b.k AND a.x + b.x >= 0)");
  }

  private void assertLinear(long rows, String sql) {
    try (RunningQuery query = session.plan(sql, false, new Cancellation())) {
      assertThat(query.drain()).isEqualTo(rows);
      assertThat(chainSteps(query.profile().root())).as(sql).isLessThan(50 * 200_000);
    }
  }

  private static long chainSteps(OperatorProfile operator) {
    return operator.counters().chainSteps.sum()
        + operator.children().stream().mapToLong(ResourceLimitsTest::chainSteps).sum();
  }

  private void assertRunsOutOfMemory(String operator, String sql) {
    // Planning draws each table's sample once, and the table keeps it.
    count("EXPLAIN SELECT * FROM page, thousand WHERE t LIKE '%1' AND thousand.x % 3 = 1");
    long before = engine.memory().used();
    assertThatThrownBy(() -> count(sql))
        .hasMessageContaining(operator)
        .hasMessageContaining("SET memory_limit");
    assertThat(engine.memory().used()).isEqualTo(before);
    assertThat(count("SELECT x FROM thousand ORDER BY x")).isEqualTo(1000);
  }

  private long count(String sql) {
    long rows = 0;
    try (Outcome outcome = session.execute(sql)) {
      for (Rows batch = outcome.next(); batch != null; batch = outcome.next()) {
        rows += batch.rowCount();
      }
    }
    return rows;
  }
}
