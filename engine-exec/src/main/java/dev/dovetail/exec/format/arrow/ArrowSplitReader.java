package dev.dovetail.exec.format.arrow;

import dev.dovetail.core.type.SqlType;
import dev.dovetail.exec.arrow.ArrowConversion;
import dev.dovetail.exec.format.FileColumn;
import dev.dovetail.exec.format.FileStamp;
import dev.dovetail.exec.format.SplitReader;
import dev.dovetail.exec.memory.MemoryAccount;
import dev.dovetail.exec.vector.Vector;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.VariableWidthFieldVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.ipc.ArrowStreamReader;
import org.apache.arrow.vector.ipc.ReadChannel;
import org.apache.arrow.vector.ipc.message.MessageSerializer;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.DictionaryEncoding;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.Schema;

/**
 * Holds one record batch at a time. Someone else wrote it, so its values are copied and checked.
 */
final class ArrowSplitReader implements SplitReader {
  private static final int STEP_ROWS = 4096;
  private static final long STEP_BYTES = 1 << 20;

  private final MemoryAccount memory;
  private final FileStamp stamp;
  private final BatchIndex index;
  private final List<Integer> splitStarts;
  private final FileChannel channel;
  private final ScopedAllocator allocator;
  private final Messages reader;
  private final NestedValues nested;
  private final Map<Integer, Vector> vectors = new HashMap<>();

  private int loadedBatch = -1;
  private int nextBatch;
  private int endBatch;

  /**
   * The loaded batch has {@code batchRows}, of which {@code count} from {@code from} are current.
   */
  private int batchRows;

  private int stepRows;
  private int from;
  private int count;

  ArrowSplitReader(
      FileStamp stamp, BatchIndex index, List<Integer> splitStarts, MemoryAccount memory)
      throws IOException {
    this.stamp = stamp;
    this.index = index;
    this.splitStarts = splitStarts;
    this.channel = FileChannel.open(stamp.path());
    this.memory = memory;
    this.allocator = new ScopedAllocator(memory, 2 * stamp.size() + (1 << 20));
    this.reader = new Messages();
    this.nested = new NestedValues(reader);
  }

  List<FileColumn> columns() throws IOException {
    List<Field> fields = reader.getVectorSchemaRoot().getSchema().getFields();
    List<String> names = FileColumn.usableNames(fields.stream().map(Field::getName).toList());
    List<FileColumn> columns = new ArrayList<>();
    for (int i = 0; i < fields.size(); i++) {
      Field field = fields.get(i);
      ArrowType lacking = nested.findUnsupported(field);
      if (lacking != null) {
        columns.add(FileColumn.unsupported(stamp.path(), names.get(i), lacking.toString()));
      } else {
        SqlType type =
            NestedValues.isNested(field)
                ? SqlType.VARCHAR
                : ArrowConversion.toSqlType(field, reader);
        columns.add(new FileColumn(names.get(i), type, null));
      }
    }
    return List.copyOf(columns);
  }

  @Override
  public void seek(int split) throws IOException {
    nextBatch = splitStarts.get(split);
    endBatch = splitStarts.get(split + 1);
    // A stream may replace or extend its dictionaries anywhere, so those on the way are applied.
    for (int batch = loadedBatch + 1; batch < nextBatch; batch++) {
      if (index.batches().get(batch).hasDictionaries()) {
        load(batch);
      }
    }
    batchRows = 0;
  }

  @Override
  public int next() throws IOException {
    from += count;
    while (from >= batchRows) {
      if (nextBatch == endBatch) {
        return 0;
      }
      load(nextBatch++);
      from = 0;
    }
    count = Math.min(stepRows, batchRows - from);
    return count;
  }

  private void load(int batch) throws IOException {

    VectorSchemaRoot root = reader.getVectorSchemaRoot();
    BatchIndex.Entry entry = index.batches().get(batch);
    if (loadedBatch < 0) {
      reader.loadDictionaries();
    }
    channel.position(entry.offset());
    boolean loaded = reader.loadNextBatch();
    loadedBatch = batch;
    batchRows = root.getRowCount();
    if (!loaded || batchRows != entry.rows() || batchRows > Byte.SIZE * allocator.largestBuffer()) {
      throw new IOException("a batch has more rows than the file could hold");
    }
    long widest = root.getFieldVectors().stream().mapToLong(this::meanTextBytes).max().orElse(0);
    stepRows = Math.clamp(STEP_BYTES / Math.max(1, widest), 1, STEP_ROWS);
  }

  /** A dictionary's text is copied for each row that refers to it, so its entries count. */
  private long meanTextBytes(FieldVector column) {
    DictionaryEncoding encoding = column.getField().getDictionary();
    FieldVector values = encoding == null ? column : reader.lookup(encoding.getId()).getVector();
    return values instanceof VariableWidthFieldVector text
        ? text.getBufferSize() / Math.max(1, text.getValueCount())
        : 0;
  }

  @Override
  public Vector column(int column) throws IOException {
    Vector out = vectors.computeIfAbsent(column, _ -> new Vector());
    out.countTextAgainst(memory);
    FieldVector source = reader.getVectorSchemaRoot().getVector(column);
    if (NestedValues.isNested(source.getField())) {
      nested.read(source, from, count, out);
    } else {
      ArrowConversion.read(source, reader, from, count, out);
    }
    return out;
  }

  @Override
  public void close() throws IOException {
    try (allocator;
        channel) {
      reader.close();
    }
  }

  /** Reads the messages at the channel's position. A file holds the same ones as a stream. */
  private final class Messages extends ArrowStreamReader {
    Messages() {
      super(
          channel,
          ArrowSplitReader.this.allocator,
          new ArrowDecompression(ArrowSplitReader.this.allocator));
    }

    @Override
    protected Schema readSchema() {
      return index.schema();
    }

    void loadDictionaries() throws IOException {
      for (long offset : index.dictionaries()) {
        loadDictionary(
            MessageSerializer.deserializeDictionaryBatch(
                new ReadChannel(channel.position(offset)), allocator));
      }
    }
  }
}
