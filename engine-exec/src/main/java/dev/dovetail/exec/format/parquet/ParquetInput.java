package dev.dovetail.exec.format.parquet;

import dev.dovetail.exec.format.FileErrors;
import dev.dovetail.exec.format.FileStamp;
import dev.dovetail.exec.memory.MemoryAccount;
import dev.hardwood.InputFile;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;

/**
 * An open file, for one thread. Ranges are copied to one buffer rather than mapped, so they count
 * against the memory limit, and each is valid only until the next is read.
 */
final class ParquetInput implements InputFile {
  private final FileStamp stamp;
  private final FileChannel channel;
  private final MemoryAccount memory;
  private ByteBuffer buffer = ByteBuffer.allocate(0);
  private int unpackedBytes;

  ParquetInput(FileStamp stamp, MemoryAccount memory) throws IOException {
    this.stamp = stamp;
    this.channel = FileChannel.open(stamp.path());
    this.memory = memory;
  }

  @Override
  public ByteBuffer readRange(long offset, int length) throws IOException {
    if (offset < 0 || length <= 0 || offset > stamp.size() - length) {
      throw new IOException("a page or the footer lies outside the file");
    }
    if (length > buffer.capacity()) {
      int capacity =
          Math.max(length, (int) Math.min(Integer.MAX_VALUE - 8, buffer.capacity() * 3L / 2));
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

  /** Counts the buffer into which Hardwood unpacks this thread's pages. */
  void reserveToUnpack(int bytes) {
    if (bytes > unpackedBytes) {
      memory.reserve(bytes - unpackedBytes);
      unpackedBytes = bytes;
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
