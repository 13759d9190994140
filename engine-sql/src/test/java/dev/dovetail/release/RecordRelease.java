package dev.dovetail.release;

import dev.dovetail.sql.api.Database;
import dev.dovetail.sql.api.Result;
import dev.dovetail.sql.api.Session;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/**
 * Records what a release promises in the folder that the argument names. Run it with that release's
 * jar first on the class path. {@link ReleaseTest} holds every later build to the record.
 */
final class RecordRelease {
  private RecordRelease() {}

  public static void main(String[] arguments) throws Exception {
    Path folder = Path.of(arguments[0]);
    Files.write(folder.resolve("java.txt"), JavaSurface.list());
    Files.write(folder.resolve("sql.txt"), SqlSurface.list());
    Files.write(folder.resolve("settings.txt"), SqlSurface.settingStatements());
    Files.write(
        folder.resolve("commands.txt"), CommandSurface.list(Files.createTempDirectory("cache")));
    Files.createDirectories(folder.resolve("files"));
    try (Database database = Database.open()) {
      Session session = database.connect();
      session.execute(script(folder, "tables.sql")).close();
      session.execute(script(folder, "write.sql")).close();
      List<String> functions =
          SqlSurface.list().stream()
              .filter(line -> line.startsWith("function "))
              .map(line -> line.substring("function ".length()))
              .toList();
      Files.write(folder.resolve("calls.txt"), FunctionCalls.list(session, functions));
      runStatements(folder, Files.createTempDirectory("statements"));
    }
    Files.write(folder.resolve("files.txt"), readFiles(folder));
  }

  static void runStatements(Path folder, Path scratch) throws IOException {
    try (Database database = Database.open()) {
      String script = script(folder, "statements.sql").replace("__TMP__", scratch.toString());
      database.connect().execute(script).close();
    }
  }

  /** A script of the record, in which a path that starts with @ is one of the record's files. */
  static String script(Path folder, String name) throws IOException {
    return Files.readString(folder.resolve(name))
        .replace("'@", "'" + folder.resolve("files") + "/");
  }

  /** The columns and rows that FROM gives for each of the record's files. */
  static List<String> readFiles(Path folder) throws IOException {
    List<String> lines = new ArrayList<>();
    try (Database database = Database.open()) {
      for (Path file : files(folder)) {
        try (Result result = database.connect().execute("SELECT * FROM '" + file + "'")) {
          lines.add(file.getFileName() + " " + result.columnNames() + " " + result.columnTypes());
          result
              .toList()
              .forEach(row -> lines.add("  " + row.stream().map(RecordRelease::show).toList()));
        }
      }
    }
    return lines;
  }

  static List<Path> files(Path folder) throws IOException {
    try (Stream<Path> files = Files.list(folder.resolve("files"))) {
      return files.sorted().toList();
    }
  }

  private static String show(Object value) {
    return value instanceof String text
        ? "'" + text.replace("\n", "\\n").replace("\r", "\\r") + "'"
        : String.valueOf(value);
  }
}
