package dev.dovetail.exec.storage;

import dev.dovetail.core.error.Cancellation;
import dev.dovetail.core.type.SqlType;
import dev.dovetail.exec.vector.ColumnShape;
import dev.dovetail.exec.vector.StringPool;
import dev.dovetail.exec.vector.Vector;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.VarCharVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.dictionary.DictionaryProvider.MapDictionaryProvider;
import org.apache.arrow.vector.ipc.ArrowFileWriter;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.DictionaryEncoding;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.FieldType;
import org.apache.arrow.vector.types.pojo.Schema;

/** Writes the Arrow half of a {@link TableFile}. */
final class TableFileWriter {
  private TableFileWriter() {}

  /** An Arrow file has one schema, so every chunk of a column takes the width of its widest. */
  static int commonWidth(StoredTable table, int ordinal) {
    int width = 1;
    for (Chunk chunk : table.chunks()) {
      ColumnChunk column = chunk.column(ordinal);
      width = Math.max(width, column instanceof WideChunk ? WideChunk.WIDTH : column.width());
    }
    return width;
  }

  static void write(
      StoredTable table, Path path, BufferAllocator allocator, Cancellation cancellation)
      throws IOException {
    ArrowEncoder encoder = new ArrowEncoder(allocator);
    int[] widths =
        IntStream.range(0, table.schema().fields().size())
            .map(i -> commonWidth(table, i))
            .toArray();
    try (MapDictionaryProvider dictionaries = new MapDictionaryProvider();
        FileChannel channel =
            FileChannel.open(path, StandardOpenOption.CREATE_NEW, StandardOpenOption.WRITE)) {
      List<Field> fields = new ArrayList<>();
      for (int i = 0; i < widths.length; i++) {
        fields.add(describe(table, i, widths[i], encoder, dictionaries));
      }
      try (VectorSchemaRoot root = VectorSchemaRoot.create(new Schema(fields), allocator);
          ArrowFileWriter writer = new ArrowFileWriter(root, dictionaries, channel)) {
        writer.start();
        for (Chunk chunk : table.chunks()) {
          cancellation.check();
          for (int i = 0; i < widths.length; i++) {
            ColumnChunk column = widen(chunk.column(i), table.shape(i).type(), widths[i], encoder);
            ArrowEncoder.load(
                root.getVector(i),
                chunk.rowCount(),
                column.nullCount(),
                buffersOf(column.vector()));
            column.release();
          }
          root.setRowCount(chunk.rowCount());
          writer.writeBatch();
        }
        writer.end();
      }
    }
  }

  private static Field describe(
      StoredTable table,
      int ordinal,
      int width,
      ArrowEncoder encoder,
      MapDictionaryProvider dictionaries) {
    ColumnShape shape = table.shape(ordinal);
    StringPool entries = shape.dictionary();
    ArrowType type = encoder.newVector(shape.type(), entries != null, width).getField().getType();
    DictionaryEncoding encoding = null;
    if (entries != null) {
      encoding = new DictionaryEncoding(ordinal, false, (ArrowType.Int) type);
      Vector all = new Vector(LongStream.range(0, entries.size()).toArray(), null, null, entries);
      dictionaries.put(
          new org.apache.arrow.vector.dictionary.Dictionary(
              encoder.text(all, entries.size()).vector(), encoding));
    }
    return new Field(
        table.schema().fields().get(ordinal).name(), new FieldType(true, type, encoding), null);
  }

  private static ColumnChunk widen(
      ColumnChunk column, SqlType type, int width, ArrowEncoder encoder) {
    if (column.width() == 0 || column.width() == width) {
      return column.retain();
    }
    Vector values = new Vector();
    column.read(0, column.rowCount(), values);
    return encoder.encode(values, column.rowCount(), type.isText() ? SqlType.INTEGER : type, width);
  }

  private static List<ArrowBuf> buffersOf(FieldVector vector) {
    return vector instanceof VarCharVector
        ? List.of(vector.getValidityBuffer(), vector.getOffsetBuffer(), vector.getDataBuffer())
        : List.of(vector.getValidityBuffer(), vector.getDataBuffer());
  }
}
