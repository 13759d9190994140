package dev.dovetail.bench;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.jar.JarFile;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Runs the launcher and the jar as an archive holds them. It lives here to come after the jar's
 * build.
 */
class LauncherTest {
  private static final Path ROOT = Path.of(System.getProperty("dovetail.root", ".."));
  private static final Path JAR = ROOT.resolve("engine-sql/target/dovetail.jar");

  @BeforeEach
  void needsTheJar() {
    assumeTrue(Files.exists(JAR), "the jar is made by mvn package");
  }

  @Test
  void runsQuietlyThroughALinkFromAFolderWithSpaces(@TempDir Path temporary) throws Exception {
    Path folder = Files.createDirectory(temporary.resolve("my tools"));
    Files.copy(JAR, folder.resolve("dovetail.jar"));
    Files.copy(
        ROOT.resolve("dovetail"), folder.resolve("dovetail"), StandardCopyOption.COPY_ATTRIBUTES);
    Path link =
        Files.createSymbolicLink(temporary.resolve("link"), Path.of("my tools", "dovetail"));
    ProcessBuilder command =
        new ProcessBuilder(
            link.toString(),
            "--format",
            "csv",
            "-c",
            "CREATE TABLE t AS SELECT 6 AS x; SELECT x * 7 AS y FROM t WHERE x > 0");
    command.environment().put("DOVETAIL_AOT", "off");
    Process process = command.redirectErrorStream(true).start();
    assertThat(process.getInputStream()).hasContent("y\n42");
    assertThat(process.waitFor()).isZero();
  }

  @Test
  void theJarHasTheDriverAndNoBenchmarkCode() throws IOException {
    try (JarFile jar = new JarFile(JAR.toFile())) {
      assertThat(jar.stream().map(entry -> entry.getName()))
          .contains("META-INF/services/java.sql.Driver")
          .noneMatch(name -> name.startsWith("org/duckdb") || name.startsWith("org/openjdk/jmh"));
    }
  }
}
