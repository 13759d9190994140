package dev.dovetail.exec.storage;

import dev.dovetail.exec.memory.MemoryAccount;
import dev.dovetail.exec.memory.MemoryPool;
import it.unimi.dsi.fastutil.longs.LongArrayList;
import it.unimi.dsi.fastutil.longs.LongList;
import org.jspecify.annotations.Nullable;

/**
 * Counts the versions of one dictionary against the memory limit. They share their entries, so
 * together they count as much as the largest that a table still has. Thread-safe.
 */
final class DictionaryMemory {
  private final LongList sizesInUse = new LongArrayList();
  private @Nullable MemoryAccount account;

  /** Counts one table's version, until the action that it returns is run. */
  synchronized Runnable hold(long bytes, MemoryPool pool, String owner) {
    MemoryAccount shared = account == null || sizesInUse.isEmpty() ? pool.open(owner) : account;
    account = shared;
    if (bytes > shared.held()) {
      shared.reserve(bytes - shared.held());
    }
    sizesInUse.add(bytes);
    return () -> release(bytes, shared);
  }

  private synchronized void release(long bytes, MemoryAccount shared) {
    sizesInUse.rem(bytes);
    shared.release(shared.held() - sizesInUse.longStream().max().orElse(0));
  }
}
