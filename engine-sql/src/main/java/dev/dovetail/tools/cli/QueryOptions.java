package dev.dovetail.tools.cli;

import dev.dovetail.core.error.Cancellation;
import dev.dovetail.sql.parse.ScriptSplitter;
import dev.dovetail.sql.parse.StatementText;
import dev.dovetail.sql.session.Outcome;
import dev.dovetail.sql.session.Prepared;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** {@code -c}, {@code -f} and {@code --sf}, for the subcommands that study a query. */
final class QueryOptions {
  /** A query, and the statements that prepare for it. */
  record Script(List<StatementText> setUp, String query) {
    /** Prints no rows, but reads them, as a statement's errors come with its rows. */
    void prepare(Workbench workbench) {
      for (StatementText statement : setUp) {
        try (Outcome outcome =
            workbench.session().execute(Prepared.of(statement), List.of(), new Cancellation())) {
          Stream.generate(outcome::next).takeWhile(Objects::nonNull).forEach(_ -> {});
        } finally {
          workbench.progress().clear();
        }
      }
    }
  }

  @Option(
      names = {"-c", "--command"},
      paramLabel = "SQL",
      description = "In place of N: a query, after any statements that prepare for it.")
  private @Nullable String command;

  @Option(
      names = {"-f", "--file"},
      paramLabel = "FILE",
      description = "The same, from a file.")
  private @Nullable Path file;

  @Option(
      names = "--sf",
      paramLabel = "SF",
      description = "The workload's scale factor; for its own queries, 1 by default.")
  private @Nullable Double scale;

  /** How many of {@code -c} and {@code -f} were given. */
  int scriptCount() {
    return (command == null ? 0 : 1) + (file == null ? 0 : 1);
  }

  @Nullable Path file() {
    return file;
  }

  /** The script that was given. The verb is the subcommand's, for an error message. */
  Script script(String verb) {
    List<StatementText> statements =
        ScriptSplitter.split(
            file != null ? Main.readScript(file) : Objects.requireNonNull(command));
    if (statements.isEmpty()) {
      throw new UsageException("there is no query to " + verb);
    }
    return new Script(statements.subList(0, statements.size() - 1), statements.getLast().text());
  }

  /** Opens the database. Without a script the queries are a workload's, and need its tables. */
  Workbench open(Main main) {
    if (scale != null || scriptCount() == 0) {
      main.options().loadWorkload(scale);
    }
    return main.open();
  }
}
