package dev.dovetail.tools.shell;

import dev.dovetail.core.error.Cancellation;
import dev.dovetail.sql.parse.StatementText;
import dev.dovetail.sql.session.Outcome;
import dev.dovetail.sql.session.SqlSession;
import java.nio.file.Path;
import java.util.List;

/** The program around the shell, which runs statements and lays out their rows. */
public interface Host {
  SqlSession session();

  /** Runs a statement and prints its rows. Returns its outcome, closed. */
  Outcome run(StatementText statement, Cancellation cancellation);

  void print(Outcome outcome);

  /** Prints text that is already laid out. */
  void printText(String text);

  /** Prints a message, apart from the rows. */
  void note(String message);

  /** The text of a script file. Fails with a {@link SqlException}. */
  String read(Path file);

  void setColumns(int terminalWidth);

  /** The names that {@link #setMode} takes. */
  List<String> modes();

  void setMode(String mode);

  void setTimer(boolean on);

  /** How many rows a table shows; the rest are only counted. */
  void setMaxRows(long rows);
}
