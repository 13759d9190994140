package dev.dovetail.tools.cli;

import dev.dovetail.core.error.Cancellation;
import dev.dovetail.core.error.ErrorCode;
import dev.dovetail.core.error.SqlException;
import dev.dovetail.sql.parse.StatementText;
import dev.dovetail.sql.session.Outcome;
import dev.dovetail.sql.session.SqlSession;
import dev.dovetail.tools.shell.Host;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;

/** Lends the command line's printers and options to the shell. */
record ShellHost(Workbench workbench) implements Host {
  @Override
  public SqlSession session() {
    return workbench.session();
  }

  @Override
  public Outcome run(StatementText statement, Cancellation cancellation) {
    try {
      return workbench.run(statement, cancellation);
    } finally {
      workbench.console().flush();
    }
  }

  @Override
  public void print(Outcome outcome) {
    workbench.print(outcome);
  }

  @Override
  public void printText(String text) {
    text.lines().map(TerminalText::escape).forEach(workbench.console()::println);
    workbench.console().flush();
  }

  @Override
  public void note(String message) {
    workbench.console().note(message);
  }

  @Override
  public String read(Path file) {
    try {
      return Main.readScript(file);
    } catch (UsageException e) {
      throw new SqlException(ErrorCode.IO, String.valueOf(e.getMessage()), e);
    }
  }

  @Override
  public void setColumns(int terminalWidth) {
    workbench.resize(terminalWidth);
  }

  @Override
  public List<String> modes() {
    return Arrays.stream(OutputFormat.values())
        .map(format -> format.name().toLowerCase(Locale.ROOT))
        .toList();
  }

  @Override
  public void setMode(String mode) {
    workbench.options().format = OutputFormat.valueOf(mode.toUpperCase(Locale.ROOT));
  }

  @Override
  public void setTimer(boolean on) {
    workbench.options().timer = on;
  }

  @Override
  public void setMaxRows(long rows) {
    workbench.options().maxRows = rows;
  }
}
