package dev.dovetail.exec.format.parquet;

import dev.hardwood.internal.encoding.ByteStreamSplitDecoder;
import dev.hardwood.internal.encoding.DeltaBinaryPackedDecoder;
import dev.hardwood.internal.encoding.DeltaByteArrayDecoder;
import dev.hardwood.internal.encoding.DeltaLengthByteArrayDecoder;
import dev.hardwood.internal.encoding.PlainDecoder;
import dev.hardwood.internal.encoding.ValueDecoder;
import dev.hardwood.internal.metadata.DataPageHeaderV2;
import dev.hardwood.internal.metadata.PageHeader;
import dev.hardwood.metadata.Encoding;
import dev.hardwood.metadata.PhysicalType;
import dev.hardwood.schema.ColumnSchema;
import java.io.IOException;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/**
 * An unpacked page: three streams that are decoded a batch at a time. Each entry has a repetition
 * level, which says in which list it starts a new element, and a definition level, which says how
 * much of its path is not NULL. Only entries of the highest definition level have a value.
 */
final class Page {
  private final ColumnSchema column;
  private final int count;
  private final Encoding encoding;
  private final ByteBuffer definitionBytes;
  private final ByteBuffer body;
  private final RunDecoder repetitions;
  private final RunDecoder definitions;
  private @Nullable RunDecoder indexes;
  private @Nullable ValueDecoder values;

  private Page(
      ColumnSchema column,
      int count,
      Encoding encoding,
      ByteBuffer repetitionBytes,
      ByteBuffer definitionBytes,
      ByteBuffer body) {
    this.column = column;
    this.count = count;
    this.encoding = encoding;
    this.definitionBytes = definitionBytes;
    this.body = body;
    this.repetitions = RunDecoder.upTo(column.maxRepetitionLevel(), repetitionBytes);
    this.definitions = RunDecoder.upTo(column.maxDefinitionLevel(), definitionBytes);
  }

  static Page ofDictionary(ColumnSchema column, int count, ByteBuffer body) throws IOException {
    if (count < 0 || count > (long) Byte.SIZE * body.remaining()) {
      throw new IOException("a dictionary claims more entries than it could hold");
    }
    return new Page(column, count, Encoding.PLAIN, take(body, 0), take(body, 0), body);
  }

  static Page ofData(
      ColumnSchema column, PageHeader header, int count, Encoding encoding, ByteBuffer body) {
    DataPageHeaderV2 second = header.dataPageHeaderV2();
    if (second != null) {
      ByteBuffer repetitions = take(body, second.repetitionLevelsByteLength());
      ByteBuffer definitions = take(body, second.definitionLevelsByteLength());
      return new Page(column, count, encoding, repetitions, definitions, body);
    }
    if (column.maxDefinitionLevel() > 0
        && header.dataPageHeader().definitionLevelEncoding() == Encoding.BIT_PACKED) {
      throw new UnsupportedOperationException("levels in the old encoding BIT_PACKED");
    }
    ByteBuffer repetitions = take(body, column.maxRepetitionLevel() > 0 ? body.getInt() : 0);
    ByteBuffer definitions = take(body, column.maxDefinitionLevel() > 0 ? body.getInt() : 0);
    return new Page(column, count, encoding, repetitions, definitions, body);
  }

  private static ByteBuffer take(ByteBuffer bytes, int length) {
    ByteBuffer part = bytes.slice(bytes.position(), length);
    bytes.position(bytes.position() + length);
    return part;
  }

  static boolean isDictionaryEncoding(Encoding encoding) {
    return encoding == Encoding.RLE_DICTIONARY || encoding == Encoding.PLAIN_DICTIONARY;
  }

  int count() {
    return count;
  }

  Encoding encoding() {
    return encoding;
  }

  RunDecoder repetitions() {
    return repetitions;
  }

  RunDecoder definitions() {
    return definitions;
  }

  /** The values as they are stored, for a caller who decodes them and moves the position. */
  ByteBuffer body() {
    return body;
  }

  /** Indexes into the dictionary, or truth values in the encoding RLE. */
  RunDecoder indexes() {
    if (indexes == null) {
      indexes =
          encoding == Encoding.RLE
              ? new RunDecoder(1, take(body, body.getInt()))
              : new RunDecoder(body.get(), body);
    }
    return indexes;
  }

  /** The values of any other encoding. */
  ValueDecoder values() throws IOException {
    if (values == null) {
      values = newDecoder(body.array(), body.position(), body.limit());
    }
    return values;
  }

  private ValueDecoder newDecoder(byte[] bytes, int from, int to) throws IOException {
    PhysicalType type = column.type();
    if (encoding == Encoding.PLAIN) {
      return new PlainDecoder(bytes, from, to, type, column.typeLength());
    }
    int present = countValues();
    ValueDecoder decoder =
        switch (encoding) {
          case DELTA_BINARY_PACKED -> new DeltaBinaryPackedDecoder(bytes, from, to);
          case DELTA_LENGTH_BYTE_ARRAY -> new DeltaLengthByteArrayDecoder(bytes, from, to);
          case DELTA_BYTE_ARRAY -> new DeltaByteArrayDecoder(bytes, from, to);
          case BYTE_STREAM_SPLIT ->
              new ByteStreamSplitDecoder(bytes, from, to, present, type, column.typeLength());
          default -> throw new UnsupportedOperationException("the encoding " + encoding);
        };
    decoder.initialize(present);
    return decoder;
  }

  private int countValues() throws IOException {
    RunDecoder levels = RunDecoder.upTo(column.maxDefinitionLevel(), definitionBytes);
    long[] step = new long[1024];
    int present = 0;
    for (int left = count; left > 0; left -= step.length) {
      int length = Math.min(left, step.length);
      levels.read(step, 0, length);
      for (int i = 0; i < length; i++) {
        present += step[i] == column.maxDefinitionLevel() ? 1 : 0;
      }
    }
    return present;
  }
}
