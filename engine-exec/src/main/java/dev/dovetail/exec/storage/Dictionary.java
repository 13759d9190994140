package dev.dovetail.exec.storage;

import dev.dovetail.exec.memory.MemoryAccount;
import dev.dovetail.exec.vector.StringPool;
import org.jspecify.annotations.Nullable;

/**
 * What the codes of one text column stand for, in all chunks of one version of a table. Chunks
 * refer to it through this holder because they are encoded before the last entry is known.
 */
final class Dictionary {
  /** A load gathers this many entries as it goes. For more, see {@link LargeDictionary}. */
  static final int MAX_GATHERED_ENTRIES = 65_536;

  /** So few entries are worth a dictionary even if none repeats. */
  static final int FEW_ENTRIES = 1024;

  private StringPool strings = StringPool.EMPTY;
  private @Nullable StringInterner index;

  /**
   * The entries with a way to find and add one, made for the first change that needs it. Later
   * versions share it, and each has a prefix of its entries. Use it under its own lock.
   */
  synchronized StringInterner index() {
    if (index == null) {
      MemoryAccount countedByTable = MemoryAccount.unlimited();
      index =
          strings.size() == 0
              ? new StringInterner(countedByTable)
              : new StringInterner(strings.extension(countedByTable), countedByTable);
    }
    return index;
  }

  /** Becomes the next version of a dictionary, with all that its index now holds. */
  synchronized Dictionary takeEntriesOf(StringInterner grown) {
    index = grown;
    return setStrings(grown.pool().viewAsDictionary());
  }

  StringPool strings() {
    return strings;
  }

  /** Called only before the table is published. */
  Dictionary setStrings(StringPool entries) {
    strings = entries;
    return this;
  }

  synchronized long byteSize() {
    return (index == null ? 0 : index.indexBytes())
        + strings.lastPage().length
        + (long) strings.offsets().length * Integer.BYTES;
  }
}
