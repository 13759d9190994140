package dev.dovetail.exec.file;

import java.io.Closeable;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFileAttributeView;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.stream.Stream;

/**
 * The files that one COPY TO writes beside its target. They are deleted when it ends, and also if
 * the JVM ends first, as it does on Ctrl-C or SIGTERM.
 */
final class TemporaryFiles implements Closeable {
  private final Path target;
  private final List<Path> files = new ArrayList<>();
  private final Thread shutdownHook = new Thread(this::deleteAtShutdown, "dovetail-cleanup");
  private boolean deleted;

  TemporaryFiles(Path target) {
    this.target = target;
    try {
      Runtime.getRuntime().addShutdownHook(shutdownHook);
    } catch (IllegalStateException shuttingDown) {
      // A program may save its data from a shutdown hook of its own, which the JVM lets finish.
    }
  }

  /**
   * A new, empty file with the target's permissions: a private file must not become readable by
   * being replaced, and a read-only one is not replaced.
   */
  synchronized Path create() throws IOException {
    if (deleted) {
      throw new IOException("the program is ending");
    }
    Path file = Files.createFile(target.resolveSibling("." + UUID.randomUUID() + ".tmp"));
    files.add(file);
    if (Files.exists(target)
        && Files.getFileAttributeView(target, PosixFileAttributeView.class) != null) {
      Files.setPosixFilePermissions(file, Files.getPosixFilePermissions(target));
    }
    return file;
  }

  /** A new, empty folder, which is deleted with all that it holds. */
  synchronized Path createFolder() throws IOException {
    files.add(Files.createDirectory(target.resolveSibling("." + UUID.randomUUID() + ".tmp")));
    return files.getLast();
  }

  private synchronized void delete() throws IOException {
    deleted = true;
    for (Path file : files) {
      if (Files.exists(file)) {
        try (Stream<Path> tree = Files.walk(file)) {
          for (Path entry : tree.toList().reversed()) {
            Files.deleteIfExists(entry);
          }
        }
      }
    }
  }

  private void deleteAtShutdown() {
    try {
      delete();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public void close() throws IOException {
    delete();
    try {
      Runtime.getRuntime().removeShutdownHook(shutdownHook);
    } catch (IllegalStateException shuttingDown) {
      // The hook is running or has run, and finds nothing left to delete.
    }
  }
}
