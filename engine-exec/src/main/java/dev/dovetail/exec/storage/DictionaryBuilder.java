package dev.dovetail.exec.storage;

import dev.dovetail.exec.memory.MemoryAccount;
import dev.dovetail.exec.task.Workers;
import dev.dovetail.exec.vector.StringPool;
import dev.dovetail.exec.vector.Vector;
import it.unimi.dsi.fastutil.ints.IntArrays;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Gathers one text column's distinct values while several threads encode its chunks, until there
 * prove to be too many. Each thread removes repeats by itself, in its {@link TextBuffer}, so it
 * holds the lock only for strings that are new to it.
 */
final class DictionaryBuilder {
  private static final int MAX_GATHERED_BYTES = 64 << 20;

  /** The entries grow by doubling, and are copied once more at the end. */
  private static final long MOST_COPIES = 4;

  private static final long INDEX_BYTES_PER_ENTRY = 64;

  private final Dictionary dictionary = new Dictionary();
  private final Dictionary inherited;
  private final MemoryAccount memory;

  /** Null until a string is added, which most changes of other columns never do. */
  private volatile @Nullable StringInterner entries;

  private volatile boolean abandoned;

  /** Whether it may have more entries and bytes than are worth gathering on a guess. */
  private boolean large;

  private @Nullable BorrowedText borrowed;

  /** Starts from the entries of an earlier version, which keep their codes. */
  DictionaryBuilder(Dictionary inherited, MemoryAccount memory) {
    this.inherited = inherited;
    this.memory = memory;
    this.large =
        inherited.strings().size() > Dictionary.MAX_GATHERED_ENTRIES
            || inherited.strings().byteCount() > MAX_GATHERED_BYTES;
  }

  /** Null unless chunks may keep this pool's codes. A column borrows one pool at most. */
  @Nullable BorrowedText borrow(StringPool input) {
    if (!BorrowedText.suits(input) || input == inherited.strings()) {
      return null;
    }
    synchronized (this) {
      BorrowedText first = borrowed != null ? borrowed : new BorrowedText(input);
      borrowed = first;
      return first.pool() == input ? first : null;
    }
  }

  Dictionary dictionary() {
    return dictionary;
  }

  boolean isAbandoned() {
    return abandoned;
  }

  /** Gives up early on a new dictionary. One that a table has is kept until it is full. */
  void expectTooMany() {
    if (inherited.strings().size() == 0) {
      abandoned = true;
    }
  }

  /** If this is the growing pool of entries, the lock under which it may be read; or else null. */
  @Nullable Object lockOf(StringPool pool) {
    StringInterner growing = entries;
    return growing != null && pool == growing.pool() ? growing : null;
  }

  /**
   * Adds the strings from {@code first} on, and writes the table-wide code of each to {@code
   * codes}.
   *
   * @return false if the column is to be plain text
   */
  boolean add(StringPool strings, int first, int[] codes) {
    StringInterner index = index();
    synchronized (index) {
      StringPool pool = index.pool();
      dictionary.setStrings(pool);
      long before = pool.byteCount() + index.indexBytes();
      for (int i = first; i < strings.size() && !abandoned; i++) {
        long bytes = (long) pool.byteCount() + strings.length(i);
        abandoned = bytes > (large ? LargeDictionary.MAX_BYTES : MAX_GATHERED_BYTES);
        codes[i] = abandoned ? 0 : index.intern(strings, i);
        abandoned |= !large && codes[i] >= Dictionary.MAX_GATHERED_ENTRIES;
      }
      memory.reserve(pool.byteCount() + index.indexBytes() - before);
    }
    return !abandoned;
  }

  private synchronized StringInterner index() {
    StringInterner index = entries != null ? entries : inherited.index();
    entries = index;
    return index;
  }

  /**
   * Gives the column its final form in every chunk, once all are encoded.
   *
   * @return its dictionary, or null if it is now plain text
   */
  @Nullable Dictionary finish(
      List<Chunk> chunks, int ordinal, ArrowEncoder encoder, Workers workers) {
    BorrowedText text = borrowed;
    if (text == null || chunks.stream().noneMatch(chunk -> text.isUsedBy(chunk.column(ordinal)))) {
      return settle(chunks, ordinal, encoder, workers);
    }
    try (MemoryAccount whileBorrowed = memory.temporary()) {
      // The query that paid for the pool has ended. A dictionary is still paid for by its table.
      long bytes = text.byteSize();
      whileBorrowed.reserve(text.pool().isDictionary() ? 0 : bytes);
      int size = text.pool().size();
      large |=
          size <= rowCount(chunks) / 2
              && MOST_COPIES * bytes + INDEX_BYTES_PER_ENTRY * size < memory.freeInPool();
      takeOver(text, chunks, ordinal, encoder, workers);
      return settle(chunks, ordinal, encoder, workers);
    }
  }

  /** Chooses between the dictionary and plain text, and recodes the chunks to match. */
  private @Nullable Dictionary settle(
      List<Chunk> chunks, int ordinal, ArrowEncoder encoder, Workers workers) {
    StringInterner index = entries;
    if (index != null) {
      synchronized (index) {
        dictionary.follow(inherited, index);
      }
    }
    StringPool found = index == null ? inherited.strings() : dictionary.strings();
    if (abandoned
        || found.size() == 0
        || found.size() > Math.max(Dictionary.FEW_ENTRIES, rowCount(chunks) / 2)) {
      recode(
          chunks,
          ordinal,
          workers,
          IntegerChunk.class::isInstance,
          (codes, count) -> asPlainText(codes, count, encoder));
      return null;
    }
    if (found.size() == inherited.strings().size()) {
      dictionary.setStrings(inherited.strings());
      return inherited;
    }
    if (inherited.strings().size() > 0) {
      return keepCodes(chunks, ordinal, dictionary, encoder);
    }
    int[] order = IntStream.range(0, found.size()).toArray();
    if (found.size() > Dictionary.MAX_GATHERED_ENTRIES) {
      // It stays in order of first appearance, as a LargeDictionary does. The copy has no index.
      return keepCodes(chunks, ordinal, new Dictionary().setStrings(copy(found, order)), encoder);
    }
    // Sorting makes the codes independent of which thread came first, and their zone maps useful.
    IntArrays.quickSort(order, (a, b) -> found.compare(a, found, b));
    int[] rank = new int[order.length];
    for (int i = 0; i < order.length; i++) {
      rank[order[i]] = i;
    }
    Dictionary sorted = new Dictionary().setStrings(copy(found, order));
    recode(
        chunks,
        ordinal,
        workers,
        IntegerChunk.class::isInstance,
        translating(rank, sorted, encoder));
    return sorted;
  }

  private static Dictionary keepCodes(
      List<Chunk> chunks, int ordinal, Dictionary target, ArrowEncoder encoder) {
    for (Chunk chunk : chunks) {
      chunk.replace(ordinal, encoder.withDictionary(chunk.column(ordinal), target));
    }
    return target;
  }

  /** Turns the borrowed codes into the dictionary's, unless it has to be abandoned. */
  private void takeOver(
      BorrowedText text, List<Chunk> chunks, int ordinal, ArrowEncoder encoder, Workers workers) {
    List<ColumnChunk> columns =
        chunks.stream().map(chunk -> chunk.column(ordinal)).filter(text::isUsedBy).toList();
    try (MemoryAccount scratch = memory.temporary()) {
      int[] translation =
          abandoned
              ? null
              : text.translation(columns, (strings, codes) -> add(strings, 0, codes), scratch);
      if (translation != null) {
        recode(
            chunks,
            ordinal,
            workers,
            text::isUsedBy,
            translating(translation, dictionary, encoder));
      }
    }
  }

  private static long rowCount(List<Chunk> chunks) {
    return chunks.stream().mapToLong(Chunk::rowCount).sum();
  }

  private ColumnChunk asPlainText(Vector codes, int count, ArrowEncoder encoder) {
    if (borrowed == null || codes.strings() != borrowed.pool()) {
      return encoder.text(codes, count);
    }
    try (MemoryAccount scratch = memory.temporary()) {
      // A pool fetches scattered strings much faster than the encoder does.
      StringPool inOrder = new StringPool(scratch);
      inOrder.addAndRecode(codes.strings(), codes.values(), codes.nulls(), 0, count);
      codes.useStrings(inOrder);
      return encoder.text(codes, count);
    }
  }

  private static BiFunction<Vector, Integer, ColumnChunk> translating(
      int[] translation, Dictionary target, ArrowEncoder encoder) {
    return (codes, count) -> {
      long[] values = codes.values();
      for (int i = 0; i < count; i++) {
        values[i] = translation[(int) values[i]];
      }
      return encoder.integers(codes, count, 1, target);
    };
  }

  private static void recode(
      List<Chunk> chunks,
      int ordinal,
      Workers workers,
      Predicate<ColumnChunk> wanted,
      BiFunction<Vector, Integer, ColumnChunk> encoding) {
    workers.forEach(
        chunks.size(),
        thread -> {
          Vector codes = new Vector();
          return index -> {
            Chunk chunk = chunks.get(index);
            if (wanted.test(chunk.column(ordinal))) {
              chunk.column(ordinal).read(0, chunk.rowCount(), codes);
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
