package dev.dovetail.sql.parse;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dovetail.core.error.ErrorCode;
import dev.dovetail.core.error.SqlException;
import dev.dovetail.sql.datasets.TpchQueries;
import dev.dovetail.sql.session.Engine;
import dev.dovetail.sql.session.SqlSession;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** Cuts and garbles statements character by character, and runs them on empty tables. */
class SqlTextFuzzTest {
  private static final int ROUNDS = Integer.getInteger("dovetail.rounds", 4000);
  private static final List<String> SPLINTERS =
      List.of(
          "'",
          "\"",
          "/*",
          "*/",
          "--",
          "\n\n\n",
          "\n/\n",
          ";",
          "(",
          ")",
          ",",
          ".",
          "::",
          "?",
          "-",
          "*",
          "=",
          "||",
          "\\",
          "\0",
          "`",
          "[",
          "{",
          "$1",
          "@",
          "1e999",
          "99999999999999999999999999999999999999999",
          "é",
          "\uD83D",
          "\uFEFF",
          " NOT ",
          " NULL ",
          " AS ",
          " JOIN ",
          " IN ",
          " INTERVAL ");
  private static final List<String> OTHER_STATEMENTS =
      List.of(
          "CREATE TABLE IF NOT EXISTS \"a.b\" (id INT PRIMARY KEY, d DECIMAL(9, 2) NOT NULL, s CHAR(3))",
          "CREATE OR REPLACE VIEW v (n) AS SELECT /* a /* b */ */ 'it''s' -- c\n",
          "INSERT INTO \"a.b\" (id, d) VALUES (- - 1, 1.10e0), (2, CAST('3' AS DECIMAL(4)))",
          "UPDATE \"a.b\" SET d = d + .5, s = NULL WHERE id IS NOT DISTINCT FROM 1",
          "DELETE FROM \"a.b\" WHERE (id, d) NOT IN (VALUES (1, 2))",
          "EXPLAIN (ANALYZE, FORMAT JSON) SELECT * FROM nation LEFT ANTI JOIN region ON n_regionkey = r_regionkey",
          "SELECT sum(n_regionkey) FILTER (WHERE true) OVER (ORDER BY n_name NULLS FIRST ROWS BETWEEN 1 PRECEDING AND CURRENT ROW) FROM nation",
          "(SELECT 1 UNION ALL SELECT 2) INTERSECT SELECT length(trim(BOTH 'x' FROM 'y')) ORDER BY 1 FETCH FIRST 2 ROWS ONLY",
          "SET join_order TO 'greedy'; SHOW ALL; RESET join_order; DESCRIBE nation; DROP VIEW IF EXISTS v");

  @Test
  @Timeout(value = 300, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
  void damagedTextGivesRowsOrAUsersError() {
    Random random = new Random(Long.getLong("dovetail.seed", 1));
    int accepted = 0;
    List<String> bugs = new ArrayList<>();
    try (Engine engine = Engine.open()) {
      SqlSession session = engine.connect();
      session.execute("CALL dbgen(sf = 0)");
      OTHER_STATEMENTS.forEach(sql -> session.execute(sql).close());
      for (int round = 0; round < ROUNDS; round++) {
        String sql =
            random.nextInt(3) == 0
                ? TpchQueries.text(1 + random.nextInt(22))
                : OTHER_STATEMENTS.get(random.nextInt(OTHER_STATEMENTS.size()));
        for (int wounds = 1 + random.nextInt(2); wounds > 0; wounds--) {
          sql = damage(sql, random);
        }
        try {
          assertThat(Syntax.spans(sql)).allMatch(span -> span.start() < span.end());
          session.execute(sql).close();
          accepted++;
        } catch (SqlException e) {
          String shown = e.describe();
          if (e.code() == ErrorCode.INTERNAL) {
            bugs.add(shown + " for " + sql);
          }
        }
      }
    }
    assertThat(bugs).isEmpty();
    assertThat(accepted).isBetween(ROUNDS / 50, ROUNDS / 2);
  }

  private static String damage(String sql, Random random) {
    int from = random.nextInt(sql.length() + 1);
    int to = Math.min(sql.length(), from + random.nextInt(12));
    return sql.substring(0, from)
        + switch (random.nextInt(4)) {
          case 0 -> "";
          case 1 -> sql.substring(to);
          case 2 -> sql.substring(from, to) + sql.substring(from);
          default -> SPLINTERS.get(random.nextInt(SPLINTERS.size())) + sql.substring(from);
        };
  }
}
