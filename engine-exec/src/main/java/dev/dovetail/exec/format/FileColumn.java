package dev.dovetail.exec.format;

import dev.dovetail.core.error.ErrorCode;
import dev.dovetail.core.error.SqlException;
import dev.dovetail.core.type.SqlType;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A column of a file. One that has a {@code problem}, such as a nested type or ambiguous dates, is
 * listed like any other and fails only the statements that read it.
 */
public record FileColumn(String name, SqlType type, @Nullable SqlException problem) {
  public static FileColumn unsupported(Path file, String name, String type) {
    return new FileColumn(
        name,
        SqlType.VARCHAR,
        new SqlException(
            ErrorCode.UNSUPPORTED,
            "column \"%s\" of file '%s' has the type %s, which is not supported; select only the other columns"
                .formatted(FileErrors.printable(name), file, type)));
  }

  public void checkReadable() {
    if (problem != null) {
      throw problem;
    }
  }

  public static List<String> namesOf(List<FileColumn> columns) {
    return columns.stream().map(FileColumn::name).toList();
  }

  /** Names without space around them, with made-up ones for those that are missing or repeated. */
  public static List<String> usableNames(List<String> written) {
    List<String> names = new ArrayList<>();
    Set<String> taken = new HashSet<>();
    Map<String, Integer> repeats = new HashMap<>();
    for (String raw : written) {
      String base = raw.replace('\u00A0', ' ').strip();
      base = base.isEmpty() ? "column" + names.size() : base;
      String name = base;
      while (!taken.add(name.toLowerCase(Locale.ROOT))) {
        name = base + "_" + repeats.merge(base.toLowerCase(Locale.ROOT), 1, Integer::sum);
      }
      names.add(name);
    }
    return names;
  }

  /** Where each wanted name is among those present, if both are the same names; or else null. */
  public static int @Nullable [] findAll(List<String> wanted, List<String> present) {
    Map<String, Integer> positions = new HashMap<>();
    for (int i = 0; i < present.size(); i++) {
      positions.put(present.get(i).toLowerCase(Locale.ROOT), i);
    }
    int[] found =
        wanted.stream()
            .mapToInt(name -> positions.getOrDefault(name.toLowerCase(Locale.ROOT), -1))
            .toArray();
    return wanted.size() == present.size() && Arrays.stream(found).allMatch(at -> at >= 0)
        ? found
        : null;
  }

  /**
   * Which of a file's columns fills each of those expected. They go by name if the file has the
   * same names in any order, and by position otherwise, unless {@code byName} rules that out.
   */
  public static int[] match(
      Path file, List<String> expected, List<String> present, boolean byName) {
    int[] found = findAll(expected, present);
    if (found == null && (byName || present.size() != expected.size())) {
      throw FileErrors.bad(
          file,
          "has %d columns (%s), but %s %d (%s)"
              .formatted(
                  present.size(),
                  FileErrors.printable(String.join(", ", present)),
                  byName ? "the first file has" : "the table has",
                  expected.size(),
                  FileErrors.printable(String.join(", ", expected))));
    }
    return found != null ? found : IntStream.range(0, expected.size()).toArray();
  }
}
