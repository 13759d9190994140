package dev.dovetail.exec.storage;

import dev.dovetail.exec.memory.MemoryAccount;
import dev.dovetail.exec.vector.StringPool;
import dev.dovetail.exec.vector.Vector;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A large frozen pool, such as that of a join's build side, whose codes a column's chunks keep
 * while they load. Whether its strings repeat is known only at the end. Until then none is copied,
 * so one that a join gives to ten rows is fetched and hashed once, not ten times.
 */
final class BorrowedText {
  /** Takes strings into the column's dictionary. Returns false if it is to be plain text. */
  interface Entries {
    boolean add(StringPool strings, int[] codes);
  }

  private static final int UNKNOWN = -1;
  private static final int PENDING = -2;

  private final Dictionary holder;
  private final StringPool pool;

  BorrowedText(StringPool pool) {
    this.pool = pool;
    this.holder = new Dictionary().setStrings(pool);
  }

  /** Smaller pools fit a dictionary that is gathered during the load. */
  static boolean suits(StringPool input) {
    return input.isFrozen() && input.size() > Dictionary.MAX_GATHERED_ENTRIES;
  }

  StringPool pool() {
    return pool;
  }

  /** What chunks refer to while they hold the pool's codes. Its strings may repeat. */
  Dictionary holder() {
    return holder;
  }

  boolean isUsedBy(ColumnChunk column) {
    return column instanceof IntegerChunk coded && coded.dictionary() == holder;
  }

  /**
   * Hands over each string that the columns use, in order of first appearance.
   *
   * @return the dictionary's code for each of the pool's; null if {@code entries} refused a string
   */
  int @Nullable [] translation(List<ColumnChunk> columns, Entries entries, MemoryAccount memory) {
    int[] translation = memory.newInts(pool.size());
    Arrays.fill(translation, UNKNOWN);
    Vector rows = new Vector();
    StringPool strings = new StringPool(memory);
    for (ColumnChunk column : columns) {
      column.read(0, column.rowCount(), rows);
      long[] fresh = firstAppearances(rows, column.rowCount(), translation);
      strings.clear();
      strings.addAndRecode(pool, fresh.clone(), null, 0, fresh.length);
      int[] codes = new int[fresh.length];
      if (!entries.add(strings, codes)) {
        return null;
      }
      for (int i = 0; i < fresh.length; i++) {
        translation[(int) fresh[i]] = codes[i];
      }
    }
    return translation;
  }

  private static long[] firstAppearances(Vector rows, int count, int[] translation) {
    long[] codes = rows.values();
    int found = 0;
    for (int row = 0; row < count; row++) {
      int code = (int) codes[row];
      if (translation[code] == UNKNOWN && !rows.isNull(row)) {
        translation[code] = PENDING;
        codes[found++] = code;
      }
    }
    return Arrays.copyOf(codes, found);
  }

  long byteSize() {
    long bytes = (long) Integer.BYTES * pool.size();
    for (int code = 0; code < pool.size(); code++) {
      bytes += Math.max(0, pool.length(code));
    }
    return bytes;
  }
}
