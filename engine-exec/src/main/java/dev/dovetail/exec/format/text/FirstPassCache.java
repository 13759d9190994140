package dev.dovetail.exec.format.text;

import dev.dovetail.exec.format.DataFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SequencedMap;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * What the first pass has found in the last few large text files: types, row counts and splits, but
 * no values. A later statement on the same files skips that pass, so its LIMIT reads only what it
 * needs. Each split that is read is still compared with its checksum. Thread-safe.
 */
public final class FirstPassCache {
  private static final int ENTRIES = 16;
  private static final long LEAST_BYTES = 1 << 20;
  private static final long LEAST_BYTES_TO_GUESS = 8 << 20;

  /** File times are coarse, so a file that was written just now could change again unseen. */
  private static final Duration SETTLING_TIME = Duration.ofSeconds(2);

  /** The time of the last change, {@code ctime}, is one that no program can set back. */
  private static final String IDENTITY = "unix:dev,ino,size,lastModifiedTime,ctime";

  private record Key(List<Path> paths, List<Map<String, Object>> identities, Object options) {}

  private final SequencedMap<Key, List<DataFile>> recent = new LinkedHashMap<>(ENTRIES, 1, true);

  /**
   * Whether to {@link Guess} the files' types rather than {@link #get} them. It pays only if they
   * are large and no pass over them is remembered.
   */
  public synchronized boolean isWorthGuessing(List<Path> paths, Object options) {
    return paths.stream().mapToLong(path -> path.toFile().length()).sum() >= LEAST_BYTES_TO_GUESS
        && !recent.containsKey(keyOf(paths, options));
  }

  /** The result of {@code pass}, or of an earlier one on the same files with equal options. */
  public List<DataFile> get(List<Path> paths, Object options, Supplier<List<DataFile>> pass) {
    Key key = keyOf(paths, options);
    List<DataFile> files;
    synchronized (this) {
      files = recent.get(key);
    }
    if (files != null) {
      return files;
    }
    files = pass.get();
    if (key != null && key.equals(keyOf(paths, options))) {
      synchronized (this) {
        recent.put(key, files);
        if (recent.size() > ENTRIES) {
          recent.pollFirstEntry();
        }
      }
    }
    return files;
  }

  /** Null if the files are small, or if a change to them might go unseen. */
  private static @Nullable Key keyOf(List<Path> paths, Object options) {
    List<Map<String, Object>> identities = new ArrayList<>();
    Instant settled = Instant.now().minus(SETTLING_TIME);
    long bytes = 0;
    try {
      for (Path path : paths) {
        Map<String, Object> identity = Files.readAttributes(path, IDENTITY);
        if (!(identity.get("ctime") instanceof FileTime changed
            && changed.toInstant().isBefore(settled))) {
          return null;
        }
        identities.add(identity);
        bytes += Files.size(path);
      }
    } catch (IOException | UnsupportedOperationException _) {
      return null;
    }
    return bytes < LEAST_BYTES ? null : new Key(paths, identities, options);
  }
}
