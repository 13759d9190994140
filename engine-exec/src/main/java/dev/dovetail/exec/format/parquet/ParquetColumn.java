package dev.dovetail.exec.format.parquet;

import dev.dovetail.core.catalog.ColumnStatistics;
import dev.dovetail.core.type.SqlType;
import dev.dovetail.exec.memory.MemoryAccount;
import dev.dovetail.exec.scan.ZoneMap;
import dev.dovetail.exec.vector.ColumnShape;
import dev.dovetail.exec.vector.StringPool;
import dev.dovetail.exec.vector.Vector;
import dev.hardwood.metadata.ColumnChunk;
import dev.hardwood.metadata.PhysicalType;
import dev.hardwood.schema.ColumnSchema;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Turns the pages of one leaf of the schema into vectors, a chunk at a time. Only the entries that
 * are asked for are decoded. Text that is stored as indexes into a dictionary keeps them as codes.
 */
final class ParquetColumn {
  /** Operators may keep a frozen pool alive without counting it, so only a small one is frozen. */
  private static final int MOST_FROZEN_BYTES = 64 << 10;

  private static final int SKIP_STEP = 256;

  private final ColumnSchema leaf;
  private final SqlType type;
  private final boolean isNested;
  private final PageCursor pages;
  private final ValueConverter converter;
  private final MemoryAccount dictionaryMemory;
  private final Vector out = new Vector();
  private final Vector skipped = new Vector();

  private ZoneMap zoneMap = ZoneMap.UNKNOWN;
  private @Nullable Vector dictionary;
  private int dictionarySize;
  private @Nullable Page page;

  /** The next entry that the page would give. */
  private long position;

  private long[] definitions = {};
  private long[] repetitions = {};

  ParquetColumn(ColumnSchema leaf, SqlType type, ParquetInput input, MemoryAccount memory) {
    this.leaf = leaf;
    this.type = type;
    this.isNested = leaf.fieldPath().elements().size() > 1 || leaf.maxRepetitionLevel() > 0;
    this.pages = new PageCursor(input, leaf, memory);
    this.converter = new ValueConverter(leaf, type);
    this.dictionaryMemory = memory.temporary();
    out.countTextAgainst(memory);
    skipped.countTextAgainst(memory);
  }

  /** Moves to the start of a chunk, whose values must lie within {@code bounds}. */
  void start(ColumnChunk chunk, ZoneMap bounds) throws IOException {
    zoneMap = bounds;
    page = null;
    dictionary = null;
    dictionaryMemory.close();
    Page entries = pages.start(chunk).readDictionary();
    dictionarySize = entries == null ? 0 : entries.count();
    if (entries != null) {
      int bytes = entries.body().remaining();
      Vector decoded = new Vector(dictionaryMemory.newLongs(dictionarySize), null, null, null);
      if (type.isText()) {
        decoded.useStrings(new StringPool(dictionaryMemory));
        decoded.strings().ensureRoom(dictionarySize, bytes);
      }
      converter.read(entries, decoded, 0, dictionarySize);
      if (type.isText() && bytes <= MOST_FROZEN_BYTES) {
        decoded.strings().freeze();
      }
      dictionary = decoded;
    }
  }

  /** The entries of a text chunk's dictionary. */
  List<String> dictionaryTexts() {
    return IntStream.range(0, dictionarySize)
        .mapToObj(code -> Objects.requireNonNull(dictionary).strings().get(code))
        .toList();
  }

  /** Entries that lie after all read before, valid until the next call. */
  Vector read(long first, int count) throws IOException {
    startBatch(count);
    readRun(first, 0, count, count);
    return checked(count);
  }

  /** As {@link #read}, for the entries that lie these ascending distances after {@code first}. */
  Vector readOnly(long first, int[] rows, int count) throws IOException {
    startBatch(count);
    for (int i = 0; i < count; i++) {
      readRun(first + rows[i], i, 1, count);
    }
    return checked(count);
  }

  /** Puts consecutive entries into the batch, from its row {@code to} on. */
  private void readRun(long first, int to, int count, int batchRows) throws IOException {
    for (int filled = 0; filled < count; ) {
      Page current = page;
      if (current == null || first + filled >= pages.endEntry()) {
        current = pages.readPageOf(first + filled);
        page = current;
        position = pages.firstEntry();
      }
      while (position < first) {
        skip(current, (int) Math.min(SKIP_STEP, first - position));
      }
      int step = (int) Math.min(count - filled, pages.endEntry() - position);
      readFromPage(current, to + filled, step, batchRows);
      filled += step;
    }
  }

  private Vector checked(int count) {
    if (ParquetTypes.isInteger(leaf)) {
      checkIntegers(count);
    }
    return out;
  }

  /** The levels of the entries last read, for a leaf that lies within a list or a struct. */
  long[] definitions() {
    return definitions;
  }

  long[] repetitions() {
    return repetitions;
  }

  private void startBatch(int count) {
    if (definitions.length < Math.max(count, SKIP_STEP)) {
      definitions = new long[Math.max(count, SKIP_STEP)];
      repetitions = new long[definitions.length];
    }
    reset(out, count);
  }

  private void reset(Vector values, int count) {
    values.reset(count);
    if (type.isText()) {
      values.resetStrings();
    }
  }

  private void skip(Page from, int count) throws IOException {
    int present = readLevels(from, 0, count);
    if (present > 0 && Page.isDictionaryEncoding(from.encoding())) {
      from.indexes().skip(present);
    } else if (converter.isReadInPlace(from)) {
      converter.skipInPlace(from, present);
    } else if (present > 0) {
      reset(skipped, present);
      converter.read(from, skipped, 0, present);
    }
  }

  /** Returns how many of the entries have a value. */
  private int readLevels(Page from, int to, int count) throws IOException {
    int full = leaf.maxDefinitionLevel();
    position += count;
    if (isNested) {
      from.repetitions().read(repetitions, to, count);
    } else if (from.definitions().skipIfAll(full, count)) {
      return count;
    }
    from.definitions().read(definitions, to, count);
    int present = 0;
    for (int i = to; i < to + count; i++) {
      present += definitions[i] == full ? 1 : 0;
    }
    return present;
  }

  private void readFromPage(Page from, int to, int count, int batchRows) throws IOException {
    int present = readLevels(from, to, count);
    if (present > 0 && Page.isDictionaryEncoding(from.encoding())) {
      from.indexes().read(out.values(), to, present);
      lookUp(to, present);
    } else if (present > 0) {
      if (dictionary != null && type.isText() && out.strings() == dictionary.strings()) {
        // The dictionary was full, and the writer went on without it.
        out.resetStrings().addAndRecode(dictionary.strings(), out.values(), out.nulls(), 0, to);
      }
      converter.read(from, out, to, present);
    }
    if (present < count) {
      spread(to, present, count, batchRows);
    }
  }

  /** Replaces indexes by the dictionary's values. */
  private void lookUp(int from, int count) throws IOException {
    long[] slots = out.values();
    if (dictionary == null) {
      throw new IOException("a page refers to a dictionary that is missing");
    }
    if (type.isText()) {
      if (!isWithin(slots, from, from + count, 0, dictionarySize - 1)) {
        throw new IOException("an index lies outside its dictionary");
      }
      if (out.strings().size() == 0 || out.strings() == dictionary.strings()) {
        out.useStrings(dictionary.strings());
      } else {
        out.strings().addAndRecode(dictionary.strings(), slots, null, from, from + count);
      }
      return;
    }
    if (dictionary.high() != null || out.high() != null) {
      long[] high = out.writableHigh(from);
      for (int row = from; row < from + count; row++) {
        high[row] = dictionary.highAt((int) slots[row]);
      }
    }
    long[] entries = dictionary.values();
    for (int row = from; row < from + count; row++) {
      slots[row] = entries[(int) slots[row]];
    }
  }

  /** Moves the values that start at {@code from} apart, to leave a place for each NULL. */
  private void spread(int from, int present, int count, int batchRows) {
    boolean[] nulls = out.writableNulls(batchRows);
    long[] values = out.values();
    long[] high = out.high();
    int full = leaf.maxDefinitionLevel();
    long filler = zoneMap.isBounded() && zoneMap.hasValues() ? zoneMap.min() : 0;
    int source = from + present;
    for (int row = from + count - 1; row >= source; row--) {
      boolean isNull = definitions[row] != full;
      source -= isNull ? 0 : 1;
      nulls[row] = isNull;
      values[row] = isNull ? filler : values[source];
      if (high != null) {
        high[row] = isNull ? 0 : high[source];
      }
    }
  }

  /** Kernels trust the bounds of a type and of a zone map, which nothing in a file enforces. */
  private void checkIntegers(int count) {
    if (leaf.type() == PhysicalType.INT64 && ParquetTypes.isUnsigned(leaf)) {
      Arrays.fill(out.writableHigh(count), 0, count, 0);
    }
    ColumnStatistics.Range limits = ColumnShape.of(type).range();
    if (zoneMap.isBounded() && !allWithin(zoneMap.min(), zoneMap.max(), count)) {
      throw converter.invalid("a value outside the bounds that the file's statistics give");
    } else if (!zoneMap.isBounded()
        && limits != null
        && !allWithin(limits.min(), limits.max(), count)) {
      throw converter.invalid("a value outside the range of " + type);
    }
  }

  private boolean allWithin(long min, long max, int count) {
    long[] values = out.values();
    if ((min == Long.MIN_VALUE && max == Long.MAX_VALUE) || isWithin(values, 0, count, min, max)) {
      return true;
    }
    for (int row = 0; row < count; row++) {
      if ((values[row] < min || values[row] > max) && !out.isNull(row)) {
        return false;
      }
    }
    return true;
  }

  /** A test without branches. It can fail wrongly if the range is wider than a long. */
  private static boolean isWithin(long[] values, int from, int to, long min, long max) {
    long signs = 0;
    for (int row = from; row < to; row++) {
      signs |= (values[row] - min) | (max - values[row]);
    }
    return min <= max && signs >= 0;
  }
}
