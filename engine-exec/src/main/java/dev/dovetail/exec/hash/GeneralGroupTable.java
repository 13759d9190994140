package dev.dovetail.exec.hash;

import dev.dovetail.core.type.SqlType;
import dev.dovetail.exec.memory.MemoryAccount;
import dev.dovetail.exec.vector.Batch;
import dev.dovetail.exec.vector.ColumnShape;
import dev.dovetail.exec.vector.Rows;
import dev.dovetail.exec.vector.RowsBuilder;
import dev.dovetail.exec.vector.SelectedBatch;
import dev.dovetail.exec.vector.Selection;
import dev.dovetail.exec.vector.Vector;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Groups keys of any type. A batch is first grouped by 32 bits of its hashes alone, then checked
 * column by column against the stored keys. A row that met a different key with the same bits,
 * which is rare, goes round again under the next number.
 */
final class GeneralGroupTable implements GroupTable {
  private final List<SqlType> types;
  private final MemoryAccount memory;
  private final FingerprintTable table;
  private final RowsBuilder storedKeys;
  private final KeyComparer comparer;
  private final @Nullable KeyRuns runs;
  private Rows keysView;
  private long[] groupHashes = {};

  private final Vector rowHashes = new Vector();
  private final Selection candidates = new Selection();
  private final Selection pending = new Selection();
  private final Selection opening = new Selection();
  private final SelectedBatch newKeys = new SelectedBatch();

  GeneralGroupTable(
      List<ColumnShape> shapes, Sizing sizing, boolean fastPaths, MemoryAccount memory) {
    this.runs = fastPaths ? new KeyRuns() : null;
    this.types = fastPaths ? KeyHasher.typesWithCodes(shapes) : ColumnShape.typesOf(shapes);
    this.memory = memory;
    this.table = new FingerprintTable(sizing, memory);
    this.storedKeys = new RowsBuilder(ColumnShape.typesOf(shapes), memory);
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
    Batch hashed = firstRows == null ? keys : firstRows;
    encode(hashed, rowHashes.reset(hashed.rowCount()));
    assign(hashed, rowHashes.values(), groups);
    if (runs != null && firstRows != null) {
      runs.spread(groups, keys.rowCount());
    }
  }

  @Override
  public void assign(Batch keys, long[] hashes, int[] groups) {
    int count = keys.rowCount();
    expect(count);
    int[] rows = pending.setRange(0, count).rows();
    int[] found = candidates.writable(count);
    for (int attempt = 0; count > 0; attempt++) {
      // The array of opening rows is free until the groups are opened.
      int[] fingerprints = opening.writable(count);
      for (int i = 0; i < count; i++) {
        fingerprints[i] = fingerprint(hashes[rows[i]], attempt);
      }
      table.peek(fingerprints, count, found);
      int unconfirmed = openGroups(keys, hashes, attempt, count, groups);
      boolean[] differs = comparer.differences(keys, rows, keysView, found, unconfirmed);
      count = 0;
      for (int i = 0; i < unconfirmed; i++) {
        if (differs[i]) {
          rows[count++] = rows[i];
        }
      }
    }
  }

  /**
   * Gives each pending row a group, which is a new one if its fingerprint is. The other rows, whose
   * keys have yet to be compared, stay pending with their candidates; their number is returned.
   */
  private int openGroups(Batch keys, long[] hashes, int attempt, int count, int[] groups) {
    int[] rows = pending.rows();
    int[] found = candidates.rows();
    int[] openingRows = opening.writable(count);
    int known = table.size();
    int opened = 0;
    for (int i = 0; i < count; i++) {
      int row = rows[i];
      int group = found[i] >= 0 ? found[i] : table.idOf(fingerprint(hashes[row], attempt));
      groups[row] = group;
      if (group == known + opened) {
        groupHashes[group] = hashes[row];
        openingRows[opened++] = row;
      } else {
        rows[i - opened] = row;
        found[i - opened] = group;
      }
    }
    if (opened > 0) {
      storedKeys.append(newKeys.select(keys, opening.setCount(opened)));
      keysView = storedKeys.view();
    }
    return count - opened;
  }

  private static int fingerprint(long hash, int attempt) {
    return (int) (hash >>> 32) + attempt;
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
