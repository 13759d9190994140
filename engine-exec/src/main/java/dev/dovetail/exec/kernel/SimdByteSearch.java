package dev.dovetail.exec.kernel;

import dev.dovetail.core.error.Cancellation;
import dev.dovetail.exec.vector.StringPool;
import java.nio.charset.StandardCharsets;
import java.util.List;
import jdk.incubator.vector.ByteVector;
import jdk.incubator.vector.VectorSpecies;

/** {@link ByteSearch} on the Vector API. */
final class SimdByteSearch {
  private static final VectorSpecies<Byte> SPECIES =
      ByteVector.SPECIES_PREFERRED.length() > Long.SIZE
          ? ByteVector.SPECIES_512
          : ByteVector.SPECIES_PREFERRED;

  private SimdByteSearch() {}

  /** A near miss, a miss, a hit past the end and a hit. */
  static List<SimdGate.Exercise> exercises() {
    byte[] text =
        ("a noodle" + " ".repeat(120) + "a needle" + " ".repeat(StringPool.PADDING + 8))
            .getBytes(StandardCharsets.UTF_8);
    byte[] needle = "a needle".getBytes(StandardCharsets.UTF_8);
    byte[] nearMiss = "a xoodle".getBytes(StandardCharsets.UTF_8);
    Cancellation never = new Cancellation();
    return List.of(rows -> {
      indexOf(text, 0, rows ? 8 : 0, nearMiss, never);
      indexOf(text, 1, rows ? 135 : 0, needle, never);
      indexOf(text, 128, rows ? 136 : 0, needle, never);
    });
  }

  static int indexOf(byte[] bytes, int from, int to, byte[] needle, Cancellation cancellation) {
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
        if (start < limit && ByteSearch.isAt(bytes, start, needle, cancellation)) {
          return start;
        }
      }
    }
    return -1;
  }
}
