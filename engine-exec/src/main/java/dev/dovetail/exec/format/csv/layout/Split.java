package dev.dovetail.exec.format.csv.layout;

import dev.dovetail.core.error.SqlException;
import dev.dovetail.exec.format.csv.parse.RecordScanner;
import dev.dovetail.exec.format.csv.parse.Syntax;
import dev.dovetail.exec.format.csv.parse.TextBlock;
import dev.dovetail.exec.format.csv.parse.TextRow;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * The first lines of a file as one delimiter splits them.
 *
 * @param rows those that are not empty
 * @param width the number of fields in the table's rows
 * @param endsInCr whether lines end in CR or CRLF, as those of spreadsheets do
 */
record Split(Syntax syntax, List<TextRow> rows, int width, boolean endsInCr) {
  /** The most lines of titles and export details that are looked for above a table. */
  static final int MAX_TITLE_ROWS = 30;

  /** Leaves out the lines above {@code firstLine}. */
  static Split of(Path file, Syntax syntax, TextBlock sample, long firstLine) {
    List<TextRow> rows = new ArrayList<>();
    RecordScanner scanner = new RecordScanner(file, syntax, sample.copy());
    boolean endsInCr = false;
    boolean afterGap = false;
    while (nextOrMalformed(scanner)) {
      endsInCr |= scanner.endsInCr();
      boolean empty = scanner.isBlankFrom(0);
      if (!empty && scanner.line() >= firstLine) {
        int fields = scanner.fieldCount();
        BitSet quoted = new BitSet();
        IntStream.range(0, fields).filter(scanner::isQuoted).forEach(quoted::set);
        List<String> cells = IntStream.range(0, fields).mapToObj(scanner::text).toList();
        rows.add(new TextRow(scanner.line(), cells, quoted, afterGap));
      }
      afterGap = empty;
    }
    return new Split(syntax, rows, tableWidth(rows), endsInCr);
  }

  /** The sample may end inside quotes, or the delimiter be wrong. Real faults show when loading. */
  private static boolean nextOrMalformed(RecordScanner scanner) {
    try {
      return scanner.next();
    } catch (SqlException e) {
      return false;
    }
  }

  /** The commonest width, unless narrower lines of details outnumber a short table below them. */
  private static int tableWidth(List<TextRow> rows) {
    int commonest =
        rows.stream()
            .collect(Collectors.groupingBy(TextRow::width, Collectors.counting()))
            .entrySet()
            .stream()
            .max(
                Map.Entry.<Integer, Long>comparingByValue()
                    .thenComparing(Map.Entry.comparingByKey()))
            .map(Map.Entry::getKey)
            .orElse(1);
    int last = rows.isEmpty() ? 1 : rows.getLast().width();
    long run = rows.reversed().stream().takeWhile(row -> row.width() == last).count();
    return last > commonest && run > 1 && rows.size() - run <= MAX_TITLE_ROWS ? last : commonest;
  }

  /** The most rows on end that have the table's width. */
  int longestRun() {
    int longest = 0;
    int run = 0;
    for (TextRow row : rows) {
      run = row.width() == width ? run + 1 : 0;
      longest = Math.max(longest, run);
    }
    return longest;
  }
}
