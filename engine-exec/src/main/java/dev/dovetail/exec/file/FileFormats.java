package dev.dovetail.exec.file;

import dev.dovetail.exec.format.FileErrors;
import dev.dovetail.exec.format.FileFormat;
import dev.dovetail.exec.format.FileOptions;
import dev.dovetail.exec.format.arrow.ArrowFormat;
import dev.dovetail.exec.format.csv.CsvFormat;
import dev.dovetail.exec.format.json.JsonFormat;
import dev.dovetail.exec.format.parquet.ParquetFormat;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;

/** The formats that there are, and how a file's is recognised. */
public final class FileFormats {
  /** The first is that of a file with an unknown name. */
  public static final List<FileFormat> ALL =
      List.of(new CsvFormat(), new ParquetFormat(), new ArrowFormat(), new JsonFormat());

  private FileFormats() {}

  /** What the FORMAT option says, or else the file's first bytes, or else its name. */
  static FileFormat toRead(Path file, FileOptions options) {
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
    FileFormat named = toWrite(file, options);
    FileFormat seen =
        ALL.stream().filter(format -> format.hasSignature(start)).findFirst().orElse(named);
    if (!seen.equals(named) && options.text("format") != null) {
      throw FileErrors.bad(file, "is in the format " + seen.name() + ", not " + named.name());
    }
    return seen;
  }

  /** What the FORMAT option says, or else the file's name. */
  static FileFormat toWrite(Path file, FileOptions options) {
    String chosen = options.text("format");
    String extension =
        chosen == null ? FileFormat.extension(file) : chosen.toLowerCase(Locale.ROOT);
    for (FileFormat format : ALL) {
      if (format.extensions().contains(extension)) {
        return format;
      }
    }
    if (chosen != null) {
      List<String> names =
          ALL.stream().map(format -> format.name().toLowerCase(Locale.ROOT)).toList();
      throw FileOptions.invalid(
          "format",
          "must be %s or %s, not %s"
              .formatted(
                  String.join(", ", names.subList(0, names.size() - 1)),
                  names.getLast(),
                  FileErrors.quote(chosen)));
    }
    return ALL.getFirst();
  }
}
