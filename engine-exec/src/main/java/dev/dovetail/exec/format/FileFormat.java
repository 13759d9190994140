package dev.dovetail.exec.format;

import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;

/** The kinds of file, and how each is recognised. */
public enum FileFormat {
  CSV,
  PARQUET,
  ARROW,
  JSON;

  /** What the FORMAT option says, or else the file's first bytes, or else its name. */
  public static FileFormat toRead(Path file, FileOptions options) {
    String start;
    try (InputStream in = Files.newInputStream(file)) {
      start = new String(in.readNBytes(8), StandardCharsets.ISO_8859_1);
    } catch (IOException e) {
      throw FileErrors.io("read", file, e);
    }
    if (start.startsWith("PK\3\4") || start.startsWith("\u00D0\u00CF\u0011\u00E0")) {
      throw FileErrors.bad(file, "is a workbook or a zip archive; save or unpack it as CSV first");
    }
    if (start.startsWith("(\u00B5/\u00FD")
        || start.startsWith("\u00FD7zXZ")
        || start.matches("(?s)BZh\\d1AY&")) {
      throw FileErrors.bad(file, "is compressed with something other than gzip; unpack it first");
    }
    // The byte after Parquet's mark is never a letter or a delimiter, as it would be in a header.
    FileFormat seen =
        start.matches("(?s)PAR1[\\x00-\\x08\\x0E-\\x1F].*")
            ? PARQUET
            : start.startsWith("ARROW1\0") || start.startsWith("\u00FF\u00FF\u00FF\u00FF")
                ? ARROW
                : null;
    FileFormat named = toWrite(file, options);
    if (seen != null && seen != named && options.text("format") != null) {
      throw FileErrors.bad(file, "is in the format " + seen + ", not " + named);
    }
    return seen != null ? seen : named;
  }

  /** What the FORMAT option says, or else the file's name. */
  public static FileFormat toWrite(Path file, FileOptions options) {
    String chosen = options.text("format");
    return switch (chosen == null ? extension(file) : chosen.toLowerCase(Locale.ROOT)) {
      case "csv" -> CSV;
      case "parquet" -> PARQUET;
      case "arrow", "arrows", "feather", "ipc" -> ARROW;
      case "json", "jsonl", "ndjson" -> JSON;
      default -> {
        if (chosen != null) {
          throw FileOptions.invalid(
              "format", "must be csv, parquet, arrow or json, not " + FileErrors.quote(chosen));
        }
        yield CSV;
      }
    };
  }

  public static char usualDelimiter(String extension) {
    return switch (extension) {
      case "tsv", "tab" -> '\t';
      case "tbl", "psv" -> '|';
      default -> ',';
    };
  }

  /** In lower case, and apart from a last {@code .gz}. */
  public static String extension(Path file) {
    String name =
        String.valueOf(file.getFileName()).toLowerCase(Locale.ROOT).replaceFirst("\\.gz$", "");
    return name.contains(".") ? name.substring(name.lastIndexOf('.') + 1) : "";
  }
}
