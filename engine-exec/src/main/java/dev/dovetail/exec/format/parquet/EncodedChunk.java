package dev.dovetail.exec.format.parquet;

import dev.dovetail.core.type.SqlType;
import dev.dovetail.exec.vector.Boxing;
import dev.dovetail.exec.vector.StringPool;
import dev.dovetail.exec.vector.Vector;
import dev.hardwood.InMemoryOutputFile;
import dev.hardwood.InputFile;
import dev.hardwood.OutputFile;
import dev.hardwood.Validity;
import dev.hardwood.internal.reader.ParquetMetadataReader;
import dev.hardwood.metadata.ColumnChunk;
import dev.hardwood.metadata.ColumnMetaData;
import dev.hardwood.metadata.CompressionCodec;
import dev.hardwood.metadata.FieldPath;
import dev.hardwood.metadata.SchemaElement;
import dev.hardwood.schema.FileSchema;
import dev.hardwood.writer.ColumnBatch;
import dev.hardwood.writer.ParquetFileWriter;
import dev.hardwood.writer.WriterConfig;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.List;

/**
 * One column of one row group, encoded and compressed. Hardwood's writer uses one thread, so each
 * chunk is written as a small file of its own, in memory, and its pages are cut out of that.
 *
 * @param start where the pages began in that file, from which the metadata's offsets count
 */
record EncodedChunk(ByteBuffer pages, ColumnMetaData metadata, long start) {
  private static final int STEP_ROWS = 4096;

  static EncodedChunk of(Vector values, int count, SqlType type, CompressionCodec codec) {
    // The writer would refuse the time 24:00:00, which other programs store as it is.
    SqlType written = type.equals(SqlType.TIME) ? SqlType.BIGINT : type;
    FileSchema schema =
        FileSchema.fromSchemaElements(
            List.of(SchemaElement.root("schema", 1), ParquetTypes.elementOf("value", written)));
    WriterConfig oneGroup =
        WriterConfig.builder()
            .codec(codec)
            .rowGroupTargetRows(Integer.MAX_VALUE)
            .rowGroupBufferTargetBytes(Long.MAX_VALUE)
            .build();
    InMemoryOutputFile file = OutputFile.inMemory();
    try {
      try (ParquetFileWriter writer = ParquetFileWriter.create(file, schema, oneGroup)) {
        Vector step = new Vector();
        for (int from = 0; from < count; from += STEP_ROWS) {
          int rows = Math.min(STEP_ROWS, count - from);
          step.slice(values, from, rows);
          writer.columnWriter().writeBatch(batch -> fill(batch, step, rows, type));
        }
      }
      ColumnChunk chunk =
          ParquetMetadataReader.readMetadata(InputFile.of(file.buffer()))
              .rowGroups()
              .getFirst()
              .columns()
              .getFirst();
      int start = Math.toIntExact(chunk.chunkStartOffset());
      int length = Math.toIntExact(chunk.metaData().totalCompressedSize());
      return new EncodedChunk(file.buffer().slice(start, length), chunk.metaData(), start);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static void fill(ColumnBatch batch, Vector values, int count, SqlType type) {
    boolean[] nulls = values.nulls();
    Validity valid =
        nulls == null ? Validity.NO_NULLS : Validity.ofNulls(Arrays.copyOf(nulls, count));
    long[] slots = values.values();
    switch (ParquetTypes.physicalTypeOf(type)) {
      case BOOLEAN -> {
        boolean[] truths = new boolean[count];
        for (int row = 0; row < count; row++) {
          truths[row] = slots[row] != 0;
        }
        batch.booleans(0, truths, valid);
      }
      case INT32 -> {
        int[] ints = new int[count];
        for (int row = 0; row < count; row++) {
          ints[row] = (int) slots[row];
        }
        batch.ints(0, ints, valid);
      }
      case INT64 -> batch.longs(0, Arrays.copyOf(slots, count), valid);
      case FLOAT -> {
        float[] floats = new float[count];
        for (int row = 0; row < count; row++) {
          floats[row] = (float) values.doubleAt(row);
        }
        batch.floats(0, floats, valid);
      }
      case DOUBLE -> {
        double[] doubles = new double[count];
        Arrays.setAll(doubles, values::doubleAt);
        batch.doubles(0, doubles, valid);
      }
      case BYTE_ARRAY -> batch.bytes(0, toArrays(values, count, type), valid);
      case FIXED_LEN_BYTE_ARRAY, INT96 -> batch.fixed(0, toArrays(values, count, type), valid);
    }
  }

  private static byte[][] toArrays(Vector values, int count, SqlType type) {
    byte[][] arrays = new byte[count][];
    for (int row = 0; row < count; row++) {
      if (!values.isNull(row)) {
        arrays[row] = toArray(values, row, type);
      }
    }
    return arrays;
  }

  private static byte[] toArray(Vector values, int row, SqlType type) {
    long slot = values.values()[row];
    if (type.isText()) {
      StringPool pool = values.strings();
      return Arrays.copyOfRange(
          pool.bytes((int) slot), pool.start((int) slot), pool.end((int) slot));
    }
    return type.isWideDecimal()
        ? ByteBuffer.allocate(2 * Long.BYTES).putLong(values.highAt(row)).putLong(slot).array()
        : String.valueOf(Boxing.get(values, row, type)).getBytes(StandardCharsets.UTF_8);
  }

  /** The footer's entry for these pages, once they lie at {@code position} in the real file. */
  ColumnChunk describe(String column, long position) {
    Long dictionary = metadata.dictionaryPageOffset();
    ColumnMetaData moved =
        new ColumnMetaData(
            metadata.type(),
            metadata.encodings(),
            new FieldPath(List.of(column)),
            metadata.codec(),
            metadata.numValues(),
            metadata.totalUncompressedSize(),
            metadata.totalCompressedSize(),
            metadata.keyValueMetadata(),
            metadata.dataPageOffset() - start + position,
            dictionary == null ? null : dictionary - start + position,
            metadata.statistics(),
            null,
            null,
            null,
            metadata.encodingStats(),
            null);
    return new ColumnChunk(moved, null, null, null, null, "");
  }
}
