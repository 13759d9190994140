package dev.dovetail.sql.script;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import dev.dovetail.core.optimizer.Optimizer;
import dev.dovetail.core.settings.JoinFilters;
import dev.dovetail.core.settings.JoinOrder;
import dev.dovetail.sql.script.ScriptRun.Variant;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;

/** Runs the SQL files. {@code -Dslt=TEXT} picks those whose path contains the text. */
class SqlFilesTest {
  private static final List<Variant> EXECUTIONS =
      List.of(Variant.DEFAULT, Variant.TINY_BATCHES, Variant.GENERAL_PATHS);

  @TempDir Path scratch;

  @TestFactory
  List<DynamicTest> ownFiles() throws IOException {
    return tests(TestFiles.root().resolve("engine-sql/src/test/resources/sql"), EXECUTIONS);
  }

  @TestFactory
  List<DynamicTest> faultsOfOtherEngines() throws IOException {
    List<Variant> variants = new ArrayList<>(EXECUTIONS);
    Stream.of(JoinOrder.values())
        .forEach(order -> variants.add(Variant.of("join_order", order.name())));
    Stream.of(JoinFilters.values())
        .forEach(filters -> variants.add(Variant.of("join_filters", filters.name())));
    variants.add(Variant.of("conflict_detector", "false"));
    Optimizer.optionalPasses().forEach(pass -> variants.add(Variant.of("disabled_rewrites", pass)));
    return tests(TestFiles.root().resolve("engine-sql/src/test/resources/sql-cases"), variants);
  }

  @Test
  void theRunnerNoticesEachKindOfFailure() {
    SqlScript script =
        SqlScript.parse(
            "inline",
            """
            query I
            SELECT 1
            ----
            2

            statement error division
            SELECT 1

            statement error overflow
            SELECT 1 / 0

            statement ok
            SELECT missing

            skipif dovetail
            statement ok
            nonsense
            """);
    ScriptRun run = ScriptRun.of(script, ResultStyle.ROWS, Variant.DEFAULT, scratch);
    assertThat(run.wrong()).hasSize(3);
    assertThat(run.refused()).hasSize(1);
  }

  private List<DynamicTest> tests(Path folder, List<Variant> variants) throws IOException {
    try (Stream<Path> files = Files.walk(folder)) {
      return files
          .filter(file ->
              file.toString().endsWith(".slt")
                  && file.toString().contains(System.getProperty("slt", "")))
          .sorted()
          .map(file ->
              dynamicTest(
                  folder.relativize(file).toString(),
                  () -> {
                    SqlScript script = SqlScript.read(file);
                    for (Variant variant : variants) {
                      ScriptRun.of(
                              script,
                              ResultStyle.ROWS,
                              variant,
                              Files.createTempDirectory(scratch, "run"))
                          .assertPassed(0);
                    }
                  }))
          .toList();
    }
  }
}
