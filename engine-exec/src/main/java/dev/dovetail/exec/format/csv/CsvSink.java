package dev.dovetail.exec.format.csv;

import dev.dovetail.core.type.SqlType;
import dev.dovetail.exec.eval.ValueText;
import dev.dovetail.exec.format.FileFormat;
import dev.dovetail.exec.format.FileOptions;
import dev.dovetail.exec.format.RowSink;
import dev.dovetail.exec.format.csv.layout.ExactMark;
import dev.dovetail.exec.format.csv.layout.MarkCheck;
import dev.dovetail.exec.format.csv.parse.ColumnEvidence;
import dev.dovetail.exec.format.csv.parse.Syntax;
import dev.dovetail.exec.vector.Batch;
import dev.dovetail.exec.vector.Boxing;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Delimited text that reads back exactly: NULL is unquoted, and text is quoted if it could be taken
 * for NULL, lose its spaces, or make its column pass for numbers, dates or truth values.
 */
final class CsvSink implements RowSink {
  static final Set<String> OPTIONS =
      Set.of("delimiter", "header", "quote", "null", "escape_formulas");

  private final List<SqlType> types;
  private final String nullText;
  private final boolean escapeFormulas;
  private final Syntax syntax;
  private final RecordWriter writer;
  private final MarkCheck check;

  /** What a reader would make of each column's text so far, had it no quotes to go by. */
  private final List<ColumnEvidence> evidence;

  CsvSink(OutputStream out, Setup setup) throws IOException {
    FileOptions options = setup.options();
    List<String> names = setup.names();
    String extension = FileFormat.extension(setup.path());

    this.types = setup.types();
    this.nullText = Objects.requireNonNullElse(options.text("null"), "");
    this.escapeFormulas = options.flag("escape_formulas", false);

    this.evidence = Stream.generate(() -> new ColumnEvidence(null)).limit(names.size()).toList();

    char delimiter = delimiter(options, extension);
    char quote = Objects.requireNonNullElse(options.character("quote"), '"');
    if (delimiter == quote
        || nullText.chars().anyMatch(c -> c == delimiter || c == quote || c == '\n' || c == '\r')) {
      throw FileOptions.invalid(
          "delimiter", "and QUOTE must differ, and NULL can hold neither of them nor a line break");
    }
    this.syntax = new Syntax((byte) delimiter, (byte) quote, (byte) quote, Syntax.NONE);
    this.check = new MarkCheck(setup, syntax, nullText);
    this.writer =
        new RecordWriter(
            hasHeader(options, extension) ? belowHeader(out, setup) : out,
            names.size(),
            delimiter,
            quote);
  }

  private OutputStream belowHeader(OutputStream out, Setup setup) throws IOException {
    List<String> names = setup.names().stream().map(this::withFormulaEscaped).toList();
    if (setup.isStream()) {
      out.write(header(names, -1));
      return out;
    }
    return new MarkedOutput(
        out,
        header(names, -1),
        header(names, ExactMark.position(names, syntax)),
        text -> evidence.stream().anyMatch(ColumnEvidence::mayBeTyped) || check.needsMark(text));
  }

  /** The name at the position {@code mark} is quoted without need. */
  private byte[] header(List<String> names, int mark) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (RecordWriter line =
        new RecordWriter(bytes, names.size(), (char) syntax.delimiter(), (char) syntax.quote())) {
      for (int i = 0; i < names.size(); i++) {
        String name = names.get(i);
        line.set(i, name, i == mark || name.isEmpty() || ExactMark.needsQuotes(name, syntax));
      }
      line.endRecord();
    }
    return bytes.toByteArray();
  }

  private static char delimiter(FileOptions options, String extension) {
    return Objects.requireNonNullElse(
        options.character("delimiter"), Syntax.usualDelimiter(extension));
  }

  private static boolean hasHeader(FileOptions options, String extension) {
    return options.flag("header", !extension.equals("tbl"));
  }

  @Override
  public void write(Batch rows) {
    for (int row = 0; row < rows.rowCount(); row++) {
      for (int i = 0; i < types.size(); i++) {
        Object value = Boxing.get(rows.column(i), row, types.get(i));
        String text = value == null ? nullText : ValueText.format(value, types.get(i));
        if (value != null && types.get(i).isText()) {
          text = withFormulaEscaped(text);
          setText(i, text);
        } else {
          writer.set(i, text, value != null && text.equals(nullText));
        }
        check.add(i, value, text);
      }
      writer.endRecord();
      check.endRow();
    }
  }

  private String withFormulaEscaped(String text) {
    boolean formula =
        escapeFormulas && (RecordWriter.startsFormula(text) || text.stripLeading().startsWith("="));
    return formula ? "'" + text : text;
  }

  private void setText(int field, String text) {
    ColumnEvidence column = evidence.get(field);
    if (!column.isTextOrCodes()) {
      column.add(text);
    }
    writer.set(
        field,
        text,
        !column.isTextOrCodes()
            || text.isEmpty()
            || text.equals(nullText)
            || ExactMark.needsQuotes(text, syntax));
  }

  @Override
  public void close() throws IOException {
    writer.close();
  }
}
