package dev.dovetail.exec.file;

import dev.dovetail.core.error.ErrorCode;
import dev.dovetail.core.error.SqlException;
import dev.dovetail.core.type.SqlType;
import dev.dovetail.exec.format.FileErrors;
import dev.dovetail.exec.format.FileFormat;
import dev.dovetail.exec.format.FileOptions;
import dev.dovetail.exec.format.RowSink;
import dev.dovetail.exec.storage.Storage;
import dev.dovetail.exec.task.Workers;
import dev.dovetail.exec.vector.Batch;
import java.io.BufferedOutputStream;
import java.io.IOException;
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
import java.util.function.Supplier;
import java.util.stream.Collectors;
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
  public FileExport(UserPath target, Map<String, String> options) {
    this.path = target.forWriting();
    this.options = new FileOptions(options);
    this.format = FileFormats.toWrite(this.path, this.options);
    this.gzip = target.text().toLowerCase(Locale.ROOT).endsWith(".gz");
    if (!format.canWrite(gzip)) {
      String prefix = gzip ? "gzip of " : "";
      String writable =
          FileFormats.ALL.stream()
              .filter(other -> other.canWrite(gzip))
              .map(other -> "." + other.extensions().getFirst())
              .collect(Collectors.joining(", "));
      throw new SqlException(
          ErrorCode.UNSUPPORTED,
          "COPY TO cannot write " + prefix + format.name() + "; it writes " + prefix + writable);
    }
    this.options.allowOnly(format.writeOptions(), "writing " + format.name());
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
      RowSink.Setup setup =
          new RowSink.Setup(path, stream != null, options, names, types, storage, workers);
      return stream != null ? writeTo(stream, setup, batches) : replace(setup, batches);
    } catch (IOException e) {
      throw FileErrors.io("write", path, e);
    } catch (UncheckedIOException e) {
      throw FileErrors.io("write", path, Objects.requireNonNull(e.getCause()));
    }
  }

  private long replace(RowSink.Setup setup, Supplier<@Nullable Batch> batches) throws IOException {
    Path target = Files.exists(path) ? path.toRealPath() : path;
    try (TemporaryFiles temporaries = new TemporaryFiles(target)) {
      Path draft = temporaries.create();
      long rows = writeTo(Files.newOutputStream(draft, StandardOpenOption.WRITE), setup, batches);
      Files.move(draft, target, StandardCopyOption.ATOMIC_MOVE);
      return rows;
    }
  }

  private long writeTo(OutputStream raw, RowSink.Setup setup, Supplier<@Nullable Batch> batches)
      throws IOException {
    try (raw;
        OutputStream out = packed(raw, setup);
        RowSink sink = format.newSink(out, setup)) {
      long rows = 0;
      for (Batch batch; (batch = batches.get()) != null; rows += batch.rowCount()) {
        sink.write(batch);
      }
      return rows;
    }
  }

  private OutputStream packed(OutputStream raw, RowSink.Setup setup) throws IOException {
    return new BufferedOutputStream(
        new CancellableOutput(
            gzip ? new GZIPOutputStream(raw, BUFFER_BYTES) : raw, setup.workers().cancellation()),
        BUFFER_BYTES);
  }
}
