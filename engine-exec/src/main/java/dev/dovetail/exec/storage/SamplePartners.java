package dev.dovetail.exec.storage;

import dev.dovetail.core.type.SqlType;
import dev.dovetail.exec.hash.KeyHasher;
import dev.dovetail.exec.hash.SampledKeys;
import dev.dovetail.exec.scan.Partners;
import dev.dovetail.exec.vector.Rows;
import dev.dovetail.exec.vector.Vector;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * The row that each key of another table's sample refers to. Samples of two tables hardly ever hold
 * rows that match, but a sample and its partners are a sample of the join: the "join synopsis" of
 * Acharya, Gibbons, Poosala and Ramaswamy (SIGMOD 1999). Only row numbers are kept.
 */
final class SamplePartners {

  private static final int HASHED_AT_ONCE = 2048;

  private SamplePartners() {}

  /** The partners in each chunk that has any. They may be read while the table is retained. */
  static List<Partners> find(StoredTable table, int ordinal, Vector keys, int count) {
    List<Partners> chunks = new ArrayList<>();
    SqlType type = table.shape(ordinal).type();
    boolean searchable = type.isInteger() && table.statistics(ordinal).sorted();
    SampledKeys hashed = searchable ? null : new SampledKeys(keys, count, type, _ -> true);
    int[] rows = new int[count];
    int[] sampleRows = new int[count];
    try (StoredTable held = table.retain()) {
      for (Chunk chunk : held.chunks()) {
        int found =
            hashed == null
                ? search(chunk.column(ordinal), keys, rows, sampleRows)
                : scan(chunk.column(ordinal), type, hashed, rows, sampleRows);
        if (found > 0) {
          chunks.add(
              new Partners(
                  chunk::column, Arrays.copyOf(rows, found), Arrays.copyOf(sampleRows, found)));
        }
      }
    }
    return chunks;
  }

  /** Binary searches of an ascending column, which take their steps together. */
  private static int search(ColumnChunk column, Vector keys, int[] rows, int[] sampleRows) {
    long[] wanted = keys.values();
    long min = column.min();
    long max = column.max();
    int count = 0;
    for (int i = 0; i < sampleRows.length; i++) {
      if (wanted[i] >= min && wanted[i] <= max && !keys.isNull(i)) {
        rows[count] = 0;
        sampleRows[count++] = i;
      }
    }
    int last = column.rowCount() - 1;
    if (max - min == last) {
      for (int i = 0; i < count; i++) {
        rows[i] = (int) (wanted[sampleRows[i]] - min);
      }
      return count;
    }
    Vector values = new Vector();
    int[] tried = new int[count];
    for (int step = Integer.highestOneBit(last); step > 0; step /= 2) {
      for (int i = 0; i < count; i++) {
        tried[i] = Math.min(rows[i] + step, last);
      }
      column.gather(tried, count, values);
      for (int i = 0; i < count; i++) {
        rows[i] = values.values()[i] <= wanted[sampleRows[i]] ? tried[i] : rows[i];
      }
    }
    column.gather(rows, count, values);
    int found = 0;
    for (int i = 0; i < count; i++) {
      rows[found] = rows[i];
      sampleRows[found] = sampleRows[i];
      found += values.values()[i] == wanted[sampleRows[i]] ? 1 : 0;
    }
    return found;
  }

  private static int scan(
      ColumnChunk column, SqlType type, SampledKeys keys, int[] rows, int[] sampleRows) {
    Vector values = new Vector();
    long[] hashes = new long[HASHED_AT_ONCE];
    int found = 0;
    for (int from = 0; from < column.rowCount(); from += HASHED_AT_ONCE) {
      int count = Math.min(HASHED_AT_ONCE, column.rowCount() - from);
      column.read(from, count, values);
      KeyHasher.hash(new Rows(List.of(values), count), List.of(type), hashes);
      for (int i = 0; i < count; i++) {
        // Only two keys with one hash could find more partners than the sample has rows.
        for (int row = keys.first(hashes[i]);
            row >= 0 && found < rows.length;
            row = keys.after(row)) {
          rows[found] = from + i;
          sampleRows[found++] = row;
        }
      }
    }
    return found;
  }
}
