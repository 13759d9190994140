package dev.dovetail.tools.spark;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dovetail.core.error.Cancellation;
import dev.dovetail.exec.task.Workers;
import dev.dovetail.sql.datasets.DataFolder;
import dev.dovetail.sql.datasets.TpchFiles;
import dev.dovetail.sql.session.Engine;
import dev.dovetail.tools.cli.Main;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** The command line with {@code --on spark}, as a process. {@code ./dev test-spark} runs this. */
@Timeout(value = 20, unit = TimeUnit.MINUTES, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class SparkCommandsIT {
  /** It has no aggregate, which the optimizer would move below the joins and so make quick. */
  static final String ENDLESS =
      "SELECT 1 FROM lineitem a, lineitem b, orders c WHERE (a.l_partkey + b.l_suppkey) % c.o_custkey < 0";

  @TempDir static Path folder;
  private Process process;

  @BeforeAll
  static void writeData() {
    try (Engine engine = Engine.open()) {
      TpchFiles.write(
          folder,
          0.01,
          DataFolder.Part.WHOLE,
          engine.storage(),
          new Workers(2, new Cancellation()));
    }
  }

  @AfterEach
  void end() throws InterruptedException {
    process.destroy();
    process.waitFor();
  }

  @Test
  void compareJudgesOurOrdersAndSparksOwn() throws IOException, InterruptedException {
    start("local[2]", "compare", "3", "--runs", "1", "--time-limit", "1200", "--full");
    String output = String.join("\n", process.inputReader().lines().toList());
    assertThat(process.waitFor()).as(output).isZero();
    assertThat(output)
        .contains("Spark 4.", "faster, with filters off", "The joins that Spark executed:")
        .containsPattern("(?m)^  written +\\(.*lineitem")
        .containsPattern("(?m)^  spark +\\(.*lineitem");
  }

  @Test
  void interruptingEndsTheJobAndSpark() throws IOException, InterruptedException {
    start("local[1]", "--format=csv", "-c", "SELECT max(r_name) FROM region", "-c", ENDLESS);
    assertThat(process.inputReader().lines().anyMatch("MIDDLE EAST"::equals)).isTrue();
    List<ProcessHandle> spark = process.children().toList();
    assertThat(spark).isNotEmpty();
    assertThat(process.waitFor(3, TimeUnit.SECONDS)).isFalse();
    new ProcessBuilder("bash", "-c", "kill -INT " + process.pid()).start().waitFor();
    assertThat(process.waitFor()).isEqualTo(130);
    assertThat(spark).noneMatch(ProcessHandle::isAlive);
  }

  @Test
  void aWrongMasterIsOnePlainError() throws IOException, InterruptedException {
    start("nowhere", "tpch", "6");
    List<String> output = process.inputReader().lines().toList();
    assertThat(process.waitFor()).isEqualTo(1);
    assertThat(output)
        .singleElement()
        .asString()
        .startsWith("Error: Spark did not start: ")
        .contains("Master");
  }

  private void start(String master, String... arguments) throws IOException {
    // A process inherits an ignored SIGINT, as from a job in the background, unless it is reset.
    List<String> command =
        new ArrayList<>(
            List.of(
                "env",
                "--default-signal=INT",
                ProcessHandle.current().info().command().orElseThrow()));
    command.addAll(ManagementFactory.getRuntimeMXBean().getInputArguments());
    command.addAll(
        List.of(
            "-Djava.io.tmpdir=" + Files.createTempDirectory(folder, ".tmp"),
            "-cp",
            System.getProperty("java.class.path"),
            Main.class.getName()));
    command.addAll(List.of(arguments));
    command.addAll(List.of("--on", "spark", "--master", master, "--data", folder.toString()));
    SparkIT.LOOPBACK.forEach(
        (name, value) -> command.addAll(List.of("--spark-conf", name + "=" + value)));
    process = new ProcessBuilder(command).redirectErrorStream(true).start();
  }
}
