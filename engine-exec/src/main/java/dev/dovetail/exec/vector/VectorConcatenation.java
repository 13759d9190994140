package dev.dovetail.exec.vector;

import dev.dovetail.exec.memory.MemoryAccount;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;

/**
 * One vector made of the rows of several, which threads may put in place at the same time. Text is
 * not copied: the new vector's pool shares the pages of theirs, which must be frozen.
 */
public final class VectorConcatenation {
  private final Vector whole;

  /** What to add to the codes of each pool; empty if the codes stay as they are. */
  private final Map<StringPool, Integer> firstCodes = new IdentityHashMap<>();

  public VectorConcatenation(List<Vector> parts, int rowCount, MemoryAccount memory) {
    boolean anyNulls = parts.stream().anyMatch(part -> part.nulls() != null);
    boolean anyHigh = parts.stream().anyMatch(part -> part.high() != null);
    whole =
        new Vector(
            memory.newLongs(rowCount),
            anyNulls ? memory.newBooleans(rowCount) : null,
            anyHigh ? memory.newLongs(rowCount) : null,
            parts.getFirst().hasStrings() ? joinPools(parts, memory) : null);
  }

  private StringPool joinPools(List<Vector> parts, MemoryAccount memory) {
    List<StringPool> pools =
        parts.stream()
            .map(Vector::strings)
            .distinct()
            .filter(pool -> pool != StringPool.EMPTY)
            .toList();
    if (pools.size() <= 1) {
      return pools.isEmpty() ? StringPool.EMPTY : pools.getFirst();
    }
    int[] shifts = new int[pools.size()];
    StringPool joined = StringPool.concatenate(pools, shifts, memory);
    for (int i = 0; i < shifts.length; i++) {
      firstCodes.put(pools.get(i), shifts[i]);
    }
    return joined;
  }

  /** Copies {@code count} rows of one of the parts to the rows from {@code at} on. */
  public void put(Vector part, int from, int count, int at) {
    long[] values = whole.values();
    System.arraycopy(part.values(), from, values, at, count);
    int shift = part.hasStrings() ? firstCodes.getOrDefault(part.strings(), 0) : 0;
    for (int row = at; shift != 0 && row < at + count; row++) {
      values[row] += shift;
    }
    if (part.nulls() != null) {
      System.arraycopy(part.nulls(), from, whole.nulls(), at, count);
    }
    long[] high = whole.high();
    for (int i = 0; high != null && i < count; i++) {
      high[at + i] = part.highAt(from + i);
    }
  }

  public Vector vector() {
    return whole;
  }
}
