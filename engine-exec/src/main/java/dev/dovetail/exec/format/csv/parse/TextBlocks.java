package dev.dovetail.exec.format.csv.parse;

import dev.dovetail.exec.format.FileOptions;
import dev.dovetail.exec.format.text.TextInput;
import dev.dovetail.exec.format.text.TextSplit;
import dev.dovetail.exec.memory.MemoryAccount;
import dev.dovetail.exec.memory.MemoryPool;
import dev.dovetail.exec.storage.Chunk;
import dev.dovetail.exec.task.Workers;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.NoSuchElementException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The blocks below the headers of several files, in order, with one file open at a time. */
public final class TextBlocks implements Iterator<TextBlocks.Task>, AutoCloseable {
  /** How many of a file's last rows are kept, to be checked for totals and notes. */
  public static final int LAST_ROWS = 5;

  private static final int HEAD_BYTES = 1 << 18;

  private final List<Dialect> files;
  private final FileOptions options;
  private final MemoryAccount memory;
  private final int blockBytes;
  private final boolean headsOnly;
  private final List<Findings> findings = new ArrayList<>();
  private int fileIndex = -1;
  private @Nullable OpenFile current;
  private @Nullable Task upcoming;

  /** A file's buffers, which are given back when it is read and its last block is parsed. */
  private record OpenFile(
      Dialect dialect,
      BlockReader reader,
      MemoryAccount memory,
      AtomicInteger users,
      Findings findings) {
    void release() {
      if (users.decrementAndGet() == 0) {
        memory.close();
      }
    }
  }

  /** What a pass has learned of one file. Read it once all blocks are parsed. */
  public static final class Findings {
    private final TextDecoder decoder;
    private final TextInput input;
    private final List<TextSplit> splits = new ArrayList<>();
    private List<TextRow> lastRows = List.of();
    private long rowCount;

    private Findings(BlockReader reader) {
      this.decoder = reader.decoder();
      this.input = reader.input();
    }

    private synchronized void add(long rows, List<TextRow> lastOfBlock) {
      List<TextRow> all =
          Stream.concat(lastRows.stream(), lastOfBlock.stream())
              .sorted((one, other) -> Long.compare(one.line(), other.line()))
              .toList();
      lastRows = all.subList(Math.max(0, all.size() - LAST_ROWS), all.size());
      rowCount += rows;
    }

    TextDecoder decoder() {
      return decoder;
    }

    TextInput input() {
      return input;
    }

    List<TextSplit> splits() {
      return splits;
    }

    public synchronized List<TextRow> lastRows() {
      return lastRows;
    }

    public synchronized long rowCount() {
      return rowCount;
    }
  }

  /** One block, for any thread to parse. */
  public static final class Task {
    private final OpenFile file;
    private final int fileIndex;
    private final TextBlock block;

    private Task(OpenFile file, int fileIndex, TextBlock block) {
      this.file = file;
      this.fileIndex = fileIndex;
      this.block = block;
    }

    public int fileIndex() {
      return fileIndex;
    }

    /** Shows the block's rows to {@code action}, a few hundred at a time. Call it once. */
    public void forEachGrid(Consumer<FieldGrid> action) {
      FieldGrid grid = new FieldGrid(file.dialect(), file.reader().decoder().decode(block));
      long rows = 0;
      while (grid.next()) {
        rows += grid.rowCount();
        action.accept(grid);
      }
      file.findings().add(rows, grid.lastRows(LAST_ROWS));
      file.reader().recycle(block);
      file.release();
    }
  }

  public TextBlocks(List<Dialect> files, FileOptions options, MemoryPool pool, Workers workers) {
    this(files, options, pool, BlockReader.blockBytes(pool, workers), false);
  }

  /** Only enough to guess from: one split of the first file, and one record of each other file. */
  public static TextBlocks heads(List<Dialect> files, FileOptions options, MemoryPool pool) {
    return new TextBlocks(files, options, pool, HEAD_BYTES, true);
  }

  private TextBlocks(
      List<Dialect> files,
      FileOptions options,
      MemoryPool pool,
      int blockBytes,
      boolean headsOnly) {
    this.blockBytes = blockBytes;
    this.headsOnly = headsOnly;
    this.files = files;
    this.options = options;
    this.memory = pool.open("reading delimited text");
  }

  @Override
  public boolean hasNext() {
    while (upcoming == null && (current != null || fileIndex + 1 < files.size())) {
      OpenFile file = current != null ? current : open(files.get(++fileIndex));
      boolean enough = headsOnly && !file.findings().splits.isEmpty();
      TextBlock block =
          enough ? null : file.reader().next(headsOnly && fileIndex > 0 ? 1 : Chunk.MAX_ROWS);
      if (block != null) {
        file.users().incrementAndGet();
        file.findings().splits.addAll(file.reader().takeSplits());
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

  public Findings findings(int file) {
    return findings.get(file);
  }

  private OpenFile open(Dialect dialect) {
    MemoryAccount buffers = memory.temporary();
    BlockReader reader =
        new BlockReader(dialect.file(), dialect.syntax(), options, buffers, blockBytes);
    findings.add(new Findings(reader));
    OpenFile file =
        new OpenFile(dialect, reader, buffers, new AtomicInteger(1), findings.getLast());
    current = file;
    reader.skipLines(dialect.skipLines());
    if (dialect.header() != null) {
      reader.next(1);
    }
    // The lines so far are no rows.
    reader.takeSplits();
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
