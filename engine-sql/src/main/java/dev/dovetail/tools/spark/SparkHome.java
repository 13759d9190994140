package dev.dovetail.tools.spark;

import dev.dovetail.core.error.ErrorCode;
import dev.dovetail.core.error.SqlException;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.spi.ToolProvider;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** An installation of Spark, and how to start our driver program on it. */
public record SparkHome(Path folder) {
  private static final String DRIVER = "SparkDriver";

  /**
   * The installation that the variable {@code SPARK_HOME} names.
   *
   * @throws SqlException if it names none
   */
  public static SparkHome of(@Nullable String variable) {
    if (variable == null || variable.isEmpty()) {
      throw new SqlException(
          ErrorCode.IO,
          "--on spark needs Apache Spark 4: unpack it from spark.apache.org/downloads.html, and set SPARK_HOME to its folder");
    }
    SparkHome home = new SparkHome(Path.of(variable));
    if (!Files.isRegularFile(home.submit())
        || home.jars().stream().noneMatch(jar -> jar.matches(".*spark-sql_[\\d.]+-4\\.[^/]*"))) {
      throw new SqlException(
          ErrorCode.IO,
          "SPARK_HOME is "
              + variable
              + ", which does not hold Spark 4 with its bin/spark-submit and jars");
    }
    return home;
  }

  /** Compiles the driver into a scratch folder, and prepares the command that submits it. */
  ProcessBuilder driver(Map<String, String> settings, Path scratch) throws IOException {
    // Ctrl-C must reach only Dovetail, whose shell cancels one statement with it and goes on.
    List<String> command =
        new ArrayList<>(
            List.of("bash", "-c", "trap '' INT; exec \"$@\"", "spark", submit().toString()));
    settings.forEach((name, value) -> command.addAll(List.of("--conf", name + "=" + value)));
    command.addAll(
        List.of(
            "--deploy-mode",
            "client",
            "--name",
            "Dovetail",
            "--class",
            DRIVER,
            compile(scratch).toString()));
    ProcessBuilder builder = new ProcessBuilder(command);
    // Our launcher points JAVA_HOME at Java 25, on which Spark 4.1 does not run.
    String javaHome = System.getenv("SPARK_JAVA_HOME");
    if (javaHome != null) {
      builder.environment().put("JAVA_HOME", javaHome);
    }
    builder.environment().put("SPARK_HOME", folder.toAbsolutePath().toString());
    return builder;
  }

  private Path compile(Path scratch) throws IOException {
    Path source = scratch.resolve(DRIVER + ".java");
    try (InputStream text = SparkHome.class.getResourceAsStream(DRIVER + ".java")) {
      Files.copy(Objects.requireNonNull(text), source);
    }
    String classes = scratch.resolve("classes").toString();
    Path jar = scratch.resolve("dovetail-driver.jar");
    String classPath = String.join(File.pathSeparator, jars());
    run(
        "javac",
        "--release",
        "17",
        "-proc:none",
        "-nowarn",
        "-cp",
        classPath,
        "-d",
        classes,
        source.toString());
    run("jar", "--create", "--file", jar.toString(), "-C", classes, ".");
    return jar;
  }

  private void run(String tool, String... arguments) {
    StringWriter output = new StringWriter();
    PrintWriter printer = new PrintWriter(output);
    ToolProvider provider =
        ToolProvider.findFirst(tool)
            .orElseThrow(() ->
                new SqlException(
                    ErrorCode.IO, "--on spark needs a whole JDK, but this Java has no " + tool));
    if (provider.run(printer, printer, arguments) != 0) {
      throw new SqlException(
          ErrorCode.IO,
          "Dovetail's driver does not compile with the Spark in " + folder + ":\n" + output);
    }
  }

  private Path submit() {
    return folder.resolve("bin/spark-submit");
  }

  private List<String> jars() {
    try (Stream<Path> files = Files.list(folder.resolve("jars"))) {
      return files.map(Path::toString).filter(file -> file.endsWith(".jar")).sorted().toList();
    } catch (IOException _) {
      return List.of();
    }
  }
}
