package dev.dovetail.sql.bind;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.dovetail.core.error.ErrorCode;
import dev.dovetail.core.error.SqlException;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

/** Long statements work, and deep or exploding ones are refused by a stated limit. */
class LimitsTest {
  private static final SampleDatabase DATABASE = new SampleDatabase();

  @AfterAll
  static void close() {
    DATABASE.close();
  }

  private static String repeat(int count, String pattern, String separator) {
    return IntStream.range(0, count)
        .mapToObj(i -> pattern.replace("#", String.valueOf(i)).replace("@", String.valueOf(i + 1)))
        .collect(Collectors.joining(separator));
  }

  private static String nest(int depth, String open, String core, String close) {
    return open.repeat(depth) + core + close.repeat(depth);
  }

  private static DynamicTest gives(String rows, String sql) {
    return DynamicTest.dynamicTest(
        sql.substring(0, 70), () -> assertThat(DATABASE.run(sql)).isEqualTo(rows));
  }

  private static DynamicTest refused(String sql) {
    return DynamicTest.dynamicTest(
        sql.substring(0, 40),
        () ->
            assertThatThrownBy(() -> DATABASE.run(sql))
                .isInstanceOfSatisfying(
                    SqlException.class,
                    error -> {
                      assertThat(error.getMessage()).contains("at most");
                      assertThat(error.code()).isEqualTo(ErrorCode.TOO_COMPLEX);
                    }));
  }

  @TestFactory
  Stream<DynamicTest> longStatementsWork() {
    return Stream.of(
        gives("3", "SELECT count(*) FROM t WHERE " + repeat(10_000, "a = #", " OR ")),
        gives("0", "SELECT count(*) FROM t WHERE " + repeat(10_000, "a <> #", " AND ")),
        gives("3", "SELECT count(*) FROM t WHERE a IN (" + repeat(10_000, "#", ", ") + ")"),
        gives(
            "10000",
            "SELECT count(*) FROM (VALUES " + repeat(10_000, "(#, -#.5, 'x#')", ", ") + ") v"),
        gives("1000", "SELECT count(*) FROM (" + repeat(1_000, "SELECT #", " UNION ") + ") v"),
        gives("6", "SELECT sum(CASE a " + repeat(1_000, "WHEN # THEN #", " ") + " END) FROM t"),
        gives("3", "SELECT count(*) FROM t t0 " + repeat(255, "JOIN t t@ ON t#.a = t@.a", " ")),
        gives("1", "SELECT " + "- ".repeat(10_000) + "1"));
  }

  @TestFactory
  Stream<DynamicTest> nestingWithinTheLimitsWorks() {
    return Stream.of(
        gives("2400", "SELECT sum(" + repeat(400, "a", " + ") + ") FROM t"),
        gives("1", "SELECT " + nest(128, "(", "1", ")")),
        gives("1", "SELECT " + nest(128, "CASE WHEN 1 = 1 THEN ", "1", " END")),
        gives("1", "SELECT " + nest(100, "(SELECT ", "1", ")")),
        gives("1", nest(128, "SELECT * FROM (", "SELECT 1", ") x")),
        gives("1", nest(128, "(", "SELECT 1", ")")),
        gives("3", "SELECT count(*) FROM " + nest(128, "(", "t", ")")),
        gives("2", "SELECT count(" + nest(60, "nullif(", "a", ", 2)") + ") FROM t"),
        gives(
            "3",
            "SELECT count(*) FROM t WHERE " + nest(60, "(", "a > 0", ") BETWEEN true AND true")),
        gives(
            "1",
            "WITH w0 AS (SELECT 1 AS k), "
                + repeat(40, "w@ AS (SELECT x.k FROM w# x JOIN w# y USING (k))", ", ")
                + " SELECT * FROM w40"));
  }

  @TestFactory
  Stream<DynamicTest> nestingPastTheLimitsIsRefused() {
    return Stream.of(
        refused("SELECT " + nest(100_000, "(", "1", ")")),
        refused("SELECT " + nest(129, "CASE WHEN true THEN ", "1", " END")),
        refused("SELECT " + "NOT ".repeat(20_000) + "true"),
        refused("SELECT true" + " IS NULL".repeat(20_000)),
        refused("SELECT " + repeat(20_000, "1", " + ")),
        refused("SELECT " + repeat(20_000, "1", " * ")),
        refused("SELECT " + repeat(20_000, "'a'", " || ")),
        refused("SELECT 1" + "::INT".repeat(20_000)),
        refused("SELECT 1 FROM " + repeat(20_000, "t t#", ", ")),
        refused("SELECT 1 FROM t" + repeat(20_000, " JOIN t t#", "") + " ON true".repeat(20_000)),
        refused("SELECT " + repeat(2_000, "(SELECT 1)", ", ")),
        refused(repeat(2_000, "SELECT 1 UNION SELECT 2", " EXCEPT ")),
        refused(repeat(2_000, "SELECT 1", " EXCEPT ")),
        refused("SELECT 1 FROM t GROUP BY CUBE (" + repeat(40, "a + #", ", ") + ")"),
        refused(
            "WITH w0 AS (SELECT 1), "
                + repeat(2_000, "w@ AS (SELECT * FROM w#)", ", ")
                + " SELECT * FROM w2000"),
        refused(
            "SELECT (WITH w0 AS (SELECT a), "
                + repeat(40, "w@ AS (SELECT x.a FROM w# x, w# y)", ", ")
                + " SELECT * FROM w40) FROM t"),
        refused(
            "CREATE VIEW u0 AS SELECT 1 AS k; "
                + repeat(40, "CREATE VIEW u@ AS SELECT k FROM u# UNION SELECT k FROM u#", "; ")),
        refused(
            "CREATE VIEW v0 AS SELECT 1 AS k; "
                + repeat(40, "CREATE VIEW v@ AS SELECT x.k FROM v# x, v# y", "; ")));
  }
}
