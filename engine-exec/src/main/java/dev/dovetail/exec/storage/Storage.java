package dev.dovetail.exec.storage;

import dev.dovetail.core.catalog.TableSchema;
import dev.dovetail.exec.memory.MemoryAccount;
import dev.dovetail.exec.memory.MemoryPool;
import dev.dovetail.exec.task.Workers;
import org.apache.arrow.memory.AllocationListener;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;

/** One database's Arrow memory, all of which counts against its pool, and its maker of tables. */
public final class Storage implements AutoCloseable {
  private static final long ALIGNMENT = 64;

  private final MemoryPool pool;
  private final BufferAllocator allocator;

  public Storage(MemoryPool pool) {
    this.pool = pool;
    MemoryAccount memory = pool.open("table storage");
    AllocationListener accounting =
        new AllocationListener() {
          @Override
          public void onPreAllocation(long bytes) {
            memory.reserve(bytes);
          }

          @Override
          public void onRelease(long bytes) {
            memory.release(bytes);
          }
        };
    // Arrow would round each buffer up to a power of two, which wastes a third of all text.
    this.allocator =
        new RootAllocator(
            accounting, Long.MAX_VALUE, bytes -> (bytes + ALIGNMENT - 1) & -ALIGNMENT);
  }

  public MemoryPool pool() {
    return pool;
  }

  public BufferAllocator allocator() {
    return allocator;
  }

  public TableBuilder newTable(TableSchema schema, Workers workers) {
    return new TableBuilder(this, schema, null, workers);
  }

  /** Starts the next version of a table, which shares the chunks that it leaves alone. */
  public TableBuilder append(StoredTable table, Workers workers) {
    return new TableBuilder(this, table.schema(), table, workers);
  }

  /** Fails if a table, or any other user of the allocator, is still open. */
  @Override
  public void close() {
    allocator.close();
  }
}
