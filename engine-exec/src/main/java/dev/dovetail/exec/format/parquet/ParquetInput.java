package dev.dovetail.exec.format.parquet;

import dev.dovetail.exec.format.FileErrors;
import dev.dovetail.exec.format.FileStamp;
import dev.dovetail.exec.memory.MemoryAccount;
import dev.hardwood.InputFile;
import dev.hardwood.internal.compression.DecompressorFactory;
import dev.hardwood.metadata.CompressionCodec;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import org.xerial.snappy.Snappy;

/**
 * An open file, for one thread. Ranges are copied to one buffer rather than mapped, so they count
 * against the memory limit, and each is valid only until the next is read.
 */
final class ParquetInput implements InputFile {
  private static final DecompressorFactory CODECS = new DecompressorFactory(null);

  private final FileStamp stamp;
  private final FileChannel channel;
  private final MemoryAccount memory;
  private ByteBuffer buffer = ByteBuffer.allocate(0);
  private int unpackedBytes;
  private byte[] packedCopy = {};

  ParquetInput(FileStamp stamp, MemoryAccount memory) throws IOException {
    this.stamp = stamp;
    this.channel = FileChannel.open(stamp.path());
    this.memory = memory;
  }

  @Override
  public ByteBuffer readRange(long offset, int length) throws IOException {
    if (offset < 0 || length < 0 || offset > stamp.size() - length) {
      throw new IOException("a page or the footer lies outside the file");
    }
    if (length > buffer.capacity() - Long.BYTES) {
      int capacity =
          Math.max(
              Math.addExact(length, Long.BYTES),
              (int) Math.min(Integer.MAX_VALUE - 8, buffer.capacity() * 3L / 2));
      memory.reserve(capacity - buffer.capacity());
      // The native codecs would copy a buffer that is on the heap.
      buffer = ByteBuffer.allocateDirect(capacity);
    }
    buffer.clear().limit(length);
    while (buffer.hasRemaining()) {
      if (channel.read(buffer, offset + buffer.position()) < 0) {
        throw FileErrors.changed(stamp.path());
      }
    }
    return buffer.slice(0, length);
  }

  /** Unpacks the rest of the range last read into {@code out[from, from + length)}. */
  void unpack(
      CompressionCodec codec, boolean isText, ByteBuffer packed, byte[] out, int from, int length)
      throws IOException {
    int packedLength = packed.remaining();
    if (codec == CompressionCodec.SNAPPY && !isText) {
      ByteBuffer padded = buffer.clear().slice(packed.position(), packedLength + Long.BYTES);
      SnappyNumbers.unpack(padded, packedLength, out, from, length);
      return;
    }
    Codecs.load(codec);
    if (codec == CompressionCodec.UNCOMPRESSED) {
      packed.get(out, from, length);
    } else if (codec == CompressionCodec.SNAPPY) {
      // Hardwood would copy the result twice, and let a corrupt length overrun its buffer.
      packedCopy = memory.grow(packedCopy, packedLength);
      packed.get(packedCopy, 0, packedLength);
      if (Snappy.uncompressedLength(packedCopy, 0, packedLength) != length) {
        throw new IOException("a page does not unpack to the size that it claims");
      }
      Snappy.uncompress(packedCopy, 0, packedLength, out, from);
    } else {
      // Hardwood unpacks into a buffer that it keeps for this thread.
      memory.reserve(Math.max(0, length - unpackedBytes));
      unpackedBytes = Math.max(unpackedBytes, length);
      System.arraycopy(
          CODECS.getDecompressor(codec).decompress(packed.slice(), length), 0, out, from, length);
    }
  }

  @Override
  public void open() {}

  @Override
  public long length() {
    return stamp.size();
  }

  @Override
  public String name() {
    return String.valueOf(stamp.path().getFileName());
  }

  @Override
  public void close() throws IOException {
    channel.close();
  }
}
