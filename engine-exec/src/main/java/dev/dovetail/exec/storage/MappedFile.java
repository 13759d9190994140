package dev.dovetail.exec.storage;

import dev.dovetail.core.error.ErrorCode;
import dev.dovetail.core.error.SqlException;
import dev.dovetail.exec.task.Workers;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.io.UncheckedIOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.FileTime;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A cache file that is mapped into memory. A mapping shows whatever another program writes to the
 * file, and reading past a truncation is a fault, so the file is watched by its size and time.
 * Deleting or replacing it does no harm: the mapping keeps the old contents.
 */
final class MappedFile implements AutoCloseable {
  /** What the path now names. {@code key} tells one file from its replacement. */
  private record Stamp(@Nullable Object key, FileTime modified) {}

  private final Path path;
  private final long checksum;

  /** Stays open to tell the size of the mapped file, even after its name has gone to another. */
  private final RandomAccessFile file;

  private final Arena arena = Arena.ofShared();
  private MemorySegment contents = MemorySegment.NULL;
  private @Nullable Stamp verified;

  /** Fails unless the contents have this checksum, or had it and have not been written since. */
  MappedFile(Path path, long checksum, Workers workers) throws IOException {
    this.path = path;
    this.checksum = checksum;
    this.verified = stamp();
    VerificationNote note = new VerificationNote(path, checksum);
    this.file = new RandomAccessFile(path.toFile(), "r");
    try {
      contents = file.getChannel().map(FileChannel.MapMode.READ_ONLY, 0, file.length(), arena);
      // The note must be about the file that is open, and not one that has replaced it.
      if (!note.isCurrent() || !Objects.equals(verified, stamp())) {
        if (TableManifest.checksum(contents, workers) != checksum) {
          throw new IOException("the checksum of " + path + " is wrong");
        }
        note.write();
      }
    } catch (IOException | RuntimeException | Error e) {
      close();
      throw e;
    }
  }

  MemorySegment contents() {
    return contents;
  }

  /** Fails if the contents have changed. They are read again only if the file's time has. */
  synchronized void checkUnchanged(String table, Workers workers) {
    if (!arena.scope().isAlive()) {
      return; // Inserts have rewritten all the chunks that lay here.
    }
    Stamp now = stamp();
    if (!hasItsSize()
        || (!Objects.equals(now, verified)
            && TableManifest.checksum(contents, workers) != checksum)) {
      throw new SqlException(
          ErrorCode.IO,
          ("table \"%s\" cannot be read, because its cache file '%s' was changed while in use. Start"
                  + " again, or drop the dataset's tables and repeat the CALL, to generate it anew")
              .formatted(table, path));
    }
    verified = now;
  }

  private boolean hasItsSize() {
    try {
      return file.length() == contents.byteSize();
    } catch (IOException e) {
      return false;
    }
  }

  private @Nullable Stamp stamp() {
    try {
      BasicFileAttributes attributes = Files.readAttributes(path, BasicFileAttributes.class);
      return new Stamp(attributes.fileKey(), attributes.lastModifiedTime());
    } catch (IOException gone) {
      return null;
    }
  }

  @Override
  public synchronized void close() {
    try (file) {
      arena.close();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
