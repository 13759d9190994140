package dev.dovetail.exec.storage;

import dev.dovetail.core.catalog.ColumnStatistics;
import dev.dovetail.core.type.SqlType;
import dev.dovetail.exec.hash.CodeNumbers;
import dev.dovetail.exec.hash.KeyComparer;
import dev.dovetail.exec.hash.KeyHasher;
import dev.dovetail.exec.memory.MemoryAccount;
import dev.dovetail.exec.memory.MemoryPool;
import dev.dovetail.exec.task.Workers;
import dev.dovetail.exec.vector.Rows;
import dev.dovetail.exec.vector.Selection;
import dev.dovetail.exec.vector.StringPool;
import dev.dovetail.exec.vector.Vector;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/**
 * Gives a dictionary to a loaded text column that has many values, but repeats them, as the URLs of
 * a web log do. The first rows of such a column look like those of one that never repeats, so only
 * the finished table's statistics can tell them apart.
 *
 * <p>Strings are numbered by their 64-bit hashes, which takes far fewer cache misses than comparing
 * them. Every row is then checked against its entry, and after a collision the column stays plain.
 * Entries are in order of first appearance. That puts the frequent ones together, and lets a scan
 * meet the rare ones in order.
 */
final class LargeDictionary {
  /** Well within one page of a {@link StringPool}, so that the codes are consecutive. */
  static final int MAX_BYTES = 512 << 20;

  private static final int BATCH_ROWS = 2048;
  private static final int HASH_TABLE_BYTES_PER_ENTRY = 48;
  private static final List<SqlType> TEXT = List.of(SqlType.VARCHAR);

  private final List<Chunk> chunks;
  private final int ordinal;
  private final Workers workers;
  private final MemoryAccount memory;

  /** The number of each chunk's first row, and then the number of rows. */
  private final int[] firstRows;

  /** The code of each row. A NULL counts as the empty string. */
  private int[] codes = {};

  private LargeDictionary(List<Chunk> chunks, int ordinal, Workers workers, MemoryAccount memory) {
    this.chunks = chunks;
    this.ordinal = ordinal;
    this.workers = workers;
    this.memory = memory;
    this.firstRows = new int[chunks.size() + 1];
    for (int chunk = 0; chunk < chunks.size(); chunk++) {
      firstRows[chunk + 1] = firstRows[chunk] + chunks.get(chunk).rowCount();
    }
  }

  /** The same rows, which the caller must close as well as {@code table}. */
  static StoredTable encodeSuitableColumns(StoredTable table, Storage storage, Workers workers) {
    StoredTable result = table.retain();
    for (int ordinal = 0; ordinal < table.schema().fields().size(); ordinal++) {
      if (suits(table, ordinal, storage.pool())) {
        try (StoredTable before = result) {
          result = encode(before, ordinal, -1L, storage, workers);
        }
      }
    }
    return result;
  }

  private static boolean suits(StoredTable table, int ordinal, MemoryPool pool) {
    if (!table.shape(ordinal).type().isText() || table.dictionary(ordinal) != null) {
      return false;
    }
    ColumnStatistics statistics = table.statistics(ordinal);
    double entries = statistics.distinctCount();
    long values = table.rowCount() - statistics.nullCount();
    long bytes = table.chunks().stream().mapToLong(each -> each.column(ordinal).byteSize()).sum();
    // Frequent values are often the short ones, so the entries may hold nearly all of the bytes.
    double mostMemory =
        24.0 * table.rowCount() + HASH_TABLE_BYTES_PER_ENTRY * entries + 2.0 * bytes;
    return table.rowCount() <= MemoryAccount.MAX_ARRAY_LENGTH
        && entries > Dictionary.FEW_ENTRIES
        && entries <= table.rowCount() / 2.0
        && entries * bytes / values < MAX_BYTES
        && 2 * mostMemory < pool.free();
  }

  /** A test passes fewer {@code hashBits} than all, to cause collisions. */
  static StoredTable encode(
      StoredTable table, int ordinal, long hashBits, Storage storage, Workers workers) {
    List<Chunk> recoded = table.chunks().stream().map(Chunk::share).toList();
    StoredTable result = null;
    try (MemoryAccount memory = storage.pool().open("loading table " + table.schema().name())) {
      LargeDictionary work = new LargeDictionary(recoded, ordinal, workers, memory);
      work.number((long) table.statistics(ordinal).distinctCount(), hashBits);
      StringPool entries = work.collectEntries();
      if (entries != null && work.allRowsMatch(entries)) {
        Dictionary dictionary = new Dictionary().setStrings(entries);
        work.replaceByCodes(dictionary, new ArrowEncoder(storage.allocator()));
        result = table.withDictionary(ordinal, dictionary, recoded);
      }
    } finally {
      if (result == null) {
        recoded.forEach(Chunk::release);
      }
    }
    return result != null ? result : table.retain();
  }

  private interface ChunkTask {
    void run(int chunk, Vector text);
  }

  private void forEachChunk(ChunkTask task) {
    workers.forEach(
        chunks.size(),
        _ -> {
          Vector text = new Vector();
          return chunk -> {
            chunks.get(chunk).column(ordinal).readValues(0, chunks.get(chunk).rowCount(), text);
            task.run(chunk, text);
          };
        },
        () -> false);
  }

  private void number(long expectedEntries, long hashBits) {
    long[] all = memory.newLongs(firstRows[chunks.size()]);
    forEachChunk((chunk, text) -> {
      long[] hashes = new long[chunks.get(chunk).rowCount()];
      KeyHasher.hash(new Rows(List.of(text), hashes.length), TEXT, hashes);
      for (int row = 0; row < hashes.length; row++) {
        all[firstRows[chunk] + row] = hashes[row] & hashBits;
      }
    });
    codes = CodeNumbers.of(all, expectedEntries, workers, memory);
    memory.release((long) Long.BYTES * all.length);
  }

  private long[] codesOf(int chunk) {
    long[] own = new long[chunks.get(chunk).rowCount()];
    for (int row = 0; row < own.length; row++) {
      own[row] = codes[firstRows[chunk] + row];
    }
    return own;
  }

  /** Null if they are too long after all. */
  private @Nullable StringPool collectEntries() {
    int[] firstCodes = new int[chunks.size() + 1];
    for (int chunk = 0; chunk < chunks.size(); chunk++) {
      int next = firstCodes[chunk];
      for (int row = firstRows[chunk]; row < firstRows[chunk + 1]; row++) {
        next = Math.max(next, codes[row] + 1);
      }
      firstCodes[chunk + 1] = next;
    }
    StringPool[] added = new StringPool[chunks.size()];
    forEachChunk(
        (chunk, text) -> added[chunk] = firstAppearances(chunk, firstCodes[chunk], text.strings()));
    long bytes = Arrays.stream(added).mapToLong(StringPool::byteCount).sum();
    if (bytes > MAX_BYTES) {
      return null;
    }
    // The table accounts for its dictionaries.
    StringPool entries = new StringPool(MemoryAccount.unlimited());
    entries.ensureRoom(Arrays.stream(added).mapToInt(StringPool::size).sum(), bytes);
    for (StringPool part : added) {
      entries.addAll(part, 0, part.size());
    }
    return entries.freezeAsDictionary();
  }

  private StringPool firstAppearances(int chunk, int firstCode, StringPool text) {
    long[] rows = new long[chunks.get(chunk).rowCount()];
    int count = 0;
    for (int row = 0; row < rows.length; row++) {
      rows[count] = row;
      count += codes[firstRows[chunk] + row] == firstCode + count ? 1 : 0;
    }
    StringPool added = new StringPool(memory);
    added.addAndRecode(text, rows, null, 0, count);
    return added;
  }

  private boolean allRowsMatch(StringPool entries) {
    AtomicBoolean collided = new AtomicBoolean();
    forEachChunk((chunk, text) -> {
      int count = chunks.get(chunk).rowCount();
      Rows plain = new Rows(List.of(text), count);
      Rows coded = new Rows(List.of(new Vector(codesOf(chunk), null, null, entries)), count);
      KeyComparer comparer = new KeyComparer(TEXT);
      Selection rows = new Selection();
      for (int from = 0; from < count; from += BATCH_ROWS) {
        rows.setRange(from, Math.min(BATCH_ROWS, count - from));
        boolean[] differs =
            comparer.differences(plain, rows.rows(), coded, rows.rows(), rows.count());
        if (rows.setWhere(differs, true, rows.count()).count() > 0) {
          collided.set(true);
        }
      }
    });
    return !collided.get();
  }

  private void replaceByCodes(Dictionary dictionary, ArrowEncoder encoder) {
    workers.forEach(
        chunks.size(),
        index -> {
          Chunk chunk = chunks.get(index);
          Vector own = new Vector(codesOf(index), null, null, null);
          if (chunk.column(ordinal).nullCount() > 0) {
            chunk.column(ordinal).readNulls(0, chunk.rowCount(), own);
          }
          chunk.replace(ordinal, encoder.integers(own, chunk.rowCount(), 1, dictionary));
        });
  }
}
