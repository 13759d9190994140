package dev.dovetail.exec.file;

import dev.dovetail.core.error.ErrorCode;
import dev.dovetail.core.error.SqlException;
import dev.dovetail.exec.format.FileErrors;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The files that a statement may use. Every {@link UserPath} carries one.
 *
 * @param folders the real paths of the only folders that may be used; null allows every file
 */
public record FileAccess(@Nullable List<Path> folders, boolean mayWrite) {
  public static final FileAccess ANY = new FileAccess(null, true);

  /** Access that is narrowed to these folders, each of which must be allowed already. */
  public FileAccess onlyWithin(List<String> names) {
    return new FileAccess(names.stream().map(this::realFolder).toList(), mayWrite);
  }

  public FileAccess readOnly() {
    return new FileAccess(folders, false);
  }

  public boolean isRestricted() {
    return folders != null;
  }

  private Path realFolder(String name) {
    Path folder = new UserPath(name, this).forReading();
    if (!Files.isDirectory(folder)) {
      throw new SqlException(
          ErrorCode.INVALID_ARGUMENT,
          "allowed_folders names " + FileErrors.quote(name) + ", which is not a folder");
    }
    try {
      return folder.toRealPath();
    } catch (IOException e) {
      throw FileErrors.io("read", folder, e);
    }
  }

  /**
   * Returns the path to open, or refuses it. Under a restriction, {@code ..} is resolved in the
   * text, so that a detour through other folders cannot reveal which of them exist.
   */
  Path check(Path path) {
    return check(path, path.toString());
  }

  /** The same, where a refusal names {@code shown}. */
  Path check(Path path, String shown) {
    if (folders == null) {
      return path;
    }
    Path direct = path.normalize();
    Path real = realPath(direct.toAbsolutePath().normalize());
    if (real != null && folders.stream().anyMatch(real::startsWith)) {
      return direct;
    }
    throw new SqlException(
        ErrorCode.ACCESS_DENIED,
        folders.isEmpty()
            ? "file_access is off, so this database cannot use files"
            : "file_access is off, and '" + shown + "' is outside allowed_folders");
  }

  /** Where a file is, or would be made, once links are followed; null after a broken link. */
  private static @Nullable Path realPath(Path path) {
    Path existing = path;
    while (existing.getParent() != null && !Files.exists(existing, LinkOption.NOFOLLOW_LINKS)) {
      existing = existing.getParent();
    }
    try {
      return existing.toRealPath().resolve(existing.relativize(path));
    } catch (IOException _) {
      return null;
    }
  }
}
