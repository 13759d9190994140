package dev.dovetail.exec.format.csv.parse;

import dev.dovetail.core.catalog.TableSchema;
import dev.dovetail.exec.format.DataFile;
import dev.dovetail.exec.format.FileColumn;
import dev.dovetail.exec.format.SplitReader;
import dev.dovetail.exec.format.text.SplitFetcher;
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
import org.jspecify.annotations.Nullable;

/** A delimited file after the first pass, which has found its splits and its columns' types. */
public final class CsvFile implements DataFile {
  private final Dialect dialect;
  private final TextBlocks.Findings findings;
  private final List<TypeInference.Decision> decisions;
  private final List<FileColumn> columns;
  private final int[] fields;
  private final IntPredicate mayHaveNulls;
  private final @Nullable Charset encoding;
  private final SplitFetcher sharedFetcher;

  /**
   * @param fields the field that holds each column
   */
  public CsvFile(
      Dialect dialect,
      TextBlocks.Findings findings,
      List<TypeInference.Decision> decisions,
      int[] fields,
      IntPredicate mayHaveNulls,
      @Nullable Charset encoding) {
    this.dialect = dialect;
    this.findings = findings;
    this.decisions = decisions;
    this.columns = decisions.stream().map(TypeInference.Decision::column).toList();
    this.fields = fields;
    this.mayHaveNulls = mayHaveNulls;
    this.encoding = encoding;
    this.sharedFetcher = new SplitFetcher(dialect.file(), encoding);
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
    return findings.rowCount();
  }

  @Override
  public int splitCount() {
    return findings.splits().size();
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
    return findings.isSeekable();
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

    Reader(MemoryAccount memory) {
      this.memory = memory;
    }

    @Override
    public void seek(int index) throws IOException {
      TextSplit split = findings.splits().get(index);
      bytes = memory.grow(bytes, (long) split.length() + TextBlock.PADDING);
      fetcher.fetch(split, bytes);
      // A CR that ends the split must not seem to pair with a byte left from an earlier one.
      bytes[split.length()] = 0;
      grid =
          new FieldGrid(
              dialect,
              findings
                  .decoder()
                  .decodeAgain(new TextBlock(bytes, split.length(), split.firstLine())));
    }

    @Override
    public int next() {
      return Objects.requireNonNull(grid).next() ? grid.rowCount() : 0;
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
