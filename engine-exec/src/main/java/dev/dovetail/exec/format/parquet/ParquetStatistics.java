package dev.dovetail.exec.format.parquet;

import dev.dovetail.core.catalog.ColumnStatistics;
import dev.dovetail.core.type.SqlType;
import dev.dovetail.exec.scan.KeyBounds;
import dev.dovetail.exec.scan.ZoneMap;
import dev.dovetail.exec.vector.ColumnShape;
import dev.hardwood.internal.thrift.ColumnIndexReader;
import dev.hardwood.internal.thrift.OffsetIndexReader;
import dev.hardwood.internal.thrift.ThriftCompactReader;
import dev.hardwood.metadata.ColumnChunk;
import dev.hardwood.metadata.ColumnIndex;
import dev.hardwood.metadata.ColumnMetaData;
import dev.hardwood.metadata.ColumnOrder;
import dev.hardwood.metadata.FileMetaData;
import dev.hardwood.metadata.LogicalType;
import dev.hardwood.metadata.PageLocation;
import dev.hardwood.metadata.PhysicalType;
import dev.hardwood.metadata.RepetitionType;
import dev.hardwood.metadata.RowGroup;
import dev.hardwood.metadata.Statistics;
import dev.hardwood.schema.ColumnSchema;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.List;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Turns the statistics of row groups and pages into zone maps. Older writers compared all values as
 * signed, so bounds on anything but signed integers count only if the footer states their order.
 */
final class ParquetStatistics {
  private final ColumnSchema leaf;
  private final SqlType type;
  private final ColumnStatistics.@Nullable Range limits;
  private final boolean orderStated;

  /** What the page index says of each page of a chunk, by the page's first row. */
  record Pages(NavigableMap<Long, ZoneMap> byFirstRow) {
    ZoneMap zoneMap(long firstRow, int count) {
      Long start = byFirstRow.floorKey(firstRow);
      return start == null
          ? ZoneMap.UNKNOWN
          : byFirstRow.subMap(start, firstRow + count).values().stream()
              .reduce(ZoneMap::union)
              .orElseThrow();
    }
  }

  ParquetStatistics(ColumnSchema leaf, SqlType type, FileMetaData footer) {
    List<ColumnOrder> orders = footer.columnOrders();
    this.leaf = leaf;
    this.type = type;
    this.limits = ColumnShape.of(type).range();
    this.orderStated =
        leaf.columnIndex() < orders.size() && orders.get(leaf.columnIndex()) != ColumnOrder.UNKNOWN;
  }

  /** A count of NULLs is only an estimate, and so is never 0 unless the schema forbids them. */
  ZoneMap of(RowGroup group) {
    ColumnMetaData chunk = group.columns().get(leaf.columnIndex()).metaData();
    Statistics given = chunk == null ? null : chunk.statistics();
    long claimedNulls = given == null || given.nullCount() == null ? 0 : given.nullCount();
    long nulls = isRequired() ? 0 : Math.clamp(claimedNulls, 1, group.numRows());
    if (given == null) {
      return ZoneMap.unbounded(nulls);
    }
    if (given.minValue() == null || given.maxValue() == null) {
      boolean allNull = nulls > 0 && claimedNulls == group.numRows() && given.minValue() == null;
      return allNull && limits != null && ParquetTypes.isInteger(leaf)
          ? ZoneMap.allNull(nulls)
          : ZoneMap.unbounded(nulls);
    }
    boolean ordered = orderStated && !given.isMinMaxDeprecated();
    boolean mayHaveNaN = given.nanCount() == null || given.nanCount() != 0;
    return between(given.minValue(), given.maxValue(), ordered, nulls, mayHaveNaN);
  }

  /** No pages are listed if the chunk has no page index. */
  Pages ofPages(RowGroup group, ParquetInput input) throws IOException {
    ColumnChunk chunk = group.columns().get(leaf.columnIndex());
    NavigableMap<Long, ZoneMap> pages = new TreeMap<>();
    if (hasPageIndex(chunk)) {
      ColumnIndex bounds =
          ColumnIndexReader.read(
              new ThriftCompactReader(
                  input.readRange(chunk.columnIndexOffset(), chunk.columnIndexLength())));
      List<PageLocation> places =
          OffsetIndexReader.read(
                  new ThriftCompactReader(
                      input.readRange(chunk.offsetIndexOffset(), chunk.offsetIndexLength())))
              .pageLocations();
      for (int page = 0; page < places.size(); page++) {
        pages.put(
            places.get(page).firstRowIndex(),
            bounds.nullPages()[page]
                ? ZoneMap.UNKNOWN
                : between(
                    bounds.minValues().get(page),
                    bounds.maxValues().get(page),
                    orderStated,
                    isRequired() ? 0 : 1,
                    true));
      }
    }
    return new Pages(pages);
  }

  static boolean hasPageIndex(ColumnChunk chunk) {
    return chunk.columnIndexOffset() != null && chunk.offsetIndexOffset() != null;
  }

  private boolean isRequired() {
    return leaf.repetitionType() == RepetitionType.REQUIRED;
  }

  private ZoneMap between(byte[] min, byte[] max, boolean ordered, long nulls, boolean mayHaveNaN) {

    if (limits != null && (ordered || !ParquetTypes.isUnsigned(leaf))) {
      Long low = slotOf(min);
      Long high = slotOf(max);
      if (low != null
          && high != null
          && low <= high
          && low >= limits.min()
          && high <= limits.max()) {
        return new ZoneMap(low, high, nulls);
      }
    }
    byte[] low = ordered ? keyOf(min) : null;
    byte[] high = ordered ? keyOf(max) : null;
    return low == null || high == null
        ? ZoneMap.unbounded(nulls)
        : new ZoneMap(
            Long.MIN_VALUE,
            Long.MAX_VALUE,
            nulls,
            new KeyBounds(low, high, mayHaveNaN && type.isFloating()));
  }

  /** The value as a vector holds it, or null if it is of no use as a bound. */
  private @Nullable Long slotOf(byte[] bytes) {
    int width = leaf.type() == PhysicalType.INT32 ? Integer.BYTES : Long.BYTES;
    if (!ParquetTypes.isInteger(leaf) || bytes.length != width) {
      return null;
    }
    long value = width == Long.BYTES ? littleEndian(bytes).getLong() : littleEndian(bytes).getInt();
    if (ParquetTypes.isUnsigned(leaf)) {
      return width == Long.BYTES ? null : value & 0xFFFF_FFFFL;
    }
    try {
      LogicalType.TimeUnit unit = ParquetTypes.timeUnitOf(leaf);
      return unit == null ? value : ParquetTypes.micros(value, unit);
    } catch (ArithmeticException e) {
      return null;
    }
  }

  private byte @Nullable [] keyOf(byte[] bytes) {
    if (leaf.type() == PhysicalType.BYTE_ARRAY) {
      return type.isText() ? bytes : null;
    }
    double number = Double.NaN;
    if (leaf.type() == PhysicalType.DOUBLE && bytes.length == Double.BYTES) {
      number = littleEndian(bytes).getDouble();
    } else if (leaf.type() == PhysicalType.FLOAT && bytes.length == Float.BYTES) {
      number = littleEndian(bytes).getFloat();
    }
    return Double.isNaN(number) ? null : KeyBounds.keyOf(number);
  }

  private static ByteBuffer littleEndian(byte[] bytes) {
    return ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN);
  }
}
