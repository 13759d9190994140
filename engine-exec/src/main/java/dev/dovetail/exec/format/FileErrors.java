package dev.dovetail.exec.format;

import dev.dovetail.core.error.ErrorCode;
import dev.dovetail.core.error.SqlException;
import java.io.EOFException;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileSystemException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.zip.ZipException;

/** The wording of errors about files. */
public final class FileErrors {
  private static final int LONGEST_VALUE = 60;

  private FileErrors() {}

  public static SqlException bad(Path file, String problem) {
    return new SqlException(ErrorCode.BAD_FILE, "file '" + file + "' " + problem);
  }

  public static SqlException atLine(ErrorCode code, Path file, long line, String problem) {
    return new SqlException(code, "file '" + file + "', line " + line + ": " + problem);
  }

  public static SqlException inColumn(
      ErrorCode code, Path file, long line, String column, String problem) {
    return new SqlException(
        code,
        "file '%s', line %s, column \"%s\": %s".formatted(file, line, printable(column), problem));
  }

  /** A failure of the file system; {@code verb} is "read" or "write". */
  public static SqlException io(String verb, Object file, IOException cause) {
    String reason =
        switch (cause) {
          case NoSuchFileException _ -> "no such file or folder";
          case AccessDeniedException _ -> "permission denied";
          case EOFException _, ZipException _ -> "it is truncated or corrupt";
          case FileSystemException e when e.getReason() != null -> e.getReason();
          default -> String.valueOf(cause.getMessage());
        };
    return new SqlException(ErrorCode.IO, "cannot " + verb + " '" + file + "': " + reason, cause);
  }

  public static String quote(String value) {
    return "'" + printable(value) + "'";
  }

  /** Shortens text from a file, and keeps its control characters from acting on a terminal. */
  public static String printable(String value) {
    StringBuilder text = new StringBuilder();
    value
        .codePoints()
        .limit(LONGEST_VALUE)
        .forEach(c ->
            text.append(
                Character.isISOControl(c) ? "\\x%02X".formatted(c) : Character.toString(c)));
    return value.codePointCount(0, value.length()) > LONGEST_VALUE ? text + "..." : text.toString();
  }
}
