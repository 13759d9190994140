package dev.dovetail.exec.storage;

import dev.dovetail.core.type.SqlType;
import dev.dovetail.exec.hash.DistinctSketch;
import dev.dovetail.exec.hash.KeyHasher;
import dev.dovetail.exec.scan.Partners;
import dev.dovetail.exec.vector.Rows;
import dev.dovetail.exec.vector.Vector;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.WeakHashMap;
import java.util.concurrent.ConcurrentHashMap;

/**
 * What the estimates of joins ask about one table's keys. Each answer is worked out on first use,
 * and kept. Thread-safe.
 */
final class KeyStatistics {
  private static final int RUN_SAMPLE_ROWS = 256;

  private record Combinations(DistinctSketch sketch, double count) {}

  private final StoredTable table;
  private final Map<List<Integer>, Combinations> combinations = new ConcurrentHashMap<>();
  private final Map<Integer, Double> runLengths = new ConcurrentHashMap<>();

  /** By a column of another table's sample, for as long as that is in use, and by ordinal. */
  private final Map<Vector, Map<Integer, List<Partners>>> partners = new WeakHashMap<>();

  KeyStatistics(StoredTable table) {
    this.table = table;
  }

  /** Takes over an earlier version's sketches of the columns that have changed little. */
  void inherit(KeyStatistics earlier, Set<Integer> ordinals) {
    earlier.combinations.forEach((columns, known) -> {
      if (ordinals.containsAll(columns)) {
        combinations.put(columns, known);
      }
    });
  }

  double distinctCount(Set<Integer> ordinals) {
    long rows = table.rowCount();
    return rows == 0 || isKey(ordinals)
        ? (double) rows
        : Math.clamp(combinationsOf(List.copyOf(ordinals)).count(), 1, (double) rows);
  }

  double sharedCombinations(
      List<Integer> ordinals, KeyStatistics other, List<Integer> otherOrdinals) {
    if (isKey(ordinals) || other.isKey(otherOrdinals)) {
      return 1;
    }
    if (other.table.rowCount() > table.rowCount()) {
      return other.sharedCombinations(otherOrdinals, this, ordinals);
    }
    // In ascending order of columns, the larger table's sketch is the one made for its distinct
    // count.
    List<Integer> own = List.copyOf(new TreeSet<>(ordinals));
    List<Integer> theirs =
        own.stream().map(ordinal -> otherOrdinals.get(ordinals.indexOf(ordinal))).toList();
    for (int i = 0; i < own.size(); i++) {
      SqlType type = table.shape(own.get(i)).type();
      // Text is sketched by its codes, which mean nothing in another table.
      if (type.isText() || !KeyHasher.hashAlike(type, other.table.shape(theirs.get(i)).type())) {
        return 1;
      }
    }
    return combinationsOf(own).sketch().overlap(other.combinationsOf(theirs).sketch());
  }

  double runLength(int ordinal) {
    return table.rowCount() == 0 || table.statistics(ordinal).unique()
        ? 1
        : runLengths.computeIfAbsent(ordinal, this::measureRuns);
  }

  synchronized List<Partners> partnersOf(Vector keys, int count, int ordinal) {
    return partners
        .computeIfAbsent(keys, _ -> new HashMap<>())
        .computeIfAbsent(ordinal, _ -> SamplePartners.find(table, ordinal, keys, count));
  }

  private boolean isKey(Collection<Integer> ordinals) {
    List<Integer> primaryKey = table.schema().primaryKey();
    return (!primaryKey.isEmpty() && ordinals.containsAll(primaryKey))
        || ordinals.stream().anyMatch(ordinal -> table.statistics(ordinal).unique());
  }

  private Combinations combinationsOf(List<Integer> ordinals) {
    return combinations.computeIfAbsent(
        ordinals,
        _ -> {
          try (StoredTable held = table.retain()) {
            DistinctSketch sketch =
                ValueHashes.sketch(
                    held.schema(), held.chunks(), ordinals, StoredTable.callingThread());
            return new Combinations(sketch, Math.rint(sketch.estimate()));
          }
        });
  }

  private double measureRuns(int ordinal) {
    try (StoredTable held = table.retain()) {
      Chunk middle = held.chunks().get(held.chunks().size() / 2);
      int count = Math.min(middle.rowCount(), RUN_SAMPLE_ROWS);
      Vector values = new Vector();
      middle.column(ordinal).read(0, count, values);
      long[] hashes = new long[count];
      KeyHasher.hash(new Rows(List.of(values), count), List.of(held.shape(ordinal).type()), hashes);
      int runs = 1;
      for (int row = 1, previous = 0; row < count; row++) {
        if (!values.isNull(row)) {
          runs += hashes[row] == hashes[previous] ? 0 : 1;
          previous = row;
        }
      }
      return (double) count / runs;
    }
  }
}
