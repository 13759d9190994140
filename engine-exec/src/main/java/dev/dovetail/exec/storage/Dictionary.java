package dev.dovetail.exec.storage;

import dev.dovetail.exec.vector.StringPool;

/**
 * What the codes of one text column stand for, in all chunks of one version of a table. Chunks
 * refer to it through this holder because they are encoded before the last entry is known.
 */
final class Dictionary {
  static final int MAX_ENTRIES = 65_536;

  /** So few entries are worth a dictionary even if none repeats. */
  static final int FEW_ENTRIES = 1024;

  private StringPool strings = StringPool.EMPTY;

  StringPool strings() {
    return strings;
  }

  /** Called only before the table is published. */
  Dictionary setStrings(StringPool entries) {
    strings = entries;
    return this;
  }

  long byteSize() {
    return strings.lastPage().length + (long) strings.offsets().length * Integer.BYTES;
  }
}
