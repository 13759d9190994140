package dev.dovetail.exec.storage;

/**
 * Sixteen bits of the hash of each row's key in one chunk, in a hash table. They prove that the
 * chunk lacks a new key without reading it. They are made when a change first needs them, and are
 * shared by all versions of the table that have the chunk.
 */
final class KeyFingerprints {
  private static final short FREE = 0;

  private final short[] slots;

  KeyFingerprints(long[] hashes, int count) {
    slots = new short[count * 3 / 2 + 1];
    for (int row = 0; row < count; row++) {
      slots[slotOf(hashes[row])] = fingerprint(hashes[row]);
    }
  }

  /** Never false for a key that the chunk has, and true for about one other in ten thousand. */
  boolean mayContain(long hash) {
    return slots[slotOf(hash)] != FREE;
  }

  long byteSize() {
    return (long) Short.BYTES * slots.length;
  }

  /** Where the fingerprint is, or else where it would go. */
  private int slotOf(long hash) {
    int slot = (int) ((hash & 0xFFFF_FFFFL) * slots.length >>> 32);
    while (slots[slot] != FREE && slots[slot] != fingerprint(hash)) {
      slot = slot + 1 == slots.length ? 0 : slot + 1;
    }
    return slot;
  }

  private static short fingerprint(long hash) {
    return (short) Math.max(1, hash >>> 48);
  }
}
