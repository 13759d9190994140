package dev.dovetail.exec.hash;

import dev.dovetail.exec.memory.MemoryAccount;
import dev.dovetail.exec.vector.Batch;
import dev.dovetail.exec.vector.ColumnShape;
import dev.dovetail.exec.vector.Selection;
import dev.dovetail.exec.vector.Vector;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Numbers the distinct keys it sees from 0, in order of arrival. NULL equals NULL. One thread's.
 */
public sealed interface GroupTable permits PackedGroupTable, GeneralGroupTable {
  /**
   * Hints, which never change a result.
   *
   * @param arraySlots the most possible keys for which an array is worth its zeroing
   * @param expectedGroups a hash table grows towards this in long strides
   */
  record Sizing(long arraySlots, long expectedGroups) {
    public static final Sizing HASHED = new Sizing(0, 0);

    /** How far one step of growth trusts the expected size. */
    private static final int LONGEST_STRIDE = 8;

    /** How many entries a table that must grow makes room for. */
    long nextCapacity(int size, long needed) {
      return Math.clamp(expectedGroups, needed, Math.max(needed, (long) LONGEST_STRIDE * size));
    }
  }

  /** The fastest table for keys of these shapes. */
  static GroupTable create(
      List<ColumnShape> shapes, Sizing sizing, boolean fastPaths, MemoryAccount memory) {
    KeyPacker packer = fastPaths ? KeyPacker.forShapes(shapes, Long.SIZE) : null;
    return packer == null
        ? new GeneralGroupTable(shapes, sizing, fastPaths, memory)
        : new PackedGroupTable(packer, sizing, memory);
  }

  /** The packer whose codes index an array of groups; null if keys are hashed. */
  default @Nullable KeyPacker arrayPacker() {
    return null;
  }

  /**
   * For each code of the {@link #arrayPacker}, its group plus one, or 0. Empty if keys are hashed.
   */
  default int[] array() {
    return new int[0];
  }

  int size();

  /** Makes room for so many more groups, to save growing step by step. */
  void expect(int groups);

  /** Writes each row's group to {@code groups}. The batch holds just the key columns. */
  void assign(Batch keys, int[] groups);

  /** The same, for keys whose {@link #encode codes} the caller has already. */
  void assign(Batch keys, long[] codes, int[] groups);

  /** Writes, without adding them, the codes that these keys would have in {@link #codes()}. */
  void encode(Batch keys, long[] out);

  /** A long for each group, equal for equal keys in all tables of these shapes. */
  long[] codes();

  /** Writes one key column of the given groups. Safe from any thread once assigning has ended. */
  void readKey(int column, Selection groups, Vector out);
}
