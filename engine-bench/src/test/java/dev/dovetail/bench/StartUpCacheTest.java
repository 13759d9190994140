package dev.dovetail.bench;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.FileTime;
import java.util.Arrays;
import java.util.concurrent.TimeUnit;
import java.util.jar.Attributes;
import java.util.jar.JarEntry;
import java.util.jar.JarOutputStream;
import java.util.jar.Manifest;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Runs the real launcher and JVM on a jar of one class, whose cache is quick to make. */
class StartUpCacheTest {
  private static final Path ROOT = Path.of(System.getProperty("dovetail.root", ".."));

  /** The JVM then refuses to start without its cache. */
  private static final String REQUIRE_CACHE = "-XX:AOTMode=on";

  @TempDir static Path home;

  public static final class Greeter {
    public static void main(String[] arguments) {
      System.out.println("hello");
    }
  }

  @BeforeAll
  static void install() throws Exception {
    Files.copy(
        ROOT.resolve("dovetail"), home.resolve("dovetail"), StandardCopyOption.COPY_ATTRIBUTES);
    Manifest manifest = new Manifest();
    manifest.getMainAttributes().put(Attributes.Name.MANIFEST_VERSION, "1.0");
    manifest.getMainAttributes().put(Attributes.Name.MAIN_CLASS, Greeter.class.getName());
    String entry = Greeter.class.getName().replace('.', '/') + ".class";
    try (JarOutputStream jar =
            new JarOutputStream(Files.newOutputStream(home.resolve("dovetail.jar")), manifest);
        InputStream bytes = Greeter.class.getResourceAsStream("/" + entry)) {
      jar.putNextEntry(new JarEntry(entry));
      bytes.transferTo(jar);
    }
    assertThat(launch(REQUIRE_CACHE)).startsWith("Preparing").endsWith("hello\n");
  }

  @ParameterizedTest
  @CsvSource({
    "classes.aot, true",
    "classes.aot, false",
    "dovetail.jar, true",
    "dovetail.jar, false"
  })
  void aDamagedCacheIsMadeAgain(String name, boolean truncate) throws Exception {
    Path file = cacheFolder().resolve(name);
    FileTime time = Files.getLastModifiedTime(file);
    byte[] bytes = Files.readAllBytes(file);
    bytes[bytes.length / 2] ^= 1;
    file.toFile().setWritable(true);
    Files.write(file, truncate ? Arrays.copyOf(bytes, bytes.length / 2) : bytes);
    Files.setLastModifiedTime(file, time);
    assertThat(launch(REQUIRE_CACHE))
        .startsWith("The start-up cache is damaged")
        .endsWith("hello\n");
    assertThat(launch(REQUIRE_CACHE)).isEqualTo("hello\n");
  }

  /** The lock names this JVM, which is alive but has not taken it. */
  @ParameterizedTest
  @CsvSource({"%d", "%d 1"})
  void aLockThatNamesAnUnrelatedProcessIsBroken(String holder) throws Exception {
    Files.delete(cacheFolder().resolve("ready"));
    Files.createSymbolicLink(
        home.resolve("jvm/lock"), Path.of(holder.formatted(ProcessHandle.current().pid())));
    assertThat(launch(REQUIRE_CACHE)).startsWith("Preparing").endsWith("hello\n");
  }

  @Test
  void aLiveHolderIsWaitedFor() throws Exception {
    String script =
        """
        source ./dovetail
        slowly() { touch started; sleep 1; echo first; }
        bash -c "source ./dovetail; $(declare -f slowly); locked ./held slowly" &
        until [ -e started ]; do sleep 0.1; done
        locked ./held echo second
        """;
    assertThat(run(new ProcessBuilder("bash", "-c", script)))
        .containsSubsequence("first", "second");
  }

  /** Told to use any machine code that it finds, the JVM must find none. */
  @Test
  void theCacheHoldsNoCodeForOneProcessor() throws Exception {
    assertThat(launch(REQUIRE_CACHE + " -XX:+AOTAdapterCaching -Xlog:aot+codecache*=debug"))
        .contains("AOT Code Cache is empty")
        .endsWith("hello\n");
  }

  private static Path cacheFolder() throws IOException {
    try (Stream<Path> folders = Files.list(home.resolve("jvm"))) {
      return folders.filter(Files::isDirectory).findFirst().orElseThrow();
    }
  }

  private static String launch(String jvmOptions) throws Exception {
    ProcessBuilder command = new ProcessBuilder(home.resolve("dovetail").toString());
    command.environment().put("JAVA_HOME", System.getProperty("java.home"));
    command.environment().put("DOVETAIL_CACHE", home.toString());
    command.environment().put("DOVETAIL_AOT", "on");
    command.environment().put("DOVETAIL_JAVA_OPTS", jvmOptions);
    return run(command);
  }

  private static String run(ProcessBuilder command) throws Exception {
    Path output = home.resolve("output");
    Process process =
        command
            .directory(home.toFile())
            .redirectErrorStream(true)
            .redirectOutput(output.toFile())
            .start();
    try {
      assertThat(process.waitFor(2, TimeUnit.MINUTES)).as("the launcher ends").isTrue();
    } finally {
      process.destroy();
    }
    assertThat(process.exitValue()).as(Files.readString(output)).isZero();
    return Files.readString(output);
  }
}
