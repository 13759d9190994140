package dev.dovetail.exec.format.text;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_16BE;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.dovetail.exec.format.FileStamp;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.zip.GZIPInputStream;
import org.apache.commons.io.ByteOrderMark;
import org.apache.commons.io.input.BOMInputStream;
import org.apache.commons.io.input.ReaderInputStream;
import org.jspecify.annotations.Nullable;

/**
 * A text file's bytes, unpacked and without a byte-order mark. Encodings that are declared, by an
 * option or a mark, arrive as UTF-8; the caller checks the rest.
 *
 * @param declared if true, the bytes must be UTF-8; if not, they may be
 * @param seekable whether bytes can be skipped without unpacking or converting them
 * @param markBytes the length of the byte-order mark
 */
public record TextInput(
    InputStream bytes, FileStamp stamp, boolean declared, boolean seekable, int markBytes) {
  private static final int BUFFER_BYTES = 1 << 16;

  public static TextInput open(Path file, @Nullable Charset chosen) throws IOException {
    FileStamp stamp = FileStamp.of(file);
    InputStream raw = Files.newInputStream(file);
    try {
      InputStream in = new BufferedInputStream(raw);
      boolean gzipped = peek(in).startsWith("\u001F\u008B");
      if (gzipped) {
        in = new BufferedInputStream(new GZIPInputStream(in, BUFFER_BYTES));
      }
      String start = peek(in);
      BOMInputStream text =
          BOMInputStream.builder()
              .setInputStream(in)
              .setByteOrderMarks(
                  ByteOrderMark.UTF_8,
                  ByteOrderMark.UTF_16LE,
                  ByteOrderMark.UTF_16BE,
                  ByteOrderMark.UTF_32LE,
                  ByteOrderMark.UTF_32BE)
              .get();
      ByteOrderMark mark = text.getBOM();
      Charset encoding =
          mark == null ? unmarked(start, chosen) : Charset.forName(mark.getCharsetName());
      int markBytes = mark == null ? 0 : mark.length();
      return encoding == null || encoding.equals(UTF_8)
          ? new TextInput(text, stamp, encoding != null, !gzipped, markBytes)
          : new TextInput(asUtf8(text, encoding), stamp, true, false, markBytes);
    } catch (IOException | RuntimeException e) {
      raw.close();
      throw e;
    }
  }

  /** UTF-16 needs no mark, since every other byte of a header is zero. */
  private static @Nullable Charset unmarked(String start, @Nullable Charset chosen) {
    if (chosen != null && !chosen.equals(UTF_16)) {
      return chosen;
    }
    return start.matches("([^\0]\0){2}")
        ? UTF_16LE
        : start.matches("(\0[^\0]){2}") ? UTF_16BE : chosen;
  }

  private static InputStream asUtf8(InputStream in, Charset encoding) throws IOException {
    // Given a decoder, a reader reports bad bytes. Given a charset, it would replace them.
    return ReaderInputStream.builder()
        .setReader(new InputStreamReader(in, encoding.newDecoder()))
        .setCharset(UTF_8)
        .setBufferSize(BUFFER_BYTES)
        .get();
  }

  private static String peek(InputStream in) throws IOException {
    in.mark(4);
    byte[] start = in.readNBytes(4);
    in.reset();
    return new String(start, ISO_8859_1);
  }
}
