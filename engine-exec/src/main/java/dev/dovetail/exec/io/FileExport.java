package dev.dovetail.exec.io;

import dev.dovetail.core.error.ErrorCode;
import dev.dovetail.core.error.SqlException;
import dev.dovetail.core.type.SqlType;
import dev.dovetail.exec.storage.Storage;
import dev.dovetail.exec.vector.Batch;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFileAttributeView;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.UUID;
import java.util.function.Supplier;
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
      List<String> names, List<SqlType> types, Supplier<@Nullable Batch> batches, Storage storage) {
    try {
      if (Files.exists(path) && !Files.isRegularFile(path)) {
        // A rename would replace the pipe or device instead of writing to it.
        return writeTo(path, names, types, batches, storage);
      }
      Path target = Files.exists(path) ? path.toRealPath() : path;
      Path temporary = Files.createFile(target.resolveSibling("." + UUID.randomUUID() + ".tmp"));
      try {
        keepPermissions(target, temporary);
        long rows = writeTo(temporary, names, types, batches, storage);
        Files.move(temporary, target, StandardCopyOption.ATOMIC_MOVE);
        return rows;
      } finally {
        Files.deleteIfExists(temporary);
      }
    } catch (IOException e) {
      throw FileErrors.io("write", path, e);
    } catch (UncheckedIOException e) {
      throw FileErrors.io("write", path, Objects.requireNonNull(e.getCause()));
    }
  }

  private long writeTo(
      Path file,
      List<String> names,
      List<SqlType> types,
      Supplier<@Nullable Batch> batches,
      Storage storage)
      throws IOException {
    try (OutputStream raw = Files.newOutputStream(file, StandardOpenOption.WRITE);
        OutputStream out =
            new BufferedOutputStream(
                gzip ? new GZIPOutputStream(raw, BUFFER_BYTES) : raw, BUFFER_BYTES);
        RowSink sink =
            switch (format) {
              case CSV -> new CsvSink(out, names, types, options, FileFormat.extension(path));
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

  /**
   * A private file must not become readable by being replaced, and a read-only one is not replaced.
   */
  private static void keepPermissions(Path target, Path temporary) throws IOException {
    if (Files.exists(target)
        && Files.getFileAttributeView(target, PosixFileAttributeView.class) != null) {
      Files.setPosixFilePermissions(temporary, Files.getPosixFilePermissions(target));
    }
  }
}
