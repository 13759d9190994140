package dev.dovetail.exec.format.parquet;

import dev.dovetail.exec.memory.MemoryAccount;
import dev.hardwood.internal.metadata.PageHeader;
import dev.hardwood.internal.reader.Dictionary;
import dev.hardwood.internal.reader.DictionaryParser;
import dev.hardwood.internal.reader.HardwoodContextImpl;
import dev.hardwood.internal.reader.Page;
import dev.hardwood.internal.reader.PageDecoder;
import dev.hardwood.internal.thrift.PageHeaderReader;
import dev.hardwood.internal.thrift.ThriftCompactReader;
import dev.hardwood.internal.thrift.ThriftTruncatedException;
import dev.hardwood.metadata.ColumnChunk;
import dev.hardwood.metadata.ColumnMetaData;
import dev.hardwood.metadata.Encoding;
import dev.hardwood.metadata.PageType;
import dev.hardwood.metadata.PhysicalType;
import dev.hardwood.schema.ColumnSchema;
import java.io.IOException;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/**
 * Moves forward through the pages of one flat column in one row group, and has Hardwood decode
 * those that are asked for.
 *
 * <p>It calls Hardwood's page decoder rather than its column reader. That reader finds a column by
 * name, and so confuses columns that share one; and it decodes ahead on threads of its own, outside
 * the statement's limits.
 */
final class PageCursor {
  /** It supplies the codecs. Its thread pool is never given a task, and so starts no thread. */
  private static final HardwoodContextImpl CODECS = HardwoodContextImpl.create(1);

  private static final int USUAL_HEADER_BYTES = 1024;

  /** What a decoded value takes beside its bytes: a slot, a definition level, perhaps an array. */
  private static final int BYTES_PER_NUMBER = 12;

  private static final int BYTES_PER_ARRAY = 32;

  private final ParquetInput input;
  private final ColumnSchema column;
  private final ColumnMetaData metadata;
  private final long end;
  private final MemoryAccount memory;

  private long position;
  private int headerBytes;

  /** The rows of the page before {@code position}. */
  private long firstRow;

  private long endRow;
  private long pageBytes;

  PageCursor(ParquetInput input, ColumnSchema column, ColumnChunk chunk, MemoryAccount memory) {
    this.input = input;
    this.column = column;
    this.metadata = chunk.metaData();
    this.position = chunk.chunkStartOffset();
    this.end = position + metadata.totalCompressedSize();
    this.memory = memory;
  }

  /** The dictionary, or null if the column has none here. Call it first. */
  @Nullable Dictionary readDictionary() throws IOException {
    PageHeader header = readHeader();
    if (header.type() != PageType.DICTIONARY_PAGE) {
      return null;
    }
    memory.reserve(decodedBytes(header, header.dictionaryPageHeader().numValues(), true));
    return DictionaryParser.parse(take(header), column, metadata, CODECS);
  }

  /** The number of rows in the first data page, in place of any other call. */
  int rowsInFirstPage() throws IOException {
    PageHeader header;
    while (rowsOf(header = readHeader()) == 0) {
      position += headerBytes + header.compressedPageSize();
    }
    return rowsOf(header);
  }

  /** Decodes the page that holds a row past the last page decoded, skipping any between. */
  Page decodePageOf(long row, @Nullable Dictionary dictionary) throws IOException {
    while (true) {
      PageHeader header = readHeader();
      firstRow = endRow;
      endRow += rowsOf(header);
      if (endRow < firstRow || endRow > metadata.numValues()) {
        throw new IOException("the row counts of column " + column.name() + " disagree");
      }
      if (row < endRow) {
        long bytes = decodedBytes(header, rowsOf(header), !usesDictionary(header));
        memory.reserve(Math.max(0, bytes - pageBytes));
        pageBytes = Math.max(bytes, pageBytes);
        return new PageDecoder(metadata, column, CODECS.decompressorFactory())
            .decodePage(take(header), dictionary);
      }
      position += headerBytes + header.compressedPageSize();
    }
  }

  /** The first row of the page last decoded. */
  long firstRow() {
    return firstRow;
  }

  /** The row after the page last decoded. */
  long endRow() {
    return endRow;
  }

  /** A header does not state its length, and statistics in it may be long. */
  private PageHeader readHeader() throws IOException {
    for (long length = USUAL_HEADER_BYTES; position < end; length *= 4) {
      ThriftCompactReader thrift =
          new ThriftCompactReader(
              input.readRange(position, Math.toIntExact(Math.min(length, end - position))));
      try {
        PageHeader header = PageHeaderReader.read(thrift);
        headerBytes = thrift.getBytesRead();
        if (header.compressedPageSize() < 0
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

  /** The page whose header was just read, with that header. */
  private ByteBuffer take(PageHeader header) throws IOException {
    int length = headerBytes + header.compressedPageSize();
    input.reserveToUnpack(header.uncompressedPageSize());
    position += length;
    return input.readRange(position - length, length);
  }

  private static int rowsOf(PageHeader header) {
    return switch (header.type()) {
      case DATA_PAGE -> header.dataPageHeader().numValues();
      case DATA_PAGE_V2 -> header.dataPageHeaderV2().numValues();
      case DICTIONARY_PAGE, INDEX_PAGE, UNKNOWN -> 0;
    };
  }

  private static boolean usesDictionary(PageHeader header) {
    Encoding encoding =
        header.type() == PageType.DATA_PAGE
            ? header.dataPageHeader().encoding()
            : header.dataPageHeaderV2().encoding();
    return encoding == Encoding.RLE_DICTIONARY || encoding == Encoding.PLAIN_DICTIONARY;
  }

  private long decodedBytes(PageHeader header, long values, boolean holdsValues)
      throws IOException {
    if (values < 0 || header.uncompressedPageSize() < 0) {
      throw new IOException("a page has a negative size");
    }
    boolean arrays =
        column.type() == PhysicalType.BYTE_ARRAY
            || column.type() == PhysicalType.FIXED_LEN_BYTE_ARRAY
            || column.type() == PhysicalType.INT96;
    return arrays && holdsValues
        ? values * BYTES_PER_ARRAY + header.uncompressedPageSize()
        : values * BYTES_PER_NUMBER;
  }
}
