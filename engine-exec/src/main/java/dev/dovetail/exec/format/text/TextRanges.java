package dev.dovetail.exec.format.text;

import dev.dovetail.exec.format.FileErrors;
import dev.dovetail.exec.format.FileStamp;
import dev.dovetail.exec.format.Guess;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.util.function.IntFunction;

/**
 * Divides the rest of a text file into splits without reading it. Each split starts at the first
 * place after a fixed offset that looks like the start of a record. That place may really lie
 * inside a quoted field or a nested value. The split before it then ends in the middle of a record,
 * and fails to parse, so the places are proved right once all splits have been parsed.
 */
public final class TextRanges {
  private static final int SPLIT_BYTES = 1 << 19;
  private static final int USUAL_RECORD_BYTES = 1 << 12;

  /** Finds a place that looks like the start of a record. */
  public interface Boundary {
    /** The first such place, or -1. */
    int findIn(byte[] bytes, int length);
  }

  private final FileStamp stamp;
  private final TextSplit head;
  private final long start;
  private final Boundary boundary;

  /** The ranges after {@code head}, the first split of a file that is {@code seekable}. */
  public TextRanges(TextInput file, TextSplit head, Boundary boundary) {
    this.stamp = file.stamp();
    this.head = head;
    this.start =
        file.seekable() ? file.markBytes() + head.offset() + head.length() : Long.MAX_VALUE;
    this.boundary = boundary;
  }

  /** The last range takes what is left over, so it is never much shorter than the others. */
  public int count() {
    return start >= stamp.size() ? 0 : (int) Math.max(1, (stamp.size() - start) / SPLIT_BYTES);
  }

  /** A record takes at least one byte. */
  public Guess guess(long headRows) {
    return new Guess(headRows, Math.max(headRows, stamp.size()), start != Long.MAX_VALUE);
  }

  /** It assumes that all records are as long as the first ones. */
  public long estimateRows(long headRows) {
    return headRows + Math.max(0, stamp.size() - start) * Math.max(1, headRows) / head.length();
  }

  /** Reads one range into an array from {@code buffers}, and returns its length. */
  public int read(int index, IntFunction<byte[]> buffers) throws IOException {
    try (FileChannel channel = FileChannel.open(stamp.path())) {
      long from = startOf(index, channel);
      int length = (int) (startOf(index + 1, channel) - from);
      readFully(channel, from, buffers.apply(length), length);
      stamp.checkUnchanged();
      return length;
    }
  }

  private long startOf(int index, FileChannel channel) throws IOException {
    if (index == 0 || index == count()) {
      return index == 0 ? start : stamp.size();
    }
    long offset = start + (long) index * SPLIT_BYTES;
    for (int length = USUAL_RECORD_BYTES; length < SPLIT_BYTES; length *= 4) {
      byte[] bytes = new byte[length];
      readFully(channel, offset, bytes, length);
      int found = boundary.findIn(bytes, length);
      if (found >= 0) {
        return offset + found;
      }
    }
    throw Guess.failed();
  }

  private void readFully(FileChannel channel, long offset, byte[] bytes, int length)
      throws IOException {
    for (ByteBuffer buffer = ByteBuffer.wrap(bytes, 0, length); buffer.hasRemaining(); ) {
      if (channel.read(buffer, offset + buffer.position()) < 0) {
        throw FileErrors.changed(stamp.path());
      }
    }
  }
}
