package dev.dovetail.exec.format.arrow;

import dev.dovetail.core.error.Cancellation;
import dev.dovetail.exec.format.DataFile;
import dev.dovetail.exec.format.FileColumn;
import dev.dovetail.exec.format.FileStamp;
import dev.dovetail.exec.memory.MemoryAccount;
import dev.dovetail.exec.memory.MemoryPool;
import dev.dovetail.exec.storage.Chunk;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** An Arrow IPC file or stream. A split is a run of record batches with about a chunk of rows. */
final class ArrowFile implements DataFile {
  private final FileStamp stamp;
  private final BatchIndex index;
  private final List<FileColumn> columns;

  /** The first batch of each split, and then the number of batches. */
  private final List<Integer> splitStarts = new ArrayList<>();

  private long rowCount;

  ArrowFile(Path path, MemoryPool pool, Cancellation cancellation) throws IOException {
    this.stamp = FileStamp.of(path);
    this.index = BatchIndex.of(path, cancellation);
    long splitEnd = 0;
    for (int batch = 0; batch < index.batches().size(); batch++) {
      if (rowCount >= splitEnd) {
        splitStarts.add(batch);
        splitEnd = rowCount + Chunk.MAX_ROWS;
      }
      rowCount += index.batches().get(batch).rows();
    }
    splitStarts.add(index.batches().size());
    try (MemoryAccount memory = pool.open("reading " + path);
        ArrowSplitReader reader = newReader(memory)) {
      this.columns = reader.columns();
    }
  }

  @Override
  public Path path() {
    return stamp.path();
  }

  @Override
  public List<FileColumn> columns() {
    return columns;
  }

  @Override
  public long rowCount() {
    return rowCount;
  }

  @Override
  public void checkUnchanged() throws IOException {
    stamp.checkUnchanged();
  }

  @Override
  public int splitCount() {
    return splitStarts.size() - 1;
  }

  @Override
  public ArrowSplitReader newReader(MemoryAccount memory) throws IOException {
    return new ArrowSplitReader(stamp, index, splitStarts, memory);
  }
}
