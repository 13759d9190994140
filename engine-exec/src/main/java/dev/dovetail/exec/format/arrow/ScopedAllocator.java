package dev.dovetail.exec.format.arrow;

import dev.dovetail.exec.memory.MemoryAccount;
import java.util.ArrayList;
import java.util.List;
import org.apache.arrow.memory.AllocationListener;
import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.memory.BufferManager;
import org.apache.arrow.memory.ReferenceManager;
import org.apache.arrow.memory.RootAllocator;
import org.jspecify.annotations.Nullable;

/**
 * An allocator for reading one untrusted Arrow file, on one thread at a time. Arrow's reader
 * abandons buffers when a message is corrupt, so closing frees whatever is left.
 */
final class ScopedAllocator extends RootAllocator {

  private final List<ReferenceManager> allocations = new ArrayList<>();
  private long largestBuffer;

  /** A request past {@code largestBuffer} is reported as corruption, not as want of memory. */
  ScopedAllocator(MemoryAccount memory, long largestBuffer) {
    super(
        new AllocationListener() {
          @Override
          public void onPreAllocation(long bytes) {
            memory.reserve(bytes);
          }

          @Override
          public void onRelease(long bytes) {
            memory.release(bytes);
          }
        },
        Long.MAX_VALUE,
        bytes -> bytes);

    this.largestBuffer = largestBuffer;
  }

  long largestBuffer() {
    return largestBuffer;
  }

  /** A buffer for what is compressed in the file, and so may be larger than it. */
  ArrowBuf unpackedBuffer(long bytes) {
    largestBuffer = Math.max(largestBuffer, bytes);
    return buffer(bytes);
  }

  @Override
  public ArrowBuf buffer(long bytes, @Nullable BufferManager manager) {
    if (bytes > largestBuffer) {
      throw new IllegalArgumentException("a buffer is larger than the file");
    }
    ArrowBuf buffer = super.buffer(bytes, manager);
    if (bytes > 0) {
      allocations.removeIf(allocation -> allocation.getRefCount() == 0);
      allocations.add(buffer.getReferenceManager());
    }
    return buffer;
  }

  @Override
  public synchronized void close() {
    for (ReferenceManager allocation : allocations) {
      if (allocation.getRefCount() > 0) {
        allocation.release(allocation.getRefCount());
      }
    }
    super.close();
  }
}
