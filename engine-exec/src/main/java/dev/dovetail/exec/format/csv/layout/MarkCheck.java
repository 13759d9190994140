package dev.dovetail.exec.format.csv.layout;

import dev.dovetail.core.error.SqlException;
import dev.dovetail.core.type.SqlType;
import dev.dovetail.exec.format.FileOptions;
import dev.dovetail.exec.format.RowSink;
import dev.dovetail.exec.format.csv.parse.CellText;
import dev.dovetail.exec.format.csv.parse.Dialect;
import dev.dovetail.exec.format.csv.parse.SerialDates;
import dev.dovetail.exec.format.csv.parse.Syntax;
import dev.dovetail.exec.format.csv.parse.TextBlock;
import dev.dovetail.exec.format.csv.parse.TextBlocks;
import dev.dovetail.exec.format.csv.parse.TextRow;
import java.nio.charset.StandardCharsets;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Watches the rows that COPY TO writes, and says whether a reader's guesses might go wrong on them,
 * so that the file needs the {@link ExactMark}. It keeps the last rows and a few facts about each
 * column. A needless mark does no harm, so in doubt it asks for one.
 */
public final class MarkCheck {
  /** A reader takes this for a thousand and more, if the delimiter is a semicolon. */
  private static final Pattern LIKE_THOUSANDS = Pattern.compile("-?[1-9]\\d{0,2}\\.\\d{3}");

  private final RowSink.Setup setup;
  private final List<SqlType> types;
  private final Syntax syntax;
  private final String nullText;

  private final Deque<String[]> tail = new ArrayDeque<>();
  private final double[] sums;

  /** The columns that are named like dates, while all their numbers could be serial dates. */
  private final BitSet likeSerialDates = new BitSet();

  private final BitSet filled = new BitSet();
  private String[] row;

  private boolean rowHasValue;
  private boolean doubtful;

  public MarkCheck(RowSink.Setup setup, Syntax syntax, String nullText) {
    this.setup = setup;
    this.types = setup.types();
    this.syntax = syntax;
    this.nullText = nullText;
    this.sums = new double[types.size()];

    this.row = new String[types.size()];
    this.doubtful = types.size() == 1 && syntax.delimiter() == ';';
    for (int i = 0; i < types.size(); i++) {
      likeSerialDates.set(i, types.get(i).isNumeric() && CellText.namesDates(setup.names().get(i)));
    }
  }

  /** Notes a value of the current row, and the text that is written for it. */
  public void add(int column, @Nullable Object value, String text) {
    row[column] = text;
    rowHasValue |= value != null;
    if (value instanceof Number number) {
      filled.set(column);
      sums[column] += number.doubleValue();

      doubtful |= syntax.delimiter() == ';' && LIKE_THOUSANDS.matcher(text).matches();
      if (likeSerialDates.get(column)) {
        likeSerialDates.set(
            column, SerialDates.isRecent(text.getBytes(StandardCharsets.UTF_8), 0, text.length()));
      }
    }
  }

  public void endRow() {
    doubtful |= !rowHasValue && nullText.isBlank();
    rowHasValue = false;
    tail.addLast(row);
    row = tail.size() > TextBlocks.LAST_ROWS ? tail.removeFirst() : new String[types.size()];
  }

  /** Call it with the whole file, once all rows are written. */
  public boolean needsMark(byte[] text) {
    List<TextRow> last =
        tail.stream().map(cells -> new TextRow(0, List.of(cells), new BitSet(), false)).toList();
    return doubtful
        || likeSerialDates.intersects(filled)
        || last.stream().anyMatch(other -> Footer.isLabelledAsTotals(other) || Footer.isNote(other))
        || (!last.isEmpty() && mayBeBareSums(last.getLast()))
        || !isLayoutFound(text);
  }

  private boolean mayBeBareSums(TextRow last) {
    return Footer.hasOnlyNumbers(last)
        && last.filledColumns()
            .allMatch(i -> {
              // Three decimals may also be summed as thousands, which these sums do not follow.
              if (!types.get(i).isNumeric()
                  || types.get(i).isFloating()
                  || types.get(i).scale() == 3
                  || last.cell(i).equals(nullText.strip())) {
                return true;
              }
              double total = Double.parseDouble(last.cell(i));
              double shares = (sums[i] - total) / total;
              return Math.abs(shares - 1) < 2 * Footer.MAX_ROUNDING
                  || Math.abs(shares - 2) < 2 * Footer.MAX_ROUNDING;
            });
  }

  private boolean isLayoutFound(byte[] text) {
    int length = 0;
    for (int lines = 0; length < text.length && lines < Sniffer.SAMPLE_LINES; length++) {
      // The reader cuts its sample elsewhere if lines end in CR.
      if (text[length] == '\r') {
        return false;
      }
      lines += text[length] == '\n' ? 1 : 0;
    }
    Map<String, String> undetectable =
        new HashMap<>(Map.of("null", nullText, "quote", Character.toString(syntax.quote())));
    if (Syntax.USUAL_DELIMITERS.indexOf(syntax.delimiter()) < 0) {
      undetectable.put("delimiter", Character.toString(syntax.delimiter()));
    }
    TextBlock sample = new TextBlock(Arrays.copyOf(text, length + TextBlock.PADDING), length, 1);
    try {
      Dialect found = Sniffer.sniff(setup.path(), new FileOptions(undetectable), sample);
      return found.header() != null
          && found.skipLines() == 0
          && found.width() == types.size()
          && !found.spareDelimiter()
          && (types.size() == 1 || found.syntax().delimiter() == syntax.delimiter());
    } catch (SqlException _) {
      return false;
    }
  }
}
