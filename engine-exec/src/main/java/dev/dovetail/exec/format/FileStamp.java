package dev.dovetail.exec.format;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.FileTime;
import org.jspecify.annotations.Nullable;

/**
 * A file as it was when a statement first saw it, whose offsets are good only while it stays so.
 */
public record FileStamp(Path path, long size, FileTime modified, @Nullable Object key) {
  public static FileStamp of(Path path) throws IOException {
    BasicFileAttributes now = Files.readAttributes(path, BasicFileAttributes.class);
    return new FileStamp(path, now.size(), now.lastModifiedTime(), now.fileKey());
  }

  public void checkUnchanged() throws IOException {
    if (!equals(of(path))) {
      throw FileErrors.changed(path);
    }
  }
}
