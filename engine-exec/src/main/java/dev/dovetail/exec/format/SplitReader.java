package dev.dovetail.exec.format;

import dev.dovetail.exec.scan.ZoneMap;
import dev.dovetail.exec.vector.Vector;
import java.io.Closeable;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/**
 * Reads the splits of one file in batches, for one thread at a time. On a corrupt file any method
 * may fail in any way, which the caller turns into a message.
 */
public interface SplitReader extends Closeable {
  /** Moves to just before a split's first batch. Each call names a later split than the last. */
  void seek(int split) throws IOException;

  /** Moves to the split's next batch and returns its number of rows, or 0 after the last. */
  int next() throws IOException;

  /** Decodes one column of the batch, at most once. The vector is valid until the next batch. */
  Vector column(int column) throws IOException;

  /** In a file with a {@link Guess}, fails if the batch shows that a column's is wrong. */
  default void checkGuess(int column) throws IOException {}

  /** Whether {@link #zoneMap} can tell more of this split's batches than the split's own does. */
  default boolean hasZoneMaps() {
    return false;
  }

  /** Bounds on a column's values in the batch, found without decoding it. */
  default ZoneMap zoneMap(int column) throws IOException {
    return ZoneMap.UNKNOWN;
  }

  /**
   * In place of {@link #column}, decodes only these ascending rows of the batch, into a vector of
   * {@code count} values. It returns null, with nothing done, if the format gains nothing by that.
   */
  default @Nullable Vector column(int column, int[] rows, int count) throws IOException {
    return null;
  }
}
