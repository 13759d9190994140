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
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;

/** Runs the SQL files. {@code -Dslt=TEXT} picks those whose path contains the text. */
class SqlFilesTest {
  private static final List<Variant> EXECUTIONS =
      List.of(Variant.DEFAULT, Variant.TINY_BATCHES, Variant.GENERAL_PATHS);

  /** The executions, and then every way of planning: each join order, and each rewrite off. */
  private static final List<Variant> EXECUTIONS_AND_PLANS =
      Stream.of(
              EXECUTIONS.stream(),
              Stream.of(JoinOrder.values()).map(order -> Variant.of("join_order", order.name())),
              Stream.of(JoinFilters.values()).map(each -> Variant.of("join_filters", each.name())),
              Stream.of(Variant.of("conflict_detector", "false")),
              Optimizer.optionalPasses().stream()
                  .map(pass -> Variant.of("disabled_rewrites", pass)))
          .flatMap(Function.identity())
          .toList();

  @TempDir Path scratch;

  @TestFactory
  List<DynamicTest> ownFiles() throws IOException {
    Path folder = TestFiles.root().resolve("engine-sql/src/test/resources/sql");
    List<Path> planned = List.of(folder.resolve("faults"), folder.resolve("queries/planned"));
    return tests(
        folder,
        file -> planned.stream().anyMatch(file::startsWith) ? EXECUTIONS_AND_PLANS : EXECUTIONS);
  }

  @TestFactory
  List<DynamicTest> faultsOfOtherEngines() throws IOException {
    return tests(
        TestFiles.root().resolve("engine-sql/src/test/resources/sql-cases"),
        _ -> EXECUTIONS_AND_PLANS);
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

  private List<DynamicTest> tests(Path folder, Function<Path, List<Variant>> variants)
      throws IOException {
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
                    for (Variant variant : variants.apply(file)) {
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
