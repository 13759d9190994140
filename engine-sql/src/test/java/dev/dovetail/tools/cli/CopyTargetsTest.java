package dev.dovetail.tools.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** COPY TO in a process of its own, with the redirections and signals of a real shell. */
@EnabledOnOs({OS.LINUX, OS.MAC})
class CopyTargetsTest {
  @TempDir private Path folder;

  /** Runs a shell script in which {@code "$@"} is the command line, ready for a script of SQL. */
  private Process start(String shell, String sql) throws IOException {
    List<String> command = new ArrayList<>(List.of("sh", "-c", shell, "sh"));
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    ManagementFactory.getRuntimeMXBean().getInputArguments().stream()
        .filter(argument -> argument.matches("--(add-|enable-native|sun-misc).*"))
        .forEach(command::add);
    command.addAll(
        List.of(
            "-XX:TieredStopAtLevel=1",
            "-cp",
            System.getProperty("java.class.path"),
            Main.class.getName(),
            "--format",
            "csv",
            "-c",
            sql));
    return new ProcessBuilder(command).directory(folder.toFile()).start();
  }

  private static String copy(int value, String target) {
    return "COPY (SELECT %d) TO '%s' (HEADER false);".formatted(value, target);
  }

  @Test
  void descriptorsAreWrittenToAndNeverReplaced() throws Exception {
    for (String name : List.of("out", "err", "extra", "input")) {
      Files.writeString(folder.resolve(name), "earlier\n");
    }
    Files.createSymbolicLink(folder.resolve("link.csv"), Path.of("/dev/stdout"));
    Files.createSymbolicLink(folder.resolve("descriptors"), Path.of("/dev/fd"));
    String sql =
        copy(1, "/dev/stdout")
            + copy(2, "link.csv")
            + copy(3, "/dev/stderr")
            + copy(4, "/dev/fd/3")
            + copy(5, "descriptors/3")
            + copy(6, "/dev/fd/4");
    assertThat(start("\"$@\" >> out 2>> err 3>> extra 4< input", sql).waitFor()).isEqualTo(1);
    assertThat(folder.resolve("out")).hasContent("earlier\n1\n2\n");
    assertThat(folder.resolve("err"))
        .content()
        .startsWith("earlier\n")
        .contains("\n3\n", "cannot write '/dev/fd/4': it is not open for writing");
    assertThat(folder.resolve("extra")).hasContent("earlier\n4\n5\n");
    assertThat(folder.resolve("input")).hasContent("earlier\n");
    assertThat(folder.resolve("link.csv")).isSymbolicLink();
  }

  @Test
  void rowsKeepTheirPlaceAmongOtherOutputAndGoThroughPipes() throws Exception {
    String sql =
        "SELECT 1 AS a;"
            + copy(2, "/dev/stdout")
            + "SELECT 3 AS b;"
            + copy(4, "pipe")
            + copy(5, "/dev/fd/3");
    String shell = "mkfifo pipe; cat pipe > named & \"$@\" 3>&1 > out | cat > unnamed; wait";
    assertThat(start(shell, sql).waitFor(60, TimeUnit.SECONDS)).isTrue();
    assertThat(folder.resolve("out")).content().matches("a\n1\n2\n+b\n3\n");
    assertThat(folder.resolve("named")).hasContent("4\n");
    assertThat(folder.resolve("unnamed")).hasContent("5\n");
  }

  /** Ctrl-C ends the JVM in the same way, but a test run in the background cannot receive it. */
  @Test
  void aSignalLeavesTheEarlierFileAndNoOther() throws Exception {
    Files.writeString(folder.resolve("out.csv"), "earlier");
    Process process =
        start(
            "exec \"$@\"",
            """
            CREATE TABLE d AS SELECT * FROM (VALUES (0), (1), (2), (3), (4), (5), (6), (7), (8), (9)) v(x);
            COPY (SELECT a.x FROM d a, d b, d c, d e, d f, d g, d h, d i, d j) TO 'out.csv'\
            """);
    try {
      while (process.isAlive() && folder.toFile().list().length == 1) {
        Thread.sleep(10);
      }
    } finally {
      process.destroy();
    }
    assertThat(process.waitFor()).isEqualTo(128 + 15);
    assertThat(folder.toFile().list()).containsExactly("out.csv");
    assertThat(folder.resolve("out.csv")).hasContent("earlier");
  }

  @Test
  void aCodecThatCannotLoadBlamesTheTemporaryFolder() throws Exception {
    Files.writeString(folder.resolve("file"), "");
    String shell = "JAVA_TOOL_OPTIONS=-Djava.io.tmpdir=file/tmp \"$@\" 2> err";
    assertThat(start(shell, "COPY (SELECT 1) TO 'f.parquet'").waitFor()).isEqualTo(1);
    assertThat(folder.resolve("err"))
        .content()
        .contains("the SNAPPY codec cannot load in the temporary folder 'file/tmp'")
        .doesNotContain("corrupt");
    assertThat(folder.resolve("f.parquet")).doesNotExist();
  }
}
