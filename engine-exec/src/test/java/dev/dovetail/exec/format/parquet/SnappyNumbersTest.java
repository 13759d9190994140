package dev.dovetail.exec.format.parquet;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.xerial.snappy.Snappy;

class SnappyNumbersTest {
  private static byte[] unpack(byte[] packed, int length) throws IOException {
    byte[] out = new byte[3 + length + Long.BYTES];
    ByteBuffer padded = ByteBuffer.wrap(Arrays.copyOf(packed, packed.length + Long.BYTES));
    SnappyNumbers.unpack(padded, packed.length, out, 3, length);
    return Arrays.copyOfRange(out, 3, 3 + length);
  }

  @Test
  void itUnpacksWhatTheLibraryPacks() throws IOException {
    Random random = new Random(1);
    for (int trial = 0; trial < 300; trial++) {
      byte[] bytes = new byte[random.nextInt(1 << random.nextInt(18))];
      random.nextBytes(bytes);
      for (int at = 1; at < bytes.length; at += random.nextInt(1 << random.nextInt(10))) {
        int offset = 1 + random.nextInt(Math.min(at, 1 << random.nextInt(16)));
        for (int end = Math.min(bytes.length, at + random.nextInt(90)); at < end; at++) {
          bytes[at] = bytes[at - offset];
        }
      }
      assertThat(unpack(Snappy.compress(bytes), bytes.length)).isEqualTo(bytes);
    }
  }

  @Test
  void damagedInputFailsOrGivesWhatTheLibraryGives() throws IOException {
    Random random = new Random(2);
    ByteBuffer numbers = ByteBuffer.allocate(800);
    while (numbers.hasRemaining()) {
      numbers.putLong(random.nextInt(1 << random.nextInt(20)));
    }
    byte[] sound = Snappy.compress(numbers.array());
    int unpacked = 0;
    for (int trial = 0; trial < 3000; trial++) {
      // The first two bytes are the length, which is taken from the page's header instead.
      byte[] packed = sound.clone();
      packed[random.nextInt(2, packed.length)] = (byte) random.nextInt();
      if (Snappy.isValidCompressedBuffer(packed)) {
        assertThat(unpack(packed, numbers.capacity())).isEqualTo(Snappy.uncompress(packed));
        unpacked++;
      } else {
        assertThatThrownBy(() -> unpack(packed, numbers.capacity()))
            .isInstanceOfAny(IOException.class, IndexOutOfBoundsException.class);
      }
    }
    assertThat(unpacked).isBetween(100, 2900);
  }

  /** The library never writes offsets of four bytes. */
  @Test
  void offsetsMayBeLongButMustLieWithinThePage() throws IOException {
    assertThat(unpack(new byte[] {5, 4, 7, 8, 11, 2, 0, 0, 0}, 5)).containsExactly(7, 8, 7, 8, 7);
    for (byte offset : new byte[] {0, 3}) {
      assertThatThrownBy(() -> unpack(new byte[] {5, 4, 7, 8, 11, offset, 0, 0, 0}, 5))
          .hasMessageContaining("before its start");
    }
    assertThatThrownBy(() -> unpack(new byte[] {5, 4, 7, 8}, 5)).hasMessageContaining("size");
  }
}
