package dev.dovetail.exec.function;

import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.util.List;
import java.util.Objects;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.FieldVector;

/**
 * The Arrow memory of one call of a user function. Arrow's allocators report a leak but cannot mend
 * it, so the function gets a stand-in that notes every buffer. Whatever it leaves open, say by
 * throwing halfway, is then freed.
 */
final class CallMemory implements AutoCloseable {
  private final Queue<FieldVector> vectors = new ConcurrentLinkedQueue<>();
  private final Queue<ArrowBuf> buffers = new ConcurrentLinkedQueue<>();
  private final List<BufferAllocator> allocators = new CopyOnWriteArrayList<>();
  private final BufferAllocator allocator = watched(new RootAllocator());

  BufferAllocator allocator() {
    return allocator;
  }

  /** Has the vector closed with the rest, wherever its memory came from. */
  FieldVector own(FieldVector vector) {
    vectors.add(vector);
    return vector;
  }

  @Override
  public void close() {
    try {
      vectors.forEach(FieldVector::close);
    } finally {
      for (ArrowBuf buffer : buffers) {
        if (buffer.capacity() > 0 && buffer.refCnt() > 0) {
          buffer.getReferenceManager().release(buffer.refCnt());
        }
      }
      allocators.reversed().forEach(BufferAllocator::close);
    }
  }

  private BufferAllocator watched(BufferAllocator real) {
    allocators.add(real);
    return (BufferAllocator)
        Proxy.newProxyInstance(
            BufferAllocator.class.getClassLoader(),
            new Class<?>[] {BufferAllocator.class},
            (_, method, arguments) -> {
              Object made;
              try {
                made = method.invoke(real, arguments);
              } catch (InvocationTargetException e) {
                throw Objects.requireNonNullElse(e.getCause(), e);
              }
              if (made instanceof ArrowBuf buffer) {
                buffers.add(buffer);
              }
              return made instanceof BufferAllocator child
                      && method.getName().equals("newChildAllocator")
                  ? watched(child)
                  : made;
            });
  }
}
