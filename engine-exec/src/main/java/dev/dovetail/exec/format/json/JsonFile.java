package dev.dovetail.exec.format.json;

import com.fasterxml.jackson.core.io.NumberInput;
import dev.dovetail.core.type.DateParser;
import dev.dovetail.core.type.SqlType;
import dev.dovetail.exec.eval.ValueCast;
import dev.dovetail.exec.format.DataFile;
import dev.dovetail.exec.format.FileColumn;
import dev.dovetail.exec.format.Guess;
import dev.dovetail.exec.format.SplitReader;
import dev.dovetail.exec.format.text.PlainNumbers;
import dev.dovetail.exec.format.text.SplitFetcher;
import dev.dovetail.exec.format.text.TextInput;
import dev.dovetail.exec.format.text.TextRanges;
import dev.dovetail.exec.format.text.TextSplit;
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
 * A JSON file after the first pass, or after a {@link Guess} from its first block. A reader notes
 * where the values of a batch of records lie, and converts a column only when it is asked for.
 */
final class JsonFile implements DataFile {
  private static final int MAX_CELLS = 16_384;

  /** What the first pass has found of one file. */
  record Outline(Path path, List<JsonBlocks.Place> places, long rowCount, TextInput input) {}

  private final Outline outline;
  private final List<FileColumn> columns;
  private final Map<String, Integer> columnOfKey;
  private final BitSet nested;
  private final @Nullable Charset encoding;
  private final SplitFetcher sharedFetcher;

  /** By column, the evidence so far; null if the first pass has seen all of it. */
  private final @Nullable List<JsonEvidence> guesses;

  /** What follows the first block, if the first pass has not read it. */
  private final @Nullable TextRanges ranges;

  JsonFile(
      Outline outline,
      List<FileColumn> columns,
      Map<String, Integer> columnOfKey,
      BitSet nested,
      @Nullable Charset encoding,
      @Nullable List<JsonEvidence> guesses) {
    this.outline = outline;
    this.columns = columns;
    this.columnOfKey = columnOfKey;
    this.nested = nested;
    this.encoding = encoding;
    this.sharedFetcher = new SplitFetcher(outline.path(), encoding);
    this.guesses = guesses;
    JsonBlocks.Place last = outline.places().getLast();
    this.ranges =
        last.isLast()
            ? null
            : new TextRanges(
                outline.input(),
                last.split(),
                (bytes, length) ->
                    JsonBlocks.firstGapBetweenObjects(bytes, length, last.inArray()));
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
    return ranges == null ? outline.rowCount() : ranges.estimateRows(outline.rowCount());
  }

  @Override
  public @Nullable Guess guess() {
    return ranges == null ? null : ranges.guess(outline.rowCount());
  }

  @Override
  public int splitCount() {
    return outline.places().size() + (ranges == null ? 0 : ranges.count());
  }

  @Override
  public boolean startsChunk(int split) {
    return split == 0;
  }

  @Override
  public boolean isSeekable() {
    return outline.input().seekable();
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

    /** By column and row, where a value starts, or -1 if its key is absent. */
    private final int[] starts = new int[capacity * columns.size()];

    private final int[] ends = new int[starts.length];
    private final BitSet columnsWithEnds = new BitSet();

    /** The columns of this batch whose vectors {@link #readPlainNumbers} has filled. */
    private final BitSet plainNumbers = new BitSet();

    private final Map<Integer, Vector> vectors = new HashMap<>();
    private byte[] bytes = {};
    private @Nullable JsonRecords records;
    private int rowCount;

    Reader(MemoryAccount memory) {
      this.memory = memory;
    }

    @Override
    public void seek(int split) throws IOException {
      records =
          new JsonRecords(
              path(),
              this,
              ranges != null && split > 0
                  ? readRange(ranges, split - 1)
                  : fetch(outline.places().get(split)),
              ranges != null);
    }

    private JsonBlocks.Block fetch(JsonBlocks.Place place) throws IOException {
      fetcher.fetch(place.split(), buffer(place.split().length()));
      return new JsonBlocks.Block(place, bytes);
    }

    /** Its lines are not counted. No message needs them, since the statement would start again. */
    private JsonBlocks.Block readRange(TextRanges rest, int range) throws IOException {
      TextSplit split = new TextSplit(1, rest.read(range, this::buffer), 1, 0);
      boolean inArray = outline.places().getFirst().inArray();
      JsonBlocks.Block block =
          new JsonBlocks.Block(
              new JsonBlocks.Place(split, inArray, range == rest.count() - 1), bytes);
      JsonRecords.checkUtf8(path(), block);
      return block;
    }

    private byte[] buffer(int length) {
      bytes = memory.grow(bytes, length + 1L);
      return bytes;
    }

    @Override
    public int next() throws IOException {
      Arrays.fill(starts, -1);
      columnsWithEnds.clear();
      plainNumbers.clear();
      rowCount = 0;
      while (rowCount < capacity && Objects.requireNonNull(records).next()) {
        rowCount++;
      }
      return rowCount;
    }

    @Override
    public int columnOf(String key) {
      Integer column = columnOfKey.get(key);
      if (column == null) {
        throw Guess.failed();
      }
      return column;
    }

    @Override
    public void value(int column, int start) {
      starts[column * capacity + rowCount] = start;
    }

    @Override
    public void checkGuess(int column) {
      if (ranges != null && !readPlainNumbers(column)) {
        findEnds(column);
        JsonEvidence more = new JsonEvidence();
        for (int cell = column * capacity; cell < column * capacity + rowCount; cell++) {
          if (ends[cell] > 0) {
            more.add(bytes, starts[cell], ends[cell]);
          }
        }
        Objects.requireNonNull(guesses).get(column).mergeIfAgreeing(more);
      }
    }

    @Override
    public Vector column(int column) throws IOException {
      Vector out = vectorOf(column);
      if (readPlainNumbers(column)) {
        return out;
      }
      SqlType type = columns.get(column).type();
      findEnds(column);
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

    private Vector vectorOf(int column) {
      return vectors.computeIfAbsent(
          column,
          _ -> {
            Vector vector = new Vector();
            vector.countTextAgainst(memory);
            return vector;
          });
    }

    /**
     * Fast path: fills the vector of a column of numbers, unless one of them is long or unusual.
     * Plain numbers cannot contradict a guess, so reading them also checks it.
     */
    private boolean readPlainNumbers(int column) {
      SqlType type = columns.get(column).type();
      boolean whole = type.equals(SqlType.BIGINT);
      if (plainNumbers.get(column) || !(whole || type.equals(SqlType.DOUBLE))) {
        return plainNumbers.get(column);
      }
      Vector out = vectorOf(column);
      long[] values = out.reset(rowCount);
      for (int row = 0; row < rowCount; row++) {
        int from = starts[column * capacity + row];
        if (from < 0 || bytes[from] == 'n') {
          out.writableNulls(rowCount)[row] = true;
          values[row] = 0;
        } else {
          values[row] = PlainNumbers.ofJson(bytes, from, whole);
        }
        if (values[row] == PlainNumbers.NOT_PLAIN) {
          return false;
        }
      }
      plainNumbers.set(column);
      return true;
    }

    /** An end of 0 stands for NULL. */
    private void findEnds(int column) {
      if (!columnsWithEnds.get(column)) {
        columnsWithEnds.set(column);
        for (int cell = column * capacity; cell < column * capacity + rowCount; cell++) {
          int start = starts[cell];
          ends[cell] = start < 0 || bytes[start] == 'n' ? 0 : JsonRecords.endOfValue(bytes, start);
        }
      }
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
        case BIGINT -> Long.parseLong(JsonEvidence.text(bytes, from, to));
        case DATE -> DateParser.plainDays(bytes, from, to);
        case TIMESTAMP -> JsonEvidence.micros(bytes, from, to);
        default -> {
          long plain = PlainNumbers.doubleBits(bytes, from, to, (byte) '.');
          yield plain != PlainNumbers.NOT_PLAIN
              ? plain
              : Boxing.low(
                  NumberInput.parseDouble(
                      JsonEvidence.text(bytes, from, to).replace("INF", "Infinity"), true));
        }
      };
    }

    @Override
    public void close() throws IOException {
      fetcher.release();
    }
  }
}
