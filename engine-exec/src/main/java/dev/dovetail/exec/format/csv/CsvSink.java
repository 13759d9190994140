package dev.dovetail.exec.format.csv;

import de.siegmar.fastcsv.writer.CsvWriter;
import de.siegmar.fastcsv.writer.LineDelimiter;
import de.siegmar.fastcsv.writer.QuoteStrategy;
import dev.dovetail.core.type.SqlType;
import dev.dovetail.exec.eval.ValueText;
import dev.dovetail.exec.format.FileFormat;
import dev.dovetail.exec.format.FileOptions;
import dev.dovetail.exec.format.RowSink;
import dev.dovetail.exec.vector.Batch;
import dev.dovetail.exec.vector.Boxing;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.openjdk.jmh.annotations.Setup;

/**
 * Delimited text that reads back exactly: NULL is unquoted, and text is quoted if it could be taken
 * for NULL, lose its spaces, or make its column pass for numbers, dates or truth values.
 */
final class CsvSink implements RowSink {
  static final Set<String> OPTIONS =
      Set.of("delimiter", "header", "quote", "null", "escape_formulas");

  /** What a spreadsheet takes for the start of a formula. */
  private static final String FORMULA_STARTS = "=+-@\t\r";

  private final Setup setup;
  private final List<SqlType> types;
  private final String nullText;
  private final boolean escapeFormulas;
  private final Syntax syntax;
  private final CsvWriter writer;
  private final String[] fields;
  private final boolean[] quoted;

  /** What a reader would make of each column's text so far, had it no quotes to go by. */
  private final List<ColumnEvidence> evidence;

  /** The header has the {@link ExactMark} if {@code marked}. */
  CsvSink(OutputStream out, Setup setup, boolean marked) {
    FileOptions options = setup.options();
    List<String> names = setup.names();
    String extension = FileFormat.extension(setup.path());
    this.setup = setup;
    this.types = setup.types();
    this.nullText = Objects.requireNonNullElse(options.text("null"), "");
    this.escapeFormulas = options.flag("escape_formulas", false);
    this.fields = new String[names.size()];
    this.evidence = Stream.generate(() -> new ColumnEvidence(null)).limit(names.size()).toList();
    boolean[] mustQuote = new boolean[names.size()];
    this.quoted = mustQuote;
    char delimiter = delimiter(options, extension);
    char quote = Objects.requireNonNullElse(options.character("quote"), '"');
    if (delimiter == quote
        || nullText.chars().anyMatch(c -> c == delimiter || c == quote || c == '\n' || c == '\r')) {
      throw FileOptions.invalid(
          "delimiter", "and QUOTE must differ, and NULL can hold neither of them nor a line break");
    }
    this.syntax = new Syntax((byte) delimiter, (byte) quote, (byte) quote);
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
    if (hasHeader(options, extension)) {
      List<String> written = names.stream().map(this::defused).toList();
      int mark = marked ? ExactMark.position(written, syntax) : -1;
      for (int i = 0; i < fields.length; i++) {
        fields[i] = written.get(i);
        quoted[i] = i == mark || fields[i].isEmpty() || ExactMark.needsQuotes(fields[i], syntax);
      }
      writer.writeRecord(fields);
    }
  }

  static char delimiter(FileOptions options, String extension) {
    return Objects.requireNonNullElse(
        options.character("delimiter"), Syntax.usualDelimiter(extension));
  }

  static boolean hasHeader(FileOptions options, String extension) {
    return options.flag("header", !extension.equals("tbl"));
  }

  @Override
  public void write(Batch rows) {
    for (int row = 0; row < rows.rowCount(); row++) {
      for (int i = 0; i < fields.length; i++) {
        Object value = Boxing.get(rows.column(i), row, types.get(i));
        if (value == null) {
          fields[i] = nullText;
          quoted[i] = false;
        } else if (types.get(i).isText()) {
          setText(i, defused(ValueText.format(value, types.get(i))));
        } else {
          fields[i] = ValueText.format(value, types.get(i));
          quoted[i] = fields[i].equals(nullText);
        }
      }
      writer.writeRecord(fields);
    }
  }

  private String defused(String text) {
    boolean formula =
        escapeFormulas
            && !text.isEmpty()
            && (FORMULA_STARTS.indexOf(text.charAt(0)) >= 0 || text.stripLeading().startsWith("="));
    return formula ? "'" + text : text;
  }

  private void setText(int field, String text) {
    ColumnEvidence column = evidence.get(field);
    if (!column.isTextOrCodes()) {
      column.add(text);
    }
    fields[field] = text;
    quoted[field] =
        !column.isTextOrCodes()
            || text.isEmpty()
            || text.equals(nullText)
            || ExactMark.needsQuotes(text, syntax);
  }

  /** Gives the header the {@link ExactMark}, if the file would be misread without it. */
  @Override
  public @Nullable Revision review(Path written, long rows) {
    if (!hasHeader(setup.options(), FileFormat.extension(setup.path()))
        || ReadBack.isFaithful(written, setup, rows)) {
      return null;
    }
    return (from, to) -> {
      from.skipNBytes(header(false).length);
      to.write(header(true));
      byte[] buffer = new byte[1 << 16];
      for (int count; (count = from.read(buffer)) >= 0; ) {
        setup.workers().cancellation().check();
        to.write(buffer, 0, count);
      }
    };
  }

  private byte[] header(boolean marked) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    new CsvSink(bytes, setup, marked).close();
    return bytes.toByteArray();
  }

  @Override
  public void close() throws IOException {
    writer.close();
  }
}
