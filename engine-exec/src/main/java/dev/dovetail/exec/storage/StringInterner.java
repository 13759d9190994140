package dev.dovetail.exec.storage;

import dev.dovetail.exec.memory.MemoryAccount;
import dev.dovetail.exec.vector.StringPool;
import java.util.Arrays;

/** A pool that gives a repeated string the code that it got the first time. */
final class StringInterner {
  private final MemoryAccount memory;
  private final StringPool pool;

  /** Open addressing: the upper half of a string's hash, then its code plus one; 0 is free. */
  private long[] slots;

  private boolean hasEntries;

  StringInterner(MemoryAccount memory) {
    this.memory = memory;
    this.pool = new StringPool(memory);
    this.slots = memory.newLongs(64);
  }

  StringPool pool() {
    return pool;
  }

  int intern(StringPool source, int code) {
    int hash =
        (int) (ValueHashes.ofText(source.bytes(code), source.start(code), source.end(code)) >>> 32);
    int mask = slots.length - 1;
    int slot = hash & mask;
    for (long entry; (entry = slots[slot]) != 0; slot = (slot + 1) & mask) {
      if ((int) (entry >>> 32) == hash && pool.isEqual((int) entry - 1, source, code)) {
        return (int) entry - 1;
      }
    }
    int added = pool.add(source, code);
    hasEntries = true;
    slots[slot] = (long) hash << 32 | added + 1;
    if (2 * pool.size() > slots.length) {
      grow();
    }
    return added;
  }

  void clear() {
    pool.clear();
    if (hasEntries) {
      Arrays.fill(slots, 0);
      hasEntries = false;
    }
  }

  private void grow() {
    long[] old = slots;
    slots = memory.newLongs(4L * old.length);
    int mask = slots.length - 1;
    for (long entry : old) {
      if (entry != 0) {
        int slot = (int) (entry >>> 32) & mask;
        while (slots[slot] != 0) {
          slot = (slot + 1) & mask;
        }
        slots[slot] = entry;
      }
    }
    memory.release((long) old.length * Long.BYTES);
  }
}
