package dev.dovetail.exec.kernel;

import java.nio.charset.StandardCharsets;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;

/**
 * Decides when {@link ByteSearch} may use the Vector API. Until the JIT compiler has optimized it,
 * vector code is hundreds of times slower than its scalar twin. So the first large search starts a
 * background thread that exercises it, and queries switch over only once it has won a race.
 */
final class SearchWarmUp {
  private static final int LARGE_SEARCH_BYTES = 16_384;
  private static final int MOST_RACES = 500;
  private static final int SEARCHES_PER_RACE = 200;
  private static final AtomicBoolean STARTED = new AtomicBoolean();

  private static volatile boolean ready;

  private SearchWarmUp() {}

  static boolean isSimdReady(int bytesToSearch) {
    if (!ready
        && bytesToSearch >= LARGE_SEARCH_BYTES
        && !STARTED.get()
        && !STARTED.getAndSet(true)) {
      Thread.ofPlatform().daemon().name("dovetail-search-warm-up").start(SearchWarmUp::race);
    }
    return ready;
  }

  private static void race() {
    // Hits, near misses and misses, at every alignment, so that no branch is compiled as unused.
    byte[] text =
        utf8(
            "a needle in a haystack of many long straws, and a noodle in a bowl of soup; "
                .repeat(9));
    byte[][] needles = {utf8("bowl"), utf8("nooxle"), utf8("stacks"), utf8("absent")};
    for (int race = 0; race < MOST_RACES && !ready && Simd.isAvailable(); race++) {
      long simdLead = 0;
      for (int i = 0; i < SEARCHES_PER_RACE; i++) {
        byte[] needle = needles[i % needles.length];
        long start = System.nanoTime();
        int scalar = ByteSearch.indexOfByWords(text, i, 3 * i, needle);
        long between = System.nanoTime();
        int simd = SimdByteSearch.indexOf(text, i, 3 * i, needle);
        simdLead += Long.signum((between - start) - (System.nanoTime() - between));
        if (simd != scalar) {
          throw new AssertionError("the vector search disagrees with its scalar twin");
        }
      }
      ready = simdLead > 0;
      if (race >= MOST_RACES / 10) {
        // The compiler has been asked by now, and needs the core more than this thread does.
        LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(10));
      }
    }
  }

  private static byte[] utf8(String text) {
    return text.getBytes(StandardCharsets.UTF_8);
  }
}
