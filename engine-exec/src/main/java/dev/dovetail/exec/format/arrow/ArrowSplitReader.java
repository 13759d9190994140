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
import java.util.Objects;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.ipc.ArrowFileReader;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.apache.arrow.vector.ipc.ArrowStreamReader;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;

/**
 * Holds one record batch at a time. Someone else wrote it, so its values are copied and checked.
 */
final class ArrowSplitReader implements SplitReader {
  private static final int STEP_ROWS = 4096;

  private final MemoryAccount memory;
  private final FileStamp stamp;
  private final BatchIndex index;
  private final List<Integer> splitStarts;
  private final FileChannel channel;
  private final ScopedAllocator allocator;
  private final ArrowReader reader;
  private final Map<Integer, Vector> vectors = new HashMap<>();

  private int loadedBatch = -1;
  private int nextBatch;
  private int endBatch;

  /**
   * The loaded batch has {@code batchRows}, of which {@code count} from {@code from} are current.
   */
  private int batchRows;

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
    ArrowDecompression codecs = new ArrowDecompression(allocator);
    this.reader =
        index.isStream()
            ? new ArrowStreamReader(channel, allocator, codecs)
            : new ArrowFileReader(channel, allocator, codecs);
  }

  List<FileColumn> columns() throws IOException {
    List<Field> fields = reader.getVectorSchemaRoot().getSchema().getFields();
    List<String> names =
        FileColumn.usableNames(
            fields.stream().map(field -> Objects.requireNonNullElse(field.getName(), "")).toList());
    List<FileColumn> columns = new ArrayList<>();
    for (int i = 0; i < fields.size(); i++) {
      ArrowType arrowType = ArrowConversion.valueType(fields.get(i), reader);
      SqlType type = ArrowConversion.findSqlType(arrowType);
      columns.add(
          type == null
              ? FileColumn.unsupported(stamp.path(), names.get(i), arrowType.toString())
              : new FileColumn(names.get(i), type, null));
    }
    return List.copyOf(columns);
  }

  @Override
  public void seek(int split) throws IOException {
    stamp.checkUnchanged();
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
    count = Math.min(STEP_ROWS, batchRows - from);
    return count;
  }

  private void load(int batch) throws IOException {
    // The first call reads the schema, and so must come before any seek.
    VectorSchemaRoot root = reader.getVectorSchemaRoot();
    BatchIndex.Entry entry = index.batches().get(batch);
    channel.position(entry.offset());
    boolean loaded =
        reader instanceof ArrowFileReader file && batch != loadedBatch + 1
            ? file.loadRecordBatch(file.getRecordBlocks().get(batch))
            : reader.loadNextBatch();
    loadedBatch = batch;
    batchRows = root.getRowCount();
    if (!loaded || batchRows != entry.rows() || batchRows > Byte.SIZE * allocator.largestBuffer()) {
      throw new IOException("a batch has more rows than the file could hold");
    }
  }

  @Override
  public Vector column(int column) throws IOException {
    Vector out = vectors.computeIfAbsent(column, _ -> new Vector());
    out.countTextAgainst(memory);
    ArrowConversion.read(reader.getVectorSchemaRoot().getVector(column), reader, from, count, out);
    return out;
  }

  @Override
  public void close() throws IOException {
    try (allocator;
        channel) {
      reader.close();
    }
  }
}
