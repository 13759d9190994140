package dev.dovetail.sql.api;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dovetail.core.error.SqlException;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Runs long text in a JVM that ends at its first OutOfMemoryError, as many servers do. */
class SmallHeapTest {
  private static final List<String> TOO_LONG =
      List.of(
          "SELECT repeat('x', 90000000)",
          "SELECT length(lpad('', 90000000, 'x'))",
          "SELECT length(repeat('x', 20000000) || x) FROM t",
          "SELECT length(translate(repeat('ab', 12000000 + x), 'a', 'é')) FROM t",
          "SELECT repeat('a', 9000000), repeat('b', 9000000), repeat('c', 9000000), repeat('d', 9000000), repeat('e', 9000000), repeat('f', 9000000), repeat('g', 9000000)",
          "CREATE TABLE copied AS SELECT repeat('x', 1000000) || a.x || b.x || c.x FROM t a, t b, t c");

  static void main(String[] arguments) {
    try (Database database = Database.open()) {
      Session session = database.connect();
      session.execute("CREATE TABLE t AS SELECT * FROM (VALUES (1), (2), (3), (4), (5), (6)) v(x)");
      for (String limit : List.of("20MB", "80%")) {
        session.execute("SET memory_limit = '" + limit + "'");
        for (String sql : TOO_LONG) {
          try {
            IO.println(session.execute(sql).toList().size() + " rows from " + sql);
          } catch (SqlException e) {
            IO.println(e.code());
          }
        }
      }
    }
  }

  @Test
  void longTextReachesALimitBeforeItExhaustsTheHeap() throws IOException {
    Process child =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-Xmx128m",
                "-XX:+UseG1GC",
                "-XX:+ExitOnOutOfMemoryError",
                "-XX:TieredStopAtLevel=1",
                "--add-opens=java.base/java.nio=ALL-UNNAMED",
                "--sun-misc-unsafe-memory-access=allow",
                "-cp",
                System.getProperty("java.class.path"),
                getClass().getName())
            .redirectErrorStream(true)
            .start();
    assertThat(child.inputReader().lines().toList())
        .hasSize(2 * TOO_LONG.size())
        .containsOnly("OUT_OF_MEMORY");
  }
}
