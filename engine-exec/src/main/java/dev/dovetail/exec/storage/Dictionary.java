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
  private DictionaryMemory memory = new DictionaryMemory();

  /**
   * The entries with a way to find and add one, made for the first change that needs it. Later
   * versions share it, and each has a prefix of its entries. Use it under its own lock. A change
   * must ask only once.
   */
  synchronized StringInterner index() {
    MemoryAccount countedByTable = MemoryAccount.unlimited();
    if (strings.size() == 0) {
      index = new StringInterner(countedByTable);
    } else if (index == null) {
      index = new StringInterner(strings.extension(countedByTable), countedByTable);
    } else if (hasManyUnusedEntries(index.pool())) {
      // An open result may still read the unused entries, so they cannot be overwritten.
      StringPool copy = new StringPool(countedByTable);
      copy.ensureRoom(strings.size(), strings.byteCount());
      copy.addAll(strings, 0, strings.size());
      index = new StringInterner(copy, countedByTable);
    }
    return index;
  }

  /** A change that fails or is rolled back leaves its entries in the index. */
  private boolean hasManyUnusedEntries(StringPool indexed) {
    return indexed.size() - strings.size() > strings.size() / 8
        || indexed.byteCount() - strings.byteCount() > strings.byteCount() / 8;
  }

  /** Becomes the next version of a dictionary, with all that its index now holds. */
  synchronized Dictionary follow(Dictionary earlier, StringInterner grown) {
    index = grown;
    memory = earlier.memory;
    return setStrings(grown.pool().viewAsDictionary());
  }

  DictionaryMemory memory() {
    return memory;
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
