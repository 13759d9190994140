package dev.dovetail.exec.format.parquet;

import dev.dovetail.core.type.SqlType;
import dev.dovetail.exec.memory.MemoryAccount;
import dev.dovetail.exec.storage.StringInterner;
import dev.dovetail.exec.vector.Vector;
import dev.hardwood.internal.compression.Compressor;
import dev.hardwood.internal.compression.CompressorFactory;
import dev.hardwood.internal.encoding.LongDictionaryEncoder;
import dev.hardwood.internal.encoding.RleBitPackingHybridEncoder;
import dev.hardwood.internal.thrift.PageHeaderWriter;
import dev.hardwood.internal.thrift.ThriftCompactWriter;
import dev.hardwood.metadata.ColumnChunk;
import dev.hardwood.metadata.ColumnMetaData;
import dev.hardwood.metadata.CompressionCodec;
import dev.hardwood.metadata.Encoding;
import dev.hardwood.metadata.FieldPath;
import dev.hardwood.metadata.PageType;
import dev.hardwood.metadata.Statistics;
import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.zip.CRC32;
import org.jspecify.annotations.Nullable;

/**
 * One column of one row group, as compressed pages. Hardwood encodes the runs, the headers and the
 * footer. Its file writer is not used: that works on one thread, and copies each value three times.
 */
final class EncodedChunk {
  private static final int MOST_PAGE_ROWS = 1 << 15;
  private static final int USUAL_PAGE_BYTES = 1 << 20;

  /** With more distinct values than this share of the rows, a dictionary saves too little. */
  private static final double MOST_DISTINCT_SHARE = 0.25;

  /** So few distinct values always get a dictionary, from which readers learn what occurs. */
  private static final int FEW_DISTINCT = 64;

  /** If nearly all of so many first values differ, the others are not looked at. */
  private static final int TRIAL_VALUES = 4096;

  private final PlainValues plain;
  private final int rowCount;
  private final CompressionCodec codec;
  private final Compressor compressor;

  /** The rows that are not NULL. */
  private final int[] present;

  private final @Nullable Dictionary dictionary;
  private final Statistics statistics;
  private final List<byte[]> parts = new ArrayList<>();
  private long packedBytes;
  private long unpackedBytes;
  private long dictionaryBytes;
  private ByteBuffer page = ByteBuffer.allocate(0);

  /**
   * @param entries for each distinct value, the first row that has it
   * @param indexes for each row that is not NULL, its entry
   */
  private record Dictionary(int[] entries, int[] indexes) {}

  EncodedChunk(Vector values, int rowCount, SqlType type, CompressionCodec codec) {
    this.plain = PlainValues.of(values, rowCount, type);
    this.rowCount = rowCount;
    this.codec = codec;
    this.compressor = new CompressorFactory().getCompressor(codec);
    this.present = presentRows(values, rowCount);
    this.dictionary = findDictionary();
    this.statistics =
        plain.statistics(
            dictionary == null ? present : dictionary.entries(), rowCount - present.length);
    if (dictionary != null) {
      int[] entries = dictionary.entries();
      plain.write(entries, 0, entries.length, newPage(plain.sizeOf(entries, 0, entries.length)));
      finishPage(PageType.DICTIONARY_PAGE, entries.length, Encoding.PLAIN);
      dictionaryBytes = packedBytes;
    }
    long bytes = dictionary == null ? plain.sizeOf(present, 0, present.length) : 0;
    int pageRows = Math.clamp((long) USUAL_PAGE_BYTES * rowCount / (bytes + 1), 1, MOST_PAGE_ROWS);
    for (int row = 0, value = 0; row < rowCount; row += pageRows) {
      value += writeDataPage(row, Math.min(pageRows, rowCount - row), value);
    }
  }

  private static int[] presentRows(Vector values, int count) {
    int[] rows = new int[count];
    int found = 0;
    for (int row = 0; row < count; row++) {
      rows[found] = row;
      found += values.isNull(row) ? 0 : 1;
    }
    return found == count ? rows : Arrays.copyOf(rows, found);
  }

  private @Nullable Dictionary findDictionary() {
    SqlType type = plain.type();
    if (present.length == 0 || type.isWideDecimal() || type.equals(SqlType.BOOLEAN)) {
      return null;
    }
    Vector values = plain.values();
    boolean comparesText = type.isText() && !values.strings().isDictionary();
    StringInterner texts = new StringInterner(MemoryAccount.unlimited());
    LongDictionaryEncoder numbers = new LongDictionaryEncoder();
    int[] entries = new int[Math.max(FEW_DISTINCT, (int) (MOST_DISTINCT_SHARE * present.length))];
    int[] indexes = new int[present.length];
    int size = 0;
    for (int i = 0; i < present.length; i++) {
      long slot = values.values()[present[i]];
      int index = comparesText ? texts.intern(values.strings(), (int) slot) : numbers.indexOf(slot);
      indexes[i] = index < 0 ? numbers.add(slot) : index;
      if (indexes[i] == entries.length || (i == TRIAL_VALUES && size > 0.99 * TRIAL_VALUES)) {
        return null;
      }
      if (indexes[i] == size) {
        entries[size++] = present[i];
      }
    }
    return new Dictionary(Arrays.copyOf(entries, size), indexes);
  }

  /** Returns how many of the rows have a value. */
  private int writeDataPage(int firstRow, int rows, int firstValue) {
    int end = firstValue + rows;
    byte[] definitions;
    if (present.length == rowCount) {
      definitions = runOfOnes(rows);
    } else {
      RleBitPackingHybridEncoder levels = new RleBitPackingHybridEncoder(1);
      for (int row = firstRow; row < firstRow + rows; row++) {
        int level = plain.values().isNull(row) ? 0 : 1;
        levels.writeInt(level);
        end -= 1 - level;
      }
      definitions = levels.toByteArray();
    }
    int levelBytes = Integer.BYTES + definitions.length;
    if (dictionary == null) {
      newPage(levelBytes + plain.sizeOf(present, firstValue, end))
          .putInt(definitions.length)
          .put(definitions);
      plain.write(present, firstValue, end, page);
    } else {
      int width = Integer.SIZE - Integer.numberOfLeadingZeros(dictionary.entries().length - 1 | 1);
      RleBitPackingHybridEncoder indexes = new RleBitPackingHybridEncoder(width);
      indexes.writeInts(dictionary.indexes(), firstValue, end - firstValue);
      byte[] runs = indexes.toByteArray();
      newPage(levelBytes + 1 + runs.length)
          .putInt(definitions.length)
          .put(definitions)
          .put((byte) width)
          .put(runs);
    }
    finishPage(
        PageType.DATA_PAGE, rows, dictionary == null ? Encoding.PLAIN : Encoding.RLE_DICTIONARY);
    return end - firstValue;
  }

  /** The levels of rows without a NULL: twice their number, seven bits at a time, and then a 1. */
  private static byte[] runOfOnes(int rows) {
    ByteArrayOutputStream run = new ByteArrayOutputStream();
    for (int header = 2 * rows; header != 0; header >>>= 7) {
      run.write(header < 0x80 ? header : header | 0x80);
    }
    run.write(1);
    return run.toByteArray();
  }

  private ByteBuffer newPage(int bytes) {
    if (page.capacity() < bytes) {
      page = ByteBuffer.allocate(bytes + bytes / 8).order(ByteOrder.LITTLE_ENDIAN);
    }
    return page.clear();
  }

  private void finishPage(PageType type, int entries, Encoding encoding) {
    int size = page.position();
    byte[] packed = compressor.compress(page.array(), 0, size);
    CRC32 checksum = new CRC32();
    checksum.update(packed);
    int crc = (int) checksum.getValue();
    ThriftCompactWriter header = new ThriftCompactWriter();
    if (type == PageType.DICTIONARY_PAGE) {
      PageHeaderWriter.writeDictionaryPageV1(header, entries, size, packed.length, crc, encoding);
    } else {
      PageHeaderWriter.writeDataPageV1(header, entries, size, packed.length, crc, encoding);
    }
    parts.add(header.toByteArray());
    parts.add(packed);
    packedBytes += header.size() + packed.length;
    unpackedBytes += header.size() + size;
  }

  /** The headers and bodies of the pages, in order. */
  List<byte[]> parts() {
    return parts;
  }

  /** The footer's entry for these pages, once they lie at {@code position} in the file. */
  ColumnChunk describe(String column, long position) {
    ColumnMetaData metadata =
        new ColumnMetaData(
            plain.physicalType(),
            dictionary == null
                ? List.of(Encoding.PLAIN, Encoding.RLE)
                : List.of(Encoding.PLAIN, Encoding.RLE, Encoding.RLE_DICTIONARY),
            new FieldPath(List.of(column)),
            codec,
            rowCount,
            unpackedBytes,
            packedBytes,
            Map.of(),
            position + dictionaryBytes,
            dictionary == null ? null : position,
            statistics,
            null,
            null,
            null,
            List.of(),
            null);
    return new ColumnChunk(metadata, null, null, null, null, "");
  }
}
