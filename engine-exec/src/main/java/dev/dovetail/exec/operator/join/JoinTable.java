package dev.dovetail.exec.operator.join;

import dev.dovetail.core.expr.Column;
import dev.dovetail.core.type.SqlType;
import dev.dovetail.exec.hash.ChainIndex;
import dev.dovetail.exec.hash.KeyBitmap;
import dev.dovetail.exec.hash.KeyCodes;
import dev.dovetail.exec.hash.KeyHasher;
import dev.dovetail.exec.hash.KeyPacker;
import dev.dovetail.exec.memory.MemoryAccount;
import dev.dovetail.exec.physical.JoinKey;
import dev.dovetail.exec.pipeline.OperatorContext;
import dev.dovetail.exec.task.Blocks;
import dev.dovetail.exec.task.Workers;
import dev.dovetail.exec.vector.Batch;
import dev.dovetail.exec.vector.ColumnShape;
import dev.dovetail.exec.vector.Layout;
import dev.dovetail.exec.vector.Rows;
import dev.dovetail.exec.vector.Vector;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * An index of build rows by key. Rows with a NULL in a key that never matches NULL are left out
 * before hashing. Read-only once built.
 *
 * <p>Keys of plain longs are their own code, or are packed by the ranges that the build side really
 * has; a chain then holds exactly the rows with the probe's key. Any other key is hashed, and the
 * rows of a chain are only candidates.
 */
public final class JoinTable {
  private final Rows rows;
  private final List<JoinKey> keys;
  private final List<SqlType> keyTypes;
  private final Rows buildKeys;
  private final boolean exact;
  private final @Nullable KeyPacker packer;
  private final ChainIndex index;

  /** Indexes the rows by the keys' build columns, leaving out those that {@code excluded} flags. */
  public JoinTable(
      Rows rows,
      Layout layout,
      List<JoinKey> keys,
      boolean @Nullable [] excluded,
      OperatorContext context) {
    this.rows = rows;
    this.keys = keys;
    List<Column> keyColumns = keys.stream().map(JoinKey::build).toList();
    this.keyTypes = keyColumns.stream().map(Column::type).toList();
    this.buildKeys =
        new Rows(
            keyColumns.stream().map(key -> rows.column(layout.indexOf(key))).toList(),
            rows.rowCount());
    Workers workers = context.workers();
    boolean[] skipped = skippedRows(excluded, workers, context.memory());
    boolean plain =
        context.settings().fastPaths() && IntStream.range(0, keys.size()).allMatch(this::isPlain);
    this.packer =
        plain && keys.size() > 1 ? KeyPacker.forShapes(actualShapes(skipped, workers)) : null;
    this.exact = keys.isEmpty() || (plain && (keys.size() == 1 || packer != null));
    MemoryAccount ofCodes = context.memory().temporary();
    long[] codes =
        exact && keys.size() == 1
            ? buildKeys.column(0).values()
            : KeyCodes.encode(buildKeys, this::encode, workers, ofCodes);
    this.index =
        ChainIndex.build(
            KeyCodes.measure(codes, skipped, rows.rowCount(), workers),
            context.settings().fastPaths(),
            workers,
            context.memory());
    // A hashed index goes on reading the codes, so only a dense one frees them.
    if (index.bitmap() != null) {
      ofCodes.close();
    }
  }

  private boolean isPlain(int key) {
    Vector vector = buildKeys.column(key);
    return KeyPacker.isPlainLong(keyTypes.get(key), vector)
        && (vector.nulls() == null || !matchesNull(key));
  }

  private boolean matchesNull(int key) {
    return keys.get(key).nulls() == JoinKey.Nulls.MATCH_NULL;
  }

  private boolean @Nullable [] skippedRows(
      boolean @Nullable [] excluded, Workers workers, MemoryAccount memory) {
    boolean[] skipped = excluded;
    for (int key = 0; key < keys.size(); key++) {
      boolean[] nulls = buildKeys.column(key).nulls();
      if (nulls != null && !matchesNull(key)) {
        skipped = skipped == null ? nulls : either(skipped, nulls, workers, memory);
      }
    }
    return skipped;
  }

  private boolean[] either(boolean[] left, boolean[] right, Workers workers, MemoryAccount memory) {
    boolean[] flags = memory.newBooleans(rows.rowCount());
    Blocks.forEach(
        workers,
        0,
        flags.length,
        (from, to) -> {
          for (int row = from; row < to; row++) {
            flags[row] = left[row] || right[row];
          }
        });
    return flags;
  }

  private List<ColumnShape> actualShapes(boolean @Nullable [] skipped, Workers workers) {
    List<ColumnShape> shapes = new ArrayList<>();
    for (int key = 0; key < keys.size(); key++) {
      shapes.add(
          new ColumnShape(
              keyTypes.get(key),
              false,
              KeyCodes.measure(buildKeys.column(key).values(), skipped, rows.rowCount(), workers)
                  .range(),
              null));
    }
    return shapes;
  }

  /** The keys' codes, in {@code scratch} unless the key column itself will do. */
  private long[] encode(Batch keyColumns, long[] scratch) {
    if (packer != null) {
      packer.packOrReject(keyColumns, scratch);
    } else if (exact && keys.size() == 1) {
      return keyColumns.column(0).values();
    } else {
      KeyHasher.hash(keyColumns, keyTypes, scratch);
    }
    return scratch;
  }

  /** Writes the head of each probe row's chain, or {@link ChainIndex#END}. */
  void find(Batch probeKeys, long[] scratch, int[] heads) {
    int count = probeKeys.rowCount();
    index.find(encode(probeKeys, scratch), count, heads);
    for (int key = 0; key < keys.size(); key++) {
      Vector vector = probeKeys.column(key);
      boolean[] nulls = vector.nulls();
      if (nulls != null && (exact || !matchesNull(key))) {
        rejectNulls(nulls, count, heads);
      }
      if (exact && vector.high() != null) {
        rejectWideValues(vector, count, heads);
      }
    }
  }

  private static void rejectNulls(boolean[] nulls, int count, int[] heads) {
    for (int i = 0; i < count; i++) {
      heads[i] |= nulls[i] ? ChainIndex.END : 0;
    }
  }

  private static void rejectWideValues(Vector vector, int count, int[] heads) {
    for (int i = 0; i < count; i++) {
      heads[i] |= vector.highAt(i) != vector.values()[i] >> 63 ? ChainIndex.END : 0;
    }
  }

  public Rows rows() {
    return rows;
  }

  /** Whether each probe row can match at most one build row. */
  public boolean isUnique() {
    return index.next() == null;
  }

  /** The values of this column as a bitmap, if it is the whole key and the index has one. */
  public @Nullable KeyBitmap bitmapOf(Column column) {
    return exact && keys.size() == 1 && keys.getFirst().build().equals(column)
        ? index.bitmap()
        : null;
  }

  boolean isExact() {
    return exact;
  }

  int @Nullable [] next() {
    return index.next();
  }

  /** The row after this one in its chain, or {@link ChainIndex#END}. */
  int after(int row) {
    int[] next = index.next();
    return next == null ? ChainIndex.END : next[row];
  }

  /** The head of each row's chain. A row that was left out is its own head. */
  int[] headsByRow(MemoryAccount memory) {
    int[] heads = memory.newInts(rows.rowCount());
    Arrays.setAll(heads, row -> row);
    for (int row = 0; row < heads.length; row++) {
      // Chains ascend, and the link of a row that was left out does not.
      if (after(row) > row) {
        heads[after(row)] = heads[row];
      }
    }
    return heads;
  }

  List<JoinKey> keys() {
    return keys;
  }

  List<SqlType> keyTypes() {
    return keyTypes;
  }

  Batch buildKeys() {
    return buildKeys;
  }
}
