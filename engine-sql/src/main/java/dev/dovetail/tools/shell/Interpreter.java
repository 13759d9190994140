package dev.dovetail.tools.shell;

import dev.dovetail.core.error.Cancellation;
import dev.dovetail.core.error.ErrorCode;
import dev.dovetail.core.error.SqlException;
import dev.dovetail.core.error.Suggestions;
import dev.dovetail.sql.parse.ScriptSplitter;
import dev.dovetail.sql.parse.StatementText;
import dev.dovetail.sql.session.Outcome;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.Locale;
import java.util.Set;

/** Runs an entry's statements and dot commands, until one fails. */
final class Interpreter {
  private static final int DEEPEST_READ = 16;
  private static final Set<String> TAGS_WITH_COUNT =
      Set.of("INSERT", "UPDATE", "DELETE", "COPY", "CALL");

  private final Host host;
  private int filesBeingRead;
  private boolean quit;

  Interpreter(Host host) {
    this.host = host;
  }

  boolean hasQuit() {
    return quit;
  }

  void run(String script, Cancellation cancellation) {
    for (Part part : Part.split(script)) {
      cancellation.check();
      if (quit) {
        return;
      }
      if (part.isCommand()) {
        runCommand(part.text(), cancellation);
      } else {
        ScriptSplitter.split(part.text(), cancellation)
            .forEach(statement -> acknowledge(host.run(statement, cancellation)));
      }
    }
  }

  private void acknowledge(Outcome outcome) {
    long rows = outcome.updateCount();
    if (rows > 0 || TAGS_WITH_COUNT.contains(outcome.tag())) {
      host.note(
          String.format(Locale.ROOT, "%s: %,d row%s", outcome.tag(), rows, rows == 1 ? "" : "s"));
    } else if (!outcome.hasRows()) {
      host.note(outcome.tag());
    }
  }

  private void runCommand(String line, Cancellation cancellation) {
    String[] words = line.split("\\s+", 2);
    String argument = words.length == 1 ? "" : words[1].replaceAll("^(['\"])(.*)\\1$", "$2");
    String choice = argument.toLowerCase(Locale.ROOT);
    DotCommand command = DotCommand.find(words[0]);
    if (command == null) {
      throw mistake(
          "there is no command \""
              + words[0]
              + "\"; .help lists them"
              + Suggestions.didYouMean(words[0], DotCommand.words()));
    }
    switch (command) {
      case TABLES -> host.print(new Listings(host.session()).tables(argument));
      case SCHEMA -> host.printText(new Listings(host.session()).schema(argument));
      case MODE -> {
        require(host.modes().contains(choice), ".mode " + String.join("|", host.modes()));
        host.setMode(choice);
      }
      case MAXROWS -> {
        require(choice.matches("all|[1-9][0-9]{0,17}"), command.usage());
        host.setMaxRows(choice.equals("all") ? Long.MAX_VALUE : Long.parseLong(choice));
      }
      case TIMER -> {
        require(choice.matches("on|off"), command.usage());
        host.setTimer(choice.equals("on"));
      }
      case READ -> {
        require(!argument.isEmpty(), command.usage());
        read(argument, cancellation);
      }
      case SAVE, OPEN -> {
        require(!argument.isEmpty(), command.usage());
        String sql =
            "%s DATABASE '%s'"
                .formatted(
                    command == DotCommand.SAVE ? "EXPORT" : "IMPORT", argument.replace("'", "''"));
        acknowledge(host.run(StatementText.of(sql), cancellation));
      }
      case HELP -> host.printText(DotCommand.help());
      case QUIT -> quit = true;
    }
  }

  private void read(String file, Cancellation cancellation) {
    if (filesBeingRead == DEEPEST_READ) {
      throw mistake(".read is nested " + DEEPEST_READ + " deep; does " + file + " read itself?");
    }
    filesBeingRead++;
    try {
      run(
          host.read(
              Path.of(
                  file.startsWith("~/")
                      ? System.getProperty("user.home") + file.substring(1)
                      : file)),
          cancellation);
    } catch (InvalidPathException e) {
      throw mistake("cannot read " + file + ": " + e.getReason());
    } finally {
      filesBeingRead--;
    }
  }

  private static void require(boolean valid, String usage) {
    if (!valid) {
      throw mistake("expected " + usage);
    }
  }

  private static SqlException mistake(String message) {
    return new SqlException(ErrorCode.INVALID_ARGUMENT, message);
  }
}
