package dev.dovetail.exec.storage;

import dev.dovetail.exec.memory.MemoryAccount;
import dev.dovetail.exec.task.Workers;
import dev.dovetail.exec.vector.StringPool;
import dev.dovetail.exec.vector.Vector;
import it.unimi.dsi.fastutil.ints.IntArrays;
import java.util.List;
import java.util.function.BiFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Gathers one text column's distinct values while several threads encode its chunks, until there
 * prove to be too many. Each thread removes repeats by itself, in its {@link TextBuffer}, so it
 * holds the lock only for strings that are new to it.
 */
final class DictionaryBuilder {
  private static final int MAX_BYTES = 64 << 20;

  private final Dictionary dictionary = new Dictionary();
  private final StringInterner entries;
  private final StringPool inherited;
  private volatile boolean abandoned;

  /** Starts from the entries of an earlier version, which keep their codes. */
  DictionaryBuilder(StringPool inherited, MemoryAccount memory) {
    this.inherited = inherited;
    this.entries = new StringInterner(memory);
    for (int code = 0; code < inherited.size(); code++) {
      entries.intern(inherited, code);
    }
    dictionary.setStrings(entries.pool());
  }

  Dictionary dictionary() {
    return dictionary;
  }

  boolean isAbandoned() {
    return abandoned;
  }

  /** Whether this is the growing pool of entries, which may be read only under this lock. */
  boolean owns(StringPool pool) {
    return pool == entries.pool();
  }

  /**
   * Adds the strings from {@code first} on, and writes the table-wide code of each to {@code
   * codes}.
   *
   * @return false if the column is to be plain text
   */
  synchronized boolean add(StringPool strings, int first, int[] codes) {
    for (int i = first; i < strings.size() && !abandoned; i++) {
      codes[i] = entries.intern(strings, i);
      abandoned = codes[i] >= Dictionary.MAX_ENTRIES || entries.pool().byteCount() > MAX_BYTES;
    }
    return !abandoned;
  }

  /**
   * Gives the column its final form in every chunk, once all are encoded.
   *
   * @return its dictionary, or null if it is now plain text
   */
  @Nullable Dictionary finish(
      List<Chunk> chunks, int ordinal, ArrowEncoder encoder, Workers workers) {
    StringPool found = entries.pool();
    long rows = chunks.stream().mapToLong(Chunk::rowCount).sum();
    if (abandoned
        || found.size() == 0
        || found.size() > Math.max(Dictionary.FEW_ENTRIES, rows / 2)) {
      recode(
          chunks,
          ordinal,
          workers,
          (codes, count) -> {
            codes.useStrings(found);
            return encoder.text(codes, count);
          });
      return null;
    }
    int[] order = IntStream.range(0, found.size()).toArray();
    if (found.size() == inherited.size()) {
      return dictionary.setStrings(inherited);
    }
    if (inherited.size() > 0) {
      dictionary.setStrings(copy(found, order));
      for (Chunk chunk : chunks) {
        chunk.replace(ordinal, encoder.withDictionary(chunk.column(ordinal), dictionary));
      }
      return dictionary;
    }
    // Sorting makes the codes independent of which thread came first, and their zone maps useful.
    IntArrays.quickSort(order, (a, b) -> found.compare(a, found, b));
    int[] rank = new int[order.length];
    for (int i = 0; i < order.length; i++) {
      rank[order[i]] = i;
    }
    dictionary.setStrings(copy(found, order));
    recode(
        chunks,
        ordinal,
        workers,
        (codes, count) -> {
          long[] values = codes.values();
          for (int i = 0; i < count; i++) {
            values[i] = rank[(int) values[i]];
          }
          return encoder.integers(codes, count, 1, dictionary);
        });
    return dictionary;
  }

  private static void recode(
      List<Chunk> chunks,
      int ordinal,
      Workers workers,
      BiFunction<Vector, Integer, ColumnChunk> encoding) {
    workers.forEach(
        chunks.size(),
        thread -> {
          Vector codes = new Vector();
          return index -> {
            Chunk chunk = chunks.get(index);
            if (chunk.column(ordinal) instanceof IntegerChunk coded) {
              coded.read(0, chunk.rowCount(), codes);
              chunk.replace(ordinal, encoding.apply(codes, chunk.rowCount()));
            }
          };
        },
        () -> false);
  }

  /** The table accounts for the copy, as it outlives the builder. */
  private static StringPool copy(StringPool source, int[] order) {
    StringPool copy = new StringPool(MemoryAccount.unlimited());
    copy.ensureRoom(source.size(), source.byteCount());
    for (int code : order) {
      copy.add(source, code);
    }
    return copy.freezeAsDictionary();
  }
}
