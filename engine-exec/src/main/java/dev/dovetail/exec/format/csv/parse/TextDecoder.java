package dev.dovetail.exec.format.csv.parse;

import dev.dovetail.core.error.ErrorCode;
import dev.dovetail.exec.arrow.ValueChecks;
import dev.dovetail.exec.format.FileErrors;
import dev.dovetail.exec.kernel.Utf8;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.Arrays;

/**
 * Makes the blocks of one file UTF-8. Text that is not UTF-8 is taken for Windows-1252, which is
 * what spreadsheets write; but a file that also has real UTF-8 is damaged or mixed, and is refused.
 * Thread-safe.
 */
public final class TextDecoder {
  private static final Charset WINDOWS_1252 = Charset.forName("windows-1252");

  private final Path file;
  private final boolean declared;
  private boolean sawUtf8;
  private long firstInvalidLine = Long.MAX_VALUE;

  TextDecoder(Path file, boolean declared) {
    this.file = file;
    this.declared = declared;
  }

  public TextBlock decode(TextBlock block) {
    byte[] bytes = block.bytes();
    if (Utf8.isAscii(bytes, 0, block.length())) {
      return block;
    }
    int invalid = ValueChecks.findInvalidUtf8(bytes, 0, block.length());
    if (invalid < 0) {
      note(true, Long.MAX_VALUE);
      return block;
    }
    // Windows-1252 now and then forms a valid sequence by chance, so the majority decides.
    // General detectors would refuse or misread many more files: see docs/files.md.
    String asUtf8 = new String(bytes, 0, block.length(), StandardCharsets.UTF_8);
    long validLessInvalid = asUtf8.chars().map(c -> c == '\uFFFD' ? -1 : c > 0x7F ? 1 : 0).sum();
    note(validLessInvalid >= 0, block.lineAt(invalid));
    return fromWindows1252(block);
  }

  /** For a part of a file whose blocks have all been through {@link #decode}. */
  TextBlock decodeAgain(TextBlock block) {
    return isUtf8() || Utf8.isAscii(block.bytes(), 0, block.length())
        ? block
        : fromWindows1252(block);
  }

  private synchronized boolean isUtf8() {
    return firstInvalidLine == Long.MAX_VALUE;
  }

  private static TextBlock fromWindows1252(TextBlock block) {
    byte[] utf8 =
        new String(block.bytes(), 0, block.length(), WINDOWS_1252).getBytes(StandardCharsets.UTF_8);
    return new TextBlock(
        Arrays.copyOf(utf8, utf8.length + TextBlock.PADDING), utf8.length, block.firstLine());
  }

  private synchronized void note(boolean isUtf8, long invalidLine) {
    sawUtf8 |= isUtf8;
    firstInvalidLine = Math.min(firstInvalidLine, invalidLine);
    if ((declared || sawUtf8) && firstInvalidLine != Long.MAX_VALUE) {
      throw FileErrors.atLine(
          ErrorCode.BAD_FILE,
          file,
          firstInvalidLine,
          "this line is not valid UTF-8"
              + (declared ? "" : ", though others are")
              + "; repair it, or name the encoding, such as ENCODING 'windows-1252'");
    }
  }
}
