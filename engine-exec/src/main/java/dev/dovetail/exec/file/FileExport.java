package dev.dovetail.exec.file;

import dev.dovetail.core.error.Cancellation;
import dev.dovetail.core.error.ErrorCode;
import dev.dovetail.core.error.SqlException;
import dev.dovetail.core.type.SqlType;
import dev.dovetail.exec.format.FileErrors;
import dev.dovetail.exec.format.FileFormat;
import dev.dovetail.exec.format.FileOptions;
import dev.dovetail.exec.format.RowSink;
import dev.dovetail.exec.format.arrow.ArrowSink;
import dev.dovetail.exec.format.csv.CsvSink;
import dev.dovetail.exec.format.csv.ExactMark;
import dev.dovetail.exec.format.csv.ReadBack;
import dev.dovetail.exec.format.json.JsonLinesSink;
import dev.dovetail.exec.storage.Storage;
import dev.dovetail.exec.task.Workers;
import dev.dovetail.exec.vector.Batch;
import java.io.BufferedOutputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Supplier;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;
import org.jspecify.annotations.Nullable;

/**
 * COPY TO. Rows stream into a temporary file beside the target, which is renamed at the end, so a
 * failure leaves neither half a file nor a damaged earlier one.
 */
public final class FileExport {
  private static final int BUFFER_BYTES = 1 << 16;

  private final Path path;
  private final FileOptions options;
  private final FileFormat format;
  private final boolean gzip;

  /** Checks the options, before any work is spent on rows. */
  public FileExport(String path, Map<String, String> options) {
    this.path = FilePaths.parse(path);
    this.options = new FileOptions(options);
    this.format = FileFormat.toWrite(this.path, this.options);
    this.gzip = path.toLowerCase(Locale.ROOT).endsWith(".gz");
    if (format == FileFormat.PARQUET || (format == FileFormat.ARROW && gzip)) {
      throw new SqlException(
          ErrorCode.UNSUPPORTED,
          "COPY TO cannot write "
              + (gzip ? "gzip of " : "")
              + format
              + "; it writes .csv, .jsonl, gzip of those, and .arrow");
    }
    this.options.allowOnly(
        format == FileFormat.CSV ? CsvSink.OPTIONS : Set.of(), "writing " + format);
    if (Files.isDirectory(this.path)) {
      throw new SqlException(ErrorCode.IO, "cannot write '" + path + "': it is a folder");
    }
  }

  /** Writes batches until {@code batches} gives null, and returns the number of rows. */
  public long write(
      List<String> names,
      List<SqlType> types,
      Supplier<@Nullable Batch> batches,
      Storage storage,
      Workers workers) {
    try {
      OutputStream stream = OpenStreams.open(path);
      if (stream != null) {
        return writeTo(stream, names, types, batches, storage);
      }
      Path target = Files.exists(path) ? path.toRealPath() : path;
      try (TemporaryFiles temporaries = new TemporaryFiles(target)) {
        Path temporary = temporaries.create();
        long rows =
            writeTo(
                Files.newOutputStream(temporary, StandardOpenOption.WRITE),
                names,
                types,
                batches,
                storage);
        String extension = FileFormat.extension(path);
        boolean needsMark =
            format == FileFormat.CSV
                && CsvSink.hasHeader(options, extension)
                && !ReadBack.isFaithful(
                    temporary, options, extension, names, types, rows, storage.pool(), workers);
        Path marked = needsMark ? temporaries.create() : temporary;
        if (needsMark) {
          copyWithMark(temporary, marked, names, types, workers.cancellation());
        }
        Files.move(marked, target, StandardCopyOption.ATOMIC_MOVE);
        return rows;
      }
    } catch (IOException e) {
      throw FileErrors.io("write", path, e);
    } catch (UncheckedIOException e) {
      throw FileErrors.io("write", path, Objects.requireNonNull(e.getCause()));
    }
  }

  private long writeTo(
      OutputStream raw,
      List<String> names,
      List<SqlType> types,
      Supplier<@Nullable Batch> batches,
      Storage storage)
      throws IOException {
    try (raw;
        OutputStream out = packed(raw);
        RowSink sink =
            switch (format) {
              case CSV ->
                  new CsvSink(out, names, types, options, FileFormat.extension(path), false);
              case JSON -> new JsonLinesSink(out, names, types);
              case ARROW, PARQUET ->
                  new ArrowSink(
                      out,
                      names,
                      types,
                      storage.allocator(),
                      FileFormat.extension(path).equals("arrows"));
            }) {
      long rows = 0;
      for (Batch batch; (batch = batches.get()) != null; rows += batch.rowCount()) {
        sink.write(batch);
      }
      return rows;
    }
  }

  private OutputStream packed(OutputStream raw) throws IOException {
    return new BufferedOutputStream(
        gzip ? new GZIPOutputStream(raw, BUFFER_BYTES) : raw, BUFFER_BYTES);
  }

  /** Copies a CSV file, and gives its header the {@link ExactMark}. */
  private void copyWithMark(
      Path from, Path to, List<String> names, List<SqlType> types, Cancellation cancellation)
      throws IOException {
    try (InputStream source = Files.newInputStream(from);
        InputStream in = gzip ? new GZIPInputStream(source, BUFFER_BYTES) : source;
        OutputStream raw = Files.newOutputStream(to, StandardOpenOption.WRITE);
        OutputStream out = packed(raw)) {
      in.skipNBytes(header(names, types, false).length);
      out.write(header(names, types, true));
      byte[] buffer = new byte[BUFFER_BYTES];
      for (int count; (count = in.read(buffer)) >= 0; ) {
        cancellation.check();
        out.write(buffer, 0, count);
      }
    }
  }

  private byte[] header(List<String> names, List<SqlType> types, boolean marked)
      throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    new CsvSink(bytes, names, types, options, FileFormat.extension(path), marked).close();
    return bytes.toByteArray();
  }
}
