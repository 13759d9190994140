package dev.dovetail.exec.format;

import dev.dovetail.exec.memory.MemoryAccount;
import dev.dovetail.exec.memory.MemoryPool;
import dev.dovetail.exec.scan.ColumnData;
import dev.dovetail.exec.scan.DecodedColumn;
import dev.dovetail.exec.scan.Morsel;
import dev.dovetail.exec.scan.Splits;
import dev.dovetail.exec.scan.ZoneMap;
import dev.dovetail.exec.vector.Vector;
import dev.dovetail.exec.vector.VectorBuilder;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Predicate;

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
        if (morsels == null) {
          readAndKeep(source, split, out);
          return;
        }
        for (Morsel morsel : morsels) {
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

  /** Only a whole split is kept, so its copies are dropped if room or the scan's interest ends. */
  private void readAndKeep(Splits source, int split, Predicate<Morsel> out) {
    MemoryAccount held = memory.temporary();
    List<Morsel> copies = new ArrayList<>();
    AtomicBoolean whole = new AtomicBoolean(true);
    source.read(
        split,
        morsel -> {
          if (whole.get() && pool.used() <= pool.limit() / 4) {
            copies.add(copy(morsel, held));
          } else {
            whole.set(false);
          }
          boolean wanted = out.test(morsel);
          whole.compareAndSet(true, wanted);
          return wanted;
        });
    if (!whole.get() || kept.putIfAbsent(split, copies) != null) {
      held.close();
    }
  }

  private Morsel copy(Morsel morsel, MemoryAccount held) {
    Map<Integer, ColumnData> columns = new HashMap<>();
    for (int ordinal : ordinals) {
      Vector values = new Vector();
      morsel.column(ordinal).read(morsel.from(), morsel.count(), values);
      VectorBuilder copy = new VectorBuilder(files.columns().get(ordinal).type(), held);
      copy.append(values, 0, morsel.count());
      columns.put(ordinal, new DecodedColumn(copy.finish()));
    }
    return new Morsel(ordinal -> Objects.requireNonNull(columns.get(ordinal)), 0, morsel.count());
  }

  @Override
  public void close() {
    kept.clear();
    memory.close();
  }
}
