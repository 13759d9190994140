package dev.dovetail.exec.storage;

import dev.dovetail.exec.memory.MemoryAccount;
import dev.dovetail.exec.vector.StringPool;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * The strings of one {@link ColumnBuffer}, whose values are codes into {@link #pool}.
 *
 * <p>While the column may get a dictionary, the pool has each distinct string once, and lasts from
 * chunk to chunk. A row's code is translated twice, and both translations are remembered:
 *
 * <pre>
 *   code in the input's pool  --OwnCodes--&gt;  code in this pool  --tableCodes--&gt;  dictionary code
 * </pre>
 *
 * <p>So text that comes from a dictionary is hashed once for each entry, not for each row, and the
 * shared dictionary is locked only for strings that this thread has not met before. Without a
 * dictionary, the pool is simply the chunk's strings in order. A chunk that comes wholly from
 * {@link BorrowedText} keeps its codes.
 */
final class TextBuffer {
  /** A larger pool is unlikely to repeat its codes in a column that keeps its dictionary. */
  private static final int MAX_REMEMBERED_POOL = 2 * Dictionary.MAX_GATHERED_ENTRIES;

  /** If one chunk has more distinct strings, the next is all but sure to bring too many. */
  private static final int NEARLY_A_CHUNK = Chunk.MAX_ROWS / 100 * 99;

  private static final int UNKNOWN = -1;

  private final @Nullable DictionaryBuilder dictionary;
  private final MemoryAccount memory;
  private final StringInterner strings;
  private final OwnCodes ofInput = new OwnCodes();
  private final OwnCodes ofDictionary = new OwnCodes();
  private int[] tableCodes = {};
  private int knownTableCodes;

  /** Not null while all of the chunk's rows have codes of this, and not of {@link #pool}. */
  private @Nullable BorrowedText borrowed;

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

  /**
   * Takes in the strings that {@code codes[from, to)} name, and replaces those codes by its own.
   */
  void add(StringPool input, long[] codes, boolean[] nulls, int from, int to) {
    if (from == 0) {
      borrowed = dictionary == null ? null : dictionary.borrow(input);
    } else if (borrowed != null && borrowed.pool() != input) {
      stopBorrowing(borrowed, codes, nulls, from);
    }
    if (borrowed != null) {
      byteCount += input.lengthOf(codes, nulls, from, to);
      return;
    }
    Object lock = dictionary == null ? null : dictionary.lockOf(input);
    if (lock != null) {
      // A chunk is being merged, and other threads still add to the dictionary that it refers to.
      synchronized (lock) {
        recode(input, codes, nulls, from, to);
      }
    } else {
      recode(input, codes, nulls, from, to);
    }
  }

  private void stopBorrowing(BorrowedText text, long[] codes, boolean[] nulls, int count) {
    byteCount = 0;
    recode(text.pool(), codes, nulls, 0, count);
    borrowed = null;
  }

  private void recode(StringPool input, long[] codes, boolean[] nulls, int from, int to) {
    byteCount += input.lengthOf(codes, nulls, from, to);
    if (dictionary == null || dictionary.isAbandoned()) {
      pool().addAndRecode(input, codes, nulls, from, to);
    } else if (input.isFrozen() && input.size() <= MAX_REMEMBERED_POOL) {
      ofInput.translate(input, codes, nulls, from, to);
    } else if (dictionary.lockOf(input) != null && input.size() <= MAX_REMEMBERED_POOL) {
      ofDictionary.translate(input, codes, nulls, from, to);
    } else {
      for (int row = from; row < to; row++) {
        codes[row] = nulls[row] ? 0 : strings.intern(input, (int) codes[row]);
      }
    }
  }

  /** This buffer's code for each string of the latest other pool, which may grow but not change. */
  private final class OwnCodes {
    private StringPool source = StringPool.EMPTY;
    private int[] known = {};
    private int size;

    void translate(StringPool input, long[] codes, boolean[] nulls, int from, int to) {
      known = memory.grow(known, input.size());
      Arrays.fill(known, input == source ? size : 0, input.size(), UNKNOWN);
      source = input;
      size = input.size();
      for (int row = from; row < to; row++) {
        int code = (int) codes[row];
        if (!nulls[row] && known[code] == UNKNOWN) {
          known[code] = strings.intern(input, code);
        }
        codes[row] = nulls[row] ? 0 : known[code];
      }
    }
  }

  /**
   * Ends a chunk by turning its codes into those of the table's dictionary.
   *
   * @return null, with nothing done, if the column is to be plain text
   */
  @Nullable Dictionary finishAsCodes(long[] codes, boolean[] nulls, int count) {
    // Taking over a borrowed pool costs time for each of its entries, which a few rows do not
    // repay.
    if (borrowed != null && count <= TableBuilder.FEW_ROWS) {
      stopBorrowing(borrowed, codes, nulls, count);
    }
    if (borrowed != null) {
      byteCount = 0;
      return borrowed.holder();
    }
    if (dictionary != null && knownTableCodes == 0 && pool().size() > NEARLY_A_CHUNK) {
      dictionary.expectTooMany();
    }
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
    if (pool().size() > Dictionary.MAX_GATHERED_ENTRIES) {
      // Each thread would otherwise come to hold its own copy of a large dictionary.
      clear();
    }
    return dictionary.dictionary();
  }

  /** Forgets all strings, as the end of a chunk of plain text does. */
  void clear() {
    strings.clear();
    knownTableCodes = 0;
    ofInput.size = 0;
    ofDictionary.size = 0;
    byteCount = 0;
  }
}
