package dev.dovetail.exec.hash;

import dev.dovetail.exec.memory.MemoryAccount;
import dev.dovetail.exec.vector.Batch;
import dev.dovetail.exec.vector.ColumnShape;
import dev.dovetail.exec.vector.Selection;
import dev.dovetail.exec.vector.Vector;
import java.util.List;

/**
 * Numbers the distinct keys it sees from 0, in order of arrival. NULL equals NULL. One thread's.
 */
public sealed interface GroupTable permits PackedGroupTable, GeneralGroupTable {
  /**
   * The fastest table for keys of these shapes.
   *
   * @param arraySlots the most possible keys for which an array is worth its zeroing
   */
  static GroupTable create(
      List<ColumnShape> shapes, long arraySlots, boolean fastPaths, MemoryAccount memory) {
    KeyPacker packer = fastPaths ? KeyPacker.forShapes(shapes) : null;
    return packer == null
        ? new GeneralGroupTable(ColumnShape.typesOf(shapes), memory)
        : new PackedGroupTable(packer, packer.codeCount() <= arraySlots, memory);
  }

  int size();

  /** Makes room for so many more groups, to save growing step by step. */
  void expect(int groups);

  /** Writes each row's group to {@code groups}. The batch holds just the key columns. */
  void assign(Batch keys, int[] groups);

  /** Writes, without adding them, the codes that these keys would have in {@link #codes()}. */
  void encode(Batch keys, long[] out);

  /** A long for each group, equal for equal keys in all tables of these shapes. */
  long[] codes();

  /** Writes one key column of the given groups. Safe from any thread once assigning has ended. */
  void readKey(int column, Selection groups, Vector out);
}
