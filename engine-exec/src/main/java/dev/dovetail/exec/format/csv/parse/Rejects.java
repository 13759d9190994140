package dev.dovetail.exec.format.csv.parse;

import dev.dovetail.core.error.SqlException;
import it.unimi.dsi.fastutil.longs.Long2LongMap;
import it.unimi.dsi.fastutil.longs.Long2LongOpenHashMap;

/**
 * The rows of one file that IGNORE_ERRORS drops, as a bit for each line. Every pass leaves out the
 * same rows, whichever columns it reads. Thread-safe.
 */
public final class Rejects {
  private final Long2LongMap words = new Long2LongOpenHashMap();
  private long count;
  private long firstLine = Long.MAX_VALUE;
  private String firstReason = "";

  public synchronized void add(long line, SqlException reason) {
    long word = wordOf(line);
    count += (word & 1L << line) == 0 ? 1 : 0;
    words.put(line / Long.SIZE, word | 1L << line);
    if (line < firstLine) {
      firstLine = line;
      firstReason = reason.getMessage();
    }
  }

  /** The bits of the 64 lines around this one, so that readers seldom take the lock. */
  synchronized long wordOf(long line) {
    return words.get(line / Long.SIZE);
  }

  public synchronized long count() {
    return count;
  }

  public synchronized String firstReason() {
    return firstReason;
  }
}
