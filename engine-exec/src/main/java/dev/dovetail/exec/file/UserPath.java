package dev.dovetail.exec.file;

import dev.dovetail.core.error.Cancellation;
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

/**
 * A path or glob as a user wrote it. This is the only way from such text to a file, and it checks
 * {@code access} on the way, so no statement or format has to.
 */
public record UserPath(String text, FileAccess access) {
  /** A path that comes from the program or its command line, and not from SQL. */
  public static UserPath trusted(Object path) {
    return new UserPath(path.toString(), FileAccess.ANY);
  }

  /** A file or folder within this folder. */
  UserPath resolve(String name) {
    return new UserPath(parse(text).resolve(name).toString(), access);
  }

  public Path forReading() {
    return access.check(parse(text), text);
  }

  Path forWriting() {
    if (!access.mayWrite()) {
      throw new SqlException(
          ErrorCode.READ_ONLY, "the session is read-only, so it cannot write files");
    }
    return forReading();
  }

  private static Path parse(String text) {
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
  public List<Path> expand(Cancellation cancellation) {
    int wildcard =
        IntStream.range(0, text.length())
            .filter(i -> "*?[{".indexOf(text.charAt(i)) >= 0)
            .findFirst()
            .orElse(-1);
    if (wildcard < 0 || new File(text).exists()) {
      return List.of(checkRegular(forReading()));
    }
    int split =
        Math.max(text.lastIndexOf('/', wildcard), text.lastIndexOf(File.separatorChar, wildcard))
            + 1;
    // The refusal is the same as for a file of this name, so it does not tell whether one exists.
    Path base = access.check(parse(text.substring(0, split)), text);
    String glob = text.substring(split);
    try {
      List<Path> files = Glob.find(base, glob, access, cancellation);
      if (files.isEmpty()) {
        throw new SqlException(ErrorCode.IO, "no file matches '" + text + "'");
      }
      return files;
    } catch (IOException e) {
      throw FileErrors.io("read", text, e);
    } catch (PatternSyntaxException e) {
      throw new SqlException(
          ErrorCode.IO, "'" + text + "' is neither a file nor a glob: " + e.getDescription(), e);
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
