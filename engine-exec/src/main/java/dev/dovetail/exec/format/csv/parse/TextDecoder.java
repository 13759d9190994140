package dev.dovetail.exec.format.csv.parse;

import dev.dovetail.core.error.ErrorCode;
import dev.dovetail.exec.arrow.ValueChecks;
import dev.dovetail.exec.format.FileErrors;
import dev.dovetail.exec.kernel.Utf8;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Makes the blocks of one file UTF-8. If no encoding is declared and the first character outside
 * ASCII is not UTF-8, the file is Windows-1252, which is what spreadsheets write. Thread-safe.
 */
public final class TextDecoder {
  private static final Charset WINDOWS_1252 = Charset.forName("windows-1252");

  private final Path file;
  private final boolean declared;

  /** Null while all text has been ASCII. */
  private volatile @Nullable Charset encoding;

  TextDecoder(Path file, boolean declared) {
    this.file = file;
    this.declared = declared;
    this.encoding = declared ? StandardCharsets.UTF_8 : null;
  }

  /** Is shown the blocks in the file's order, each before it is decoded. */
  void settle(TextBlock block) {
    if (encoding == null && !Utf8.isAscii(block.bytes(), 0, block.length())) {
      int invalid = ValueChecks.findInvalidUtf8(block.bytes(), 0, block.length());
      boolean startsInvalid = invalid >= 0 && Utf8.isAscii(block.bytes(), 0, invalid);
      encoding = startsInvalid ? WINDOWS_1252 : StandardCharsets.UTF_8;
    }
  }

  public TextBlock decode(TextBlock block) {
    byte[] bytes = block.bytes();
    if (Utf8.isAscii(bytes, 0, block.length())) {
      return block;
    }
    if (!WINDOWS_1252.equals(encoding)) {
      refuse(
          block,
          ValueChecks.findInvalidUtf8(bytes, 0, block.length()),
          "is not valid UTF-8" + (declared ? "" : ", though others are"));
      return block;
    }
    refuse(block, findAccentedUtf8(bytes, block.length()), "is UTF-8, though others are not");
    byte[] utf8 =
        new String(bytes, 0, block.length(), WINDOWS_1252).getBytes(StandardCharsets.UTF_8);
    return new TextBlock(
        Arrays.copyOf(utf8, utf8.length + TextBlock.PADDING), utf8.length, block.firstLine());
  }

  /** Where UTF-8 has one of the letters from À to ÿ, which would be garbled as in "Ã©"; or -1. */
  private static int findAccentedUtf8(byte[] bytes, int length) {
    for (int at = 0; at < length - 1; at++) {
      if (bytes[at] == (byte) 0xC3 && (bytes[at + 1] & 0xC0) == 0x80) {
        return at;
      }
    }
    return -1;
  }

  private void refuse(TextBlock block, int position, String problem) {
    if (position >= 0) {
      throw FileErrors.atLine(
          ErrorCode.BAD_FILE,
          file,
          block.lineAt(position),
          "this line "
              + problem
              + "; repair it, or name the encoding, such as ENCODING 'windows-1252'");
    }
  }
}
