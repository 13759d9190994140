package dev.dovetail.exec.format;

import dev.dovetail.exec.memory.MemoryPool;
import dev.dovetail.exec.scan.Splits;
import dev.dovetail.exec.storage.Chunk;
import dev.dovetail.exec.storage.RowProducer;
import dev.dovetail.exec.task.Workers;
import dev.dovetail.exec.vector.Rows;
import dev.dovetail.exec.vector.Vector;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** COPY FROM for files that carry their own types: all threads read splits and encode them. */
public final class FileCopy {
  private FileCopy() {}

  public static long append(
      FileFormat format,
      List<DataFile> dataFiles,
      List<List<AddedColumn>> added,
      Destination into,
      Workers workers) {
    MemoryPool pool = into.table().storage().pool();
    FileSet files = new FileSet(format, dataFiles, added, into.schema(), pool);
    files.columns().forEach(FileColumn::checkReadable);
    Splits splits = new FileSplits(files, pool);
    // Each producer ends a chunk, so small splits are given to one producer together.
    int step =
        Math.clamp(
            (long) Chunk.MAX_ROWS * splits.count() / Math.max(1, files.rowCount()),
            1,
            Chunk.MAX_ROWS);
    try {
      return into.appendAll(
          IntStream.range(0, Math.ceilDiv(splits.count(), step))
              .mapToObj(i ->
                  producer(
                      splits,
                      i * step,
                      Math.min(splits.count(), (i + 1) * step),
                      files.columns().size()))
              .iterator());
    } finally {
      splits.release();
    }
  }

  private static RowProducer producer(Splits splits, int from, int to, int width) {
    return out -> {
      List<Vector> vectors = Stream.generate(Vector::new).limit(width).toList();
      for (int split = from; split < to; split++) {
        splits.read(
            split,
            morsel -> {
              for (int i = 0; i < width; i++) {
                morsel.column(i).read(morsel.from(), morsel.count(), vectors.get(i));
              }
              out.accept(new Rows(vectors, morsel.count()));
              return true;
            });
      }
    };
  }
}
