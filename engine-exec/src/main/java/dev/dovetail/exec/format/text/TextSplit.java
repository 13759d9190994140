package dev.dovetail.exec.format.text;

import java.util.zip.CRC32C;

/**
 * Whole records of a file, where the first pass found them, so that any thread can read them again.
 *
 * @param offset counted in the bytes that {@link TextInput} gives
 * @param checksum shows whether the bytes are still those from which the types were inferred
 */
public record TextSplit(long offset, int length, long firstLine, int checksum) {
  public static TextSplit of(byte[] bytes, int from, int to, long offset, long firstLine) {
    return new TextSplit(offset, to - from, firstLine, checksum(bytes, from, to));
  }

  boolean matches(byte[] bytes) {
    return checksum == checksum(bytes, 0, length);
  }

  private static int checksum(byte[] bytes, int from, int to) {
    CRC32C crc = new CRC32C();
    crc.update(bytes, from, to - from);
    return (int) crc.getValue();
  }
}
