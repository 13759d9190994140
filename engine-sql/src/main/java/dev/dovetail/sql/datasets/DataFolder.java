package dev.dovetail.sql.datasets;

import dev.dovetail.exec.format.FileErrors;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * A folder of tables. Each is a file {@code NAME.parquet}, or a folder {@code NAME} of such files.
 */
public final class DataFolder {
  private static final String EXTENSION = ".parquet";
  private static final Pattern PART = Pattern.compile("part-\\d+-of-(\\d{1,9})\\.parquet");

  /** One of several shares of a data set, counted from 1. */
  public record Part(int number, int count) {
    public static final Part WHOLE = new Part(1, 1);

    String fileName() {
      return "part-" + number + "-of-" + count + EXTENSION;
    }
  }

  private DataFolder() {}

  /** Statements that give each table its name. */
  public static List<String> views(Path folder) {
    Map<String, Path> tables = new TreeMap<>();
    for (Path entry : list(folder)) {
      String name = entry.getFileName().toString();
      boolean isFolder = Files.isDirectory(entry);
      if (isFolder ? holdsTable(entry) : name.endsWith(EXTENSION)) {
        String table = name.replaceFirst("\\.parquet$", "");
        if (tables.put(table, isFolder ? entry.resolve("*" + EXTENSION) : entry) != null) {
          throw FileErrors.bad(
              folder, "holds the table " + table + " twice, as a file and as a folder");
        }
      }
    }
    if (tables.isEmpty()) {
      throw FileErrors.bad(folder, "holds no Parquet file; 'dovetail tpch --write DIR' makes some");
    }
    return tables.entrySet().stream()
        .map(table ->
            "CREATE VIEW \"%s\" AS SELECT * FROM '%s'"
                .formatted(
                    table.getKey().replace("\"", "\"\""),
                    table.getValue().toString().replace("'", "''")))
        .toList();
  }

  /** Fails if the table was written in parts and they do not add up, as its rows would be wrong. */
  private static boolean holdsTable(Path folder) {
    List<String> files =
        list(folder).stream()
            .map(file -> file.getFileName().toString())
            .filter(name -> name.endsWith(EXTENSION))
            .toList();
    Set<Integer> counts =
        files.stream()
            .map(PART::matcher)
            .filter(Matcher::matches)
            .map(part -> Integer.valueOf(part.group(1)))
            .collect(Collectors.toSet());
    if (counts.size() > 1) {
      throw FileErrors.bad(folder, "mixes parts of different data sets");
    }
    for (int count : counts) {
      for (int number = 1; number <= count; number++) {
        if (!files.contains(new Part(number, count).fileName())) {
          throw FileErrors.bad(folder, "lacks part " + number + " of " + count);
        }
      }
    }
    return !files.isEmpty();
  }

  private static List<Path> list(Path folder) {
    try (Stream<Path> entries = Files.list(folder)) {
      return entries
          .filter(entry -> !entry.getFileName().toString().startsWith("."))
          .sorted()
          .toList();
    } catch (IOException e) {
      throw FileErrors.io("read", folder, e);
    }
  }

  /** Makes the folder that the file is to be written in, and returns the file's path. */
  static String prepare(Path folder, String table, Part part) {
    Path file =
        part.equals(Part.WHOLE)
            ? folder.resolve(table + EXTENSION)
            : folder.resolve(table).resolve(part.fileName());
    try {
      Files.createDirectories(file.toAbsolutePath().getParent());
    } catch (IOException e) {
      throw FileErrors.io("write", folder, e);
    }
    return file.toString();
  }
}
