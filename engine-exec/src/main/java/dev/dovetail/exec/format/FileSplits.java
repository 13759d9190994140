package dev.dovetail.exec.format;

import dev.dovetail.exec.memory.MemoryAccount;
import dev.dovetail.exec.memory.MemoryPool;
import dev.dovetail.exec.scan.ColumnData;
import dev.dovetail.exec.scan.DecodedColumn;
import dev.dovetail.exec.scan.Morsel;
import dev.dovetail.exec.scan.Splits;
import dev.dovetail.exec.scan.ZoneMap;
import dev.dovetail.exec.vector.Vector;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * One scan of a {@link FileSet}. A thread borrows a reader for each split, so there are about as
 * many open files and buffers as threads at work, however large the files are.
 */
final class FileSplits implements Splits {
  private final FileSet files;
  private final MemoryPool pool;
  private final List<OpenFile> idle = new ArrayList<>();

  FileSplits(FileSet files, MemoryPool pool) {
    this.files = files;
    this.pool = pool;
  }

  @Override
  public int count() {
    return files.splits().size();
  }

  @Override
  public ZoneMap zoneMap(int split, int ordinal) {
    return files.zoneMap(split, ordinal);
  }

  @Override
  public boolean startsChunk(int split) {
    return files.startsChunk(split);
  }

  @Override
  public void read(int split, Predicate<Morsel> out) {
    FileSet.Split wanted = files.splits().get(split);
    OpenFile found = borrow(wanted);
    OpenFile file = found != null ? found : new OpenFile(wanted.member());
    try {
      file.read(wanted.index(), out);
    } catch (RuntimeException | Error e) {
      try (file) {
        throw e;
      }
    }
    synchronized (this) {
      idle.add(file);
    }
  }

  /** The idle reader nearest before the split. If none suits, one is closed to make room. */
  private synchronized @Nullable OpenFile borrow(FileSet.Split wanted) {
    OpenFile nearest =
        idle.stream()
            .filter(file -> file.member.equals(wanted.member()) && file.lastSplit < wanted.index())
            .max(Comparator.comparingInt(file -> file.lastSplit))
            .orElse(null);
    if (nearest != null) {
      idle.remove(nearest);
    } else if (!idle.isEmpty()) {
      idle.removeFirst().close();
    }
    return nearest;
  }

  @Override
  public synchronized void release() {
    while (!idle.isEmpty()) {
      idle.removeLast().close();
    }
  }

  /** A format's reader, whose columns it presents in the order and the types of the set. */
  private final class OpenFile implements AutoCloseable {
    private final FileSet.Member member;
    private final MemoryAccount memory;
    private final SplitReader reader;
    private final Map<Integer, ColumnCast> casts = new HashMap<>();
    private final @Nullable ColumnData[] decoded = new ColumnData[files.columns().size()];
    private final Map<Integer, TextDictionary.Recoder> recoders = new HashMap<>();
    private final Map<Integer, Vector> constants = new HashMap<>();
    private int lastSplit;
    private int rowCount;

    OpenFile(FileSet.Member member) {
      MemoryAccount account = pool.open("reading " + member.file().path());
      this.member = member;
      this.memory = account;
      try {
        this.reader = reading(() -> member.file().newReader(account));
      } catch (RuntimeException | Error e) {
        account.close();
        throw e;
      }
    }

    void read(int split, Predicate<Morsel> out) {
      lastSplit = split;
      rowCount =
          reading(() -> {
            reader.seek(split);
            return reader.next();
          });
      for (; rowCount > 0; rowCount = reading(reader::next)) {
        Arrays.fill(decoded, null);
        if (!out.test(new Morsel(this::column, 0, rowCount))) {
          return;
        }
      }
    }

    private ColumnData column(int ordinal) {
      ColumnData column = decoded[ordinal];
      if (column == null) {
        column = new DecodedColumn(recode(ordinal, decode(ordinal)));
        decoded[ordinal] = column;
      }
      return column;
    }

    private Vector recode(int ordinal, Vector values) {
      TextDictionary dictionary = files.dictionary(ordinal);
      return dictionary == null
          ? values
          : reading(() ->
              recoders
                  .computeIfAbsent(ordinal, _ -> dictionary.new Recoder())
                  .apply(values, rowCount));
    }

    private Vector readOwn(int ordinal) {
      AddedColumn added = member.addedColumn(ordinal);
      if (added == null) {
        return reading(() -> reader.column(member.positions()[ordinal]));
      }
      Vector values = constants.computeIfAbsent(ordinal, _ -> new Vector());
      added.fill(values, rowCount);
      return values;
    }

    private Vector decode(int ordinal) {
      FileColumn wanted = files.columns().get(ordinal);
      FileColumn own = member.column(ordinal);
      wanted.checkReadable();
      Vector values = readOwn(ordinal);
      return own.type().equals(wanted.type())
          ? values
          : casts
              .computeIfAbsent(
                  ordinal, _ -> new ColumnCast(member.file().path(), own, wanted.type(), memory))
              .apply(values, rowCount);
    }

    private <T> T reading(FileErrors.FileWork<T> work) {
      return FileErrors.reading(member.file().path(), files.format(), work);
    }

    @Override
    public void close() {
      try (memory) {
        reader.close();
      } catch (IOException e) {
        throw FileErrors.io("read", member.file().path(), e);
      }
    }
  }
}
