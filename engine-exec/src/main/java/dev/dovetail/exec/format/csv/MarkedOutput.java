package dev.dovetail.exec.format.csv;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Puts a header above the rows of a file, with the {@link ExactMark} if they need it. That is known
 * only after the last row, so the rows are held back. A file that is too large to hold gets the
 * mark in any case, which does no harm.
 */
final class MarkedOutput extends OutputStream {
  private static final int MOST_HELD_BYTES = 16 << 20;

  private final OutputStream file;
  private final byte[] plainHeader;
  private final byte[] markedHeader;
  private final Predicate<byte[]> needsMark;
  private @Nullable ByteArrayOutputStream held;

  /** {@code needsMark} is shown the whole text under the plain header. */
  MarkedOutput(
      OutputStream file, byte[] plainHeader, byte[] markedHeader, Predicate<byte[]> needsMark) {
    this.file = file;
    this.plainHeader = plainHeader;
    this.markedHeader = markedHeader;
    this.needsMark = needsMark;
    this.held = new ByteArrayOutputStream();
    held.writeBytes(plainHeader);
  }

  @Override
  public void write(int oneByte) throws IOException {
    write(new byte[] {(byte) oneByte});
  }

  @Override
  public void write(byte[] bytes, int from, int length) throws IOException {
    if (held != null && length > MOST_HELD_BYTES - held.size()) {
      release(_ -> true);
    }
    (held != null ? held : file).write(bytes, from, length);
  }

  private void release(Predicate<byte[]> isMarked) throws IOException {
    if (held != null) {
      byte[] text = held.toByteArray();
      held = null;
      file.write(isMarked.test(text) ? markedHeader : plainHeader);
      file.write(text, plainHeader.length, text.length - plainHeader.length);
    }
  }

  @Override
  public void close() throws IOException {
    try (file) {
      release(needsMark);
    }
  }
}
