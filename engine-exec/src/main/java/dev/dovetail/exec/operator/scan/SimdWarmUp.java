package dev.dovetail.exec.operator.scan;

import com.sun.management.ThreadMXBean;
import dev.dovetail.exec.hash.KeyBitmap;
import dev.dovetail.exec.kernel.Simd;
import dev.dovetail.exec.pipeline.Workers;
import java.lang.foreign.MemorySegment;
import java.lang.management.ManagementFactory;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;

/**
 * Decides when scans switch to {@link SimdMasks}. Until the JIT compiler's last tier has compiled
 * it, Vector API code makes an object of every vector and is a hundred times slower than scalar
 * code. So once a process has scanned enough for it to matter, a background thread runs each loop
 * until it stops allocating, and only then do scans use them. If that never happens, they never do.
 */
final class SimdWarmUp {
  private static final long ROWS_BEFORE_WARMING = 20_000_000;
  private static final int WORDS = 64;
  private static final Duration PATIENCE = Duration.ofSeconds(10);

  private static final AtomicLong ROWS_SCANNED = new AtomicLong();
  private static volatile boolean ready;

  private SimdWarmUp() {}

  /** Whether to use the vector loops for so many rows, which count towards starting the warm-up. */
  static boolean isReadyFor(int rows) {
    if (ready) {
      return true;
    }
    long before = ROWS_SCANNED.getAndAdd(rows);
    if (before < ROWS_BEFORE_WARMING && before + rows >= ROWS_BEFORE_WARMING) {
      Workers.inBackground(
          () -> ready = Simd.isAvailable() && SimdMasks.suitsThisProcessor() && warmAll());
    }
    return false;
  }

  private static boolean warmAll() {
    long[] mask = new long[WORDS];
    int[] rows = new int[WORDS * Long.SIZE + RowMasks.OVERRUN];
    // The kind of segment that stored columns have; any other would be compiled for instead.
    MemorySegment data =
        MemorySegment.ofBuffer(ByteBuffer.allocateDirect(WORDS * Long.SIZE * Integer.BYTES));
    // Half the words ascend and half are scattered, so that both ways of looking up are compiled.
    int[] keys =
        IntStream.range(0, WORDS * Long.SIZE)
            .map(row -> row % 128 < 64 ? row : row * 613 % 5000)
            .toArray();
    int[] bitmap = new int[4096 / Integer.SIZE + 1 + KeyBitmap.PADDING_WORDS];
    return warm(() -> SimdMasks.inBitmap(keys, WORDS, bitmap, 0, 4096, rows, mask, 0))
        && warm(() -> SimdMasks.between(data, 1, -1, 1, 0, WORDS, mask))
        && warm(() -> SimdMasks.between(data, 2, -1, 1, 0, WORDS, mask))
        && warm(() -> SimdMasks.between(data, 4, -1, 1, 0, WORDS, mask))
        && warm(() -> SimdMasks.shortsAtLeast(data, data, 0, 0, WORDS, mask))
        && warm(() -> SimdMasks.list(mask, 0, WORDS, rows));
  }

  private static boolean warm(Runnable loop) {
    if (!(ManagementFactory.getThreadMXBean() instanceof ThreadMXBean thread)) {
      return false;
    }
    long deadline = System.nanoTime() + PATIENCE.toNanos();
    for (int run = 0; System.nanoTime() < deadline; run++) {
      long before = thread.getCurrentThreadAllocatedBytes();
      loop.run();
      if (before >= 0 && thread.getCurrentThreadAllocatedBytes() == before) {
        return true;
      }
      if (run > 700) {
        // By now the compiler has been asked; leave it the processor.
        LockSupport.parkNanos(200_000);
      }
    }
    return false;
  }
}
