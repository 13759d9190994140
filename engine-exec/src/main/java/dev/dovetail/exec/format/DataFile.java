package dev.dovetail.exec.format;

import dev.dovetail.exec.memory.MemoryAccount;
import dev.dovetail.exec.scan.ZoneMap;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One file as its format sees it: columns, and splits that threads can read independently. Columns
 * are numbered as in this file. It holds nothing open, and is thread-safe.
 */
public interface DataFile {
  Path path();

  List<FileColumn> columns();

  /** Exact, unless there is a {@link #guess}. */
  long rowCount();

  /** Null if the columns' types and the number of rows are certain. */
  default @Nullable Guess guess() {
    return null;
  }

  /** Whether a column is text only on a guess, as one is whose first values are all blank. */
  default boolean mayProveNotText(int column) {
    return false;
  }

  int splitCount();

  /** As {@link dev.dovetail.exec.scan.Splits#zoneMap}. A reader must fail on a value outside it. */
  default ZoneMap zoneMap(int split, int column) {
    return ZoneMap.UNKNOWN;
  }

  /** As {@link dev.dovetail.exec.scan.Splits#startsChunk}. */
  default boolean startsChunk(int split) {
    return true;
  }

  /**
   * For each split, a few texts that include all its values of a text column; or null if the file
   * does not tell that cheaply.
   */
  default @Nullable List<List<String>> textsBySplit(int column, MemoryAccount memory)
      throws IOException {
    return null;
  }

  /** False if reaching a split costs about as much as reading all before it, as under gzip. */
  default boolean isSeekable() {
    return true;
  }

  /** Opens the file. The caller closes the account after the reader. */
  SplitReader newReader(MemoryAccount memory) throws IOException;

  /** Fails if the file is no longer as it was. That explains any fault met while reading it. */
  default void checkUnchanged() throws IOException {}
}
