package dev.dovetail.exec.format.json;

import dev.dovetail.core.error.ErrorCode;
import dev.dovetail.exec.format.FileErrors;
import dev.dovetail.exec.format.text.TextInput;
import dev.dovetail.exec.format.text.TextSplit;
import dev.dovetail.exec.kernel.JsonText;
import dev.dovetail.exec.memory.MemoryAccount;
import java.io.Closeable;
import java.io.IOException;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.nio.file.Path;
import java.util.Iterator;
import java.util.Objects;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Cuts a file into blocks of whole records, for threads to parse. */
final class JsonBlocks implements Iterator<JsonBlocks.Block>, Closeable {
  private static final int BLOCK_BYTES = 1 << 19;
  private static final int MAX_RECORD_BYTES = 256 << 20;

  /** Where a block lies. In an array, each block but the first starts at a comma. */
  record Place(TextSplit split, boolean inArray, boolean isLast) {}

  /** The bytes have room for one more after the split's length. */
  record Block(Place place, byte[] bytes) {}

  private final Path path;
  private final TextInput input;
  private final boolean headOnly;
  private final MemoryAccount memory;
  private final Queue<byte[]> spareBuffers = new ConcurrentLinkedQueue<>();
  private byte[] bytes = {};
  private int length;
  private long offset;
  private long line = 1;
  private boolean inArray;
  private boolean atEnd;

  JsonBlocks(Path path, @Nullable Charset encoding, boolean headOnly, MemoryAccount memory)
      throws IOException {
    this.headOnly = headOnly;
    this.path = path;
    this.input = TextInput.open(path, encoding);
    this.memory = memory;
  }

  TextInput input() {
    return input;
  }

  /** Lets a block's array be used again. Any thread may call it. */
  void recycle(Block block) {
    spareBuffers.add(block.bytes());
  }

  @Override
  public boolean hasNext() {
    return !atEnd && !(headOnly && offset > 0);
  }

  @Override
  public Block next() {
    int end = 0;
    while (end == 0 && !atEnd) {
      fill();
      end = atEnd ? length : inArray ? 0 : lastLineBetweenObjects();
      end = end > 0 ? end : lastRecordStart();
    }
    Block block =
        new Block(new Place(TextSplit.of(bytes, 0, end, offset, line), inArray, atEnd), bytes);
    line += lineBreaks(bytes, end);
    offset += end;
    length -= end;
    bytes = memory.grow(Objects.requireNonNullElse(spareBuffers.poll(), new byte[0]), length);
    System.arraycopy(block.bytes(), end, bytes, 0, length);
    return block;
  }

  static int lineBreaks(byte[] bytes, int end) {
    int count = 0;
    for (int at = 0; at < end; at++) {
      count += ((bytes[at] ^ '\n') & 0xFF) - 1 >>> 31;
    }
    return count;
  }

  private void fill() {
    if (length >= MAX_RECORD_BYTES) {
      throw FileErrors.atLine(
          ErrorCode.BAD_FILE, path, line, "a record is longer than 256 MB, or is never closed");
    }
    // A long record is searched again after each read, so the reads double.
    int wanted = Math.max(BLOCK_BYTES, 2 * length) - length;
    bytes = memory.grow(bytes, length + wanted + 1L);
    try {
      int count = input.bytes().readNBytes(bytes, length, wanted);
      length += count;
      atEnd = count < wanted;
    } catch (CharacterCodingException e) {
      throw FileErrors.bad(
          path, "has bytes that are not valid in its encoding, at or after line " + line);
    } catch (IOException e) {
      throw FileErrors.io("read", path, e);
    }
    if (offset == 0) {
      inArray =
          IntStream.range(0, length).map(at -> bytes[at]).filter(b -> b > ' ').findFirst().orElse(0)
              == '[';
    }
  }

  /**
   * A short cut for JSON Lines; 0 if it finds nothing. No string holds a line break, and nested
   * objects have a comma between them. So a line break between two braces lies between records.
   */
  private int lastLineBetweenObjects() {
    for (int at = length - 1; at > 2; at--) {
      if (bytes[at] == '{'
          && bytes[at - 1] == '\n'
          && bytes[bytes[at - 2] == '\r' ? at - 3 : at - 2] == '}') {
        return at;
      }
    }
    return 0;
  }

  /** The first place between two objects, where a block would start if they are records; or -1. */
  static int firstGapBetweenObjects(byte[] bytes, int length, boolean inArray) {
    for (int at = 0; at < length; at++) {
      if (bytes[at] == '}') {
        int gap = skipSpaces(bytes, at + 1, length);
        boolean comma = gap < length && bytes[gap] == ',';
        int next = comma ? skipSpaces(bytes, gap + 1, length) : gap;
        if (comma == inArray && next < length && bytes[next] == '{') {
          return gap;
        }
      }
    }
    return -1;
  }

  private static int skipSpaces(byte[] bytes, int from, int to) {
    int at = from;
    while (at < to && bytes[at] <= ' ') {
      at++;
    }
    return at;
  }

  /** The general way, which follows strings and brackets from the block's start. */
  private int lastRecordStart() {
    int depth = inArray && offset == 0 ? -1 : 0;
    int last = 0;
    for (int at = 0; at < length; at++) {
      byte b = bytes[at];
      if (depth == 0 && (inArray ? b == ',' : b == '{' || b == '\n')) {
        last = at;
      }
      switch (b) {
        case '"' -> at = JsonText.endOfString(bytes, at, length) - 1;
        case '{', '[' -> depth++;
        case '}', ']' -> depth--;
        default -> {}
      }
    }
    return last;
  }

  @Override
  public void close() throws IOException {
    input.bytes().close();
  }
}
