package dev.dovetail.exec.storage;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Remembers, in a small file beside a cache file, that its checksum has been verified, so that the
 * next process need not read it whole. The note names the file's inode, size and status-change
 * time, which every write advances and no program can set back. A system without those gets no
 * note.
 */
final class VerificationNote {
  private final Path note;
  private @Nullable FileTime changed;
  private String text = "";

  /** Looks at the file as it is now. Call it before verifying. */
  VerificationNote(Path file, long checksum) throws IOException {
    note = file.resolveSibling(file.getFileName() + ".verified");
    if (file.getFileSystem().supportedFileAttributeViews().contains("unix")) {
      Map<String, Object> attributes = Files.readAttributes(file, "unix:ino,size,ctime");
      changed = (FileTime) attributes.get("ctime");
      text = checksum + " " + new TreeMap<>(attributes);
    }
  }

  boolean isCurrent() {
    try {
      // A write in the same tick of the clock as the note would leave the time as it was.
      return changed != null
          && Files.getLastModifiedTime(note).compareTo(changed) > 0
          && Files.readString(note).equals(text);
    } catch (IOException missing) {
      return false;
    }
  }

  void write() {
    try {
      if (changed != null) {
        Files.writeString(note, text);
      }
    } catch (IOException readOnlyFolder) {
      // The next process verifies the file again.
    }
  }
}
