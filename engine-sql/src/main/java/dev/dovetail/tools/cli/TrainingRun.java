package dev.dovetail.tools.cli;

import dev.dovetail.tools.shell.Shell;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import org.jline.terminal.Terminal;
import org.jline.terminal.impl.DumbTerminal;

/**
 * Uses every part of the command line once, on small data. The launcher has the JVM record this run
 * in the start-up cache, from which later runs take their classes and lambdas ready made.
 */
final class TrainingRun {
  private TrainingRun() {}

  /** Writes its files in the folder, and returns the worst exit status. */
  static int run(Console console, Path folder) {
    Console quiet = console.withOutput(Writer.nullWriter());
    try {
      String script = writeScript(Files.createDirectories(folder)).toString();
      List<List<String>> commands =
          List.of(
              List.of("-f", script),
              List.of("tpch", "--sf", "0.01"),
              // The tables were perhaps generated above, and now come from their cache.
              List.of("explain", "5", "--sf", "0.01", "--runs", "1", "--costs"),
              List.of("compare", "5", "--sf", "0.01", "--runs", "1"),
              List.of("learn"),
              List.of("--format", "csv", "--timer", "-c", "SELECT 1"),
              List.of("--format", "json", "-c", "SELECT 1"));
      int status = 0;
      for (List<String> command : commands) {
        status = Math.max(status, Main.run(quiet, command.toArray(String[]::new)));
      }
      typeIntoShell(quiet, "SELECT 1;\n.tables\n");
      return status;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static Path writeScript(Path folder) throws IOException {
    try (InputStream in =
        Objects.requireNonNull(TrainingRun.class.getResourceAsStream("training.sql"))) {
      String script = new String(in.readAllBytes(), StandardCharsets.UTF_8);
      return Files.writeString(
          folder.resolve("training.sql"),
          script.replace("__TMP__", folder.toString().replace("'", "''")));
    }
  }

  private static void typeIntoShell(Console console, String keys) throws IOException {
    InputStream keyboard = new ByteArrayInputStream(keys.getBytes(StandardCharsets.UTF_8));
    try (Workbench workbench = Workbench.open(console, new CommonOptions());
        Terminal terminal = new DumbTerminal(keyboard, OutputStream.nullOutputStream())) {
      new Shell(new ShellHost(workbench), terminal, null).run();
    }
  }
}
