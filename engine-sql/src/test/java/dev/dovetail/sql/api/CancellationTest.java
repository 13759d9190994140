package dev.dovetail.sql.api;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.dovetail.core.error.Cancellation;
import dev.dovetail.core.error.ErrorCode;
import dev.dovetail.core.error.SqlException;
import dev.dovetail.core.type.SqlType;
import dev.dovetail.exec.function.UserFunction;
import dev.dovetail.sql.session.Engine;
import dev.dovetail.sql.session.SqlSession;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.arrow.vector.IntVector;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Each loop that may run long must look at the flag itself. No clock is involved: the session is
 * cancelled as the named loop looks for the second time, so a loop that does not look runs to its
 * end, and fails the test.
 */
class CancellationTest {
  private static final Engine ENGINE = Engine.open();
  @TempDir static Path folder;
  private final SqlSession session = ENGINE.connect();

  /** Cancels the session from within a class, or a method given as {@code Class.method}. */
  private final class Tripwire extends Cancellation {
    private final String place;
    private final AtomicInteger looks = new AtomicInteger();

    Tripwire(String place) {
      this.place = place;
    }

    @Override
    public void check() {
      if (StackWalker.getInstance()
              .walk(frames -> isPlace(frames.map(StackWalker.StackFrame::toStackTraceElement)))
          && looks.incrementAndGet() == 2) {
        session.cancel();
      }
      super.check();
    }

    boolean isPlace(Stream<StackTraceElement> stack) {
      StackTraceElement caller =
          stack
              .filter(frame -> !frame.getMethodName().matches("check|checkCancelled"))
              .findFirst()
              .orElseThrow();
      return (caller.getFileName().replace("java", "") + caller.getMethodName() + ".")
          .startsWith(place + ".");
    }
  }

  /** With one thread, no other can notice the flag first. */
  @BeforeEach
  void useOneThread() {
    session.execute("SET threads = 1");
  }

  @BeforeAll
  static void createTables() {
    ENGINE
        .connect()
        .execute(
            """
            CREATE TABLE digit AS SELECT * FROM (VALUES (0), (1), (2), (3), (4), (5), (6), (7), (8), (9)) d(x);
            CREATE TABLE t AS SELECT x, x::BIGINT * 2654435761 %% 4294967291 * 1000003 AS k, 'a long shared beginning ' || x %% 7 || md5(x::VARCHAR) AS s
              FROM (SELECT a.x * 1000 + b.x * 100 + c.x * 10 + d.x AS x FROM digit a, digit b, digit c, digit d) n;
            CREATE VIEW pair AS SELECT 1 AS x UNION ALL SELECT 2;
            COPY t TO '%1$s/t.csv';
            COPY t TO '%1$s/u.csv';
            COPY digit TO '%1$s/a.tsv';
            COPY digit TO '%1$s/b.tsv';
            COPY digit TO '%1$s/c.tsv';
            COPY t TO '%1$s/t.arrow'
            """
                .formatted(folder));
  }

  @AfterAll
  static void nothingLeaks() {
    ENGINE.close();
    assertThat(ENGINE.memory().used()).isZero();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      quoteCharacter = '"',
      textBlock =
          """
          ScriptSplitter; ; SELECT 1
          Tokens.read; ; SELECT 1
          Tokens.get; ; SELECT 1
          Grammar; ; SELECT 1 + 2
          Budget; ; SELECT 1, 2
          Budget; ; SELECT * FROM pair
          Typing.adapt; ; SELECT x IN (1, 2, 3) FROM digit
          Typing.cast; ; SELECT x IN (1, 2, 3) FROM digit
          Optimizer; ; SELECT 1
          FoldConstants; ; SELECT 1 + 2, 3 + 4
          JoinGraph; ; SELECT x FROM digit a JOIN digit b USING (x) JOIN digit c USING (x)
          Greedy; join_order = 'greedy'; SELECT x FROM digit a JOIN digit b USING (x) JOIN digit c USING (x)
          DpSub; join_order = 'dpsub'; SELECT x FROM digit a JOIN digit b USING (x) JOIN digit c USING (x)
          NodeCompiler; ; SELECT x + 1 FROM digit
          RoundsSource; ; WITH RECURSIVE r(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM r WHERE n < 9) SELECT max(n) FROM r
          ValuesRows; ; VALUES (1), (2)
          RowSorter; fast_paths = false; SELECT k FROM t ORDER BY k
          RowSorter.drain; ; SELECT s FROM t ORDER BY s
          RadixSort; ; SELECT s FROM t ORDER BY s
          HashChainIndex; ; SELECT a.x FROM t a JOIN t b ON a.k = b.k
          Partitions; ; SELECT rank() OVER (ORDER BY x), sum(x) OVER (ORDER BY x) FROM digit
          WindowSink; batch_size = 2; SELECT rank() OVER (ORDER BY x) FROM digit
          SlidingBag; ; SELECT median(x) OVER (ORDER BY x) FROM digit
          Navigation; ; SELECT string_agg(x::VARCHAR, ',') OVER (ORDER BY x) FROM digit
          DelimitedFiles.<init>; ; SELECT * FROM 'FOLDER/*.tsv'
          DelimitedFiles; ; SELECT * FROM 'FOLDER/t.csv'
          Glob; ; SELECT * FROM 'FOLDER/*.tsv'
          FileImport; ; SELECT * FROM 'FOLDER/*.tsv'
          BatchIndex; ; SELECT * FROM 'FOLDER/t.arrow'
          TableScanSource; ; SELECT x FROM 'FOLDER/t.csv' WHERE s LIKE '%nowhere%'
          """)
  void theLoopEndsTheStatement(String place, String setting, String query) {
    if (setting != null) {
      session.execute("SET " + setting);
    }
    assertStopsIn(place, query.replace("FOLDER", folder.toString()));
  }

  @Test
  void copyFromAFileEnds() {
    assertCancelled(
        () -> session.execute("COPY t FROM '" + folder + "/t.csv'", new Tripwire("TableBuilder")));
  }

  @ParameterizedTest
  @ValueSource(strings = {"csv", "csv.gz", "json", "parquet", "arrow"})
  void writingOneLongValueEndsAndLeavesNoFile(String format, @TempDir Path empty) {
    String sql = "COPY (SELECT repeat('ab', 1500000)) TO '" + empty.resolve("long." + format) + "'";
    assertCancelled(() -> session.execute(sql, new Tripwire("CancellableOutput")));
    assertThat(empty).isEmptyDirectory();
  }

  @Test
  void theSearchOfALargeJoinGraphEnds() {
    assertStopsIn(
        "DpHyp",
        IntStream.range(0, 30)
            .mapToObj(i -> " JOIN digit d%d ON d%d.x < d%d.x".formatted(i + 1, i, i + 1))
            .collect(joining("", "SELECT d0.x FROM digit d0", "")));
  }

  @Test
  void oneBatchInAVeryLongConditionEnds() {
    assertStopsIn(
        "Terms",
        IntStream.range(0, 300)
            .mapToObj(i -> "x * x = x + " + i)
            .collect(joining(" OR ", "SELECT ", " AS found FROM t")));
  }

  @Test
  void everyWayInCanBeCancelledWhileItParses() {
    assertCancelled(() -> session.plan("SELECT 1", false, new Tripwire("Tokens.read")));
    assertCancelled(() -> session.execute("SELECT 1", List.of(), new Tripwire("Tokens.read")));
    assertCancelled(() -> session.execute("SELECT 1", List.of(), new Tripwire("ScriptSplitter")));
  }

  /** The binder folds the list's calls one by one, and the first of them cancels. */
  @Test
  void jdbcCancelsAStatementThatIsBeingBound() throws SQLException {
    AtomicInteger calls = new AtomicInteger();
    try (Database database = Database.open("cancelled");
        Connection connection = DriverManager.getConnection("jdbc:dovetail:memory:cancelled");
        Statement statement = connection.createStatement()) {
      database.register(
          UserFunction.ofDeterministic(
              "stop",
              List.of(SqlType.INTEGER),
              SqlType.INTEGER,
              (arguments, rowCount, allocator) -> {
                calls.incrementAndGet();
                statement.cancel();
                IntVector nulls = new IntVector("stop", allocator);
                nulls.setValueCount(rowCount);
                return nulls;
              }));
      assertThatThrownBy(() -> statement.execute("SELECT 0 IN (stop(1), stop(2), stop(3))"))
          .isInstanceOfSatisfying(
              SQLException.class, error -> assertThat(error.getSQLState()).isEqualTo("57014"));
      assertThat(calls).hasValue(1);
    }
  }

  private void assertStopsIn(String place, String query) {
    // Planning draws each table's sample once, and the table keeps it.
    session.execute("EXPLAIN " + query).close();
    long before = ENGINE.memory().used();
    Tripwire tripwire = new Tripwire(place);
    try {
      SqlException error =
          assertCancelled(() -> session.execute("CREATE TABLE made AS " + query, tripwire));
      assertThat(tripwire.isPlace(Arrays.stream(error.getStackTrace())))
          .as("thrown by " + place)
          .isTrue();
      assertThat(ENGINE.memory().used()).isEqualTo(before);
      assertThatThrownBy(() -> session.execute("SELECT * FROM made"))
          .hasMessageContaining("no table");
    } finally {
      session.execute("DROP TABLE IF EXISTS made");
    }
  }

  /** The message must be the bare reason, by which JDBC tells a timeout. */
  private static SqlException assertCancelled(ThrowingCallable statement) {
    SqlException error =
        (SqlException) assertThatThrownBy(statement).isInstanceOf(SqlException.class).actual();
    assertThat(error.describe()).isEqualTo("the statement was cancelled");
    assertThat(error.code()).isEqualTo(ErrorCode.CANCELLED);
    return error;
  }
}
