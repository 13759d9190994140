package dev.dovetail.exec.format.csv.layout;

import dev.dovetail.core.error.ErrorCode;
import dev.dovetail.core.error.SqlException;
import dev.dovetail.exec.format.FileErrors;
import dev.dovetail.exec.format.FileOptions;
import dev.dovetail.exec.format.csv.parse.BlockReader;
import dev.dovetail.exec.format.csv.parse.CellText;
import dev.dovetail.exec.format.csv.parse.Dialect;
import dev.dovetail.exec.format.csv.parse.FieldGrid;
import dev.dovetail.exec.format.csv.parse.NumberSpelling;
import dev.dovetail.exec.format.csv.parse.RecordScanner;
import dev.dovetail.exec.format.csv.parse.TextBlock;
import dev.dovetail.exec.format.csv.parse.TextBlocks;
import dev.dovetail.exec.format.csv.parse.TextRow;
import dev.dovetail.exec.memory.MemoryAccount;
import dev.dovetail.exec.memory.MemoryPool;
import dev.dovetail.exec.storage.Chunk;
import dev.dovetail.exec.task.Workers;
import java.nio.charset.StandardCharsets;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.stream.IntStream;

/**
 * What may lie below a table: totals, notes and empty rows. Read as data, a totals row doubles each
 * sum; but it may be just what the user is after, so it is reported rather than dropped. The last
 * rows are known from a pass that is made anyway, and only a suspect costs another.
 */
public final class Footer {
  /** How far the rounding of the cells may take their sum from the total, at most. */
  static final double MAX_ROUNDING = 0.005;

  private static final int MAX_SKIPPED_ROWS = 100_000;

  private final Dialect dialect;
  private final FileOptions options;
  private final MemoryPool pool;
  private final Workers workers;

  public Footer(Dialect dialect, FileOptions options, MemoryPool pool, Workers workers) {
    this.dialect = dialect;
    this.options = options;
    this.pool = pool;
    this.workers = workers;
  }

  /** The dialect without the rows that SKIP_FOOTER drops. Empty rows are not counted. */
  public Dialect dropped() {
    Integer count = options.count("skip_footer");
    if (count == null || count == 0) {
      return dialect;
    }
    if (count > MAX_SKIPPED_ROWS) {
      throw FileOptions.invalid("skip_footer", "must be at most " + MAX_SKIPPED_ROWS);
    }
    Deque<Long> lines = new ArrayDeque<>();
    try (MemoryAccount memory = pool.open("reading " + dialect.file());
        BlockReader reader =
            new BlockReader(
                dialect.file(),
                dialect.syntax(),
                options,
                memory,
                BlockReader.blockBytes(pool, workers))) {
      reader.skipLines(dialect.skipLines());
      for (TextBlock block; (block = reader.next(Chunk.MAX_ROWS)) != null; reader.recycle(block)) {
        workers.cancellation().check();
        RecordScanner scanner = new RecordScanner(dialect.file(), dialect.syntax(), block);
        while (scanner.nextEvenIfMalformed()) {
          if (!scanner.isBlankFrom(0)) {
            lines.addLast(scanner.line());
          }
          if (lines.size() > count) {
            lines.removeFirst();
          }
        }
      }
    }
    return lines.isEmpty() ? dialect : dialect.endingAt(lines.getFirst());
  }

  /** Fails if the file's last rows may not be data, and no option says what they are. */
  public void check(List<TextRow> last) {
    if (dialect.exact() || dialect.header() == null) {
      return;
    }
    List<TextRow> empty = last.reversed().stream().takeWhile(Footer::isEmpty).toList();
    if (empty.size() > 1 && options.flag("skip_empty_rows") == null) {
      throw doubt(
          empty.getFirst(),
          "the file ends in rows that are either empty or all NULL; add the option SKIP_EMPTY_ROWS true to drop them, or SKIP_EMPTY_ROWS false to keep them");
    }
    if (options.count("skip_footer") != null) {
      return;
    }
    List<TextRow> rows = last.stream().filter(row -> !isEmpty(row)).toList();
    int notes = (int) rows.reversed().stream().takeWhile(Footer::isNote).count();
    // Rows such as an average may follow the totals, and a subtotal may precede them.
    for (int i = 0; i < rows.size(); i++) {
      boolean isLast = i == rows.size() - 1 - notes;
      if (isTotals(rows.get(i), isLast)) {
        throw mayBeFooter(rows.get(i), "a row of totals", rows.size() - i);
      }
    }
    if (notes > 0 && notes < rows.size() && rows.get(rows.size() - notes - 1).filled() > 1) {
      throw mayBeFooter(rows.get(rows.size() - notes), "a note below the table", notes);
    }
  }

  /** Whether {@link #check} has a reason to look closer at a file's last rows. */
  public static boolean isSuspect(List<TextRow> last) {
    return !last.isEmpty()
        && (isEmpty(last.getLast())
            || hasOnlyNumbers(last.getLast())
            || last.stream().anyMatch(row -> isLabelledAsTotals(row) || isNote(row)));
  }

  private static boolean isEmpty(TextRow row) {
    return row.filled() == 0 && row.quoted().isEmpty();
  }

  /** As is {@code Source: own figures}, alone in its row. */
  static boolean isNote(TextRow row) {
    return row.width() > 1
        && row.filled() == 1
        && row.cell(0).matches("(?is)(\\*|(sources?|notes?) ?:|(generated|exported|printed):? ).+");
  }

  static boolean isLabelledAsTotals(TextRow row) {
    return Vocabulary.startsAsTotal(row.firstFilled()) && countNumbers(row) > 0;
  }

  /** As has a row of sums with no label in its first cell. */
  static boolean hasOnlyNumbers(TextRow row) {
    return row.cell(0).isEmpty() && row.filled() > 0 && countNumbers(row) == row.filled();
  }

  private static long countNumbers(TextRow row) {
    return row.filledColumns().filter(i -> isNumber(row.cell(i))).count();
  }

  private boolean isTotals(TextRow row, boolean isLast) {
    boolean labelled = isLabelledAsTotals(row);
    long numbers = countNumbers(row);
    if (!labelled && !(isLast && hasOnlyNumbers(row))) {
      return false;
    }
    List<ColumnSum> above = sumsAbove(row);
    if (!labelled) {
      return above.getFirst().blanks == 0
          && row.filledColumns()
              .allMatch(i -> above.get(i).numbers > 1 && above.get(i).addsUpTo(row.cell(i)));
    }
    // A firm may be called Total; but its figures are no sums, and its row is as full as others.
    int label = row.filledColumns().findFirst().orElseThrow();
    boolean standsOut =
        (above.get(label).numbers > 0 && above.get(label).texts == 0)
            || (row.filled() == numbers + 1
                && IntStream.range(0, row.width())
                    .anyMatch(i ->
                        row.cell(i).isEmpty()
                            && above.get(i).blanks == 0
                            && above.get(i).texts > 1));
    List<ColumnSum> matched =
        row.filledColumns()
            .filter(i -> (isLast || above.get(i).numbers > 1) && above.get(i).addsUpTo(row.cell(i)))
            .mapToObj(above::get)
            .toList();
    return (isLast && standsOut && CellText.isTotal(row.firstFilled()))
        || matched.stream().anyMatch(sum -> matched.size() == numbers || !sum.mayBeRanks());
  }

  private static boolean isNumber(String cell) {
    byte[] bytes = cell.getBytes(StandardCharsets.UTF_8);
    NumberSpelling number = new NumberSpelling();
    return number.scan(bytes, 0, bytes.length, (byte) '.')
        || number.scan(bytes, 0, bytes.length, (byte) ',');
  }

  private List<ColumnSum> sumsAbove(TextRow end) {
    List<ColumnSum> sums =
        IntStream.range(0, dialect.width()).mapToObj(_ -> new ColumnSum()).toList();
    try (TextBlocks blocks =
        new TextBlocks(List.of(dialect.endingAt(end.line())), options, pool, workers)) {
      while (blocks.hasNext()) {
        blocks
            .next()
            .forEachGrid(grid -> {
              workers.cancellation().check();
              for (int field = 0; field < sums.size(); field++) {
                sums.get(field).addAll(grid, field);
              }
            });
      }
    }
    return sums;
  }

  private SqlException mayBeFooter(TextRow row, String what, int rows) {
    return doubt(
        row,
        "%s looks like %s; add the option SKIP_FOOTER %d to end the table above it, or SKIP_FOOTER 0 to keep it"
            .formatted(row.quote(), what, rows));
  }

  private SqlException doubt(TextRow row, String problem) {
    return FileErrors.atLine(ErrorCode.BAD_FILE, dialect.file(), row.line(), problem);
  }

  /** The sum of a column under each decimal mark, since that may not be settled yet. */
  private static final class ColumnSum {
    private static final byte[] MARKS = {'.', ','};

    private final NumberSpelling number = new NumberSpelling();
    private final double[] sums = new double[MARKS.length];
    private long numbers;
    private long texts;
    private long blanks;

    void addAll(FieldGrid grid, int field) {
      for (int row = 0; row < grid.rowCount(); row++) {
        int cell = grid.cell(row, field);
        if (!grid.trimToValue(cell)) {
          blanks++;
          continue;
        }
        boolean isNumber = false;
        for (int i = 0; i < MARKS.length; i++) {
          if (number.scan(grid.bytes(), grid.start(cell), grid.end(cell), MARKS[i])) {
            sums[i] += Double.parseDouble(number.plainText());
            isNumber = true;
          }
        }
        numbers += isNumber ? 1 : 0;
        texts += isNumber ? 0 : 1;
      }
    }

    /** Whether the next number would be its sum by merely counting on, as after 1 and 2. */
    boolean mayBeRanks() {
      return numbers == 2 && sums[0] == 3;
    }

    boolean addsUpTo(String cell) {
      byte[] bytes = cell.getBytes(StandardCharsets.UTF_8);
      for (int i = 0; i < MARKS.length; i++) {
        if (number.scan(bytes, 0, bytes.length, MARKS[i])) {
          double total = Double.parseDouble(number.plainText());
          double slack =
              Math.min(numbers * Math.pow(10, -number.scale()) / 2, MAX_ROUNDING * Math.abs(total))
                  + 1e-9 * Math.abs(total);
          // With subtotals among the rows, the column holds everything twice.
          boolean twice = numbers > 3 && Math.abs(sums[i] - 2 * total) <= slack;
          if (total != 0 && (Math.abs(sums[i] - total) <= slack || twice)) {
            return true;
          }
        }
      }
      return false;
    }
  }
}
