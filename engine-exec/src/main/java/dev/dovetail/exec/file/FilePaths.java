package dev.dovetail.exec.file;

import dev.dovetail.core.error.ErrorCode;
import dev.dovetail.core.error.SqlException;
import dev.dovetail.exec.format.FileErrors;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.PatternSyntaxException;
import java.util.stream.IntStream;

/** Turns the text of a path or glob into files. */
public final class FilePaths {
  private FilePaths() {}

  static Path parse(String text) {
    if (text.matches("(?s)[a-zA-Z][a-zA-Z0-9]+://.*")) {
      throw new SqlException(
          ErrorCode.UNSUPPORTED, "only local files are supported, not " + FileErrors.quote(text));
    }
    try {
      return Path.of(
          text.startsWith("~/") ? System.getProperty("user.home") + text.substring(1) : text);
    } catch (InvalidPathException e) {
      throw new SqlException(
          ErrorCode.IO, FileErrors.quote(text) + " is not a valid path: " + e.getReason(), e);
    }
  }

  /**
   * At least one file, in the order of their names. A file's own name is never taken for a glob.
   */
  public static List<Path> expand(String pathOrGlob) {
    int wildcard =
        IntStream.range(0, pathOrGlob.length())
            .filter(i -> "*?[{".indexOf(pathOrGlob.charAt(i)) >= 0)
            .findFirst()
            .orElse(-1);
    if (wildcard < 0 || new File(pathOrGlob).exists()) {
      return List.of(checkRegular(parse(pathOrGlob)));
    }
    int split =
        Math.max(
                pathOrGlob.lastIndexOf('/', wildcard),
                pathOrGlob.lastIndexOf(File.separatorChar, wildcard))
            + 1;
    Path base = parse(pathOrGlob.substring(0, split));
    String glob = pathOrGlob.substring(split);
    try {
      List<Path> files = Glob.find(base, glob);
      if (files.isEmpty()) {
        throw new SqlException(ErrorCode.IO, "no file matches '" + pathOrGlob + "'");
      }
      return files;
    } catch (IOException e) {
      throw FileErrors.io("read", pathOrGlob, e);
    } catch (PatternSyntaxException e) {
      throw new SqlException(
          ErrorCode.IO,
          "'" + pathOrGlob + "' is neither a file nor a glob: " + e.getDescription(),
          e);
    }
  }

  private static Path checkRegular(Path file) {
    if (Files.isDirectory(file)) {
      throw new SqlException(
          ErrorCode.IO,
          "'" + file + "' is a folder; name a file, or a glob such as '" + file + "/*.csv'");
    }
    if (Files.exists(file) && !Files.isRegularFile(file)) {
      throw new SqlException(
          ErrorCode.IO,
          "'"
              + file
              + "' is a pipe or a device, which cannot be read twice; save it to a file first");
    }
    return file;
  }
}
