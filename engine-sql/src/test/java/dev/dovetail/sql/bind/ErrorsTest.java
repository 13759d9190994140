package dev.dovetail.sql.bind;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.dovetail.core.error.ErrorCode;
import dev.dovetail.core.error.SqlException;
import dev.dovetail.sql.parse.SqlParser;
import dev.dovetail.sql.parse.StatementText;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;

/** In each case, {@code ^} marks where the error must point, and the message follows {@code =>}. */
class ErrorsTest {
  private static final SampleDatabase DATABASE = new SampleDatabase();

  @AfterAll
  static void close() {
    DATABASE.close();
  }

  @TestFactory
  Stream<DynamicTest> syntax() {
    return cases(
        ErrorCode.SYNTAX,
        """
        ^SELEC 1 => did you mean "SELECT"?
        SELECT * FORM ^t => did you mean "FROM"?
        SELECT a FROM t WHER ^a = 1 => did you mean "WHERE"?
        SELECT a, ^, FROM t => at ","
        SELECT a FROM t WHERE^ => end of the statement
        SELECT ^'abc => never closed
        SELECT ^(1 + 2 => never closed
        SELECT 1 ^/* 2 => never closed
        SELECT ^CASE WHEN a THEN 1 => no END
        SELECT CASE WHEN a ^END FROM t => expected THEN
        SELECT ^0x1F => not a number
        SELECT 1 ^2 => at "2"
        SELECT 'a' ^'b' => at "'b'"
        SELECT * ^x FROM t => at "x"
        SELECT abs(a ^b) FROM t => at "b"
        SELECT a FROM t, u WHERE t.a = u.a^(+) => at "("
        SELECT a BETWEEN 1 ^OR 2 FROM t => expected AND
        SELECT a FROM t WHERE ^a IN () => list of values
        SELECT 1 FROM t ^JOIN u => needs ON or USING
        SELECT 1 FROM t ^LEFT JOIN u, u v => needs ON or USING
        SELECT 1 FROM t, u ON ^true => belongs to no join
        SELECT 1 FROM t NATURAL JOIN u ON ^true => belongs to no join
        SELECT 1 FROM t x(p ^int) => at "int"
        SELECT 1 LIMIT 1 ^UNION SELECT 2 => at "UNION"
        SELECT 1 LIMIT 1 ^LIMIT 2 => at "LIMIT"
        SELECT TOP ^1 a FROM t LIMIT 1 => both TOP and LIMIT
        SELECT 1 UNION SELECT ^1, 2 => equally many columns
        VALUES (1), (^1, 2) => 2 values for 1 columns
        INSERT INTO u (a, c) VALUES (^1) => 1 values for 2 columns
        INSERT INTO u VALUES (^1, 2, 3) => 3 values for 2 columns
        SELECT 1 FROM u x(p, q, ^r) => 3 names for 2 columns
        SELECT ^rank() FROM t => needs OVER
        SELECT sum(a) OVER ^w FROM t => no window "w"
        SELECT sum(a) OVER (^ROWS 1 FOLLOWING) FROM t => cannot run from FOLLOWING to CURRENT ROW
        SELECT sum(a) OVER (^RANGE 1 PRECEDING) FROM t => exactly one ORDER BY key
        SELECT ^* => needs a FROM
        DELETE FROM t ^WHER => did you mean "WHERE"?
        CREATE TABLE v (^order INTEGER) => reserved
        CREATE TABLE v (a INTEGER PRIMARY KEY, ^PRIMARY KEY (a)) => only one PRIMARY KEY
        """);
  }

  @TestFactory
  Stream<DynamicTest> whatIsNotSupportedIsRefusedByName() {
    return cases(
        ErrorCode.UNSUPPORTED,
        """
        SELECT 1 FROM t ^ANY JOIN u ON true => ANY JOIN
        SELECT 1 FROM t ^POSITIONAL JOIN u => POSITIONAL
        SELECT a FROM t ^FOR UPDATE => FOR
        SELECT a ^INTO v FROM t => INTO
        SELECT s ^COLLATE "C" FROM t => COLLATE
        SELECT s ^SIMILAR TO 'x' FROM t => SIMILAR
        SELECT a FROM t GROUP BY a ^WITH ROLLUP => WITH ROLLUP
        SELECT ^sum(DISTINCT a) OVER () FROM t => DISTINCT
        SELECT 1 FROM t ^FULL JOIN u ON EXISTS (SELECT 1 WHERE t.a = u.a) => reads both inputs
        SELECT 1 FROM t ^RIGHT JOIN LATERAL (SELECT t.a) x ON true => LATERAL
        SELECT CAST(1 AS ^UUID) => UUID
        SELECT 1::^intger => did you mean "INTEGER"?
        CREATE TABLE v (a INTEGER UNIQUE ^DEFERRABLE) => DEFERRABLE
        CREATE ^SCHEMA s => CREATE SCHEMA
        ^SAVEPOINT s => SAVEPOINT
        EXPLAIN ANALYZE ^DELETE FROM t => only for queries
        """);
  }

  @Test
  void aWellKnownWordIsNotTakenForASlip() {
    for (String sql :
        List.of(
            "SELECT asinh(1)",
            "SELECT skewness(a) FROM t",
            "SELECT lcm(a, b) OVER () FROM t",
            "SELECT abs(DISTINCT a) FROM t",
            "SELECT 1 FROM t GROUPS u",
            "UPSERT INTO t")) {
      assertThatThrownBy(() -> DATABASE.run(sql)).as(sql).hasMessageNotContaining("did you mean");
    }
  }

  @TestFactory
  Stream<DynamicTest> names() {
    return Stream.of(
            cases(
                ErrorCode.UNKNOWN_COLUMN,
                """
                SELECT ^amout FROM (SELECT 1 AS amount) x => did you mean "amount"?
                SELECT ^t.c FROM t, u => no column "c" in "t"
                SELECT ^z + 1, a AS z FROM t => no column "z"
                SELECT ^c FROM t SEMI JOIN u ON t.a = u.a => no column "c"
                SELECT a FROM t ORDER BY ^2 => from 1 to 1
                SELECT 1 FROM t JOIN u USING (^b) => right input
                UPDATE t SET ^bb = 1 => did you mean "b"?
                CREATE INDEX i ON t (^z) => no column "z"
                """),
            cases(
                ErrorCode.UNKNOWN_TABLE,
                """
                WITH sales AS (SELECT 1) SELECT 1 FROM ^sale => did you mean "sales"?
                SELECT ^t.a FROM t x => no table "t"
                SELECT 1 FROM t, (SELECT ^t.a) x => no table "t"
                SELECT 1 FROM ^other.t => no schema
                """),
            cases(
                ErrorCode.UNKNOWN_FUNCTION,
                """
                SELECT ^cuont(a) FROM t => did you mean "count"?
                SELECT ^sum(a, b) FROM t => takes 1 argument
                SELECT ^abs(DISTINCT a) FROM t => need an aggregate
                SELECT 1 FROM ^read_cvs('x') => did you mean "read_csv"?
                """),
            cases(
                ErrorCode.AMBIGUOUS_NAME,
                """
                SELECT ^a FROM t, u => write t.a or u.a
                SELECT a AS z, b AS z FROM t ORDER BY ^z => two columns named
                """),
            cases(
                ErrorCode.DUPLICATE_NAME,
                """
                SELECT 1 FROM t, ^t => two tables named
                CREATE TABLE v (a INTEGER, ^A INTEGER) => named twice
                CREATE VIEW v AS SELECT ^* FROM t, u => named twice
                INSERT INTO u (a, ^a) VALUES (1, 2) => named twice
                """))
        .flatMap(Function.identity());
  }

  @TestFactory
  Stream<DynamicTest> typesAndGrouping() {
    return Stream.of(
            cases(
                ErrorCode.TYPE_MISMATCH,
                """
                SELECT 1 FROM t WHERE a = 1 AND ^s = a => cannot compare VARCHAR with INTEGER
                SELECT 1 FROM t WHERE ^a => needs a BOOLEAN
                SELECT CASE WHEN true THEN 1 END, 2 * - ^CASE WHEN a = 1 THEN a ELSE s END FROM t => cannot mix
                SELECT ^sum(s) FROM t => needs a number
                SELECT ^CASE WHEN a = 1 THEN a ELSE s END FROM t => cannot mix
                SELECT ^a IN (SELECT a, c FROM u) FROM t => 1 values with 2
                SELECT ^CAST(a AS DATE) FROM t => cannot cast
                SELECT 1 LIMIT ^1.5 => whole number
                """),
            cases(
                ErrorCode.INVALID_TEXT,
                """
                SELECT 1 FROM t WHERE ^a = 'one' => one
                INSERT INTO u VALUES (1, ^'two') => for the column "c"
                """),
            cases(
                ErrorCode.GROUPING,
                """
                SELECT count(*), ^b FROM t => "b" must be in GROUP BY
                SELECT b FROM t GROUP BY b HAVING ^s = 'x' => "s" must be in GROUP BY
                SELECT b FROM t GROUP BY b ORDER BY ^s => "s" must be in GROUP BY
                SELECT (SELECT ^s) FROM t GROUP BY b => "s" must be in GROUP BY
                SELECT rank() OVER (ORDER BY ^s) FROM t GROUP BY b => "s" must be in GROUP BY
                SELECT ^s FROM t GROUP BY ROLLUP (a) => "s" must be in GROUP BY
                SELECT 1 FROM t WHERE ^sum(a) > 1 => not allowed in WHERE
                SELECT sum(^max(a)) FROM t => not allowed in the arguments
                SELECT 1 FROM t HAVING ^rank() OVER () = 1 => not allowed in HAVING
                SELECT ^grouping(a) FROM t GROUP BY b => must be in GROUP BY
                SELECT DISTINCT b FROM t ORDER BY ^a => SELECT DISTINCT
                """))
        .flatMap(Function.identity());
  }

  @Test
  void aSecondStatementIsNotDropped() {
    assertThatThrownBy(() -> SqlParser.parse(StatementText.of("SELECT 1; SELECT 2")))
        .hasMessageContaining("another follows");
  }

  @Test
  void emptyTextIsASyntaxError() {
    assertThatThrownBy(() -> SqlParser.parse(StatementText.of("")))
        .isInstanceOf(SqlException.class)
        .hasMessageContaining("expected a statement");
  }

  /** Whatever is dropped, doubled or swapped, the answer is a result or an ordinary error. */
  @Test
  void damagedStatementsNeverReachABug() {
    String[] words =
        """
        WITH w ( k ) AS ( SELECT a FROM u UNION ALL VALUES ( 1 ) ) SELECT DISTINCT t . a , - b :: BIGINT AS z , \
        CASE WHEN s NOT LIKE 'x' ESCAPE '!' THEN count ( * ) ELSE 1 END , rank ( ) OVER ( ORDER BY b DESC ) \
        FROM t LEFT JOIN ( w CROSS JOIN u x ) ON k BETWEEN 1 AND 2 OR b IS NOT NULL , LATERAL ( SELECT * FROM u ) y \
        WHERE ( t . a , b ) IN ( SELECT 1 , 2 ) OR b > ANY ( SELECT 1 ) GROUP BY ROLLUP ( t . a , b , s ) ORDER BY 1 LIMIT 5\
        """
            .split(" ");
    DATABASE.run(String.join(" ", words));
    Random random = new Random(1);
    for (int round = 0; round < 3000; round++) {
      List<String> damaged = new ArrayList<>(List.of(words));
      int place = random.nextInt(words.length);
      damaged.subList(place, Math.min(words.length, place + random.nextInt(4))).clear();
      int source = random.nextInt(words.length);
      damaged.addAll(
          place,
          List.of(words).subList(source, Math.min(words.length, source + random.nextInt(4))));
      String sql = "DESCRIBE " + String.join(" ", damaged);
      try {
        DATABASE.run(sql);
      } catch (SqlException e) {
        assertThat(e.code()).as("%s%n%s", e.getMessage(), sql).isNotEqualTo(ErrorCode.INTERNAL);
        assertThat(e.position()).as(sql).isNotNull();
      }
    }
  }

  private static Stream<DynamicTest> cases(ErrorCode code, String lines) {
    return lines
        .lines()
        .map(line ->
            DynamicTest.dynamicTest(
                line,
                () -> {
                  String[] parts = line.split(" => ");
                  assertThatThrownBy(() -> DATABASE.run(parts[0].replace("^", "")))
                      .isInstanceOfSatisfying(
                          SqlException.class,
                          error -> {
                            assertThat(error.getMessage()).contains(parts[1]);
                            assertThat(error.code()).isEqualTo(code);
                            assertThat(error.position().column())
                                .isEqualTo(parts[0].indexOf('^') + 1);
                          });
                }));
  }
}
