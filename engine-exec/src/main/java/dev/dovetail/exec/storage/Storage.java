package dev.dovetail.exec.storage;

import dev.dovetail.core.catalog.TableSchema;
import dev.dovetail.exec.memory.MemoryAccount;
import dev.dovetail.exec.memory.MemoryPool;
import dev.dovetail.exec.task.Workers;
import org.apache.arrow.memory.AllocationListener;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.jspecify.annotations.Nullable;

/** One database's Arrow memory, all of which counts against its pool, and its maker of tables. */
public final class Storage implements AutoCloseable {
  private static final long ALIGNMENT = 64;

  private final MemoryPool pool;

  /** Made on first use: Arrow is slow to start, and a query on files may never need it. */
  private @Nullable BufferAllocator allocator;

  public Storage(MemoryPool pool) {
    this.pool = pool;
  }

  private BufferAllocator newAllocator() {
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
    return new RootAllocator(
        accounting, Long.MAX_VALUE, bytes -> (bytes + ALIGNMENT - 1) & -ALIGNMENT);
  }

  public MemoryPool pool() {
    return pool;
  }

  public synchronized BufferAllocator allocator() {
    if (allocator == null) {
      allocator = newAllocator();
    }
    return allocator;
  }

  public synchronized long allocatedBytes() {
    return allocator == null ? 0 : allocator.getAllocatedMemory();
  }

  public TableBuilder newTable(TableSchema schema, Workers workers) {
    return new TableBuilder(this, schema, null, false, workers);
  }

  /** Starts the next version of a table, which shares the chunks that it leaves alone. */
  public TableBuilder append(StoredTable table, Workers workers) {
    return new TableBuilder(this, table.schema(), table, false, workers);
  }

  /** Starts the next version of a table, for {@link TableBuilder#apply}. */
  public TableBuilder change(StoredTable table, Workers workers) {
    return new TableBuilder(this, table.schema(), table, true, workers);
  }

  /** Fails if a table, or any other user of the allocator, is still open. */
  @Override
  public synchronized void close() {
    if (allocator != null) {
      allocator.close();
    }
  }
}
