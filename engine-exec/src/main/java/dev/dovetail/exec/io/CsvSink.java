package dev.dovetail.exec.io;

import de.siegmar.fastcsv.writer.CsvWriter;
import de.siegmar.fastcsv.writer.LineDelimiter;
import de.siegmar.fastcsv.writer.QuoteStrategy;
import dev.dovetail.core.type.SqlType;
import dev.dovetail.exec.eval.ValueText;
import dev.dovetail.exec.vector.Batch;
import dev.dovetail.exec.vector.Boxing;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Objects;
import java.util.Set;

/**
 * Delimited text that reads back exactly: NULL is unquoted, and text that could be taken for NULL
 * or lose its spaces is quoted.
 */
final class CsvSink implements RowSink {
  static final Set<String> OPTIONS =
      Set.of("delimiter", "header", "quote", "null", "escape_formulas");

  /** What a spreadsheet takes for the start of a formula. */
  private static final String FORMULA_STARTS = "=+-@\t\r";

  private final List<SqlType> types;
  private final String nullText;
  private final boolean escapeFormulas;
  private final CsvWriter writer;
  private final String[] fields;
  private final boolean[] quoted;

  CsvSink(
      OutputStream out,
      List<String> names,
      List<SqlType> types,
      FileOptions options,
      String extension) {
    this.types = types;
    this.nullText = Objects.requireNonNullElse(options.text("null"), "");
    this.escapeFormulas = options.flag("escape_formulas", false);
    this.fields = new String[names.size()];
    boolean[] mustQuote = new boolean[names.size()];
    this.quoted = mustQuote;
    char delimiter =
        Objects.requireNonNullElse(
            options.character("delimiter"), FileFormat.usualDelimiter(extension));
    char quote = Objects.requireNonNullElse(options.character("quote"), '"');
    if (delimiter == quote
        || nullText.chars().anyMatch(c -> c == delimiter || c == quote || c == '\n' || c == '\r')) {
      throw FileOptions.invalid(
          "delimiter", "and QUOTE must differ, and NULL can hold neither of them nor a line break");
    }
    // No line is a comment, but FastCSV wants a mark that differs from the other two.
    this.writer =
        CsvWriter.builder()
            .fieldSeparator(delimiter)
            .quoteCharacter(quote)
            .commentCharacter('\0')
            .lineDelimiter(LineDelimiter.LF)
            .quoteStrategy(
                new QuoteStrategy() {
                  @Override
                  public boolean quoteValue(int line, int field, String value) {
                    return mustQuote[field];
                  }

                  @Override
                  public boolean quoteEmpty(int line, int field) {
                    return mustQuote[field];
                  }
                })
            .build(out, StandardCharsets.UTF_8);
    if (options.flag("header", !extension.equals("tbl"))) {
      for (int i = 0; i < fields.length; i++) {
        set(i, names.get(i), true);
      }
      writer.writeRecord(fields);
    }
  }

  @Override
  public void write(Batch rows) {
    for (int row = 0; row < rows.rowCount(); row++) {
      for (int i = 0; i < fields.length; i++) {
        Object value = Boxing.get(rows.column(i), row, types.get(i));
        if (value == null) {
          fields[i] = nullText;
          quoted[i] = false;
        } else {
          set(i, ValueText.format(value, types.get(i)), types.get(i).isText());
        }
      }
      writer.writeRecord(fields);
    }
  }

  private void set(int field, String value, boolean isText) {
    boolean formula =
        escapeFormulas
            && isText
            && !value.isEmpty()
            && (FORMULA_STARTS.indexOf(value.charAt(0)) >= 0
                || value.stripLeading().startsWith("="));
    fields[field] = formula ? "'" + value : value;
    // Other readers may take a semicolon, tab or bar for the delimiter, so those are quoted too.
    quoted[field] =
        value.isEmpty()
            || value.equals(nullText)
            || value.charAt(0) <= ' '
            || value.charAt(0) == '\uFEFF'
            || value.endsWith(" ")
            || (isText
                && (value.indexOf(';') >= 0
                    || value.indexOf('\t') >= 0
                    || value.indexOf('|') >= 0));
  }

  @Override
  public void close() throws IOException {
    writer.close();
  }
}
