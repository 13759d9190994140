package dev.dovetail.exec.eval;

import dev.dovetail.exec.kernel.Utf8;
import dev.dovetail.exec.memory.MemoryAccount;
import dev.dovetail.exec.vector.StringPool;

/** Distinct strings, numbered as they arrive. Once it is built, any thread may search it. */
final class TextSet {
  private static final long GOLDEN_RATIO = 0x9E37_79B9_7F4A_7C15L;

  /** The table stays this sparse, so that a miss usually ends at its first slot. */
  private static final int SLOTS_PER_ENTRY = 8;

  private final StringPool entries = new StringPool(MemoryAccount.unlimited());
  private final StringPool scratch = new StringPool(MemoryAccount.unlimited());

  /** Each entry's number plus one, by open addressing. */
  private int[] slots = new int[256];

  int add(String text) {
    scratch.clear();
    return add(scratch, scratch.add(text));
  }

  int add(StringPool pool, int code) {
    int slot = slotOf(pool, code);
    if (slots[slot] != 0) {
      return slots[slot] - 1;
    }
    int added = entries.add(pool, code);
    slots[slot] = added + 1;
    if (entries.size() > slots.length / SLOTS_PER_ENTRY) {
      slots = new int[2 * slots.length];
      for (int entry = 0; entry < entries.size(); entry++) {
        slots[slotOf(entries, entry)] = entry + 1;
      }
    }
    return added;
  }

  /** The string's number, or -1. */
  int find(StringPool pool, int code) {
    return slots[slotOf(pool, code)] - 1;
  }

  /** Ends the building. */
  StringPool toDictionary() {
    return entries.freezeAsDictionary();
  }

  private int slotOf(StringPool pool, int code) {
    int mask = slots.length - 1;
    int slot = hash(pool.bytes(code), pool.start(code), pool.end(code)) & mask;
    while (slots[slot] != 0 && !entries.isEqual(slots[slot] - 1, pool, code)) {
      slot = (slot + 1) & mask;
    }
    return slot;
  }

  private static int hash(byte[] bytes, int from, int to) {
    long hash = to - from;
    int position = from;
    for (; position + Long.BYTES <= to; position += Long.BYTES) {
      hash = mix(hash ^ Utf8.word(bytes, position));
    }
    long tail = Utf8.word(bytes, position) & ((1L << (Byte.SIZE * (to - position))) - 1);
    return (int) mix(hash ^ tail);
  }

  private static long mix(long value) {
    return (value * GOLDEN_RATIO) ^ Math.unsignedMultiplyHigh(value, GOLDEN_RATIO);
  }
}
