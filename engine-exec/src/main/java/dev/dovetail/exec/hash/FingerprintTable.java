package dev.dovetail.exec.hash;

import dev.dovetail.exec.kernel.Prefetch;
import dev.dovetail.exec.memory.MemoryAccount;

/**
 * Numbers 32-bit fingerprints from 0, by open addressing with linear probing. It serves callers who
 * must compare the keys anyway. A fingerprint is part of a hash, so its upper bits serve as its
 * slot.
 *
 * <pre>
 *   slot:  | fingerprint: 32 bits | number + 1: 32 bits |      (0 marks an empty slot)
 * </pre>
 */
final class FingerprintTable {
  private final GroupTable.Sizing sizing;
  private final MemoryAccount memory;
  private long[] slots;
  private int shift;
  private int size;

  FingerprintTable(GroupTable.Sizing sizing, MemoryAccount memory) {
    this.sizing = sizing;
    this.memory = memory;
    this.slots = allocate(0);
  }

  int size() {
    return size;
  }

  /** Grows, if need be, so that it is at most half full after {@code more} are added. */
  void ensureRoom(int more) {
    long needed = size + (long) more;
    if (2 * needed <= slots.length) {
      return;
    }
    long[] old = slots;
    slots = allocate(sizing.nextCapacity(size, needed));
    for (long entry : old) {
      if (entry != 0) {
        slots[slotOf((int) (entry >>> 32))] = entry;
      }
    }
    memory.release((long) old.length * Long.BYTES);
  }

  private long[] allocate(long entries) {
    int bits = Long.SIZE - Long.numberOfLeadingZeros(Math.max(8, 2 * entries - 1));
    shift = Integer.SIZE - bits;
    return memory.newLongs(1L << bits);
  }

  /** The fingerprint's number; a new one gets the next. Needs room. */
  int idOf(int fingerprint) {
    int slot = slotOf(fingerprint);
    if (slots[slot] == 0) {
      slots[slot] = (long) fingerprint << 32 | ++size;
    }
    return (int) slots[slot] - 1;
  }

  /**
   * Writes the number of each fingerprint that lies in its first slot, and -1 for the others. See
   * {@link CodeTable#peek}.
   */
  void peek(int[] fingerprints, int count, int[] numbers) {
    for (int i = 0; i < count; i++) {
      numbers[i] = fingerprints[i] >>> shift;
    }
    Prefetch.of(slots, 1, numbers, count);
    for (int i = 0; i < count; i++) {
      long entry = slots[numbers[i]];
      int difference = (int) (entry >>> 32) ^ fingerprints[i];
      numbers[i] = (int) entry - 1 | (difference | -difference) >> 31;
    }
  }

  private int slotOf(int fingerprint) {
    long[] table = slots;
    int slot = fingerprint >>> shift;
    while (table[slot] != 0 && (int) (table[slot] >>> 32) != fingerprint) {
      slot = slot + 1 & table.length - 1;
    }
    return slot;
  }
}
