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

  /** Work on a file that may be corrupt. */
  public interface FileWork<T> {
    T run() throws IOException;
  }

  /** Libraries answer a corrupt length or offset with whatever exception it happens to cause. */
  public static <T> T reading(Path file, FileFormat format, FileWork<T> work) {
    try {
      return work.run();
    } catch (SqlException e) {
      throw e.code() == ErrorCode.INVALID_ARGUMENT
          ? bad(file, "cannot be read: " + e.getMessage())
          : e;
    } catch (FileSystemException e) {
      throw io("read", file, e);
    } catch (UnsupportedOperationException e) {
      throw new SqlException(
          ErrorCode.UNSUPPORTED,
          "file '%s' uses a feature of %s that is not supported (%s)"
              .formatted(file, format.name(), printable(String.valueOf(e.getMessage()))),
          e);
    } catch (OutOfMemoryError e) {
      throw new SqlException(
          ErrorCode.OUT_OF_MEMORY,
          "a part of file '"
              + file
              + "' is too large for the memory that Java has left; raise -Xmx",
          e);
    } catch (IOException
        | RuntimeException
        | StackOverflowError
        | InternalError
        | AssertionError e) {

      String detail =
          String.valueOf(e.getMessage()).replace(String.valueOf(file.getFileName()), "it");
      throw new SqlException(
          ErrorCode.BAD_FILE,
          "file '%s' is truncated, corrupt or not in the format %s (%s)"
              .formatted(file, format.name(), printable(detail)),
          e);
    }
  }

  /** Native codecs are unpacked into the temporary folder, and run from there. */
  public static SqlException codecCannotLoad(String codec, Throwable cause) {
    return new SqlException(
        ErrorCode.IO,
        "the %s codec cannot load in the temporary folder '%s', or was not built for this platform; set java.io.tmpdir to a folder where files can be written and run"
            .formatted(codec, System.getProperty("java.io.tmpdir")),
        cause);
  }

  public static SqlException changed(Path file) {
    return new SqlException(
        ErrorCode.IO,
        "file '" + file + "' changed while it was being read; run the statement again");
  }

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
