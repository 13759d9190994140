package dev.dovetail.exec.file;

import dev.dovetail.core.error.Cancellation;
import java.io.File;
import java.io.IOException;
import java.nio.file.FileVisitOption;
import java.nio.file.FileVisitResult;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.PathMatcher;
import java.nio.file.SimpleFileVisitor;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * Finds the files that match a glob. As in a shell, no wildcard matches the dot that starts the
 * name of a hidden file or folder, so copies in folders such as {@code .ipynb_checkpoints} are read
 * only by a glob that spells out that dot.
 */
final class Glob extends SimpleFileVisitor<Path> {
  private static final Pattern LEADING_DOT = Pattern.compile("(^|[/{,])\\.");

  private final Path base;
  private final PathMatcher matcher;
  private final boolean hasLeadingDot;
  private final FileAccess access;
  private final Cancellation cancellation;
  private final List<Path> found = new ArrayList<>();

  private Glob(Path base, String glob, FileAccess access, Cancellation cancellation) {
    this.access = access;
    this.cancellation = cancellation;
    this.base = base;
    // As in a shell, **/ also matches no folder at all.
    this.matcher = base.getFileSystem().getPathMatcher("glob:" + glob.replace("**/", "{**/,}"));
    this.hasLeadingDot = LEADING_DOT.matcher(glob).find();
  }

  /** The matching files below {@code base}, in the order of their names. */
  static List<Path> find(Path base, String glob, FileAccess access, Cancellation cancellation)
      throws IOException {
    Glob search = new Glob(base, glob, access, cancellation);
    int depth = glob.contains("**") ? Integer.MAX_VALUE : glob.split("/", -1).length;
    Files.walkFileTree(base, Set.of(FileVisitOption.FOLLOW_LINKS), depth, search);
    return search.found.stream().sorted().toList();
  }

  @Override
  public FileVisitResult preVisitDirectory(Path folder, BasicFileAttributes attributes) {
    cancellation.check();
    if (isPassedOver(folder)) {
      return FileVisitResult.SKIP_SUBTREE;
    }
    access.check(folder);
    return FileVisitResult.CONTINUE;
  }

  @Override
  public FileVisitResult visitFile(Path file, BasicFileAttributes attributes) {
    cancellation.check();
    if (attributes.isRegularFile() && !isPassedOver(file) && matches(base.relativize(file))) {
      found.add(access.check(file));
    }
    return FileVisitResult.CONTINUE;
  }

  @Override
  public FileVisitResult visitFileFailed(Path file, IOException failure) throws IOException {
    if (isPassedOver(file)) {
      return FileVisitResult.CONTINUE;
    }
    throw failure;
  }

  private boolean isPassedOver(Path path) {
    return !hasLeadingDot
        && !path.equals(base)
        && String.valueOf(path.getFileName()).startsWith(".");
  }

  /** If a path still matches with a leading dot replaced, then a wildcard matched that dot. */
  private boolean matches(Path path) {
    if (!matcher.matches(path)) {
      return false;
    }
    String text = path.toString();
    for (int at = text.indexOf('.'); at >= 0; at = text.indexOf('.', at + 1)) {
      boolean leading = at == 0 || text.charAt(at - 1) == File.separatorChar;
      if (leading
          && matcher.matches(Path.of(text.substring(0, at) + '~' + text.substring(at + 1)))) {
        return false;
      }
    }
    return true;
  }
}
