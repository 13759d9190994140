package dev.dovetail.exec.format.parquet;

import dev.dovetail.core.error.ErrorCode;
import dev.dovetail.core.error.SqlException;
import dev.dovetail.core.type.SqlType;
import dev.dovetail.exec.format.DataFile;
import dev.dovetail.exec.format.FileColumn;
import dev.dovetail.exec.format.FileStamp;
import dev.dovetail.exec.format.SplitReader;
import dev.dovetail.exec.memory.MemoryAccount;
import dev.dovetail.exec.memory.MemoryPool;
import dev.dovetail.exec.scan.ZoneMap;
import dev.dovetail.exec.vector.Vector;
import dev.hardwood.internal.metadata.PageHeader;
import dev.hardwood.internal.reader.ParquetMetadataReader;
import dev.hardwood.metadata.ColumnChunk;
import dev.hardwood.metadata.Encoding;
import dev.hardwood.metadata.FileMetaData;
import dev.hardwood.metadata.PhysicalType;
import dev.hardwood.metadata.RepetitionType;
import dev.hardwood.metadata.RowGroup;
import dev.hardwood.schema.ColumnSchema;
import dev.hardwood.schema.FileSchema;
import dev.hardwood.schema.SchemaNode;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.logging.Level;
import java.util.logging.Logger;
import org.jspecify.annotations.Nullable;

/** A Parquet file as its footer describes it. A split is a row group, or a part of a large one. */
final class ParquetFile implements DataFile {
  /** Hardwood would log to standard error. Held here because loggers are otherwise collected. */
  private static final Logger LIBRARY_LOG = Logger.getLogger("dev.hardwood");

  private static final int SPLIT_ROWS = 1 << 18;
  private static final int MOST_SPLITS_PER_GROUP = 1024;
  private static final int BATCH_ROWS = 4096;
  private static final long BATCH_BYTES = 1 << 20;
  private static final int MOST_DICTIONARY_BYTES = 16 << 10;

  /** Text that is stored as differences from its neighbour does not show its length. */
  private static final int GUESSED_TEXT_BYTES = 4096;

  static {
    LIBRARY_LOG.setLevel(Level.OFF);
  }

  /** The rows {@code [from, to)} of a row group. */
  private record Split(int group, long from, long to) {}

  private final FileStamp stamp;
  private final FileMetaData footer;
  private final FileSchema schema;
  private final List<FileColumn> columns = new ArrayList<>();

  /** By column, the leaf of the schema that holds it, if it is flat and SQL has a type for it. */
  private final Map<Integer, ColumnSchema> leaves = new HashMap<>();

  private final Map<Integer, ParquetStatistics> statistics = new HashMap<>();
  private final List<Split> splits = new ArrayList<>();

  ParquetFile(Path path, MemoryPool pool) throws IOException {
    this.stamp = FileStamp.of(path);
    try (MemoryAccount memory = pool.open("reading " + path);
        ParquetInput input = new ParquetInput(stamp, memory)) {
      this.footer = readFooter(input);
      this.schema = ParquetMetadataReader.schemaOf(footer);
      if (footer.rowGroups().stream().mapToLong(RowGroup::numRows).reduce(0, Math::addExact)
              != footer.numRows()
          || footer.rowGroups().stream()
              .anyMatch(group ->
                  group.numRows() < 0
                      || (group.numRows() > 0
                          && group.columns().size() != schema.getColumnCount()))) {
        throw new IOException("its counts of rows or columns disagree");
      }
      findColumns();
      for (int group = 0; group < footer.rowGroups().size(); group++) {
        addSplits(group, input, memory);
      }
    }
  }

  private FileMetaData readFooter(ParquetInput input) throws IOException {
    try {
      return ParquetMetadataReader.readMetadata(input);
    } catch (UnsupportedOperationException e) {
      if (!String.valueOf(e.getMessage()).endsWith(ParquetMetadataReader.ENCRYPTED_MESSAGE)) {
        throw e;
      }
      throw new SqlException(
          ErrorCode.UNSUPPORTED,
          "file '" + stamp.path() + "' is encrypted, which is not supported; decrypt it first",
          e);
    }
  }

  private void findColumns() {
    List<SchemaNode> nodes = schema.getRootNode().children();
    List<String> names = FileColumn.usableNames(nodes.stream().map(SchemaNode::name).toList());
    for (SchemaNode node : nodes) {
      String name = names.get(columns.size());
      if (!(node instanceof SchemaNode.PrimitiveNode primitive)
          || primitive.repetitionType() == RepetitionType.REPEATED) {
        String lacking = NestedColumn.findUnsupported(node, schema);
        columns.add(
            lacking == null
                ? new FileColumn(name, SqlType.VARCHAR, null)
                : FileColumn.unsupported(path(), name, lacking));
        continue;
      }
      ColumnSchema leaf = schema.getColumn(primitive.columnIndex());
      SqlType type = ParquetTypes.typeOf(leaf);
      if (type == null) {
        columns.add(FileColumn.unsupported(path(), name, ParquetTypes.nameOf(leaf)));
      } else {
        leaves.put(columns.size(), leaf);
        String noted = footer.keyValueMetadata().get(ParquetTypes.TYPE_NOTE + node.name());
        boolean isInterval = type.isText() && SqlType.INTERVAL.toString().equals(noted);
        SqlType shown = isInterval ? SqlType.INTERVAL : type;
        statistics.put(columns.size(), new ParquetStatistics(leaf, shown, footer));
        columns.add(new FileColumn(name, shown, null));
      }
    }
  }

  /** A page is unpacked whole, so a row group is divided only if its pages are small. */
  private void addSplits(int index, ParquetInput input, MemoryAccount memory) throws IOException {
    RowGroup group = footer.rowGroups().get(index);
    long rows = group.numRows();
    boolean divide =
        rows >= 2 * SPLIT_ROWS
            && new PageCursor(input, schema.getColumn(0), memory)
                    .start(group.columns().getFirst())
                    .entriesInFirstPage()
                < rows / 2;
    long step = divide ? Math.max(SPLIT_ROWS, rows / MOST_SPLITS_PER_GROUP) : rows;
    for (long from = 0; from < rows; from += step) {
      splits.add(new Split(index, from, Math.min(rows, from + step)));
    }
  }

  @Override
  public Path path() {
    return stamp.path();
  }

  @Override
  public List<FileColumn> columns() {
    return columns;
  }

  @Override
  public long rowCount() {
    return footer.numRows();
  }

  @Override
  public void checkUnchanged() throws IOException {
    stamp.checkUnchanged();
  }

  @Override
  public int splitCount() {
    return splits.size();
  }

  @Override
  public boolean startsChunk(int split) {
    return splits.get(split).from() == 0;
  }

  @Override
  public ZoneMap zoneMap(int split, int column) {
    ParquetStatistics known = statistics.get(column);
    return known == null ? ZoneMap.UNKNOWN : known.of(groupOf(splits.get(split)));
  }

  @Override
  public @Nullable List<List<String>> textsBySplit(int column, MemoryAccount memory)
      throws IOException {
    ColumnSchema leaf = leaves.get(column);
    if (leaf == null) {
      return null;
    }
    try (ParquetInput input = new ParquetInput(stamp, memory)) {
      PageCursor pages = new PageCursor(input, leaf, memory);
      ParquetColumn values = new ParquetColumn(leaf, SqlType.VARCHAR, input, memory);
      List<List<String>> texts = new ArrayList<>();
      for (Split split : splits) {
        if (split.from() > 0) {
          texts.add(texts.getLast());
          continue;
        }
        ColumnChunk chunk = groupOf(split).columns().get(leaf.columnIndex());
        PageHeader header = pages.start(chunk).peekAtDictionary();
        if (header == null
            || header.uncompressedPageSize() > MOST_DICTIONARY_BYTES
            || !pages.usesOnlyDictionary()) {
          return null;
        }
        values.start(chunk, ZoneMap.UNKNOWN);
        texts.add(values.dictionaryTexts());
      }
      return texts;
    }
  }

  private RowGroup groupOf(Split split) {
    return footer.rowGroups().get(split.group());
  }

  @Override
  public SplitReader newReader(MemoryAccount memory) throws IOException {
    return new Reader(memory);
  }

  /** Moves a column to the current row group only when it is asked for there. */
  private final class Reader implements SplitReader {
    private final ParquetInput input;
    private final MemoryAccount memory;
    private final Map<Integer, ParquetColumn> open = new HashMap<>();
    private final Map<Integer, NestedColumn> openNested = new HashMap<>();
    private final Map<Integer, ParquetStatistics.Pages> pages = new HashMap<>();
    private final BitSet started = new BitSet();
    private Split split = new Split(-1, 0, 0);
    private boolean hasPageIndex;
    private int batchRows;
    private long row;
    private int count;

    Reader(MemoryAccount memory) throws IOException {
      this.input = new ParquetInput(stamp, memory);
      this.memory = memory;
    }

    @Override
    public void seek(int index) throws IOException {
      if (splits.get(index).group() != split.group()) {
        started.clear();
        pages.clear();
        hasPageIndex =
            groupOf(splits.get(index)).columns().stream().anyMatch(ParquetStatistics::hasPageIndex);
        batchRows =
            Math.clamp(BATCH_BYTES / widestValue(groupOf(splits.get(index))), 1, BATCH_ROWS);
      }
      split = splits.get(index);
      row = split.from();
      count = 0;
    }

    /** The mean size of a decoded value, in the column where that is largest. */
    private long widestValue(RowGroup group) throws IOException {
      long widest = 1;
      for (ColumnSchema leaf : schema.getColumns()) {
        ColumnChunk chunk = group.columns().get(leaf.columnIndex());
        long stored = chunk.metaData().totalUncompressedSize();
        widest = Math.max(widest, stored / group.numRows());
        if (leaf.type() != PhysicalType.BYTE_ARRAY || stored <= widest) {
          continue;
        }
        if (chunk.metaData().encodings().contains(Encoding.DELTA_BYTE_ARRAY)) {
          widest = Math.max(widest, GUESSED_TEXT_BYTES);
        }
        PageHeader dictionary = new PageCursor(input, leaf, memory).start(chunk).peekAtDictionary();
        if (dictionary != null) {
          int entries = Math.max(1, dictionary.dictionaryPageHeader().numValues());
          widest = Math.max(widest, dictionary.uncompressedPageSize() / entries);
        }
      }
      return widest;
    }

    @Override
    public int next() {
      row += count;
      count = (int) Math.min(split.to() - row, batchRows);
      return count;
    }

    @Override
    public Vector column(int column) throws IOException {
      ColumnSchema leaf = leaves.get(column);
      return leaf == null ? nestedColumn(column) : flatColumn(column, leaf).read(row, count);
    }

    @Override
    public @Nullable Vector column(int column, int[] rows, int wanted) throws IOException {
      ColumnSchema leaf = leaves.get(column);
      return leaf == null ? null : flatColumn(column, leaf).readOnly(row, rows, wanted);
    }

    private ParquetColumn flatColumn(int column, ColumnSchema leaf) throws IOException {
      ParquetColumn values =
          open.computeIfAbsent(
              column, _ -> new ParquetColumn(leaf, columns.get(column).type(), input, memory));
      if (!started.get(column)) {
        RowGroup group = groupOf(split);
        values.start(
            group.columns().get(leaf.columnIndex()),
            Objects.requireNonNull(statistics.get(column)).of(group));
        started.set(column);
      }
      return values;
    }

    @Override
    public boolean hasZoneMaps() {
      return hasPageIndex;
    }

    @Override
    public ZoneMap zoneMap(int column) throws IOException {
      ParquetStatistics known = statistics.get(column);
      if (known != null && !pages.containsKey(column)) {
        pages.put(column, known.ofPages(groupOf(split), input));
      }
      ParquetStatistics.Pages own = pages.get(column);
      return own == null ? ZoneMap.UNKNOWN : own.zoneMap(row, count);
    }

    private Vector nestedColumn(int column) throws IOException {
      SchemaNode node = schema.getRootNode().children().get(column);
      NestedColumn values =
          openNested.computeIfAbsent(column, _ -> new NestedColumn(node, schema, input, memory));
      if (!started.get(column)) {
        values.start(groupOf(split));
        started.set(column);
      }
      return values.read(row, count);
    }

    @Override
    public void close() throws IOException {
      input.close();
    }
  }
}
