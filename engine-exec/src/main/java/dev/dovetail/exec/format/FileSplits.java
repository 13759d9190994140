package dev.dovetail.exec.format;

import dev.dovetail.core.error.SqlException;
import dev.dovetail.core.type.SqlType;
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
import java.util.function.IntFunction;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * One scan of a {@link FileSet}. A thread borrows a reader for each split, so there are about as
 * many open files and buffers as threads at work, however large the files are.
 */
final class FileSplits implements Splits {
  /** Decoding one row alone costs about as much as decoding so many together. */
  private static final int COST_OF_SINGLE_ROW = 32;

  private final FileSet files;
  private final Guesses guesses;
  private final MemoryPool pool;
  private final List<OpenFile> idle = new ArrayList<>();

  FileSplits(FileSet files, MemoryPool pool) {
    this.files = files;
    this.guesses = files.guesses();
    this.pool = pool;
  }

  @Override
  public int count() {
    return guesses.isFirstSplitEnough() ? 1 : files.splits().size();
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
  private final class OpenFile implements Morsel.Columns, AutoCloseable {
    private final FileSet.Member member;
    private final MemoryAccount memory;
    private final SplitReader reader;
    private final Map<Integer, ColumnCast> casts = new HashMap<>();
    private final @Nullable ColumnData[] decoded = new ColumnData[files.columns().size()];
    private final Map<Integer, TextDictionary.Recoder> recoders = new HashMap<>();
    private final Map<Integer, Vector> constants = new HashMap<>();
    private int lastSplit;
    private int rowCount;

    /** The only rows of the batch that are still wanted, once they are few. */
    private int @Nullable [] fewRows;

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
      checkUnchanged();
      rowCount =
          reading(() -> {
            reader.seek(split);
            return reader.next();
          });
      for (; rowCount > 0; rowCount = reading(reader::next)) {
        Arrays.fill(decoded, null);
        fewRows = null;
        checkGuesses();
        if (!out.test(new Morsel(this, 0, rowCount))) {
          return;
        }
      }
      checkUnchanged();
      guesses.noteRead(member.file(), split);
    }

    /** A column is checked in all rows, also in those where no operator asks for it. */
    private void checkGuesses() {
      for (int ordinal : guesses.columnsInUse()) {
        if (member.addedColumn(ordinal) == null) {
          reading(() -> {
            reader.checkGuess(member.positions()[ordinal]);
            return true;
          });
        }
      }
    }

    @Override
    public void narrowTo(int[] rows, int count) {
      if (count * COST_OF_SINGLE_ROW <= rowCount) {
        fewRows = Arrays.copyOf(rows, count);
      }
    }

    @Override
    public @Nullable IntFunction<ZoneMap> zoneMaps() {
      return reader.hasZoneMaps() ? this::zoneMap : null;
    }

    private ZoneMap zoneMap(int ordinal) {
      boolean asStored =
          member.addedColumn(ordinal) == null
              && member.column(ordinal).type().equals(files.columns().get(ordinal).type());
      return asStored
          ? reading(() -> reader.zoneMap(member.positions()[ordinal]))
          : ZoneMap.UNKNOWN;
    }

    @Override
    public ColumnData get(int ordinal) {
      ColumnData column = decoded[ordinal];
      if (column == null) {
        column = decode(ordinal);
        decoded[ordinal] = column;
      }
      return column;
    }

    private ColumnData decode(int ordinal) {
      files.columns().get(ordinal).checkReadable();
      AddedColumn added = member.addedColumn(ordinal);
      if (added != null) {
        Vector values = constants.computeIfAbsent(ordinal, _ -> new Vector());
        added.fill(values, rowCount);
        return new DecodedColumn(convert(ordinal, values, rowCount));
      }
      int position = member.positions()[ordinal];
      int[] rows = fewRows;
      return reading(() -> {
        if (rows != null && reader.column(position, rows, rows.length) instanceof Vector few) {
          return new SparseColumn(convert(ordinal, few, rows.length), rows);
        }
        return new DecodedColumn(convert(ordinal, reader.column(position), rowCount));
      });
    }

    /** Gives the file's values the type of the set's column, and the codes of its dictionary. */
    private Vector convert(int ordinal, Vector values, int count) {
      SqlType type = files.columns().get(ordinal).type();
      FileColumn own = member.column(ordinal);
      Vector typed =
          own.type().equals(type)
              ? values
              : casts
                  .computeIfAbsent(
                      ordinal, _ -> new ColumnCast(member.file().path(), own, type, memory))
                  .apply(values, count);
      TextDictionary dictionary = files.dictionary(ordinal);
      return dictionary == null
          ? typed
          : recoders.computeIfAbsent(ordinal, _ -> dictionary.new Recoder()).apply(typed, count);
    }

    private <T> T reading(FileErrors.FileWork<T> work) {
      try {
        return FileErrors.reading(member.file().path(), files.format(), work);
      } catch (SqlException e) {
        checkUnchanged();
        throw e;
      }
    }

    private void checkUnchanged() {
      try {
        member.file().checkUnchanged();
      } catch (IOException e) {
        throw FileErrors.io("read", member.file().path(), e);
      }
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
