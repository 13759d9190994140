package dev.dovetail.exec.storage;

import dev.dovetail.exec.scan.ColumnData;
import dev.dovetail.exec.scan.Morsel;
import dev.dovetail.exec.scan.Splits;
import dev.dovetail.exec.scan.ZoneMap;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;

/**
 * A stored table's chunks, cut into splits of one morsel each. The column after the last holds the
 * {@link AddressedRows addresses}.
 */
final class ChunkSplits implements Splits {
  private final List<Chunk> chunkOfSplit = new ArrayList<>();
  private final List<Morsel> morsels = new ArrayList<>();

  ChunkSplits(List<Chunk> chunks, int morselRows) {
    for (int index = 0; index < chunks.size(); index++) {
      Chunk chunk = chunks.get(index);
      ColumnData addresses = new AddressedRows.Addresses(index);
      Morsel.Columns columns =
          ordinal -> ordinal < chunk.columnCount() ? chunk.column(ordinal) : addresses;
      for (int from = 0; from < chunk.rowCount(); from += morselRows) {
        chunkOfSplit.add(chunk);
        morsels.add(new Morsel(columns, from, Math.min(morselRows, chunk.rowCount() - from)));
      }
    }
  }

  @Override
  public int count() {
    return morsels.size();
  }

  @Override
  public ZoneMap zoneMap(int split, int ordinal) {
    if (ordinal == chunkOfSplit.get(split).columnCount()) {
      return ZoneMap.unbounded(0);
    }
    ColumnChunk column = chunkOfSplit.get(split).column(ordinal);
    return column.nullCount() == chunkOfSplit.get(split).rowCount()
        ? ZoneMap.allNull(column.nullCount())
        : new ZoneMap(column.min(), column.max(), column.nullCount());
  }

  @Override
  public boolean startsChunk(int split) {
    return morsels.get(split).from() == 0;
  }

  @Override
  public void read(int split, Predicate<Morsel> out) {
    boolean _ = out.test(morsels.get(split));
  }
}
