package dev.dovetail.tools.cli;

import dev.dovetail.core.type.SqlType;
import dev.dovetail.exec.format.csv.RecordWriter;
import dev.dovetail.sql.session.RowCursor;
import java.util.List;
import java.util.Objects;

/** RFC 4180 with a header. NULL is an empty field, and empty text a quoted one. */
final class CsvPrinter implements RowPrinter {
  private final List<SqlType> types;
  private final RecordWriter writer;
  private final boolean toTerminal;
  private final boolean escapeFormulas;

  CsvPrinter(List<String> names, List<SqlType> types, Console console, boolean escapeFormulas) {
    this.types = types;
    this.writer = new RecordWriter(console.out(), names.size());
    this.toTerminal = console.columns() > 0;
    this.escapeFormulas = escapeFormulas;
    for (int column = 0; column < names.size(); column++) {
      setText(column, names.get(column));
    }
    writer.endRecord();
  }

  @Override
  public void print(RowCursor row) {
    for (int column = 0; column < types.size(); column++) {
      String value = row.getString(column);
      if (value != null && types.get(column).isText()) {
        setText(column, value);
      } else {
        writer.set(column, Objects.requireNonNullElse(value, ""), false);
      }
    }
    writer.endRecord();
  }

  private void setText(int column, String value) {
    String text = escapeFormulas && RecordWriter.startsFormula(value) ? "'" + value : value;
    writer.set(column, toTerminal ? TerminalText.escape(text) : text, text.isEmpty());
  }
}
