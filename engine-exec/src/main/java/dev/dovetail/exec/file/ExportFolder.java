package dev.dovetail.exec.file;

import dev.dovetail.core.error.ErrorCode;
import dev.dovetail.core.error.SqlException;
import dev.dovetail.exec.format.FileErrors;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.channels.OverlappingFileLockException;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * The folder of EXPORT DATABASE: a script, and a subfolder with the files that the script names.
 * Each export fills a new subfolder, forces it to disk, and then replaces the script by a rename.
 * That one step switches from the earlier export to the new, so one of them is always whole.
 */
public final class ExportFolder {
  private static final int VERSION = 2;
  private static final String SCRIPT = "schema.sql";
  private static final String HEADER = "-- Dovetail export, format ";
  private static final Pattern FIRST_LINE = Pattern.compile(HEADER + "(\\d{1,9})\\R");
  private static final Pattern SUBFOLDER = Pattern.compile("tables-\\p{XDigit}{16}");

  private final UserPath location;
  private final Path folder;

  public ExportFolder(UserPath location) {
    this.location = location;
    this.folder = location.forReading();
  }

  /** The script, once its first line has shown a format that this version knows. */
  public String readScript() {
    Path file = location.resolve(SCRIPT).forReading();
    String script;
    try {
      script = Files.readString(file);
    } catch (CharacterCodingException e) {
      throw FileErrors.bad(file, "is not UTF-8 text");
    } catch (IOException e) {
      throw FileErrors.io("read", file, e);
    }
    Matcher firstLine = FIRST_LINE.matcher(script);
    if (!firstLine.lookingAt()) {
      throw FileErrors.bad(
          file, "was not written by Dovetail's EXPORT DATABASE; name another folder");
    }
    if (Integer.parseInt(firstLine.group(1)) > VERSION) {
      throw FileErrors.bad(
          file, "has format " + firstLine.group(1) + ", which needs a newer Dovetail");
    }
    return script;
  }

  /** A file that the script names. It must lie inside the folder. */
  public UserPath resolve(String name) {
    if (!name.matches("[\\w-]+/[\\w-]+\\.parquet")) {
      throw FileErrors.bad(
          folder.resolve(SCRIPT),
          "names " + FileErrors.quote(name) + ", which is no file of an export");
    }
    return location.resolve(name);
  }

  /**
   * Replaces the export. {@code contents} fills the subfolder of a name, and returns the script.
   */
  public void replace(UnaryOperator<String> contents) {
    Path lockFile = location.resolve(".lock").forWriting();
    if (Files.exists(folder) && !Files.isDirectory(folder)) {
      throw new SqlException(
          ErrorCode.IO, "cannot export to '" + folder + "': it is a file, not a folder");
    }
    // Someone else's script, or one of a later format, is not ours to replace.
    if (Files.exists(folder.resolve(SCRIPT))) {
      readScript();
    }
    try {
      Files.createDirectories(folder);
      try (FileChannel lock =
          FileChannel.open(lockFile, StandardOpenOption.CREATE, StandardOpenOption.WRITE)) {
        if (lock.tryLock() == null) {
          throw busy();
        }
        replaceLocked(contents);
      }
    } catch (OverlappingFileLockException e) {
      throw busy();
    } catch (IOException e) {
      throw FileErrors.io("write", folder, e);
    }
  }

  private SqlException busy() {
    return new SqlException(ErrorCode.IO, "another export to '" + folder + "' is running");
  }

  private void replaceLocked(UnaryOperator<String> contents) throws IOException {
    String name = "tables-%016x".formatted(ThreadLocalRandom.current().nextLong());
    Path fresh = Files.createDirectory(folder.resolve(name));
    boolean committed = false;
    try {
      Path draft =
          Files.writeString(fresh.resolve(SCRIPT), HEADER + VERSION + "\n" + contents.apply(name));
      for (Path file : list(fresh)) {
        try (FileChannel channel = FileChannel.open(file, StandardOpenOption.WRITE)) {
          channel.force(true);
        }
      }
      forceEntries(fresh);
      Files.move(draft, folder.resolve(SCRIPT), StandardCopyOption.ATOMIC_MOVE);
      committed = true;
    } finally {
      if (!committed) {
        delete(fresh);
      }
    }
    forceEntries(folder);
    // These are the earlier export's files, and those of any that was killed.
    for (Path other : list(folder)) {
      if (!other.equals(fresh)
          && SUBFOLDER.matcher(String.valueOf(other.getFileName())).matches()
          && Files.isDirectory(other, LinkOption.NOFOLLOW_LINKS)) {
        delete(other);
      }
    }
  }

  private static void forceEntries(Path directory) throws IOException {
    // Windows cannot open a folder as a file.
    if (directory.getFileSystem().supportedFileAttributeViews().contains("posix")) {
      try (FileChannel channel = FileChannel.open(directory.toAbsolutePath())) {
        channel.force(true);
      }
    }
  }

  private static void delete(Path directory) throws IOException {
    for (Path file : list(directory)) {
      Files.delete(file);
    }
    Files.delete(directory);
  }

  private static List<Path> list(Path directory) throws IOException {
    try (Stream<Path> files = Files.list(directory)) {
      return files.toList();
    }
  }
}
