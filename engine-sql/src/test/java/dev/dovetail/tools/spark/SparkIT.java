package dev.dovetail.tools.spark;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import dev.dovetail.core.error.Cancellation;
import dev.dovetail.core.error.ErrorCode;
import dev.dovetail.core.error.SqlException;
import dev.dovetail.core.type.SqlType;
import dev.dovetail.exec.task.Workers;
import dev.dovetail.sql.datasets.DataFolder;
import dev.dovetail.sql.datasets.Dataset;
import dev.dovetail.sql.datasets.TpchFiles;
import dev.dovetail.sql.datasets.Workload;
import dev.dovetail.sql.session.Engine;
import dev.dovetail.sql.session.Outcome;
import dev.dovetail.sql.session.Prepared;
import dev.dovetail.sql.session.RowCursor;
import dev.dovetail.sql.session.RunningQuery;
import dev.dovetail.sql.session.SqlSession;
import java.math.BigDecimal;
import java.math.MathContext;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Our plans on a real Spark with two executor processes. {@code ./dev test-spark} runs this. */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class SparkIT {
  /** Keeps Spark on this machine, and its jobs small. */
  static final Map<String, String> LOOPBACK =
      Map.of(
          "spark.driver.host", "127.0.0.1",
          "spark.driver.bindAddress", "127.0.0.1",
          "spark.ui.enabled", "false",
          "spark.sql.shuffle.partitions", "2",
          "spark.driver.extraJavaOptions", "-XX:TieredStopAtLevel=1",
          "spark.executor.extraJavaOptions", "-XX:TieredStopAtLevel=1");

  @TempDir static Path folder;
  private static Engine engine;
  private static SqlSession session;
  private static Spark spark;

  @BeforeAll
  static void start() {
    engine = Engine.open();
    session = engine.connect();
    session.set("join_filters", "off");
    Workers workers = new Workers(2, new Cancellation());
    for (int part = 1; part <= 2; part++) {
      TpchFiles.write(folder, 0.01, new DataFolder.Part(part, 2), engine.storage(), workers);
    }
    try (Engine other = Engine.open()) {
      SqlSession writer = other.connect();
      writer.execute("CALL skewgen(sf = 0.01)");
      TpchFiles.copies(Dataset.SKEW, folder).forEach(writer::execute);
    }
    session.execute(
        """
        COPY (SELECT * FROM (VALUES
          (1, 7, 0.41, 2.5e0, 'it''s', DATE '2020-01-31', TIMESTAMP '2020-03-29 02:30:00.5'),
          (2, -7, 2.50, 3.5e0, 'a\\b ${x}', DATE '1999-12-31', TIMESTAMP '1969-12-31 23:59:59'),
          (3, NULL, -0.30, NULL, 'é' || chr(10), NULL, NULL),
          (4, 2, NULL, -0.5e0, NULL, DATE '2024-02-29', TIMESTAMP '2024-02-29 00:00:00'),
          (5, 2, 7.00, 1e20, '', DATE '2021-01-03', NULL)) v (id, n, price, "a weight", s, d, ts))
        TO '%s'
        """
            .formatted(folder.resolve("t.parquet")));
    DataFolder.views(folder).forEach(session::execute);
    Map<String, String> settings = new HashMap<>(LOOPBACK);
    settings.put("spark.master", "local-cluster[2,1,1024]");
    // Spark is ready only when both executors are.
    settings.put("spark.cores.max", "2");
    settings.put("spark.scheduler.minRegisteredResourcesRatio", "1");
    settings.put("spark.scheduler.maxRegisteredResourcesWaitingTime", "10min");
    // At this scale some inputs are empty, and Spark would drop their joins from its final plan.
    settings.put(
        "spark.sql.adaptive.optimizer.excludedRules",
        "org.apache.spark.sql.execution.adaptive.AQEPropagateEmptyRelation");
    spark = new Spark(session, SparkHome.of(System.getenv("SPARK_HOME")), settings);
    assertThat(ProcessHandle.current().descendants().filter(SparkIT::isExecutor)).hasSize(2);
  }

  @AfterAll
  static void stop() {
    if (spark != null) {
      spark.close();
    }
    engine.close();
  }

  @TestFactory
  Stream<DynamicTest> theWorkloadsGiveOurRowsByOurJoinTrees() {
    return Stream.of(Workload.values())
        .flatMap(workload ->
            IntStream.range(0, workload.queries().size())
                .mapToObj(i ->
                    dynamicTest(
                        workload + " " + (i + 1),
                        () -> {
                          String sql = workload.queries().get(i);
                          try (RunningQuery query = session.plan(sql, false, new Cancellation())) {
                            assertThat(JoinTrees.ofExecuted(check(query, sql).joinTree()))
                                .as(sql)
                                .isEqualTo(JoinTrees.of(query.optimized().query().plan()));
                          }
                        })));
  }

  @TestFactory
  Stream<DynamicTest> whatSparkDoesDifferentlyGivesOurRows() {
    return Stream.of(
            "SELECT n / 2, n % 3, -n, price / 0.1, price / 3 = 0.41 / 3, round(price / 0.4, 2), trunc(price / 0.3), price * price * price * price FROM t ORDER BY id",
            "SELECT price::INTEGER, TRY_CAST(\"a weight\" AS INTEGER), floor(price), ceil(price), round(price, 1), sign(price), n::VARCHAR, price::VARCHAR, ts::VARCHAR FROM t ORDER BY id",
            "SELECT avg(price), avg(n), sum(n::BIGINT * 1000000000000000000), count(DISTINCT n), median(n), stddev(n), string_agg(s, '|' ORDER BY n DESC, id), bool_and(n > 0) FILTER (WHERE id > 3) FROM t",
            "SELECT id FROM t ORDER BY n, id",
            "SELECT id FROM t ORDER BY d DESC LIMIT 3 OFFSET 1",
            "SELECT d + 1, d - DATE '2000-01-01', d + INTERVAL '1' MONTH, ts - INTERVAL '1 day 90 minutes', year(d), dayofweek(d), isodow(d), week(d), hour(ts), date_trunc('month', ts), monthname(d), ts::DATE FROM t ORDER BY id",
            "SELECT s = 'it''s', s LIKE 'a\\b%', s LIKE s, s ILIKE 'IT_S', s || '${x}\\' || chr(10) AS joined, substring(s, n - 2, 3), substr(s, 2), concat(s, id), length(s), strpos(s, 's'), ltrim(s, 'i'), greatest(n, id) AS \"a `b`\" FROM t ORDER BY id",
            "SELECT id, id IN (SELECT n FROM t), n IN (SELECT id FROM t), n > ALL (SELECT u.n FROM t u WHERE u.id < t.id), EXISTS (SELECT 1 FROM t u WHERE u.n = t.id) FROM t ORDER BY id",
            "SELECT id FROM t WHERE n NOT IN (SELECT n FROM t WHERE id > 3) OR id NOT IN (SELECT n FROM t) ORDER BY id",
            "SELECT id FROM t WHERE n NOT IN (SELECT n FROM t WHERE id > 3) ORDER BY id",
            "SELECT id, (SELECT u.s FROM t u WHERE u.n = t.id + 6), (SELECT count(*) FROM t u WHERE u.id < t.n) FROM t ORDER BY id",
            "SELECT id, rank() OVER (ORDER BY n), lag(n, 2, 0) OVER (ORDER BY id), avg(price) OVER (ORDER BY id ROWS 1 PRECEDING), last_value(n IGNORE NULLS) OVER (ORDER BY id), count(*) OVER () FROM t ORDER BY id",
            "SELECT n, d IS NULL, count(*) FROM t GROUP BY ROLLUP (n, d IS NULL) ORDER BY 1, 2, 3",
            "SELECT a.id, v.x FROM t a FULL JOIN (VALUES (2), (9)) v (x) ON a.n = v.x EXCEPT SELECT 1, NULL ORDER BY 1, 2")
        .map(sql ->
            dynamicTest(
                sql,
                () -> {
                  try (RunningQuery query = session.plan(sql, false, new Cancellation())) {
                    check(query, sql);
                  }
                }));
  }

  @Test
  void explainPrintsAQueryThatNeedsNoTablesOfOurs() {
    String sql =
        "SELECT n_name, count(*) FROM nation JOIN t ON n_nationkey = n GROUP BY 1 ORDER BY 1";
    RowCursor explained =
        new RowCursor(session.execute("EXPLAIN (FORMAT SQL, DIALECT spark) " + sql));
    explained.next();
    Spark.Printed printed =
        new Spark.Printed(
            explained.getString(0),
            Spark.Planner.DOVETAIL,
            List.of("name", "count"),
            List.of(SqlType.VARCHAR, SqlType.BIGINT));
    assertThat(rows(Spark.outcomeOf(printed, spark.run(printed, new Cancellation()))))
        .isEqualTo(rows(session.execute(sql)));
  }

  @Test
  void failuresArePlainErrors() {
    assertThatThrownBy(() -> execute("SELECT 1 / (n - 2) FROM t", new Cancellation()))
        .isInstanceOfSatisfying(
            SqlException.class, e -> assertThat(e.code()).isEqualTo(ErrorCode.DIVISION_BY_ZERO))
        .hasMessage("Spark: [DIVIDE_BY_ZERO] Division by zero.");
    assertThatThrownBy(() ->
            execute("SELECT (SELECT u.id FROM t u WHERE u.n = t.id) FROM t", new Cancellation()))
        .isInstanceOfSatisfying(
            SqlException.class, e -> assertThat(e.code()).isEqualTo(ErrorCode.TOO_MANY_ROWS));
    session.execute("CREATE TABLE kept AS SELECT 1 AS x");
    assertThatThrownBy(() -> execute("SELECT * FROM kept", new Cancellation()))
        .hasMessageContaining("in Dovetail's memory");
  }

  /** It comes last, because Spark may replace the executor of a cancelled task. */
  @Test
  @Order(Integer.MAX_VALUE)
  @Timeout(value = 20, unit = TimeUnit.MINUTES)
  void aCancelledJobLeavesRoomForTheNext() {
    Cancellation cancellation = new Cancellation();
    CompletableFuture.delayedExecutor(15, TimeUnit.SECONDS)
        .execute(() -> cancellation.cancel("enough"));
    assertThatThrownBy(() -> execute(SparkCommandsIT.ENDLESS, cancellation)).hasMessage("enough");
    assertThat(rows(execute("SELECT sum(id) FROM t", new Cancellation()))).containsExactly("[15]");
  }

  private static boolean isExecutor(ProcessHandle process) {
    return process.info().commandLine().orElse("").contains("CoarseGrainedExecutorBackend");
  }

  private static Outcome execute(String sql, Cancellation cancellation) {
    return spark.execute(Prepared.of(sql), cancellation);
  }

  private static SparkProcess.Result check(RunningQuery query, String sql) {
    Spark.Printed printed = spark.print(query, Spark.Planner.DOVETAIL, new Cancellation());
    SparkProcess.Result result = spark.run(printed, new Cancellation());
    List<String> actual = rows(Spark.outcomeOf(printed, result));
    List<String> expected = rows(session.execute(sql));
    if (sql.toUpperCase(Locale.ROOT).contains("ORDER BY")) {
      assertThat(actual).as(printed.sql()).isEqualTo(expected);
    } else {
      assertThat(actual).as(printed.sql()).containsExactlyInAnyOrderElementsOf(expected);
    }
    return result;
  }

  /** Doubles count to twelve digits, since Spark rounds at each row of a sum. */
  private static List<String> rows(Outcome outcome) {
    List<String> rows = new ArrayList<>();
    for (RowCursor row = new RowCursor(outcome); row.next(); ) {
      List<Object> values = new ArrayList<>();
      for (int i = 0; i < outcome.names().size(); i++) {
        values.add(
            row.getBoxed(i) instanceof Double number
                ? new BigDecimal(number, new MathContext(12)).doubleValue()
                : row.getString(i));
      }
      rows.add(values.toString());
    }
    return rows;
  }
}
