package dev.dovetail.tools.learn;

import dev.dovetail.core.error.ErrorCode;
import dev.dovetail.core.error.SqlException;
import java.io.IOException;
import java.net.JarURLConnection;
import java.net.URISyntaxException;
import java.net.URL;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** The lessons of data/lessons, which the build packs beside this class. */
public final class Lessons {
  private static final String SUFFIX = ".md";

  private Lessons() {}

  /** In the order of their files' names, which are the lessons' names too. */
  public static List<Lesson> builtIn() {
    URL packed = Lessons.class.getResource("lessons");
    try {
      if (packed == null) {
        // Compiled without Maven, as an IDE may do.
        return inFolder(Path.of(System.getProperty("dovetail.root", "."), "data", "lessons"));
      }
      if (packed.openConnection() instanceof JarURLConnection entry) {
        try (FileSystem jar = FileSystems.newFileSystem(Path.of(entry.getJarFileURL().toURI()))) {
          return inFolder(jar.getPath(entry.getEntryName()));
        }
      }
      return inFolder(Path.of(packed.toURI()));
    } catch (IOException | URISyntaxException e) {
      throw new SqlException(ErrorCode.IO, "cannot read the lessons: " + e.getMessage(), e);
    }
  }

  private static List<Lesson> inFolder(Path folder) throws IOException {
    List<Lesson> lessons = new ArrayList<>();
    try (Stream<Path> files = Files.list(folder)) {
      for (Path file : files.sorted().toList()) {
        String name = file.getFileName().toString();
        if (name.endsWith(SUFFIX)) {
          lessons.add(
              Lesson.parse(
                  name.substring(0, name.length() - SUFFIX.length()), Files.readString(file)));
        }
      }
    }
    return lessons;
  }
}
