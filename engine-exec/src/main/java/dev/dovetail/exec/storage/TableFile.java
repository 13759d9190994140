package dev.dovetail.exec.storage;

import dev.dovetail.core.catalog.TableSchema;
import dev.dovetail.exec.task.Workers;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.PosixFileAttributeView;
import java.nio.file.attribute.PosixFilePermission;
import java.util.UUID;

/**
 * Saves a table in its stored encodings and maps it back without copying. {@code t.arrow} is an
 * ordinary Arrow IPC file with a record batch for each chunk. {@code t.stats} beside it is its
 * {@link TableManifest}. Nothing in the Arrow file is believed until its checksum agrees.
 */
public final class TableFile {
  private TableFile() {}

  /**
   * Both files appear by a rename, so a process that has mapped their predecessors is undisturbed.
   *
   * @param origin says how the rows were made; {@link #map} must be given the same
   */
  public static void write(
      StoredTable table, String origin, Path folder, Storage storage, Workers workers)
      throws IOException {
    String name = table.schema().name();
    Path data = folder.resolve(UUID.randomUUID() + ".tmp");
    Path manifest = folder.resolve(UUID.randomUUID() + ".tmp");
    try {
      TableFileWriter.write(table, data, storage.allocator(), workers.cancellation());
      try (Arena arena = Arena.ofShared()) {
        long checksum = TableManifest.checksum(mapWhole(data, arena), workers);
        Files.write(manifest, TableManifest.of(table, checksum).toBytes(table.schema(), origin));
      }
      install(data, folder.resolve(name + ".arrow"));
      install(manifest, folder.resolve(name + ".stats"));
    } finally {
      Files.deleteIfExists(data);
      Files.deleteIfExists(manifest);
    }
  }

  private static void install(Path written, Path target) throws IOException {
    // Windows replaces no file that is read-only.
    target.toFile().setWritable(true);
    Files.move(written, target, StandardCopyOption.ATOMIC_MOVE);
    target.toFile().setReadOnly();
  }

  /**
   * Maps a table that {@link #write} saved.
   *
   * @throws IOException if it is missing, damaged, or of another schema, origin or format
   */
  public static StoredTable map(
      TableSchema schema, String origin, Path folder, Storage storage, Workers workers)
      throws IOException {
    TableManifest manifest =
        TableManifest.parse(
            Files.readAllBytes(folder.resolve(schema.name() + ".stats")), schema, origin);
    Path path = folder.resolve(schema.name() + ".arrow");
    // An earlier version may have left it writable. Setting it needlessly would look like a change.
    if (isMarkedWritable(path)) {
      path.toFile().setReadOnly();
    }
    MappedFile file = new MappedFile(path, manifest.checksum(), workers);
    MappedTableReader reader;
    try {
      reader = new MappedTableReader(file, storage);
    } catch (RuntimeException | Error e) {
      file.close();
      throw e;
    }
    try (reader) {
      return reader.read(schema, manifest);
    }
  }

  private static boolean isMarkedWritable(Path path) throws IOException {
    PosixFileAttributeView posix = Files.getFileAttributeView(path, PosixFileAttributeView.class);
    return posix == null
        || posix.readAttributes().permissions().contains(PosixFilePermission.OWNER_WRITE);
  }

  private static MemorySegment mapWhole(Path path, Arena arena) throws IOException {
    try (FileChannel channel = FileChannel.open(path)) {
      return channel.map(FileChannel.MapMode.READ_ONLY, 0, channel.size(), arena);
    }
  }
}
