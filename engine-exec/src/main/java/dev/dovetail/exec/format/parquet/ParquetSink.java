package dev.dovetail.exec.format.parquet;

import dev.dovetail.core.type.SqlType;
import dev.dovetail.exec.format.FileColumn;
import dev.dovetail.exec.format.FileOptions;
import dev.dovetail.exec.format.RowSink;
import dev.dovetail.exec.memory.MemoryAccount;
import dev.dovetail.exec.task.Workers;
import dev.dovetail.exec.vector.Batch;
import dev.dovetail.exec.vector.Rows;
import dev.dovetail.exec.vector.RowsBuilder;
import dev.dovetail.exec.vector.Vector;
import dev.hardwood.internal.thrift.FileMetaDataWriter;
import dev.hardwood.internal.thrift.ThriftCompactWriter;
import dev.hardwood.metadata.ColumnChunk;
import dev.hardwood.metadata.ColumnOrder;
import dev.hardwood.metadata.CompressionCodec;
import dev.hardwood.metadata.FileMetaData;
import dev.hardwood.metadata.RowGroup;
import dev.hardwood.metadata.SchemaElement;
import dev.hardwood.schema.FileSchema;
import dev.hardwood.writer.ParquetFileWriter;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.Channels;
import java.nio.channels.WritableByteChannel;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/**
 * Writes a Parquet file. Rows are collected into a row group, whose columns all threads then encode
 * as {@link EncodedChunk}s. Those are written in order, and the footer lists where they went.
 */
final class ParquetSink implements RowSink {
  private static final byte[] MAGIC = "PAR1".getBytes(StandardCharsets.US_ASCII);
  private static final int GROUP_ROWS = 1 << 17;
  private static final int STEP_ROWS = 2048;
  private static final long MOST_GROUP_BYTES = 64 << 20;

  private final WritableByteChannel out;
  private final Setup setup;
  private final CompressionCodec codec;
  private final List<String> names;
  private final Workers workers;
  private final MemoryAccount memory;
  private final int groupRows;
  private final long groupBytes;
  private final List<RowGroup> groups = new ArrayList<>();

  /** By column, the size of the collected rows. */
  private final long[] bytes;

  private final RowsBuilder rows;
  private long position;

  ParquetSink(OutputStream out, Setup setup) throws IOException {
    Integer askedRows = setup.options().count("row_group_size");
    if (askedRows != null && askedRows == 0) {
      throw FileOptions.invalid("row_group_size", "must be at least 1");
    }
    this.out = Channels.newChannel(out);
    this.setup = setup;
    this.codec = Codecs.toWrite(setup.options());
    this.names = FileColumn.usableNames(setup.names());
    // The statement's own workers are busy making the next rows.
    this.workers = new Workers(setup.workers().threads(), setup.workers().cancellation());
    this.memory = setup.storage().pool().open("writing " + setup.path());
    this.groupRows = askedRows != null ? askedRows : GROUP_ROWS;
    this.groupBytes = Math.min(MOST_GROUP_BYTES, setup.storage().pool().limit() / 16);
    this.bytes = new long[names.size()];
    this.rows = new RowsBuilder(setup.types(), memory);
    put(ByteBuffer.wrap(MAGIC));
  }

  @Override
  public void write(Batch batch) throws IOException {
    for (int from = 0; from < batch.rowCount(); ) {
      int count =
          Math.min(Math.min(STEP_ROWS, batch.rowCount() - from), groupRows - rows.rowCount());
      rows.append(batch, from, count);
      for (int column = 0; column < bytes.length; column++) {
        bytes[column] += sizeOf(batch.column(column), from, count);
      }
      from += count;
      if (rows.rowCount() == groupRows || Arrays.stream(bytes).sum() >= groupBytes) {
        flush();
      }
    }
  }

  private static long sizeOf(Vector values, int from, int count) {
    long size = (long) Long.BYTES * count;
    for (int row = from; values.hasStrings() && row < from + count; row++) {
      size += values.isNull(row) ? 0 : values.strings().length((int) values.values()[row]);
    }
    return size;
  }

  private void flush() throws IOException {
    try (MemoryAccount encoding = memory.temporary()) {
      if (rows.rowCount() > 0) {
        // The encoded pages take at most as much as the rows.
        encoding.reserve(Arrays.stream(bytes).sum());
        writeGroup(rows.view());
      }
    } finally {
      // A group that fails to be written is not tried again when the sink is closed.
      rows.clear();
      Arrays.fill(bytes, 0);
    }
  }

  private void writeGroup(Rows group) throws IOException {
    List<ColumnChunk> chunks = new ArrayList<>();
    long size = 0;
    for (EncodedChunk chunk : encode(group)) {
      chunks.add(chunk.describe(names.get(chunks.size()), position));
      size += chunks.getLast().metaData().totalUncompressedSize();
      for (byte[] part : chunk.parts()) {
        put(ByteBuffer.wrap(part));
      }
    }
    groups.add(new RowGroup(chunks, size, group.rowCount()));
  }

  /** The largest columns start first, so that the threads end together. */
  private EncodedChunk[] encode(Rows group) {
    List<Integer> order =
        IntStream.range(0, bytes.length)
            .boxed()
            .sorted(Comparator.comparingLong(column -> -bytes[column]))
            .toList();
    EncodedChunk[] chunks = new EncodedChunk[bytes.length];
    workers
        .forRows(group.rowCount())
        .forEach(
            chunks.length,
            task -> {
              int column = order.get(task);
              chunks[column] =
                  new EncodedChunk(
                      group.column(column), group.rowCount(), setup.types().get(column), codec);
            });
    return chunks;
  }

  @Override
  public void close() throws IOException {
    try (memory) {
      flush();
    }
    ThriftCompactWriter footer = new ThriftCompactWriter();
    FileMetaDataWriter.write(footer, describe());
    put(ByteBuffer.wrap(footer.toByteArray()));
    put(ByteBuffer.allocate(Integer.BYTES).order(ByteOrder.LITTLE_ENDIAN).putInt(0, footer.size()));
    put(ByteBuffer.wrap(MAGIC));
  }

  private FileMetaData describe() {
    List<SchemaElement> schema = new ArrayList<>();
    Map<String, String> notes = new LinkedHashMap<>();
    schema.add(SchemaElement.root("schema", names.size()));
    for (int column = 0; column < names.size(); column++) {
      SqlType type = setup.types().get(column);
      schema.add(ParquetTypes.elementOf(names.get(column), type));
      if (type.kind() == SqlType.Kind.INTERVAL) {
        notes.put(ParquetTypes.TYPE_NOTE + names.get(column), type.toString());
      }
    }
    return new FileMetaData(
        1,
        // The detour adds the older annotations, which some readers still need.
        FileSchema.fromSchemaElements(schema).toSchemaElements(),
        groups.stream().mapToLong(RowGroup::numRows).sum(),
        groups,
        notes,
        ParquetFileWriter.DEFAULT_CREATED_BY,
        Collections.nCopies(names.size(), ColumnOrder.TYPE_DEFINED_ORDER));
  }

  private void put(ByteBuffer data) throws IOException {
    position += data.remaining();
    out.write(data);
  }
}
