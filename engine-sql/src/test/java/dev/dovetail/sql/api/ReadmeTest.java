package dev.dovetail.sql.api;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dovetail.sql.script.TestFiles;
import dev.dovetail.sql.session.Version;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Compiles and runs the README's Java example, as a reader would. */
class ReadmeTest {
  @TempDir Path folder;

  @Test
  void theExamplePrintsWhatItsCommentsSay() throws Exception {
    List<String> promised =
        example()
            .lines()
            .filter(line -> line.contains("// prints "))
            .map(line -> line.split("// prints ")[1])
            .toList();
    assertThat(promised).isNotEmpty();
    assertThat(
            run(
                    "--add-opens=java.base/java.nio=ALL-UNNAMED",
                    "--sun-misc-unsafe-memory-access=allow")
                .lines())
        .isEqualTo(promised);
  }

  @Test
  void aMissingFlagIsNamed() throws Exception {
    assertThat(run()).contains("needs the JVM flag --add-opens=java.base/java.nio=ALL-UNNAMED");
  }

  @Test
  void theVersionIsThatOfTheBuild() throws IOException {
    assertThat(TestFiles.root().resolve("pom.xml"))
        .content()
        .contains("\n  <version>" + Version.TEXT + "</version>");
  }

  private static String example() throws IOException {
    return Files.readString(TestFiles.root().resolve("README.md"))
        .split("```java\n")[1]
        .split("```")[0];
  }

  private String run(String... flags) throws IOException, InterruptedException {
    List<String> command =
        new ArrayList<>(
            List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:TieredStopAtLevel=1"));
    command.addAll(List.of(flags));
    command.addAll(
        List.of(
            "-cp",
            System.getProperty("java.class.path"),
            Files.writeString(folder.resolve("Example.java"), example()).toString()));
    Process process = new ProcessBuilder(command).redirectErrorStream(true).start();
    String output = new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
    process.waitFor();
    return output;
  }
}
