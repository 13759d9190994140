package dev.dovetail.exec.hash;

import dev.dovetail.core.type.SqlType;
import dev.dovetail.exec.memory.MemoryAccount;
import dev.dovetail.exec.task.Workers;
import dev.dovetail.exec.vector.ColumnShape;
import dev.dovetail.exec.vector.Rows;
import dev.dovetail.exec.vector.Vector;
import java.util.List;

/** Numbers the distinct codes of a long array from 0, in the order of their first appearance. */
public final class CodeNumbers {
  private static final int BATCH_ROWS = 2048;

  private CodeNumbers() {}

  /** The number of each row's code. Threads take one partition at a time, which fits the cache. */
  public static int[] of(
      long[] codes, long expectedDistinct, Workers workers, MemoryAccount memory) {
    int[] numbers = memory.newInts(codes.length);
    KeyCodes keys = KeyCodes.measure(codes, null, codes.length, workers);
    try (KeyPartitions partitions = KeyPartitions.byHash(keys, workers, memory)) {
      GroupTable.Sizing sizing = new GroupTable.Sizing(0, expectedDistinct / partitions.count());
      workers.forEach(
          partitions.count(),
          partition -> {
            try (MemoryAccount scratch = memory.temporary()) {
              findFirstRows(partitions.slices(partition), sizing, numbers, workers, scratch);
            }
          });
    }
    for (int row = 0, next = 0; row < numbers.length; row++) {
      numbers[row] = numbers[row] == row ? next++ : numbers[numbers[row]];
    }
    return numbers;
  }

  /** Writes, for each row of the slices, the first row that has its code. */
  private static void findFirstRows(
      List<KeyPartitions.Slice> slices,
      GroupTable.Sizing sizing,
      int[] firstRows,
      Workers workers,
      MemoryAccount memory) {
    ColumnShape anyLong = ColumnShape.of(SqlType.BIGINT).withNullable(false);
    GroupTable table = GroupTable.create(List.of(anyLong), sizing, true, memory);
    long[] codes = new long[BATCH_ROWS];
    int[] groups = new int[BATCH_ROWS];
    int[] firstOfGroup = {};
    for (KeyPartitions.Slice slice : slices) {
      for (int from = slice.from(); from < slice.to(); from += BATCH_ROWS) {
        workers.cancellation().check();
        int count = Math.min(BATCH_ROWS, slice.to() - from);
        int known = table.size();
        System.arraycopy(slice.codes(), from, codes, 0, count);
        table.assign(new Rows(List.of(new Vector(codes, null, null, null)), count), groups);
        firstOfGroup = memory.grow(firstOfGroup, table.size());
        for (int i = 0; i < count; i++) {
          int row = slice.rowAt(from + i);
          if (groups[i] == known) {
            firstOfGroup[known++] = row;
          }
          firstRows[row] = firstOfGroup[groups[i]];
        }
      }
    }
  }
}
