package dev.dovetail.exec.format.csv.parse;

import dev.dovetail.core.catalog.TableSchema;
import dev.dovetail.exec.format.DataFile;
import dev.dovetail.exec.format.FileColumn;
import dev.dovetail.exec.format.Guess;
import dev.dovetail.exec.format.SplitReader;
import dev.dovetail.exec.format.text.SplitFetcher;
import dev.dovetail.exec.format.text.TextRanges;
import dev.dovetail.exec.format.text.TextSplit;
import dev.dovetail.exec.memory.MemoryAccount;
import dev.dovetail.exec.scan.ZoneMap;
import dev.dovetail.exec.vector.Vector;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.IntPredicate;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * A delimited file after the first pass, which has found its splits and its columns' types; or
 * after a pass over its first split alone, from which the rest is guessed.
 */
public final class CsvFile implements DataFile {
  /** The lines of a range are not counted. No message shows this, as the statement starts again. */
  private static final long UNKNOWN_LINE = Integer.MAX_VALUE;

  /**
   * What a scan must check in a file with a {@link Guess}.
   *
   * @param columns by position, those whose types depend on their values
   * @param mayBeFooter whether the file's last rows need a closer look
   */
  public record Checks(Map<Integer, GuessedColumn> columns, Predicate<List<TextRow>> mayBeFooter) {}

  private record Unread(TextRanges ranges, Checks checks) {}

  private final Dialect dialect;
  private final TextBlocks.Findings findings;
  private final List<TypeInference.Decision> decisions;
  private final List<FileColumn> columns;
  private final int[] fields;
  private final IntPredicate mayHaveNulls;
  private final @Nullable Charset encoding;
  private final SplitFetcher sharedFetcher;
  private final @Nullable Unread unread;

  /**
   * @param fields the field that holds each column
   * @param checks null if the findings are those of the whole file
   */
  public CsvFile(
      Dialect dialect,
      TextBlocks.Findings findings,
      List<TypeInference.Decision> decisions,
      int[] fields,
      IntPredicate mayHaveNulls,
      @Nullable Charset encoding,
      @Nullable Checks checks) {
    this.dialect = dialect;
    this.findings = findings;
    this.decisions = decisions;
    this.columns = decisions.stream().map(TypeInference.Decision::column).toList();
    this.fields = fields;
    this.mayHaveNulls = mayHaveNulls;
    this.encoding = encoding;
    this.sharedFetcher = new SplitFetcher(dialect.file(), encoding);
    this.unread =
        checks == null || findings.splits().isEmpty()
            ? null
            : new Unread(
                new TextRanges(findings.input(), findings.splits().getFirst(), CsvFile::secondLine),
                checks);
  }

  private static int secondLine(byte[] bytes, int length) {
    for (int at = 0; at < length; at++) {
      if (bytes[at] == '\n') {
        return at + 1;
      }
    }
    return -1;
  }

  @Override
  public Path path() {
    return dialect.file();
  }

  @Override
  public List<FileColumn> columns() {
    return columns;
  }

  @Override
  public long rowCount() {
    return unread == null ? findings.rowCount() : unread.ranges().estimateRows(findings.rowCount());
  }

  @Override
  public @Nullable Guess guess() {
    return unread == null ? null : unread.ranges().guess(findings.rowCount());
  }

  @Override
  public boolean mayProveNotText(int column) {
    return unread != null
        && unread.checks().columns().get(column) instanceof GuessedColumn guess
        && !guess.isProvedText();
  }

  @Override
  public int splitCount() {
    return findings.splits().size() + (unread == null ? 0 : unread.ranges().count());
  }

  @Override
  public ZoneMap zoneMap(int split, int column) {
    return ZoneMap.unbounded(mayHaveNulls.test(column) ? 1 : 0);
  }

  @Override
  public boolean startsChunk(int split) {
    return split == 0;
  }

  @Override
  public boolean isSeekable() {
    return findings.input().seekable();
  }

  @Override
  public SplitReader newReader(MemoryAccount memory) {
    return new Reader(memory);
  }

  private final class Reader implements SplitReader {
    private final SplitFetcher fetcher =
        (isSeekable() ? new SplitFetcher(path(), encoding) : sharedFetcher).retain();
    private final Map<Integer, ColumnParser> parsers = new HashMap<>();
    private final MemoryAccount memory;
    private byte[] bytes = {};
    private @Nullable FieldGrid grid;
    private int index;

    Reader(MemoryAccount memory) {
      this.memory = memory;
    }

    @Override
    public void seek(int split) throws IOException {
      index = split;
      grid =
          new FieldGrid(
              dialect,
              unread != null && split > 0
                  ? readRange(unread.ranges(), split - 1)
                  : fetch(findings.splits().get(split)));
    }

    private TextBlock fetch(TextSplit split) throws IOException {
      fetcher.fetch(split, buffer(split.length()));
      return findings.decoder().decodeAgain(block(split.length(), split.firstLine()));
    }

    private TextBlock readRange(TextRanges ranges, int range) throws IOException {
      int length = ranges.read(range, this::buffer);
      if (!Syntax.isBreak(bytes[length - 1])) {
        bytes[length++] = '\n';
      }
      return findings.decoder().decode(block(length, UNKNOWN_LINE));
    }

    private byte[] buffer(int length) {
      bytes = memory.grow(bytes, length + 1L + TextBlock.PADDING);
      return bytes;
    }

    private TextBlock block(int length, long firstLine) {
      // A CR that ends the split must not seem to pair with a byte left from an earlier one.
      bytes[length] = 0;
      return new TextBlock(bytes, length, firstLine);
    }

    @Override
    public int next() {
      if (Objects.requireNonNull(grid).next()) {
        return grid.rowCount();
      }
      // If there is only one range, it may be so short that some of the last rows lie before it.
      boolean mayHoldLastRows = index == splitCount() - 1 || splitCount() == 2;
      if (unread != null && mayHoldLastRows) {
        List<TextRow> last = grid.lastRows(TextBlocks.LAST_ROWS);
        if (unread.checks().mayBeFooter().test(last)
            || (index > 1 && last.size() < TextBlocks.LAST_ROWS)) {
          throw Guess.failed();
        }
      }
      return 0;
    }

    @Override
    public void checkGuess(int column) {
      if (unread != null && unread.checks().columns().get(column) instanceof GuessedColumn guess) {
        guess.check(Objects.requireNonNull(grid), fields[column]);
      }
    }

    @Override
    public Vector column(int column) {
      ColumnParser parser = parsers.computeIfAbsent(column, this::newParser);
      parser.parse(Objects.requireNonNull(grid), 0, grid.rowCount());
      return parser.vector();
    }

    private ColumnParser newParser(int column) {
      FileColumn described = columns.get(column);
      ColumnParser parser =
          new ColumnParser(
              new TableSchema.Field(described.name(), described.type(), !mayHaveNulls.test(column)),
              decisions.get(column).spelling(),
              fields[column]);
      parser.vector().countTextAgainst(memory);
      return parser;
    }

    @Override
    public void close() throws IOException {
      fetcher.release();
    }
  }
}
