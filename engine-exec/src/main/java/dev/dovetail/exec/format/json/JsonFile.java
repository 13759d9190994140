package dev.dovetail.exec.format.json;

import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.io.NumberInput;
import dev.dovetail.core.type.DateParser;
import dev.dovetail.core.type.SqlType;
import dev.dovetail.exec.eval.ValueCast;
import dev.dovetail.exec.format.DataFile;
import dev.dovetail.exec.format.FileColumn;
import dev.dovetail.exec.format.SplitReader;
import dev.dovetail.exec.format.text.SplitFetcher;
import dev.dovetail.exec.kernel.JsonText;
import dev.dovetail.exec.memory.MemoryAccount;
import dev.dovetail.exec.vector.Boxing;
import dev.dovetail.exec.vector.StringPool;
import dev.dovetail.exec.vector.Vector;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.charset.Charset;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A JSON file after the first pass. A reader notes where the values of a batch of records lie, and
 * converts a column only when it is asked for.
 */
final class JsonFile implements DataFile {
  private static final int MAX_CELLS = 16_384;

  /** What the first pass has found of one file. */
  record Outline(Path path, List<JsonBlocks.Place> places, long rowCount, boolean seekable) {}

  private final Outline outline;
  private final List<FileColumn> columns;
  private final Map<String, Integer> columnOfKey;
  private final BitSet nested;
  private final @Nullable Charset encoding;
  private final SplitFetcher sharedFetcher;

  JsonFile(
      Outline outline,
      List<FileColumn> columns,
      Map<String, Integer> columnOfKey,
      BitSet nested,
      @Nullable Charset encoding) {
    this.outline = outline;
    this.columns = columns;
    this.columnOfKey = columnOfKey;
    this.nested = nested;
    this.encoding = encoding;
    this.sharedFetcher = new SplitFetcher(outline.path(), encoding);
  }

  @Override
  public Path path() {
    return outline.path();
  }

  @Override
  public List<FileColumn> columns() {
    return columns;
  }

  @Override
  public long rowCount() {
    return outline.rowCount();
  }

  @Override
  public int splitCount() {
    return outline.places().size();
  }

  @Override
  public boolean startsChunk(int split) {
    return split == 0;
  }

  @Override
  public boolean isSeekable() {
    return outline.seekable();
  }

  @Override
  public SplitReader newReader(MemoryAccount memory) {
    return new Reader(memory);
  }

  private final class Reader implements SplitReader, JsonRecords.Visitor {
    private final SplitFetcher fetcher =
        (isSeekable() ? new SplitFetcher(path(), encoding) : sharedFetcher).retain();
    private final MemoryAccount memory;
    private final int capacity = Math.max(16, MAX_CELLS / columns.size());

    /** By column and row, where a value starts and ends. An end of 0 stands for NULL. */
    private final int[] starts = new int[capacity * columns.size()];

    private final int[] ends = new int[starts.length];
    private final Map<Integer, Vector> vectors = new HashMap<>();
    private byte[] bytes = {};
    private @Nullable JsonRecords records;
    private int rowCount;

    Reader(MemoryAccount memory) {
      this.memory = memory;
    }

    @Override
    public void seek(int split) throws IOException {
      JsonBlocks.Place place = outline.places().get(split);
      bytes = memory.grow(bytes, place.split().length() + 1L);
      fetcher.fetch(place.split(), bytes);
      records = new JsonRecords(path(), new JsonBlocks.Block(place, bytes));
    }

    @Override
    public int next() throws IOException {
      Arrays.fill(ends, 0);
      rowCount = 0;
      while (rowCount < capacity && Objects.requireNonNull(records).next(this)) {
        rowCount++;
      }
      return rowCount;
    }

    @Override
    public void value(String key, JsonToken token, int from, int to) {
      int cell = Objects.requireNonNull(columnOfKey.get(key)) * capacity + rowCount;
      starts[cell] = from;
      ends[cell] = token == JsonToken.VALUE_NULL ? 0 : to;
    }

    @Override
    public Vector column(int column) throws IOException {
      SqlType type = columns.get(column).type();
      Vector out =
          vectors.computeIfAbsent(
              column,
              _ -> {
                Vector vector = new Vector();
                vector.countTextAgainst(memory);
                return vector;
              });
      long[] values = out.reset(rowCount);
      StringPool strings = type.isText() ? out.resetStrings() : null;
      for (int row = 0; row < rowCount; row++) {
        int from = starts[column * capacity + row];
        int to = ends[column * capacity + row];
        if (to == 0) {
          values[row] = 0;
          out.writableNulls(rowCount)[row] = true;
        } else if (strings != null) {
          values[row] = addText(strings, from, to, nested.get(column));
        } else if (type.kind() == SqlType.Kind.DECIMAL) {
          Object value =
              ValueCast.toExact(new BigDecimal(JsonEvidence.text(bytes, from, to)), type);
          values[row] = Boxing.low(value);
          out.writableHigh(rowCount)[row] = Boxing.high(value);
        } else {
          int quotes = bytes[from] == '"' ? 1 : 0;
          values[row] = slot(type, from + quotes, to - quotes);
        }
      }
      return out;
    }

    private int addText(StringPool strings, int from, int to, boolean asJson) throws IOException {
      if (asJson || bytes[from] != '"') {
        byte[] json = JsonText.compact(bytes, from, to);
        return strings.add(json, 0, json.length);
      }
      for (int at = from; at < to; at++) {
        if (bytes[at] == '\\') {
          return strings.add(JsonText.unquote(bytes, from, to));
        }
      }
      return strings.add(bytes, from + 1, to - from - 2);
    }

    private long slot(SqlType type, int from, int to) {
      return switch (type.kind()) {
        case BOOLEAN -> bytes[from] == 't' ? 1 : 0;
        case BIGINT -> NumberInput.parseLong(JsonEvidence.text(bytes, from, to));
        case DATE -> DateParser.plainDays(bytes, from, to);
        case TIMESTAMP -> JsonEvidence.micros(bytes, from, to);
        default ->
            Boxing.low(
                NumberInput.parseDouble(
                    JsonEvidence.text(bytes, from, to).replace("INF", "Infinity"), true));
      };
    }

    @Override
    public void close() throws IOException {
      fetcher.release();
    }
  }
}
