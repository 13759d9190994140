package dev.dovetail.sql.bind;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;

/** What the SQL files under {@code sql/binding} cannot express. */
class BinderTest {
  private static final SampleDatabase DATABASE = new SampleDatabase();

  @AfterAll
  static void close() {
    DATABASE.close();
  }

  @Test
  void blankLinesEndNothing() {
    assertThat(DATABASE.run("SELECT a FROM t\n\n\n\nWHERE a = 2")).isEqualTo("2");
    assertThat(DATABASE.run("SELECT 10\n/\n5")).isEqualTo("2");
    assertThat(DATABASE.run("SELECT 1 +\ngo\nFROM (SELECT 2 AS go) x")).isEqualTo("3");
  }

  @Test
  void aVolatileOperandIsEvaluatedOnce() {
    String rows = " FROM t, t t1, t t2, t t3, t t4, t t5";
    assertThat(
            DATABASE.run(
                "SELECT count(CASE random() < 0.5 WHEN true THEN 1 WHEN false THEN 1 END)" + rows))
        .isEqualTo("729");
    assertThat(
            DATABASE.run(
                "SELECT count(*)"
                    + rows
                    + " WHERE random() BETWEEN 0.6 AND 0.4 OR nullif(random() < 0.5, true)"))
        .isEqualTo("0");
  }

  @Test
  void parametersAreCountedInTheOrderOfTheText() {
    assertThat(
            DATABASE.run(
                "SELECT ?, (SELECT ?), a FROM t WHERE s = ? ORDER BY a LIMIT ?", 7, 8, "y", 1))
        .isEqualTo("7,8,2");
  }

  @Test
  void columnsAreNamedByAliasOrColumnOrText() {
    assertThat(
            DATABASE.names(
                "SELECT t.a, b AS \"B b\", sum(a)\n  OVER (), CAST(a AS TEXT), (SELECT 1), a = 1 IS TRUE FROM t"))
        .containsExactly(
            "a", "B b", "sum(a) OVER ()", "CAST(a AS TEXT)", "(SELECT 1)", "a = 1 IS TRUE");
  }

  @Test
  void statementsChangeTables() {
    try (SampleDatabase database = new SampleDatabase()) {
      database.run(
          """
          INSERT INTO t (s, a) VALUES (5, '4'), ('z', 5.0);
          INSERT INTO t (a) (SELECT c FROM u WHERE c = 40);
          UPDATE t x SET b = a, a = (SELECT c + 1 FROM u WHERE u.a = x.a) WHERE s IS NOT DISTINCT FROM '5';
          DELETE FROM t WHERE b = 10 OR a IN (SELECT c FROM u)
          """);
      assertThat(database.run("SELECT * FROM t ORDER BY a")).isEqualTo("3,NULL,y;5,NULL,z;41,4,5");
    }
  }

  @Test
  void viewsSeeOnlyTheCatalog() {
    try (SampleDatabase database = new SampleDatabase()) {
      database.run(
          "CREATE VIEW v (k) AS SELECT a, c FROM u; CREATE VIEW w AS SELECT max(k) AS k FROM v");
      assertThat(database.run("WITH u AS (SELECT 1) SELECT count(c) FROM v JOIN w USING (k)"))
          .isEqualTo("1");
      assertThatThrownBy(() -> database.run("CREATE OR REPLACE VIEW v AS SELECT * FROM w"))
          .hasMessageContaining("defined by itself");
      assertThatThrownBy(() -> database.run("DROP TABLE u; SELECT * FROM w"))
          .hasMessageContaining("in the view \"v\": there is no table \"u\"");
    }
  }
}
