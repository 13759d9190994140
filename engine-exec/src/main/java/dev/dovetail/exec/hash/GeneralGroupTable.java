package dev.dovetail.exec.hash;

import dev.dovetail.core.type.SqlType;
import dev.dovetail.exec.memory.MemoryAccount;
import dev.dovetail.exec.vector.Batch;
import dev.dovetail.exec.vector.Rows;
import dev.dovetail.exec.vector.RowsBuilder;
import dev.dovetail.exec.vector.SelectedBatch;
import dev.dovetail.exec.vector.Selection;
import dev.dovetail.exec.vector.Vector;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Groups keys of any type. A batch is first grouped by its 64-bit hashes alone, then checked column
 * by column against the stored keys. A row that met a different key with the same hash, which is
 * all but unheard of, goes round again under the next number.
 */
final class GeneralGroupTable implements GroupTable {
  private final List<SqlType> types;
  private final MemoryAccount memory;
  private final CodeTable table;
  private final RowsBuilder storedKeys;
  private final KeyComparer comparer;
  private final @Nullable KeyRuns runs;
  private Rows keysView;
  private long[] groupHashes = {};

  private long[] rowHashes = {};
  private int[] candidates = {};
  private final Selection pending = new Selection();
  private final Selection opening = new Selection();
  private final SelectedBatch newKeys = new SelectedBatch();

  GeneralGroupTable(List<SqlType> types, CodeTable table, boolean fastPaths, MemoryAccount memory) {
    this.runs = fastPaths ? new KeyRuns() : null;
    this.types = types;
    this.memory = memory;
    this.table = table;
    this.storedKeys = new RowsBuilder(types, memory);
    this.comparer = new KeyComparer(types);
    this.keysView = storedKeys.view();
  }

  @Override
  public int size() {
    return table.size();
  }

  @Override
  public void expect(int groups) {
    table.ensureRoom(groups);
    groupHashes = memory.grow(groupHashes, size() + (long) groups);
  }

  @Override
  public void assign(Batch keys, int[] groups) {
    Batch firstRows = runs == null ? null : runs.firstRows(keys);
    assignEach(firstRows == null ? keys : firstRows, groups);
    if (runs != null && firstRows != null) {
      runs.spread(groups, keys.rowCount());
    }
  }

  private void assignEach(Batch keys, int[] groups) {
    int count = keys.rowCount();
    if (rowHashes.length < count) {
      rowHashes = new long[Math.max(count, 2 * rowHashes.length)];
      candidates = new int[rowHashes.length];
    }
    encode(keys, rowHashes);
    expect(count);
    int[] rows = pending.setRange(0, count).rows();
    for (int attempt = 0; count > 0; attempt++) {
      findCandidates(keys, rows, count, attempt);
      boolean[] differs = comparer.differences(keys, rows, keysView, candidates, count);
      int collided = 0;
      for (int i = 0; i < count; i++) {
        groups[rows[i]] = candidates[i];
        if (differs[i]) {
          rows[collided++] = rows[i];
        }
      }
      count = collided;
    }
  }

  private void findCandidates(Batch keys, int[] rows, int count, int attempt) {
    for (int i = 0; i < count; i++) {
      candidates[i] = table.peek(rowHashes[rows[i]] + attempt);
    }
    int[] openingRows = opening.writable(count);
    int known = table.size();
    int opened = 0;
    for (int i = 0; i < count; i++) {
      if (candidates[i] < 0) {
        candidates[i] = table.idOf(rowHashes[rows[i]] + attempt);
        if (candidates[i] == known + opened) {
          groupHashes[candidates[i]] = rowHashes[rows[i]];
          openingRows[opened++] = rows[i];
        }
      }
    }
    if (opened > 0) {
      storedKeys.append(newKeys.select(keys, opening.setCount(opened)));
      keysView = storedKeys.view();
    }
  }

  @Override
  public void encode(Batch keys, long[] out) {
    KeyHasher.hash(keys, types, out);
  }

  @Override
  public long[] codes() {
    return groupHashes;
  }

  @Override
  public void readKey(int column, Selection groups, Vector out) {
    keysView.fetch(column, groups, out);
  }
}
