package dev.dovetail.tools.cli;

import dev.dovetail.sql.session.Outcome;
import dev.dovetail.sql.session.RowCursor;

/** The ways to print rows. All of them stream. */
enum OutputFormat {
  TABLE,
  CSV,
  JSON,
  MARKDOWN;

  /** Prints an outcome's rows, and returns how many there were. */
  long print(Outcome outcome, Console console, CommonOptions options) {
    RowCursor cursor = new RowCursor(outcome);
    RowPrinter printer =
        switch (this) {
          case TABLE ->
              new TablePrinter(outcome.names(), outcome.types(), console, options.maxRows);
          case CSV ->
              new CsvPrinter(outcome.names(), outcome.types(), console, options.escapeFormulas);
          case JSON -> new JsonPrinter(outcome.names(), console);
          case MARKDOWN -> new MarkdownPrinter(outcome.names(), outcome.types(), console);
        };
    long count = 0;
    for (; cursor.next(); count++) {
      printer.print(cursor);
    }
    printer.finish(count);
    return count;
  }
}
