package dev.dovetail.sql.session;

import dev.dovetail.core.error.ErrorCode;
import dev.dovetail.core.error.SqlException;
import dev.dovetail.core.settings.Settings;
import dev.dovetail.exec.memory.MemoryPool;
import java.lang.management.ManagementFactory;
import java.lang.management.MemoryType;

/**
 * Turns {@code memory_limit} into the pool's limit. Tables lie outside the Java heap and operators'
 * state inside it, so a limit above the tables' size plus what the heap can hold would be met by an
 * OutOfMemoryError, which may strike any thread of the program, instead of a failed statement.
 */
final class MemoryBudget {
  private static final long HEAP_ALLOWANCE = heapAllowance();

  private final MemoryPool pool = new MemoryPool(Settings.DEFAULT.memoryLimit());
  private volatile long chosen = pool.limit();

  MemoryPool pool() {
    return pool;
  }

  void choose(long bytes) {
    chosen = bytes;
  }

  /** Called before each statement, with the bytes that tables then hold outside the heap. */
  void apply(long offHeapBytes) {
    pool.setHeapCeiling(offHeapBytes + HEAP_ALLOWANCE);
    pool.setLimit(Math.min(chosen, offHeapBytes + HEAP_ALLOWANCE));
  }

  /** The error, with a hint if raising the setting would not help. */
  SqlException withHint(SqlException error) {
    if (error.code() != ErrorCode.OUT_OF_MEMORY
        || pool.limit() >= chosen
        || !error.getMessage().contains("memory_limit")
        || error.getMessage().contains("-Xmx")) {
      return error;
    }
    return new SqlException(
        error.code(),
        error.getMessage() + " (the Java heap caps memory_limit here, so raise -Xmx first)",
        error);
  }

  /** Long-lived arrays must fit in the largest generation, with some room for the collector. */
  private static long heapAllowance() {
    long heap = Runtime.getRuntime().maxMemory();
    long largestGeneration =
        ManagementFactory.getMemoryPoolMXBeans().stream()
            .filter(generation -> generation.getType() == MemoryType.HEAP)
            .mapToLong(generation -> generation.getUsage().getMax())
            .filter(bytes -> bytes > 0)
            .max()
            .orElse(heap);
    return (long) Math.min(0.95 * largestGeneration, 0.85 * heap);
  }
}
