package dev.dovetail.tools.cli;

import dev.dovetail.core.type.SqlType;
import dev.dovetail.sql.session.RowCursor;
import java.util.List;
import java.util.stream.Collectors;

/** RFC 4180 with a header. NULL is an empty field, and empty text a quoted one. */
final class CsvPrinter implements RowPrinter {
  private final List<SqlType> types;
  private final Console console;
  private final boolean escapeFormulas;
  private final StringBuilder line = new StringBuilder();

  CsvPrinter(List<String> names, List<SqlType> types, Console console, boolean escapeFormulas) {
    this.types = types;
    this.console = console;
    this.escapeFormulas = escapeFormulas;
    console.println(names.stream().map(this::field).collect(Collectors.joining(",")));
  }

  @Override
  public void print(RowCursor row) {
    line.setLength(0);
    for (int column = 0; column < types.size(); column++) {
      String value = row.getString(column);
      line.append(column == 0 ? "" : ",")
          .append(value == null ? "" : types.get(column).isText() ? field(value) : value);
    }
    console.println(line);
  }

  private String field(String value) {
    if (value.isEmpty()) {
      return "\"\"";
    }
    String text = escapeFormulas && "=+-@\t\r".indexOf(value.charAt(0)) >= 0 ? "'" + value : value;
    if (console.columns() > 0) {
      text = TerminalText.escape(text);
    }
    boolean plain =
        text.indexOf(',') < 0
            && text.indexOf('"') < 0
            && text.indexOf('\n') < 0
            && text.indexOf('\r') < 0;
    return plain ? text : '"' + text.replace("\"", "\"\"") + '"';
  }
}
