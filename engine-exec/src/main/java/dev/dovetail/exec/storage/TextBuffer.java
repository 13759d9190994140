package dev.dovetail.exec.storage;

import dev.dovetail.exec.memory.MemoryAccount;
import dev.dovetail.exec.vector.StringPool;
import dev.dovetail.exec.vector.Vector;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * The strings of one {@link ColumnBuffer}, whose values are codes into {@link #pool}.
 *
 * <p>While the column may get a dictionary, the pool has each distinct string once, and lasts from
 * chunk to chunk. A row's code is translated twice, and both translations are remembered:
 *
 * <pre>
 *   code in the input's pool  --ownCodes--&gt;  code in this pool  --tableCodes--&gt;  dictionary code
 * </pre>
 *
 * <p>So text that comes from a dictionary is hashed once for each entry, not for each row, and the
 * shared dictionary is locked only for strings that this thread has not met before. Without a
 * dictionary, the pool is simply the chunk's strings in order.
 */
final class TextBuffer {
  /** A larger pool is unlikely to repeat its codes in a column that keeps its dictionary. */
  private static final int MAX_REMEMBERED_POOL = 2 * Dictionary.MAX_ENTRIES;

  private static final int UNKNOWN = -1;

  private final @Nullable DictionaryBuilder dictionary;
  private final MemoryAccount memory;
  private final StringInterner strings;
  private StringPool rememberedPool = StringPool.EMPTY;
  private int[] ownCodes = {};
  private int[] tableCodes = {};
  private int knownTableCodes;

  /** The bytes that the chunk's text would take without a dictionary. */
  private long byteCount;

  TextBuffer(@Nullable DictionaryBuilder dictionary, MemoryAccount memory) {
    this.dictionary = dictionary;
    this.memory = memory;
    this.strings = new StringInterner(memory);
  }

  StringPool pool() {
    return strings.pool();
  }

  long byteCount() {
    return byteCount;
  }

  /** Takes in the strings of some rows, and writes their codes to {@code out}; 0 for a NULL. */
  void append(Vector source, int from, int count, long[] out, int at) {
    if (dictionary != null && dictionary.owns(source.strings())) {
      // A chunk is being merged, and other threads still add to the dictionary that it refers to.
      synchronized (dictionary) {
        appendUnlocked(source, from, count, out, at);
      }
    } else {
      appendUnlocked(source, from, count, out, at);
    }
  }

  private void appendUnlocked(Vector source, int from, int count, long[] out, int at) {
    StringPool input = source.strings();
    if (dictionary == null || dictionary.isAbandoned()) {
      copy(source, from, count, out, at);
    } else if (input.isFrozen() && input.size() <= MAX_REMEMBERED_POOL) {
      remember(input);
      translate(source, from, count, out, at);
    } else {
      intern(source, from, count, out, at);
    }
  }

  private void remember(StringPool input) {
    if (input != rememberedPool) {
      ownCodes = memory.grow(ownCodes, input.size());
      Arrays.fill(ownCodes, 0, input.size(), UNKNOWN);
      rememberedPool = input;
    }
  }

  private void translate(Vector source, int from, int count, long[] out, int at) {
    StringPool input = source.strings();
    long[] codes = source.values();
    boolean[] nulls = source.nulls();
    int[] known = ownCodes;
    long bytes = 0;
    for (int i = 0; i < count; i++) {
      if (nulls != null && nulls[from + i]) {
        out[at + i] = 0;
        continue;
      }
      int code = (int) codes[from + i];
      if (known[code] == UNKNOWN) {
        known[code] = strings.intern(input, code);
      }
      out[at + i] = known[code];
      bytes += input.length(code);
    }
    byteCount += bytes;
  }

  private void intern(Vector source, int from, int count, long[] out, int at) {
    StringPool input = source.strings();
    long[] codes = source.values();
    for (int i = 0; i < count; i++) {
      if (source.isNull(from + i)) {
        out[at + i] = 0;
      } else {
        out[at + i] = strings.intern(input, (int) codes[from + i]);
        byteCount += input.length((int) codes[from + i]);
      }
    }
  }

  private void copy(Vector source, int from, int count, long[] out, int at) {
    StringPool input = source.strings();
    StringPool pool = strings.pool();
    long[] codes = source.values();
    // Measuring first also fetches scattered offsets into the cache, many at a time.
    long bytes = 0;
    for (int row = from; row < from + count; row++) {
      bytes += source.isNull(row) ? 0 : input.length((int) codes[row]);
    }
    pool.ensureRoom(count, bytes);
    byteCount += bytes;
    for (int i = 0; i < count; ) {
      if (source.isNull(from + i)) {
        out[at + i++] = 0;
        continue;
      }
      // Strings that lie side by side in the input, as a scan's do, are copied in one go.
      int first = (int) codes[from + i];
      int length = 1;
      while (i + length < count
          && codes[from + i + length] == first + length
          && !source.isNull(from + i + length)) {
        length++;
      }
      int code = pool.addAll(input, first, length);
      for (int end = i + length; i < end; i++) {
        out[at + i] = code++;
      }
    }
  }

  /**
   * Ends a chunk by turning its codes into those of the table's dictionary.
   *
   * @return null, with nothing done, if the column is to be plain text
   */
  @Nullable Dictionary finishAsCodes(long[] codes, int count) {
    if (dictionary == null || dictionary.isAbandoned()) {
      return null;
    }
    // A NULL has code 0, even if there are no strings.
    tableCodes = memory.grow(tableCodes, Math.max(1, pool().size()));
    if (knownTableCodes < pool().size() && !dictionary.add(pool(), knownTableCodes, tableCodes)) {
      return null;
    }
    knownTableCodes = pool().size();
    for (int i = 0; i < count; i++) {
      codes[i] = tableCodes[(int) codes[i]];
    }
    byteCount = 0;
    return dictionary.dictionary();
  }

  /** Ends a chunk of plain text. */
  void clear() {
    strings.clear();
    byteCount = 0;
  }
}
