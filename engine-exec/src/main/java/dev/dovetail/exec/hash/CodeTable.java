package dev.dovetail.exec.hash;

import dev.dovetail.exec.memory.MemoryAccount;

/**
 * A map from long codes to ints that are not negative, by open addressing with linear probing. A
 * code lies beside its value, so a lookup misses the cache once.
 *
 * <pre>
 *   slots:  code | value + 1 | code | value + 1 | ...      (0 marks an empty slot)
 * </pre>
 */
final class CodeTable {
  static final int ABSENT = -1;

  /** How far one step of growth trusts the expected size. */
  private static final int LONGEST_STRIDE = 8;

  private final long expectedSize;
  private final MemoryAccount memory;
  private long[] slots;
  private int shift;
  private int size;

  CodeTable(int initialSize, long expectedSize, MemoryAccount memory) {
    this.expectedSize = expectedSize;
    this.memory = memory;
    this.slots = allocate(initialSize);
  }

  int size() {
    return size;
  }

  /** Grows, if need be, so that {@code more} codes can be added while the table stays sparse. */
  void ensureRoom(int more) {
    if (3L * (size + (long) more) <= slots.length) {
      return;
    }
    long[] old = slots;
    long needed = size + (long) more;
    slots = allocate(nextCapacity(size, needed, expectedSize));
    for (int from = 0; from < old.length; from += 2) {
      if (old[from + 1] != 0) {
        int to = slotOf(old[from]);
        slots[to] = old[from];
        slots[to + 1] = old[from + 1];
      }
    }
    memory.release((long) old.length * Long.BYTES);
  }

  /** How many entries a table that must grow makes room for. */
  static long nextCapacity(int size, long needed, long expectedSize) {
    return Math.clamp(expectedSize, needed, Math.max(needed, (long) LONGEST_STRIDE * size));
  }

  private long[] allocate(long codes) {
    int bits = Long.SIZE - Long.numberOfLeadingZeros(Math.max(8, codes * 3 / 2));
    shift = Long.SIZE - bits;
    return memory.newLongs(2L << bits);
  }

  int get(long code) {
    return (int) slots[slotOf(code) + 1] - 1;
  }

  /** Stores the value and returns the one before it, or {@link #ABSENT}. Needs room. */
  int put(long code, int value) {
    int slot = slotOf(code);
    int previous = (int) slots[slot + 1] - 1;
    slots[slot] = code;
    slots[slot + 1] = value + 1L;
    size += previous >>> 31;
    return previous;
  }

  /** The code's value; a new code gets the number of codes before it. Needs room. */
  int idOf(long code) {
    int slot = slotOf(code);
    if (slots[slot + 1] == 0) {
      slots[slot] = code;
      slots[slot + 1] = ++size;
    }
    return (int) slots[slot + 1] - 1;
  }

  /**
   * The value if the code lies in its first slot, else {@link #ABSENT}. It has no branch to
   * mispredict, so a loop over it keeps many cache misses in flight.
   */
  int peek(long code) {
    int slot = (int) (KeyHasher.mix(code) >>> shift) << 1;
    long difference = slots[slot] ^ code;
    return (int) (slots[slot + 1] - 1 | (difference | -difference) >> 63);
  }

  private int slotOf(long code) {
    long[] table = slots;
    int slot = (int) (KeyHasher.mix(code) >>> shift) << 1;
    while (table[slot + 1] != 0 && table[slot] != code) {
      slot = slot + 2 & table.length - 1;
    }
    return slot;
  }
}
