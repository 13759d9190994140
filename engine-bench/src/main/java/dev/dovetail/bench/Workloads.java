package dev.dovetail.bench;

import dev.dovetail.sql.datasets.TpchQueries;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/** The queries of the two TPC suites. */
final class Workloads {
  private Workloads() {}

  static List<Task> tpch() {
    return IntStream.rangeClosed(1, 22)
        .mapToObj(number -> new Task("Q" + number, TpchQueries.text(number)))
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
      tasks.add(
          new Task(
              "Q" + number, Files.readString(tpcdsFolder().resolve("%02d.sql".formatted(number)))));
    }
    return tasks;
  }
}
