package dev.dovetail.sql.datasets;

import dev.dovetail.core.catalog.TableSchema;
import dev.dovetail.exec.storage.Storage;
import dev.dovetail.exec.storage.StoredTable;
import dev.dovetail.exec.storage.TableFile;
import dev.dovetail.exec.task.Workers;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The folder of one dataset at one scale. It is only ever a short cut: whatever is wrong with it,
 * the tables are generated instead. Processes need no lock, since they write equal files and each
 * file appears by a rename.
 */
final class DatasetCache {
  private static final Duration ABANDONED_AFTER = Duration.ofHours(1);

  private final Path folder;
  private final String origin;

  DatasetCache(Path folder, String origin) {
    this.folder = folder;
    this.origin = origin;
  }

  /** {@code $DOVETAIL_CACHE}, or else the platform's cache folder; null if there is none. */
  static @Nullable Path defaultRoot(Map<String, String> environment) {
    String system = System.getProperty("os.name", "");
    String chosen = environment.getOrDefault("DOVETAIL_CACHE", "");
    String platform =
        environment.getOrDefault(
            system.startsWith("Windows") ? "LOCALAPPDATA" : "XDG_CACHE_HOME", "");
    try {
      if (!chosen.isEmpty()) {
        return Path.of(chosen);
      }
      Path home = Path.of(environment.getOrDefault("HOME", System.getProperty("user.home", "")));
      Path caches =
          platform.isEmpty()
              ? home.resolve(system.startsWith("Mac") ? "Library/Caches" : ".cache")
              : Path.of(platform);
      return caches.isAbsolute() ? caches.resolve("dovetail") : null;
    } catch (InvalidPathException e) {
      return null;
    }
  }

  /** Adds all the tables to {@code out}, which is empty, or else none. */
  boolean read(List<TableSchema> schemas, Storage storage, Workers workers, List<StoredTable> out) {
    try {
      for (TableSchema schema : schemas) {
        out.add(TableFile.map(schema, origin, folder, storage, workers));
      }
      return true;
    } catch (IOException e) {
      out.forEach(StoredTable::close);
      out.clear();
      return false;
    }
  }

  /** Saves the tables, unless the folder is not writable or they would fill half the free disk. */
  void write(List<StoredTable> tables, Storage storage, Workers workers) {
    try {
      Files.createDirectories(folder);
      removeAbandonedFiles();
      long bytes = tables.stream().mapToLong(StoredTable::byteSize).sum();
      if (Files.getFileStore(folder).getUsableSpace() > 2 * bytes) {
        for (StoredTable table : tables) {
          TableFile.write(table, origin, folder, storage, workers);
        }
        // Mapping verifies each file and notes that, which spares the next start.
        for (StoredTable table : tables) {
          TableFile.map(table.schema(), origin, folder, storage, workers).close();
        }
      }
    } catch (IOException | RuntimeException e) {
      // Arrow reports some failed writes unchecked. The tables are whole, and the next start
      // generates them again.
      workers.cancellation().check();
    }
  }

  /** Removes what a process that was killed while writing left behind. */
  private void removeAbandonedFiles() throws IOException {
    try (DirectoryStream<Path> leftovers = Files.newDirectoryStream(folder, "*.tmp")) {
      for (Path file : leftovers) {
        if (Instant.ofEpochMilli(file.toFile().lastModified())
            .plus(ABANDONED_AFTER)
            .isBefore(Instant.now())) {
          Files.deleteIfExists(file);
        }
      }
    }
  }
}
