package dev.dovetail.exec.format.csv.parse;

import dev.dovetail.core.error.ErrorCode;
import dev.dovetail.exec.format.FileErrors;
import dev.dovetail.exec.format.FileOptions;
import dev.dovetail.exec.format.text.TextInput;
import dev.dovetail.exec.format.text.TextSplit;
import dev.dovetail.exec.memory.MemoryAccount;
import dev.dovetail.exec.memory.MemoryPool;
import dev.dovetail.exec.storage.Chunk;
import dev.dovetail.exec.task.Workers;
import java.io.IOException;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.jspecify.annotations.Nullable;

/**
 * Cuts a file into blocks of whole records, for threads to parse. This is the one serial step of a
 * load, because whether a line break ends a record depends on every quote before it. It therefore
 * looks at nothing but quotes and line breaks.
 */
public final class BlockReader implements AutoCloseable {
  private static final int READ_BYTES = 1 << 17;
  private static final int FULL_BLOCK_BYTES = 24 << 20;
  private static final int SPLIT_BYTES = 1 << 19;
  private static final int MAX_RECORD_BYTES = 128 << 20;

  private final Path file;
  private final Syntax syntax;
  private final TextInput input;
  private final TextDecoder decoder;
  private final MemoryAccount memory;
  private final int blockBytes;
  private final List<TextSplit> splits = new ArrayList<>();
  private final Queue<byte[]> spareBuffers = new ConcurrentLinkedQueue<>();

  /** Holds {@code length} bytes of the file, then a line break that stops every search. */
  private byte[] bytes = {};

  private int length;

  /** Where in the file {@code bytes} starts. */
  private long offset;

  private boolean atEnd;
  private long line = 1;

  /** The lines that the last record found spans. */
  private int recordLines;

  public BlockReader(Path file, Syntax syntax, FileOptions options, MemoryAccount memory) {
    this(file, syntax, options, memory, FULL_BLOCK_BYTES);
  }

  public BlockReader(
      Path file, Syntax syntax, FileOptions options, MemoryAccount memory, int blockBytes) {
    this.blockBytes = blockBytes;
    this.file = file;
    this.syntax = syntax;
    this.memory = memory;
    try {
      this.input = TextInput.open(file, options.encoding());
      this.decoder = new TextDecoder(file, input.declared());
    } catch (IOException e) {
      throw FileErrors.io("read", file, e);
    }
  }

  /** The largest block of which each thread can hold one, with the buffers' room to grow. */
  public static int blockBytes(MemoryPool pool, Workers workers) {
    return Math.clamp(pool.free() / (4L * (workers.threads() + 2)), READ_BYTES, FULL_BLOCK_BYTES);
  }

  /** The blocks cut since the last call, divided into splits that fit a processor's cache. */
  List<TextSplit> takeSplits() {
    List<TextSplit> taken = List.copyOf(splits);
    splits.clear();
    return taken;
  }

  TextInput input() {
    return input;
  }

  /** Each block must go through this before it is scanned. */
  public TextDecoder decoder() {
    return decoder;
  }

  /** Drops lines above the table, in which quotes mean nothing. */
  public void skipLines(long count) {
    Syntax lines = Syntax.lines(Syntax.NONE);
    for (TextBlock skipped;
        line <= count
            && (skipped = next((int) Math.min(Chunk.MAX_ROWS, count + 1 - line), lines))
                != null; ) {
      recycle(skipped);
    }
  }

  /** Up to so many records, or null after the last. */
  public @Nullable TextBlock next(int maxRecords) {
    return next(maxRecords, syntax);
  }

  /** Lets a block's array be used again. Any thread may call it. */
  public void recycle(TextBlock block) {
    spareBuffers.add(block.bytes());
  }

  private @Nullable TextBlock next(int maxRecords, Syntax rules) {
    long firstLine = line;
    int end = 0;
    int splitStart = 0;
    long splitLine = line;
    for (int records = 0; records < maxRecords && end < blockBytes && !(atEnd && end == length); ) {
      int next = end == length ? -1 : endOfRecord(end, rules);
      if (next >= 0) {
        if (end - splitStart >= Math.min(SPLIT_BYTES, blockBytes)) {
          splits.add(TextSplit.of(bytes, splitStart, end, offset + splitStart, splitLine));
          splitStart = end;
          splitLine = line;
        }
        records += rules.startsComment(bytes, end) ? 0 : 1;
        end = next;
        line += recordLines;
      } else if (!atEnd && length - end <= MAX_RECORD_BYTES) {
        // A long record is searched again after each read, so the reads double.
        fill(Math.max(READ_BYTES, length - end));
      } else if (end > 0) {
        break; // An error in an earlier record comes first.
      } else {
        throw FileErrors.atLine(
            ErrorCode.BAD_FILE,
            file,
            line,
            (atEnd
                    ? "a quote is never closed"
                    : "a row is longer than 128 MB, or a quote is never closed")
                + "; if quotes are plain data here, add QUOTE ''");
      }
    }
    if (end == 0) {
      return null;
    }
    splits.add(TextSplit.of(bytes, splitStart, end, offset + splitStart, splitLine));
    return cut(end, firstLine);
  }

  private TextBlock cut(int end, long firstLine) {
    TextBlock block = new TextBlock(bytes, end, firstLine);
    length -= end;
    offset += end;
    bytes =
        memory.grow(
            Objects.requireNonNullElse(spareBuffers.poll(), new byte[0]),
            length + TextBlock.PADDING);
    System.arraycopy(block.bytes(), end, bytes, 0, length);
    bytes[length] = '\n';
    // A CR that ends the block must not seem to pair with a byte of the next.
    block.bytes()[end] = 0;
    return block;
  }

  /** Where the record after this one starts, or -1 if that is not known without reading more. */
  private int endOfRecord(int start, Syntax rules) {
    recordLines = 1;
    byte quote = rules.startsComment(bytes, start) ? Syntax.NONE : rules.quote();
    int at = start;
    while (true) {
      at = Syntax.findBreakOr(quote, bytes, at);
      if (at >= length) {
        return -1;
      }
      if (Syntax.isBreak(bytes[at])) {
        if (at + 1 == length) {
          return atEnd || bytes[at] == '\n' ? length : -1;
        }
        return Syntax.endsLine(bytes, at) ? at + 1 : at + 2;
      }
      at = startsField(at, start) ? afterClosingQuote(at + 1) : at + 1;
    }
  }

  private boolean startsField(int quoteAt, int recordStart) {
    int at = quoteAt;
    while (at > recordStart && bytes[at - 1] == ' ' && syntax.delimiter() != ' ') {
      at--;
    }
    return at == recordStart || bytes[at - 1] == syntax.delimiter();
  }

  private int afterClosingQuote(int from) {
    for (int at = from; at < length; at++) {
      if (syntax.escapesNext(bytes, at)) {
        at++;
      } else if (bytes[at] == syntax.quote()) {
        return at + 1;
      } else if (Syntax.endsLine(bytes, at)) {
        recordLines++;
      }
    }
    return length;
  }

  private void fill(int wanted) {
    bytes = memory.grow(bytes, (long) length + wanted + TextBlock.PADDING);
    try {
      int count = input.bytes().readNBytes(bytes, length, wanted);
      length += count;
      atEnd = count < wanted;
    } catch (CharacterCodingException e) {
      throw FileErrors.bad(
          file, "has bytes that are not valid in its encoding, at or after line " + line);
    } catch (IOException e) {
      throw FileErrors.io("read", file, e);
    }
    if (atEnd && length > 0 && !Syntax.isBreak(bytes[length - 1])) {
      bytes[length++] = '\n';
    }
    bytes[length] = '\n';
  }

  @Override
  public void close() {
    try {
      input.bytes().close();
    } catch (IOException e) {
      throw FileErrors.io("read", file, e);
    }
  }
}
