package dev.dovetail.exec.format.csv;

import dev.dovetail.exec.format.FileOptions;
import dev.dovetail.exec.memory.MemoryAccount;
import dev.dovetail.exec.memory.MemoryPool;
import dev.dovetail.exec.storage.Chunk;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import java.util.NoSuchElementException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The blocks below the headers of several files, in order, with one file open at a time. */
final class TextBlocks implements Iterator<TextBlocks.Task>, AutoCloseable {
  private final List<Dialect> files;
  private final FileOptions options;
  private final MemoryAccount memory;
  private final List<Tail> tails = new ArrayList<>();
  private int fileIndex = -1;
  private @Nullable OpenFile current;
  private @Nullable Task upcoming;

  /** A file's buffers, which are given back when it is read and its last block is parsed. */
  private record OpenFile(
      Dialect dialect, BlockReader reader, MemoryAccount memory, AtomicInteger users, Tail tail) {
    void release() {
      if (users.decrementAndGet() == 0) {
        memory.close();
      }
    }
  }

  /** The last rows of a file, among those parsed so far. */
  private static final class Tail {
    private List<TextRow> rows = List.of();

    synchronized void add(List<TextRow> more) {
      List<TextRow> all =
          Stream.concat(rows.stream(), more.stream())
              .sorted(Comparator.comparingLong(TextRow::line))
              .toList();
      rows = all.subList(Math.max(0, all.size() - Footer.ROWS), all.size());
    }

    synchronized List<TextRow> rows() {
      return rows;
    }
  }

  /** One block, for any thread to parse. */
  static final class Task {
    private final OpenFile file;
    private final int fileIndex;
    private final TextBlock block;

    private Task(OpenFile file, int fileIndex, TextBlock block) {
      this.file = file;
      this.fileIndex = fileIndex;
      this.block = block;
    }

    int fileIndex() {
      return fileIndex;
    }

    /** Shows the block's rows to {@code action}, a few hundred at a time. Call it once. */
    void forEachGrid(Consumer<FieldGrid> action) {
      FieldGrid grid = new FieldGrid(file.dialect(), file.reader().decoder().decode(block));
      while (grid.next()) {
        action.accept(grid);
      }
      file.tail().add(grid.lastRows(Footer.ROWS));
      file.reader().recycle(block);
      file.release();
    }
  }

  TextBlocks(List<Dialect> files, FileOptions options, MemoryPool pool) {
    this.files = files;
    this.options = options;
    this.memory = pool.open("reading delimited text");
  }

  @Override
  public boolean hasNext() {
    while (upcoming == null && (current != null || fileIndex + 1 < files.size())) {
      OpenFile file = current != null ? current : open(files.get(++fileIndex));
      TextBlock block = file.reader().next(Chunk.MAX_ROWS);
      if (block != null) {
        file.users().incrementAndGet();
        upcoming = new Task(file, fileIndex, block);
      } else {
        current = null;
        file.reader().close();
        file.release();
      }
    }
    return upcoming != null;
  }

  @Override
  public Task next() {
    Task task = hasNext() ? upcoming : null;
    if (task == null) {
      throw new NoSuchElementException();
    }
    upcoming = null;
    return task;
  }

  /** A file's last rows, once all blocks are parsed. */
  List<TextRow> lastRows(int file) {
    return tails.get(file).rows();
  }

  private OpenFile open(Dialect dialect) {
    MemoryAccount buffers = memory.temporary();
    BlockReader reader = new BlockReader(dialect.file(), dialect.syntax(), options, buffers);
    tails.add(new Tail());
    OpenFile file = new OpenFile(dialect, reader, buffers, new AtomicInteger(1), tails.getLast());
    current = file;
    reader.skipLines(dialect.skipLines());
    if (dialect.header() != null) {
      reader.next(1);
    }
    return file;
  }

  @Override
  public void close() {
    memory.close();
    if (current != null) {
      current.reader().close();
    }
  }
}
