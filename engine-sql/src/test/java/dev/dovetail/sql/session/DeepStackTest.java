package dev.dovetail.sql.session;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dovetail.sql.api.Database;
import dev.dovetail.sql.api.Session;
import dev.dovetail.sql.datasets.TpchQueries;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class DeepStackTest {
  /** Each way in which a statement can nest, by the number of its levels. */
  private static final List<IntFunction<String>> SHAPES =
      List.of(
          n -> "SELECT x" + " + x".repeat(4 * n) + " FROM t",
          n -> "SELECT " + "(".repeat(n) + "x" + ")".repeat(n) + " FROM t",
          n -> "SELECT " + "abs(".repeat(n) + "x" + ")".repeat(n) + " FROM t",
          n -> "SELECT " + "NOT ".repeat(n) + "x = 1 FROM t",
          n -> "SELECT x" + "::BIGINT::INTEGER".repeat(n) + " FROM t",
          n -> "SELECT " + "CASE WHEN x = 1 THEN ".repeat(n) + "x" + " END".repeat(n) + " FROM t",
          n -> "SELECT * FROM " + "(SELECT max(x) AS x FROM ".repeat(n) + "t" + ") t".repeat(n),
          n ->
              "SELECT x" + each(n, ", (SELECT %d + max(u.x) FROM t u WHERE u.x = t.x)") + " FROM t",
          n -> "SELECT x" + each(n, ", rank() OVER (ORDER BY x + %d)") + " FROM t",
          n -> "SELECT t.x FROM t" + each(n, ", t t%d"),
          n -> "SELECT t.x FROM t" + each(n, " LEFT JOIN t t%d ON t%<d.x = t.x"),
          n -> "SELECT x FROM t" + " INTERSECT SELECT x FROM t".repeat(n),
          n -> "SELECT * FROM v" + n);

  @Test
  void everyDepthRunsOnASmallStack() {
    try (Database database = Database.open()) {
      Session session = database.connect();
      session.execute("CREATE TABLE t AS SELECT 1 AS x; CREATE VIEW v0 AS SELECT * FROM t");
      for (int i = 1; i <= 100; i++) {
        session.execute("CREATE VIEW v%d AS SELECT max(x) AS x FROM v%d".formatted(i, i - 1));
      }
      for (IntFunction<String> shape : SHAPES) {
        int deepestOnTheCaller =
            IntStream.iterate(1, n -> n < 100 && !isDeep(shape.apply(n)), n -> n + 1)
                .max()
                .orElse(1);
        for (String sql : List.of(shape.apply(deepestOnTheCaller), shape.apply(100))) {
          CompletableFuture<List<List<Object>>> rows =
              CompletableFuture.supplyAsync(
                  () -> session.execute(sql).toList(),
                  task -> Thread.ofPlatform().stackSize(256 << 10).start(task));
          assertThat(rows).as(sql).succeedsWithin(Duration.ofMinutes(1));
          assertThat(rows.join()).as(sql).hasSize(1);
        }
      }
    }
  }

  @Test
  void ordinaryQueriesAndLongListsStayOnTheCallersThread() {
    assertThat(IntStream.rangeClosed(1, TpchQueries.COUNT).mapToObj(TpchQueries::text))
        .noneMatch(DeepStackTest::isDeep);
    assertThat(isDeep("INSERT INTO t VALUES (0, '(((')" + each(1000, ", (%d, '(((')"))).isFalse();
    assertThat(isDeep("SELECT * FROM t WHERE x IN (0" + each(1000, ", -%d") + ")")).isFalse();
  }

  private static boolean isDeep(String sql) {
    return DeepStack.isNeeded(Prepared.of(sql).parsed().nesting().depth());
  }

  private static String each(int count, String format) {
    return IntStream.range(0, count).mapToObj(format::formatted).collect(Collectors.joining());
  }
}
