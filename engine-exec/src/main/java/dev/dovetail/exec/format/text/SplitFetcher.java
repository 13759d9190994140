package dev.dovetail.exec.format.text;

import dev.dovetail.exec.format.FileErrors;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.Charset;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/**
 * Reads the bytes of a file's splits. Gzipped or converted text can only be read forward, so
 * threads share one fetcher for it and take turns, which unpacks the file once. Thread-safe.
 */
public final class SplitFetcher {
  private final Path path;
  private final @Nullable Charset encoding;

  /** Fair, so that threads get their turns in the order of their splits. */
  private final Lock lock = new ReentrantLock(true);

  /** A second stream is opened only for a split that lies behind all that are open. */
  private final List<Cursor> cursors = new ArrayList<>();

  private int users;

  private static final class Cursor {
    final InputStream in;
    long position;

    Cursor(InputStream in) {
      this.in = in;
    }
  }

  public SplitFetcher(Path path, @Nullable Charset encoding) {
    this.path = path;
    this.encoding = encoding;
  }

  /** Copies the split to the start of {@code bytes}, and fails if it is no longer the same. */
  public void fetch(TextSplit split, byte[] bytes) throws IOException {
    int count;
    lock.lock();
    try {
      Cursor cursor = nearestBefore(split.offset());
      cursor.in.skipNBytes(split.offset() - cursor.position);
      count = cursor.in.readNBytes(bytes, 0, split.length());
      cursor.position = split.offset() + count;
    } catch (EOFException e) {
      throw FileErrors.changed(path);
    } finally {
      lock.unlock();
    }
    // The first pass ended the last line, if the file does not.
    if (count < split.length()) {
      bytes[count++] = '\n';
    }
    if (count < split.length() || !split.matches(bytes)) {
      throw FileErrors.changed(path);
    }
  }

  private Cursor nearestBefore(long offset) throws IOException {
    Cursor nearest =
        cursors.stream()
            .filter(cursor -> cursor.position <= offset)
            .max(Comparator.comparingLong(cursor -> cursor.position))
            .orElse(null);
    if (nearest == null) {
      nearest = new Cursor(TextInput.open(path, encoding).bytes());
      cursors.add(nearest);
    }
    return nearest;
  }

  /** Keeps the streams open until one more call of {@link #release}. */
  public SplitFetcher retain() {
    lock.lock();
    try {
      users++;
      return this;
    } finally {
      lock.unlock();
    }
  }

  public void release() throws IOException {
    lock.lock();
    try {
      users--;
      while (users == 0 && !cursors.isEmpty()) {
        cursors.removeLast().in.close();
      }
    } finally {
      lock.unlock();
    }
  }
}
