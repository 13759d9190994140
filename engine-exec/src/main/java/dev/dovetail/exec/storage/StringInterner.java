package dev.dovetail.exec.storage;

import dev.dovetail.exec.memory.MemoryAccount;
import dev.dovetail.exec.vector.StringPool;
import java.util.Arrays;

/** A pool that gives a repeated string the code that it got the first time. */
public final class StringInterner {
  private final MemoryAccount memory;
  private final StringPool pool;

  /** Open addressing: the upper half of a string's hash, then its code plus one; 0 is free. */
  private long[] slots;

  private boolean hasEntries;

  public StringInterner(MemoryAccount memory) {
    this(new StringPool(memory), memory);
  }

  /** Takes over a pool of distinct strings. */
  StringInterner(StringPool pool, MemoryAccount memory) {
    this.memory = memory;
    this.pool = pool;
    this.slots = memory.newLongs(4L * Integer.highestOneBit(Math.max(16, pool.size())));
    for (int code = 0; code < pool.size(); code++) {
      place((long) hashOf(pool, code) << 32 | code + 1);
    }
    hasEntries = pool.size() > 0;
  }

  long indexBytes() {
    return (long) slots.length * Long.BYTES;
  }

  StringPool pool() {
    return pool;
  }

  public int intern(StringPool source, int code) {
    int hash = hashOf(source, code);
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
    for (long entry : old) {
      if (entry != 0) {
        place(entry);
      }
    }
    memory.release((long) old.length * Long.BYTES);
  }

  private void place(long entry) {
    int slot = (int) (entry >>> 32) & slots.length - 1;
    while (slots[slot] != 0) {
      slot = slot + 1 & slots.length - 1;
    }
    slots[slot] = entry;
  }

  private static int hashOf(StringPool pool, int code) {
    return (int) (ValueHashes.ofText(pool.bytes(code), pool.start(code), pool.end(code)) >>> 32);
  }
}
