package dev.dovetail.exec.format.text;

import dev.dovetail.exec.format.FileStamp;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.Reader;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Objects;
import java.util.zip.GZIPInputStream;
import org.jspecify.annotations.Nullable;

/**
 * A text file's bytes, unpacked and without a byte-order mark. Encodings that are declared, by an
 * option or a mark, arrive as UTF-8; the caller checks the rest.
 */
public final class TextInput extends InputStream {
  private static final int BUFFER_BYTES = 1 << 16;

  private final Reader characters;
  private final char[] buffer = new char[BUFFER_BYTES + 1];
  private byte[] encoded = {};
  private int taken;

  /**
   * An open file.
   *
   * @param declared if true, its bytes must be UTF-8; if not, they may be
   * @param seekable whether bytes can be skipped without unpacking or converting them
   * @param markBytes the length of the byte-order mark, if the file is seekable
   */
  public record Opened(
      InputStream bytes, FileStamp stamp, boolean declared, boolean seekable, int markBytes) {}

  private TextInput(Reader characters) {
    this.characters = characters;
  }

  public static Opened open(Path file, @Nullable Charset chosen) throws IOException {
    FileStamp stamp = FileStamp.of(file);
    InputStream raw = Files.newInputStream(file);
    try {
      InputStream in = new BufferedInputStream(raw);
      boolean gzipped = peek(in).startsWith("\u001F\u008B");
      if (gzipped) {
        in = new BufferedInputStream(new GZIPInputStream(in, BUFFER_BYTES));
      }
      String start = peek(in);
      if (start.startsWith("\u00EF\u00BB\u00BF")) {
        in.skipNBytes(3);
        return new Opened(in, stamp, true, !gzipped, 3);
      }
      Charset encoding =
          chosen == null || start.matches("(?s)(\u00FF\u00FE|\u00FE\u00FF).*")
              ? wideEncoding(start)
              : chosen;
      if (encoding == null || encoding.equals(StandardCharsets.UTF_8)) {
        return new Opened(in, stamp, encoding != null, !gzipped, 0);
      }
      Charset unmarked = encoding.equals(StandardCharsets.UTF_16) ? wideEncoding(start) : null;
      return new Opened(
          new TextInput(
              new InputStreamReader(
                  in, Objects.requireNonNullElse(unmarked, encoding).newDecoder())),
          stamp,
          true,
          false,
          0);
    } catch (IOException | RuntimeException e) {
      raw.close();
      throw e;
    }
  }

  /** UTF-16 or UTF-32, if there is a mark or every other byte is zero. */
  private static @Nullable Charset wideEncoding(String start) {
    if (start.startsWith("\u00FF\u00FE\0\0") || start.startsWith("\0\0\u00FE\u00FF")) {
      return StandardCharsets.UTF_32;
    }
    if (start.startsWith("\u00FF\u00FE") || start.startsWith("\u00FE\u00FF")) {
      return StandardCharsets.UTF_16;
    }
    if (start.matches("([^\0]\0){2}")) {
      return StandardCharsets.UTF_16LE;
    }
    return start.matches("(\0[^\0]){2}") ? StandardCharsets.UTF_16BE : null;
  }

  private static String peek(InputStream in) throws IOException {
    in.mark(4);
    byte[] start = in.readNBytes(4);
    in.reset();
    return new String(start, StandardCharsets.ISO_8859_1);
  }

  @Override
  public int read(byte[] target, int from, int length) throws IOException {
    if (taken == encoded.length) {
      int count = characters.read(buffer, 0, BUFFER_BYTES);
      if (count < 0) {
        return -1;
      }
      if (Character.isHighSurrogate(buffer[count - 1])) {
        buffer[count++] = (char) characters.read();
      }
      encoded = new String(buffer, 0, count).getBytes(StandardCharsets.UTF_8);
      taken = 0;
    }
    int count = Math.min(length, encoded.length - taken);
    System.arraycopy(encoded, taken, target, from, count);
    taken += count;
    return count;
  }

  @Override
  public int read() throws IOException {
    byte[] one = new byte[1];
    return read(one, 0, 1) < 0 ? -1 : one[0] & 0xFF;
  }

  @Override
  public void close() throws IOException {
    characters.close();
  }
}
