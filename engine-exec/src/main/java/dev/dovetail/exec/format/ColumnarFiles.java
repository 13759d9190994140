package dev.dovetail.exec.format;

import dev.dovetail.core.catalog.TableSchema;
import dev.dovetail.core.error.Cancellation;
import dev.dovetail.core.error.ErrorCode;
import dev.dovetail.core.error.SqlException;
import dev.dovetail.core.expr.Cast;
import dev.dovetail.core.expr.Coercion;
import dev.dovetail.core.expr.Column;
import dev.dovetail.core.expr.IdAllocator;
import dev.dovetail.core.settings.Settings;
import dev.dovetail.core.type.SqlType;
import dev.dovetail.exec.eval.ExprCompiler;
import dev.dovetail.exec.eval.ValueCast;
import dev.dovetail.exec.eval.ValueText;
import dev.dovetail.exec.format.arrow.ArrowFile;
import dev.dovetail.exec.format.parquet.ParquetFile;
import dev.dovetail.exec.memory.MemoryAccount;
import dev.dovetail.exec.storage.Chunk;
import dev.dovetail.exec.storage.RowProducer;
import dev.dovetail.exec.storage.Storage;
import dev.dovetail.exec.task.Workers;
import dev.dovetail.exec.vector.Batch;
import dev.dovetail.exec.vector.Boxing;
import dev.dovetail.exec.vector.Layout;
import dev.dovetail.exec.vector.Rows;
import dev.dovetail.exec.vector.RowsBuilder;
import dev.dovetail.exec.vector.Vector;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.NoSuchElementException;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Parquet or Arrow files as one table. A chunk's worth of rows is read by one thread at a time, and
 * all threads encode. Columns whose types differ from the table's are cast.
 */
final class ColumnarFiles implements FileSource {
  private final List<Path> paths;
  private final FileFormat format;
  private final Storage storage;
  private final List<FileColumn> columns;

  /** For each file, its own columns in the order of {@link #columns}, and their positions. */
  private final List<Mapping> mappings = new ArrayList<>();

  private record Mapping(List<FileColumn> columns, int[] positions) {}

  private interface FileWork<T extends @Nullable Object> {
    T run() throws IOException;
  }

  ColumnarFiles(
      List<Path> paths,
      FileFormat format,
      FileOptions options,
      @Nullable TableSchema target,
      Storage storage) {
    options.allowOnly(Set.of(), "reading " + format);
    this.paths = paths;
    this.format = format;
    this.storage = storage;
    List<FileColumn> merged = new ArrayList<>();
    if (target != null) {
      target
          .fields()
          .forEach(field -> merged.add(new FileColumn(field.name(), field.type(), null)));
    }
    for (Path path : paths) {
      List<FileColumn> own =
          guarded(
              path,
              format,
              () -> {
                try (ColumnarFile file = open(path, format, storage)) {
                  return file.columns();
                }
              });
      if (own.isEmpty()) {
        throw FileErrors.bad(path, "has no columns");
      }
      if (merged.isEmpty()) {
        merged.addAll(own);
      }
      int[] positions =
          FileColumn.match(
              path, FileColumn.namesOf(merged), FileColumn.namesOf(own), target == null);
      mappings.add(new Mapping(Arrays.stream(positions).mapToObj(own::get).toList(), positions));
      for (int i = 0; i < positions.length; i++) {
        merged.set(i, merge(merged.get(i), own.get(positions[i]), path, target != null));
      }
    }
    this.columns = List.copyOf(merged);
  }

  private static FileColumn merge(FileColumn known, FileColumn next, Path path, boolean declared) {
    if (known.problem() != null || next.problem() != null) {
      return known.problem() != null
          ? known
          : new FileColumn(known.name(), known.type(), next.problem());
    }
    SqlType type =
        declared
            ? (Coercion.canCast(next.type(), known.type()) ? known.type() : null)
            : Coercion.commonType(known.type(), next.type());
    return type != null
        ? new FileColumn(known.name(), type, null)
        : new FileColumn(
            known.name(),
            known.type(),
            new SqlException(
                ErrorCode.TYPE_MISMATCH,
                "column \"%s\" of file '%s' is %s, which does not go with %s"
                    .formatted(
                        FileErrors.printable(next.name()), path, next.type(), known.type())));
  }

  private static ColumnarFile open(Path path, FileFormat format, Storage storage)
      throws IOException {
    return format == FileFormat.PARQUET
        ? new ParquetFile(path)
        : new ArrowFile(path, storage.pool());
  }

  /**
   * The libraries answer a corrupt length or offset with whatever exception it happens to cause.
   */
  private static <T extends @Nullable Object> T guarded(
      Path path, FileFormat format, FileWork<T> work) {
    try {
      return work.run();
    } catch (SqlException e) {
      throw e.code() == ErrorCode.INVALID_ARGUMENT
          ? FileErrors.bad(path, "cannot be read: " + e.getMessage())
          : e;
    } catch (IOException
        | RuntimeException
        | OutOfMemoryError
        | StackOverflowError
        | InternalError
        | AssertionError e) {
      throw new SqlException(
          ErrorCode.BAD_FILE,
          "file '%s' is truncated, corrupt or not in the format %s (%s)"
              .formatted(
                  path,
                  format,
                  FileErrors.printable(
                      String.valueOf(e.getMessage())
                          .replace(String.valueOf(path.getFileName()), "it"))),
          e);
    }
  }

  @Override
  public List<FileColumn> columns() {
    return columns;
  }

  @Override
  public long load(List<Integer> ordinals, Destination into, Workers workers) {
    try (MemoryAccount memory = storage.pool().open("reading " + format);
        Reader reader = new Reader(ordinals, memory, workers.cancellation())) {
      return into.appendAll(reader);
    }
  }

  /** Reads the files in turn, and hands out their rows a chunk at a time. */
  private final class Reader implements Iterator<RowProducer>, AutoCloseable {
    private final List<Integer> ordinals;
    private final MemoryAccount memory;
    private final Cancellation cancellation;
    private int fileIndex;
    private @Nullable ColumnarFile file;

    Reader(List<Integer> ordinals, MemoryAccount memory, Cancellation cancellation) {
      this.ordinals = ordinals;
      this.memory = memory;
      this.cancellation = cancellation;
    }

    @Override
    public boolean hasNext() {
      return fileIndex < paths.size();
    }

    @Override
    public RowProducer next() {
      if (!hasNext()) {
        throw new NoSuchElementException();
      }
      Path path = paths.get(fileIndex);
      Mapping mapping = mappings.get(fileIndex);
      List<FileColumn> own = ordinals.stream().map(mapping.columns()::get).toList();
      int[] positions =
          ordinals.stream().mapToInt(ordinal -> mapping.positions()[ordinal]).toArray();
      MemoryAccount held = memory.temporary();
      Rows rows =
          guarded(
              path,
              format,
              () ->
                  readChunk(
                      path,
                      positions,
                      new RowsBuilder(own.stream().map(FileColumn::type).toList(), held)));
      return out -> {
        try (held) {
          out.accept(
              new Rows(
                  IntStream.range(0, own.size())
                      .mapToObj(i ->
                          cast(
                              rows.column(i),
                              rows.rowCount(),
                              own.get(i),
                              columns.get(ordinals.get(i)).type(),
                              path))
                      .toList(),
                  rows.rowCount()));
        }
      };
    }

    private Rows readChunk(Path path, int[] positions, RowsBuilder rows) throws IOException {
      ColumnarFile open = file != null ? file : open(path, format, storage);
      file = open;
      while (rows.rowCount() < Chunk.MAX_ROWS) {
        cancellation.check();
        Batch batch = open.next(positions, Math.min(4096, Chunk.MAX_ROWS - rows.rowCount()));
        if (batch == null) {
          close();
          fileIndex++;
          break;
        }
        rows.append(batch);
      }
      return rows.finish();
    }

    @Override
    public void close() {
      ColumnarFile open = file;
      file = null;
      if (open != null) {
        guarded(
            paths.get(fileIndex),
            format,
            () -> {
              open.close();
              return true;
            });
      }
    }
  }

  private static Vector cast(Vector values, int count, FileColumn from, SqlType to, Path path) {
    if (from.type().equals(to) || count == 0) {
      return values;
    }
    Column column = new IdAllocator().newColumn(from.name(), from.type());
    try {
      return new ExprCompiler(Layout.ofTypes(List.of(column)), Settings.DEFAULT)
          .compile(Cast.to(column, to))
          .newEvaluator()
          .evaluate(new Rows(List.of(values), count));
    } catch (SqlException e) {
      throw new SqlException(
          e.code(),
          "file '%s', column \"%s\": %s"
              .formatted(
                  path,
                  FileErrors.printable(from.name()),
                  describeFailure(values, count, from.type(), to, e)),
          e);
    }
  }

  /** A cast of a whole vector does not say which value failed, so they are tried one by one. */
  private static String describeFailure(
      Vector values, int count, SqlType from, SqlType to, SqlException failure) {
    for (int row = 0; row < count; row++) {
      Object value = Boxing.get(values, row, from);
      try {
        if (value != null) {
          ValueCast.convert(value, from, to);
        }
      } catch (SqlException e) {
        return FileErrors.quote(ValueText.format(value, from))
            + (e.code() == ErrorCode.OUT_OF_RANGE ? " is out of range for " : " is not a valid ")
            + to;
      }
    }
    return failure.getMessage();
  }
}
