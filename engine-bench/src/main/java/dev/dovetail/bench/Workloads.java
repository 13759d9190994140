package dev.dovetail.bench;

import dev.dovetail.sql.datasets.Workload;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/** The queries of the two TPC suites and of the skew workload. */
final class Workloads {
  private Workloads() {}

  static List<Task> tpch() {
    return of(Workload.TPCH);
  }

  static List<Task> of(Workload workload) {
    List<String> queries = workload.queries();
    return IntStream.range(0, queries.size())
        .mapToObj(i -> new Task("Q" + (i + 1), queries.get(i)))
        .toList();
  }

  static Path tpcdsFolder() {
    return Path.of(System.getProperty("dovetail.shared", "../shared"), "tpcds", "queries");
  }

  static List<Task> tpcds() throws IOException {
    if (!Files.isDirectory(tpcdsFolder())) {
      throw new IOException(
          "expected the TPC-DS queries, 01.sql to 99.sql, in "
              + tpcdsFolder()
              + "; DOVETAIL_SHARED names the shared folder");
    }
    List<Task> tasks = new ArrayList<>();
    for (int number = 1; number <= 99; number++) {
      String sql = Files.readString(tpcdsFolder().resolve("%02d.sql".formatted(number)));
      tasks.add(new Task("Q" + number, sql, "", withExactRounding(sql)));
    }
    return tasks;
  }

  /**
   * DuckDB rounds the double of a quotient, so 41 / 40.0 becomes 1.02 where 1.03 is right. Results
   * are therefore compared on a form that first makes the quotient a decimal. Empty if nothing is
   * rounded.
   */
  private static String withExactRounding(String sql) {
    String exact = sql.replaceAll("round\\((.*), ?2\\)", "round(CAST($1 AS DECIMAL(30,12)), 2)");
    return exact.equals(sql) ? "" : exact;
  }
}
