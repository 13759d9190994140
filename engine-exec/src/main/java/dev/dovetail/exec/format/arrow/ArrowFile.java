package dev.dovetail.exec.format.arrow;

import dev.dovetail.core.type.SqlType;
import dev.dovetail.exec.arrow.ArrowConversion;
import dev.dovetail.exec.format.ColumnarFile;
import dev.dovetail.exec.format.FileColumn;
import dev.dovetail.exec.memory.MemoryPool;
import dev.dovetail.exec.vector.Batch;
import dev.dovetail.exec.vector.Rows;
import dev.dovetail.exec.vector.Vector;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.ipc.ArrowFileReader;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.apache.arrow.vector.ipc.ArrowStreamReader;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;
import org.jspecify.annotations.Nullable;

/**
 * An Arrow IPC file or stream that someone else wrote, and that is therefore copied and checked.
 */
public final class ArrowFile implements ColumnarFile {
  private final Path path;
  private final ScopedAllocator allocator;
  private final ArrowReader reader;
  private final List<Vector> vectors = new ArrayList<>();
  private int taken;

  public ArrowFile(Path path, MemoryPool pool) throws IOException {
    this.path = path;
    FileChannel channel = FileChannel.open(path);
    ByteBuffer start = ByteBuffer.allocate(1);
    long size;
    try {
      size = channel.size();
      channel.read(start, 0);
    } catch (IOException e) {
      channel.close();
      throw e;
    }
    this.allocator = new ScopedAllocator(pool.open("reading " + path), 2 * size + (1 << 20));
    ArrowDecompression codecs = new ArrowDecompression(allocator);
    this.reader =
        start.get(0) == 'A'
            ? new ArrowFileReader(channel, allocator, codecs)
            : new ArrowStreamReader(channel, allocator, codecs);
  }

  @Override
  public List<FileColumn> columns() throws IOException {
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
              ? FileColumn.unsupported(path, names.get(i), arrowType.toString())
              : new FileColumn(names.get(i), type, null));
    }
    return columns;
  }

  @Override
  public @Nullable Batch next(int[] columns, int maxRows) throws IOException {
    VectorSchemaRoot root = reader.getVectorSchemaRoot();
    while (taken == root.getRowCount()) {
      if (!reader.loadNextBatch()) {
        return null;
      }
      if (root.getRowCount() < 0 || root.getRowCount() > Byte.SIZE * allocator.largestBuffer()) {
        throw new IOException("a batch has more rows than the file could hold");
      }
      taken = 0;
    }
    int count = Math.min(maxRows, root.getRowCount() - taken);
    for (int i = 0; i < columns.length; i++) {
      if (vectors.size() == i) {
        vectors.add(new Vector());
      }
      ArrowConversion.read(root.getVector(columns[i]), reader, taken, count, vectors.get(i));
    }
    taken += count;
    return new Rows(vectors, count);
  }

  @Override
  public void close() throws IOException {
    try (allocator) {
      reader.close();
    }
  }
}
