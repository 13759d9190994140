package dev.dovetail.sql.bind;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dovetail.core.error.SqlException;
import dev.dovetail.sql.script.TestFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Every query of TPC-DS and the Join Order Benchmark binds, over empty tables. */
class BenchmarkQueriesTest {
  @Test
  void tpcds() throws IOException {
    Path folder = TestFiles.shared("tpcds");
    assertThat(
            describeAll(
                files(folder.resolve("schema"), ".*"), files(folder.resolve("queries"), ".*")))
        .hasSize(99)
        .doesNotContain("");
  }

  @Test
  void joinOrderBenchmark() throws IOException {
    Path folder = TestFiles.shared("job");
    assertThat(describeAll(files(folder, "schema"), files(folder, "\\d+.")))
        .hasSize(113)
        .doesNotContain("");
  }

  private static List<String> describeAll(List<Path> schemas, List<Path> queries)
      throws IOException {
    List<String> descriptions = new ArrayList<>();
    try (SampleDatabase database = new SampleDatabase()) {
      for (Path schema : schemas) {
        database.run(Files.readString(schema));
      }
      for (Path query : queries) {
        try {
          descriptions.add(database.run("DESCRIBE " + Files.readString(query)));
        } catch (SqlException e) {
          throw new AssertionError(query.getFileName() + ": " + e.describe(), e);
        }
      }
    }
    return descriptions;
  }

  private static List<Path> files(Path folder, String pattern) throws IOException {
    try (Stream<Path> files = Files.list(folder)) {
      return files
          .filter(file -> file.getFileName().toString().matches(pattern + "\\.sql"))
          .sorted()
          .toList();
    }
  }
}
