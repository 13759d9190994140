package dev.dovetail.exec.format.parquet;

import dev.dovetail.exec.memory.MemoryAccount;
import dev.hardwood.internal.metadata.DataPageHeaderV2;
import dev.hardwood.internal.metadata.PageHeader;
import dev.hardwood.internal.thrift.PageHeaderReader;
import dev.hardwood.internal.thrift.ThriftCompactReader;
import dev.hardwood.internal.thrift.ThriftTruncatedException;
import dev.hardwood.metadata.ColumnChunk;
import dev.hardwood.metadata.ColumnMetaData;
import dev.hardwood.metadata.CompressionCodec;
import dev.hardwood.metadata.Encoding;
import dev.hardwood.metadata.PageType;
import dev.hardwood.metadata.PhysicalType;
import dev.hardwood.schema.ColumnSchema;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.zip.CRC32;
import org.jspecify.annotations.Nullable;

/**
 * Moves forward through the pages of one column chunk, and unpacks those that are asked for. It
 * counts entries: a flat column has one for each row, and a list one for each element.
 *
 * <p>Hardwood parses the headers and decodes the values, but its column reader is not used. That
 * finds a column by name, and so confuses columns that share one; and it decodes whole pages ahead
 * on threads of its own, outside the statement's limits.
 */
final class PageCursor {
  private static final int USUAL_HEADER_BYTES = 256;

  private final ParquetInput input;
  private final ColumnSchema column;
  private final MemoryAccount memory;

  /** Holds the page last unpacked, and is kept from chunk to chunk. */
  private byte[] buffer = {};

  private CompressionCodec codec = CompressionCodec.UNCOMPRESSED;
  private long entryCount;
  private long end;
  private long position;
  private int headerBytes;

  /** The entries of the page before {@code position}. */
  private long firstEntry;

  private long endEntry;

  PageCursor(ParquetInput input, ColumnSchema column, MemoryAccount memory) {
    this.input = input;
    this.column = column;
    this.memory = memory;
  }

  PageCursor start(ColumnChunk chunk) {
    ColumnMetaData metadata = chunk.metaData();
    chunk.requireSameFile();
    codec = metadata.codec();
    entryCount = metadata.numValues();
    position = chunk.chunkStartOffset();
    end = position + metadata.totalCompressedSize();
    firstEntry = 0;
    endEntry = 0;
    return this;
  }

  /** The dictionary, or null if the chunk has none. Call it first. */
  @Nullable Page readDictionary() throws IOException {
    PageHeader header = readHeader();
    if (header.type() != PageType.DICTIONARY_PAGE) {
      return null;
    }
    int count = header.dictionaryPageHeader().numValues();
    return Page.ofDictionary(column, count, unpack(header));
  }

  /** The number of entries in the first data page, in place of any other call. */
  int entriesInFirstPage() throws IOException {
    PageHeader header;
    while (entriesOf(header = readHeader()) == 0) {
      skip(header);
    }
    return entriesOf(header);
  }

  /** The header of the dictionary, or null if the chunk has none. The cursor does not move. */
  @Nullable PageHeader peekAtDictionary() throws IOException {
    PageHeader header = readHeader();
    return header.type() == PageType.DICTIONARY_PAGE ? header : null;
  }

  /** Whether all data pages that are left refer to the dictionary, in place of any other call. */
  boolean usesOnlyDictionary() throws IOException {
    for (long entries = 0; entries < entryCount; ) {
      PageHeader header = readHeader();
      if (entriesOf(header) > 0 && !Page.isDictionaryEncoding(encodingOf(header))) {
        return false;
      }
      entries += entriesOf(header);
      skip(header);
    }
    return true;
  }

  /** Unpacks the page that holds an entry past the last page unpacked, skipping any between. */
  Page readPageOf(long entry) throws IOException {
    while (true) {
      PageHeader header = readHeader();
      int count = entriesOf(header);
      firstEntry = endEntry;
      endEntry += count;
      if (count < 0 || endEntry > entryCount) {
        throw new IOException("the row counts of column " + column.name() + " disagree");
      }
      if (entry < endEntry) {
        return Page.ofData(column, header, count, encodingOf(header), unpack(header));
      }
      skip(header);
    }
  }

  /** The first entry of the page last unpacked. */
  long firstEntry() {
    return firstEntry;
  }

  /** The entry after the page last unpacked. */
  long endEntry() {
    return endEntry;
  }

  /** A header does not state its length, and statistics in it may be long. */
  private PageHeader readHeader() throws IOException {
    for (long length = USUAL_HEADER_BYTES; position < end; length *= 16) {
      ThriftCompactReader thrift =
          new ThriftCompactReader(
              input.readRange(position, Math.toIntExact(Math.min(length, end - position))));
      try {
        PageHeader header = PageHeaderReader.read(thrift);
        headerBytes = thrift.getBytesRead();
        if (header.compressedPageSize() < 0
            || header.uncompressedPageSize() < 0
            || header.compressedPageSize() > end - position - headerBytes) {
          throw new IOException("a page runs past the end of its column");
        }
        return header;
      } catch (ThriftTruncatedException e) {
        if (length >= end - position) {
          throw e;
        }
      }
    }
    throw new IOException("column " + column.name() + " has too few values");
  }

  private void skip(PageHeader header) {
    position += headerBytes + header.compressedPageSize();
  }

  /** The body of the page whose header was just read, valid until the next is unpacked. */
  private ByteBuffer unpack(PageHeader header) throws IOException {
    ByteBuffer packed = input.readRange(position + headerBytes, header.compressedPageSize());
    skip(header);
    if (header.crc() != null) {
      CRC32 checksum = new CRC32();
      checksum.update(packed.duplicate());
      if ((int) checksum.getValue() != header.crc()) {
        throw new IOException("a page does not match its checksum");
      }
    }
    int size = header.uncompressedPageSize();
    if (buffer.length - RunDecoder.PADDING < size) {
      // A column's pages are about equally long, so a little slack spares growing it again.
      memory.release(buffer.length);
      buffer = memory.grow(new byte[0], size + size / 16L + RunDecoder.PADDING);
    }
    // In a page of the second version, the levels are never compressed, and the values need not be.
    DataPageHeaderV2 second = header.dataPageHeaderV2();
    int levels =
        second == null
            ? 0
            : second.repetitionLevelsByteLength() + second.definitionLevelsByteLength();
    if (levels > size) {
      throw new IOException("a page is smaller than its levels");
    }
    packed.get(buffer, 0, levels);
    boolean compressed = packed.hasRemaining() && (second == null || second.isCompressed());
    input.unpack(
        compressed ? codec : CompressionCodec.UNCOMPRESSED,
        isText(header),
        packed,
        buffer,
        levels,
        size - levels);
    return ByteBuffer.wrap(buffer, 0, size).order(ByteOrder.LITTLE_ENDIAN);
  }

  /** The pages of a text column may hold only indexes into its dictionary. */
  private boolean isText(PageHeader header) {
    return column.type() == PhysicalType.BYTE_ARRAY
        && (entriesOf(header) == 0 || !Page.isDictionaryEncoding(encodingOf(header)));
  }

  private static int entriesOf(PageHeader header) {
    return switch (header.type()) {
      case DATA_PAGE -> header.dataPageHeader().numValues();
      case DATA_PAGE_V2 -> header.dataPageHeaderV2().numValues();
      case DICTIONARY_PAGE, INDEX_PAGE, UNKNOWN -> 0;
    };
  }

  private static Encoding encodingOf(PageHeader header) {
    return header.type() == PageType.DATA_PAGE
        ? header.dataPageHeader().encoding()
        : header.dataPageHeaderV2().encoding();
  }
}
