package dev.dovetail.sql.script;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.nio.file.Files;
import java.nio.file.Path;

/** Where tests find the checkout, and the outside test data that is not part of it. */
public final class TestFiles {
  private TestFiles() {}

  public static Path root() {
    return Path.of(System.getProperty("dovetail.root", ".."));
  }

  /** A folder of the outside test data. The test is skipped if it is absent. */
  public static Path shared(String folder) {
    Path path = Path.of(System.getProperty("dovetail.shared", "../../shared"), folder);
    assumeTrue(Files.isDirectory(path), path + " is absent");
    return path;
  }
}
