package dev.dovetail.exec.file;

import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermission;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Targets that are written to rather than replaced: pipes, devices, and the open descriptors of a
 * process. {@code /dev/stdout} is a link to such a descriptor. Under {@code >> log.txt} it leads on
 * to a regular file, whose earlier contents must stay.
 */
public final class OpenStreams {
  private static final Pattern DESCRIPTOR =
      Pattern.compile("(/dev|/proc/\\d+(/task/\\d+)?)/fd/\\d+");
  private static final int MOST_LINKS = 40;

  private OpenStreams() {}

  /** Opens the target for writing, or returns null if it is an ordinary file or does not exist. */
  public static @Nullable OutputStream open(Path target) throws IOException {
    Path descriptor = descriptorBehind(target);
    if (descriptor == null) {
      return Files.exists(target) && !Files.isRegularFile(target)
          ? Files.newOutputStream(target, StandardOpenOption.WRITE)
          : null;
    }
    // A descriptor that the user did not open may be one of the JVM's own files.
    if (!Files.getPosixFilePermissions(descriptor, LinkOption.NOFOLLOW_LINKS)
        .contains(PosixFilePermission.OWNER_WRITE)) {
      throw new FileSystemException(target.toString(), null, "it is not open for writing");
    }
    // Opening the path again would give a second position in the file, and what the process prints
    // afterwards would overwrite the rows.
    if (isSameFile(descriptor, Path.of("/dev/stdout"))) {
      return shared(System.out, FileDescriptor.out);
    }
    if (isSameFile(descriptor, Path.of("/dev/stderr"))) {
      return shared(System.err, FileDescriptor.err);
    }
    return Files.newOutputStream(descriptor, StandardOpenOption.APPEND);
  }

  /** Follows links one at a time, since the real path at their end does not show a descriptor. */
  private static @Nullable Path descriptorBehind(Path target) throws IOException {
    Path path = target.toAbsolutePath();
    for (int links = 0; links < MOST_LINKS && path.getParent() != null; links++) {
      if (!Files.isDirectory(path.getParent())) {
        return null;
      }
      path = path.getParent().toRealPath().resolve(path.getFileName());
      if (DESCRIPTOR.matcher(path.toString()).matches()) {
        return path;
      }
      if (!Files.isSymbolicLink(path)) {
        return null;
      }
      path = path.resolveSibling(Files.readSymbolicLink(path));
    }
    return null;
  }

  private static boolean isSameFile(Path descriptor, Path standard) throws IOException {
    return Files.exists(standard) && Files.isSameFile(descriptor, standard);
  }

  /** A stream that continues after what has been printed, and that stays open when closed. */
  private static OutputStream shared(PrintStream printed, FileDescriptor descriptor) {
    printed.flush();
    return new FileOutputStream(descriptor) {
      @Override
      public void close() {}
    };
  }
}
