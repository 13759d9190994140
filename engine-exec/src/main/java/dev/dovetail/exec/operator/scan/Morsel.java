package dev.dovetail.exec.operator.scan;

import dev.dovetail.exec.storage.Chunk;
import dev.dovetail.exec.storage.StoredTable;
import java.util.ArrayList;
import java.util.List;

/** The rows {@code [from, from + count)} of a chunk. */
record Morsel(Chunk chunk, int from, int count) {
  static List<Morsel> split(StoredTable table, int morselSize) {
    List<Morsel> morsels = new ArrayList<>();
    for (Chunk chunk : table.chunks()) {
      for (int from = 0; from < chunk.rowCount(); from += morselSize) {
        morsels.add(new Morsel(chunk, from, Math.min(morselSize, chunk.rowCount() - from)));
      }
    }
    return morsels;
  }
}
