package dev.dovetail.exec.kernel;

import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.stream.Stream;
import jdk.incubator.vector.ByteVector;
import jdk.incubator.vector.VectorSpecies;

/** {@link ByteSearch} on the Vector API. */
final class SimdByteSearch {
  private static final VectorSpecies<Byte> SPECIES =
      ByteVector.SPECIES_PREFERRED.length() > Long.SIZE
          ? ByteVector.SPECIES_512
          : ByteVector.SPECIES_PREFERRED;

  private SimdByteSearch() {}

  /** Hits, near misses and misses, at every alignment. */
  static List<Runnable> exercises() {
    byte[] text =
        "a needle in a haystack of many long straws, and a noodle in a bowl of soup; "
            .repeat(9)
            .getBytes(StandardCharsets.UTF_8);
    byte[][] needles =
        Stream.of("bowl", "nooxle", "stacks", "absent")
            .map(needle -> needle.getBytes(StandardCharsets.UTF_8))
            .toArray(byte[][]::new);
    return List.of(() -> {
      for (int i = 0; i < 100; i++) {
        indexOf(text, i, 5 * i, needles[i % needles.length]);
      }
    });
  }

  static int indexOf(byte[] bytes, int from, int to, byte[] needle) {
    int last = needle.length - 1;
    int middle = last / 2;
    int limit = to - last;
    for (int block = from; block < limit; block += SPECIES.length()) {
      long hits =
          ByteVector.fromArray(SPECIES, bytes, block)
              .eq(needle[0])
              .and(ByteVector.fromArray(SPECIES, bytes, block + middle).eq(needle[middle]))
              .and(ByteVector.fromArray(SPECIES, bytes, block + last).eq(needle[last]))
              .toLong();
      for (; hits != 0; hits &= hits - 1) {
        int start = block + Long.numberOfTrailingZeros(hits);
        if (start < limit && ByteSearch.isAt(bytes, start, needle)) {
          return start;
        }
      }
    }
    return -1;
  }
}
