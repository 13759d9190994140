package dev.dovetail.exec.format.csv;

import de.siegmar.fastcsv.writer.CsvWriter;
import de.siegmar.fastcsv.writer.LineDelimiter;
import de.siegmar.fastcsv.writer.QuoteStrategy;
import java.io.Closeable;
import java.io.IOException;
import java.io.OutputStream;
import java.io.Writer;
import java.nio.charset.StandardCharsets;

/**
 * Writes delimited records that end in LF, for COPY TO and for the command line. A field is quoted
 * if it holds the delimiter, a quote or a line break, or if the caller asks.
 */
public final class RecordWriter implements Closeable {
  /** What a spreadsheet takes for the start of a formula. */
  private static final String FORMULA_STARTS = "=+-@\t\r";

  /** FastCSV quotes a record that starts like a comment. No text starts with half a character. */
  private static final char NO_COMMENTS = Character.MIN_LOW_SURROGATE;

  private final String[] fields;
  private final boolean[] quoted;
  private final CsvWriter writer;

  /** Comma-separated records, each of which is passed to {@code out} as soon as it ends. */
  public RecordWriter(Writer out, int width) {
    this.fields = new String[width];
    this.quoted = new boolean[width];
    this.writer = builder(quoted).bufferSize(0).build(out);
  }

  RecordWriter(OutputStream out, int width, char delimiter, char quote) {
    this.fields = new String[width];
    this.quoted = new boolean[width];
    this.writer =
        builder(quoted)
            .fieldSeparator(delimiter)
            .quoteCharacter(quote)
            .build(out, StandardCharsets.UTF_8);
  }

  private static CsvWriter.CsvWriterBuilder builder(boolean[] quoted) {
    return CsvWriter.builder()
        .commentCharacter(NO_COMMENTS)
        .lineDelimiter(LineDelimiter.LF)
        .quoteStrategy(
            new QuoteStrategy() {
              @Override
              public boolean quoteValue(int line, int field, String value) {
                return quoted[field];
              }

              @Override
              public boolean quoteEmpty(int line, int field) {
                return quoted[field];
              }
            });
  }

  /** Whether a spreadsheet would run this text, unless an apostrophe is put before it. */
  public static boolean startsFormula(String text) {
    return !text.isEmpty() && FORMULA_STARTS.indexOf(text.charAt(0)) >= 0;
  }

  public void set(int field, String text, boolean alwaysQuoted) {
    fields[field] = text;
    quoted[field] = alwaysQuoted;
  }

  /** Writes the record, once all its fields are set. */
  public void endRecord() {
    writer.writeRecord(fields);
  }

  @Override
  public void close() throws IOException {
    writer.close();
  }
}
