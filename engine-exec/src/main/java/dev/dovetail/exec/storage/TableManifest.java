package dev.dovetail.exec.storage;

import dev.dovetail.core.catalog.ColumnStatistics;
import dev.dovetail.core.catalog.TableSchema;
import dev.dovetail.exec.task.Workers;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.zip.CRC32C;

/** What a saved table needs besides its Arrow file, so that mapping it scans no column. */
record TableManifest(long checksum, List<Entry> columns) {
  /** Change it with the layout of either file, or with the meaning of an encoding or statistic. */
  private static final String FORMAT = "dovetail table 1";

  private static final long CHECKSUM_BLOCK_BYTES = 8 << 20;

  /** One column: its width in the file, whether it holds codes, and each chunk's range. */
  record Entry(
      int width, boolean coded, ColumnStatistics statistics, List<ColumnStatistics.Range> zones) {}

  static TableManifest of(StoredTable table, long checksum) {
    List<Entry> columns = new ArrayList<>();
    for (int i = 0; i < table.schema().fields().size(); i++) {
      List<ColumnStatistics.Range> zones = new ArrayList<>();
      for (Chunk chunk : table.chunks()) {
        zones.add(new ColumnStatistics.Range(chunk.column(i).min(), chunk.column(i).max()));
      }
      columns.add(
          new Entry(
              TableFileWriter.commonWidth(table, i),
              table.shape(i).dictionary() != null,
              table.statistics(i),
              zones));
    }
    return new TableManifest(checksum, columns);
  }

  /** Combines the CRC-32C of each block, so that threads can share the work. */
  static long checksum(MemorySegment file, Workers workers) {
    long[] blocks = new long[(int) Math.ceilDiv(file.byteSize(), CHECKSUM_BLOCK_BYTES)];
    workers.forEach(
        blocks.length,
        block -> {
          long start = block * CHECKSUM_BLOCK_BYTES;
          blocks[block] =
              crc(
                  file.asSlice(start, Math.min(CHECKSUM_BLOCK_BYTES, file.byteSize() - start))
                      .asByteBuffer());
        });
    long combined = file.byteSize();
    for (long block : blocks) {
      combined = combined * 1_000_000_007 + block;
    }
    return combined;
  }

  byte[] toBytes(TableSchema schema, String origin) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    DataOutputStream out = new DataOutputStream(bytes);
    out.writeUTF(fingerprint(schema, origin));
    out.writeLong(checksum);
    for (Entry column : columns) {
      ColumnStatistics statistics = column.statistics();
      out.writeByte(column.width());
      out.writeBoolean(column.coded());
      out.writeLong(statistics.nullCount());
      out.writeDouble(statistics.distinctCount());
      writeRanges(out, statistics.range() == null ? List.of() : List.of(statistics.range()));
      out.writeBoolean(statistics.unique());
      out.writeBoolean(statistics.sorted());
      writeRanges(out, column.zones());
    }
    out.writeLong(crc(ByteBuffer.wrap(bytes.toByteArray())));
    return bytes.toByteArray();
  }

  static TableManifest parse(byte[] bytes, TableSchema schema, String origin) throws IOException {
    int length = bytes.length - Long.BYTES;
    DataInputStream in = new DataInputStream(new ByteArrayInputStream(bytes));
    if (length < 0
        || crc(ByteBuffer.wrap(bytes, 0, length)) != ByteBuffer.wrap(bytes).getLong(length)
        || !in.readUTF().equals(fingerprint(schema, origin))) {
      throw new IOException(schema.name() + ".stats is damaged or outdated");
    }
    long checksum = in.readLong();
    List<Entry> columns = new ArrayList<>();
    for (int i = 0; i < schema.fields().size(); i++) {
      int width = in.readByte();
      boolean coded = in.readBoolean();
      long nullCount = in.readLong();
      double distinctCount = in.readDouble();
      List<ColumnStatistics.Range> range = readRanges(in);
      ColumnStatistics statistics =
          new ColumnStatistics(
              nullCount,
              distinctCount,
              range.isEmpty() ? null : range.getFirst(),
              in.readBoolean(),
              in.readBoolean());
      columns.add(new Entry(width, coded, statistics, readRanges(in)));
    }
    return new TableManifest(checksum, columns);
  }

  private static String fingerprint(TableSchema schema, String origin) {
    StringBuilder text = new StringBuilder(FORMAT).append("; ").append(origin).append(';');
    for (TableSchema.Field field : schema.fields()) {
      text.append(' ').append(field.name()).append(' ').append(field.type());
    }
    return text.toString();
  }

  private static void writeRanges(DataOutputStream out, List<ColumnStatistics.Range> ranges)
      throws IOException {
    out.writeInt(ranges.size());
    for (ColumnStatistics.Range range : ranges) {
      out.writeLong(range.min());
      out.writeLong(range.max());
    }
  }

  private static List<ColumnStatistics.Range> readRanges(DataInputStream in) throws IOException {
    List<ColumnStatistics.Range> ranges = new ArrayList<>();
    for (int left = in.readInt(); left > 0; left--) {
      ranges.add(new ColumnStatistics.Range(in.readLong(), in.readLong()));
    }
    return ranges;
  }

  private static long crc(ByteBuffer bytes) {
    CRC32C crc = new CRC32C();
    crc.update(bytes);
    return crc.getValue();
  }
}
