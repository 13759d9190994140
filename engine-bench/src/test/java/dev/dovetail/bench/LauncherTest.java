package dev.dovetail.bench;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.lang.classfile.ClassFile;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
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

  private static final String TABLE_QUERY =
      "CREATE TABLE t AS SELECT 6 AS x; SELECT x * 7 AS y FROM t WHERE x > 0";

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
        new ProcessBuilder(link.toString(), "--format", "csv", "-c", TABLE_QUERY);
    command.environment().put("DOVETAIL_AOT", "off");
    Process process = command.redirectErrorStream(true).start();
    assertThat(process.getInputStream()).hasContent("y\n42");
    assertThat(process.waitFor()).isZero();
  }

  @Test
  void theJarRunsByItselfWithoutAWarning() throws Exception {
    assertThat(java("-jar", JAR.toString(), "--format", "csv", "-c", TABLE_QUERY))
        .isEqualTo("y\n42\n");
  }

  @Test
  void aJvmThatDeniesUnsafeIsToldWhichFlagToChange() throws Exception {
    assertThat(
            java("--sun-misc-unsafe-memory-access=deny", "-jar", JAR.toString(), "-c", TABLE_QUERY))
        .contains("--sun-misc-unsafe-memory-access=allow in place of =deny")
        .hasLineCount(1);
  }

  /**
   * This JVM pretends to be older, and the class file's version shows that a real one gets as far.
   */
  @Test
  void anOldJavaIsToldTheVersionNeeded(@TempDir Path folder) throws Exception {
    Path program =
        Files.writeString(
            folder.resolve("Old.java"),
            """
            void main() {
              System.setProperty("java.specification.version", "1.8");
              dev.dovetail.tools.cli.Start.main(new String[0]);
            }
            """);
    assertThat(java("-cp", JAR.toString(), program.toString()))
        .isEqualTo("Dovetail needs Java 25 or newer, but this is Java 8.\n");
    try (JarFile jar = new JarFile(JAR.toFile())) {
      String entry =
          jar.getManifest().getMainAttributes().getValue("Main-Class").replace('.', '/') + ".class";
      assertThat(
              ClassFile.of()
                  .parse(jar.getInputStream(jar.getEntry(entry)).readAllBytes())
                  .majorVersion())
          .isEqualTo(ClassFile.JAVA_8_VERSION);
    }
  }

  @Test
  void onlyArrowAndTheNativeCodecsKeepTheirNamesInTheJar() throws IOException {
    String kept =
        "dev/dovetail|dovetail/shaded|org/apache/arrow|org/xerial/snappy|com/github/luben|net/jpountz|com/aayushatharva";
    try (JarFile jar = new JarFile(JAR.toFile())) {
      assertThat(jar.stream().map(entry -> entry.getName()).filter(name -> name.endsWith(".class")))
          .isNotEmpty()
          .allMatch(name -> name.matches("(META-INF/versions/\\d+/)?(" + kept + ")/.*"));
    }
  }

  private static String java(String... arguments) throws IOException {
    ProcessBuilder command =
        new ProcessBuilder(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.command().addAll(List.of(arguments));
    return new String(
        command.redirectErrorStream(true).start().getInputStream().readAllBytes(),
        StandardCharsets.UTF_8);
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
