package dev.dovetail.exec.format;

import dev.dovetail.core.type.SqlType;
import dev.dovetail.exec.memory.MemoryAccount;
import dev.dovetail.exec.memory.MemoryPool;
import dev.dovetail.exec.scan.DecodedColumn;
import dev.dovetail.exec.scan.Morsel;
import dev.dovetail.exec.scan.Splits;
import dev.dovetail.exec.scan.ZoneMap;
import dev.dovetail.exec.vector.Rows;
import dev.dovetail.exec.vector.RowsBuilder;
import dev.dovetail.exec.vector.Vector;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * The decoded columns of a file that one query scans more than once, as a self-join does. Splits
 * are kept as the first scan meets them, while three quarters of the memory limit are still free.
 * Any others are read again by each scan. Thread-safe.
 */
final class SplitCache implements AutoCloseable {
  private final FileSet files;
  private final List<Integer> ordinals;
  private final MemoryPool pool;
  private final MemoryAccount memory;
  private final Map<Integer, List<Morsel>> kept = new ConcurrentHashMap<>();

  SplitCache(FileSet files, List<Integer> ordinals, MemoryPool pool) {
    this.files = files;
    this.ordinals = ordinals;
    this.pool = pool;
    this.memory = pool.open("keeping a file's columns");
  }

  /** The same splits, read through this cache. Only the cache's columns may be asked for. */
  Splits over(Splits source) {
    return new Splits() {
      @Override
      public int count() {
        return source.count();
      }

      @Override
      public ZoneMap zoneMap(int split, int ordinal) {
        return source.zoneMap(split, ordinal);
      }

      @Override
      public boolean startsChunk(int split) {
        return source.startsChunk(split);
      }

      @Override
      public void read(int split, Predicate<Morsel> out) {
        List<Morsel> morsels = kept.get(split);
        if (morsels == null && pool.used() > pool.limit() / 4) {
          source.read(split, out);
          return;
        }
        for (Morsel morsel : morsels != null ? morsels : keep(source, split)) {
          if (!out.test(morsel)) {
            return;
          }
        }
      }

      @Override
      public void release() {
        source.release();
      }
    };
  }

  private List<Morsel> keep(Splits source, int split) {
    List<SqlType> types =
        ordinals.stream().map(ordinal -> files.columns().get(ordinal).type()).toList();
    List<Vector> vectors = Stream.generate(Vector::new).limit(ordinals.size()).toList();
    List<Morsel> morsels = new ArrayList<>();
    source.read(
        split,
        morsel -> {
          for (int i = 0; i < ordinals.size(); i++) {
            morsel.column(ordinals.get(i)).read(morsel.from(), morsel.count(), vectors.get(i));
          }
          Rows copy = RowsBuilder.copyOf(new Rows(vectors, morsel.count()), types, memory);
          return morsels.add(
              new Morsel(
                  ordinal -> new DecodedColumn(copy.column(ordinals.indexOf(ordinal))),
                  0,
                  copy.rowCount()));
        });
    kept.put(split, morsels);
    return morsels;
  }

  @Override
  public void close() {
    kept.clear();
    memory.close();
  }
}
