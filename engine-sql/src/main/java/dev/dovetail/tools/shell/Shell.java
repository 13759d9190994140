package dev.dovetail.tools.shell;

import dev.dovetail.core.error.Cancellation;
import dev.dovetail.core.error.ErrorCode;
import dev.dovetail.core.error.SqlException;
import dev.dovetail.sql.session.Version;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Objects;
import org.jline.reader.EndOfFileException;
import org.jline.reader.LineReader;
import org.jline.reader.LineReaderBuilder;
import org.jline.reader.UserInterruptException;
import org.jline.terminal.Terminal;
import org.jline.terminal.TerminalBuilder;
import org.jspecify.annotations.Nullable;

/** Reads entries from a terminal and runs them. A failed or cancelled one does not end it. */
public final class Shell {
  private static final int DEFAULT_MAX_ROWS = 100;
  private static final int COLUMNS_IF_UNKNOWN = 120;

  private final Host host;
  private final Terminal terminal;
  private final LineReader reader;
  private final Interpreter interpreter;

  /** Entries are remembered in {@code history}, or if that is null only until the shell ends. */
  public Shell(Host host, Terminal terminal, @Nullable Path history) {
    this.host = host;
    this.terminal = terminal;
    this.interpreter = new Interpreter(host);
    this.reader =
        LineReaderBuilder.builder()
            .terminal(terminal)
            .appName("dovetail")
            .parser(new EntryParser())
            .highlighter(new SqlHighlighter())
            .completer(new SqlCompleter(host))
            .variable(LineReader.SECONDARY_PROMPT_PATTERN, "      ... ")
            .variable(LineReader.HISTORY_SIZE, 5000)
            // Left on, it would take the ! of != and any backslash for its own.
            .option(LineReader.Option.DISABLE_EVENT_EXPANSION, true)
            .option(LineReader.Option.CASE_INSENSITIVE, true)
            .option(LineReader.Option.COMPLETE_MATCHER_TYPO, false)
            .option(LineReader.Option.INSERT_TAB, true)
            .build();
    if (history != null) {
      reader.setVariable(LineReader.HISTORY_FILE, history);
    }
  }

  /** Runs a shell on this process's terminal. */
  public static void runOnSystemTerminal(Host host) {
    try (Terminal terminal =
        TerminalBuilder.builder()
            .system(true)
            .dumb(true)
            .graphemeCluster(false)
            .encoding(StandardCharsets.UTF_8)
            .build()) {
      new Shell(host, terminal, historyFile()).run();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Returns at {@code .quit} or the end of input. */
  public void run() {
    host.setMaxRows(DEFAULT_MAX_ROWS);
    host.note("Dovetail " + Version.TEXT + ". End a statement with ; or type .help");
    while (!interpreter.hasQuit()) {
      try {
        execute(reader.readLine("dovetail> "));
      } catch (UserInterruptException e) {
        if (e.getPartialLine().isEmpty()) {
          host.note("To leave, type .quit or press Ctrl-D.");
        }
      } catch (EndOfFileException _) {
        return;
      }
    }
  }

  private void execute(String entry) {
    Cancellation cancellation = new Cancellation();
    // The reader has its own handler while a line is edited, and then puts this one back.
    terminal.handle(Terminal.Signal.INT, _ -> cancellation.cancel("cancelled"));
    int columns = terminal.getSize().getColumns();
    host.setColumns(columns > 0 ? columns : COLUMNS_IF_UNKNOWN);
    try {
      interpreter.run(entry, cancellation);
    } catch (SqlException e) {
      host.note(e.code() == ErrorCode.CANCELLED ? "\nCancelled." : "Error: " + e.describe());
    }
  }

  /** Statements may quote private data, so only its owner can read a new history file. */
  private static @Nullable Path historyFile() {
    String chosen = System.getenv("DOVETAIL_HISTORY");
    if ("off".equals(chosen)) {
      return null;
    }
    try {
      String home =
          Objects.requireNonNullElse(System.getenv("HOME"), System.getProperty("user.home"));
      Path file = chosen == null ? Path.of(home, ".dovetail_history") : Path.of(chosen);
      if (!Files.exists(file)) {
        Files.createFile(file);
        if (file.getFileSystem().supportedFileAttributeViews().contains("posix")) {
          Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rw-------"));
        }
      }
      return Files.isRegularFile(file) && Files.isWritable(file) ? file : null;
    } catch (IOException | InvalidPathException _) {
      return null;
    }
  }
}
