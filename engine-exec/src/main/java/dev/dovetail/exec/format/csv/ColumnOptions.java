package dev.dovetail.exec.format.csv;

import dev.dovetail.core.catalog.TableSchema;
import dev.dovetail.core.type.SqlType;
import dev.dovetail.exec.format.FileColumn;
import dev.dovetail.exec.format.FileErrors;
import dev.dovetail.exec.format.FileOptions;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The options NAMES and TYPES, which say what a file's header and values otherwise would. */
final class ColumnOptions {
  private static final List<SqlType> TYPES =
      List.of(
          SqlType.BOOLEAN,
          SqlType.SMALLINT,
          SqlType.INTEGER,
          SqlType.BIGINT,
          SqlType.REAL,
          SqlType.DOUBLE,
          SqlType.VARCHAR,
          SqlType.DATE,
          SqlType.TIME,
          SqlType.TIMESTAMP,
          SqlType.INTERVAL);

  private ColumnOptions() {}

  /** The file's names, with the first replaced by those of NAMES. */
  static List<String> renamed(List<String> names, FileOptions options) {
    List<String> given = options.list("names");
    checkCount("names", given.size(), names);
    return FileColumn.usableNames(
        Stream.concat(given.stream(), names.stream().skip(given.size())).toList());
  }

  /**
   * By position, the columns whose types are not to be inferred: the table's, or those of TYPES.
   */
  static Map<Integer, TableSchema.Field> declared(
      List<String> names, FileOptions options, @Nullable TableSchema target) {
    List<String> items = options.list("types");
    Map<Integer, TableSchema.Field> declared = new TreeMap<>();
    if (target != null) {
      if (!items.isEmpty()) {
        throw FileOptions.invalid("types", "has no use in COPY, where the table gives the types");
      }
      target.fields().forEach(field -> declared.put(declared.size(), field));
    }
    checkCount("types", items.size(), names);
    for (int i = 0; i < items.size(); i++) {
      // The parser gives each item as a type's own spelling, after a name and a colon if it has
      // one.
      int colon = items.get(i).lastIndexOf(':');
      int column = colon < 0 ? i : positionOf(items.get(i).substring(0, colon), names);
      SqlType type = typeOf(items.get(i).substring(colon + 1));
      if (declared.put(column, new TableSchema.Field(names.get(column), type, false)) != null) {
        throw FileOptions.invalid("types", "has " + FileErrors.quote(names.get(column)) + " twice");
      }
    }
    return declared;
  }

  private static int positionOf(String name, List<String> names) {
    return IntStream.range(0, names.size())
        .filter(i -> names.get(i).equalsIgnoreCase(name))
        .findFirst()
        .orElseThrow(() ->
            FileOptions.invalid(
                "types",
                "names %s, but the columns are %s"
                    .formatted(
                        FileErrors.quote(name), FileErrors.printable(String.join(", ", names)))));
  }

  private static SqlType typeOf(String spelling) {
    String[] parts = spelling.split("[(,)]");
    return parts.length > 1
        ? SqlType.decimal(Integer.parseInt(parts[1]), Integer.parseInt(parts[2]))
        : TYPES.stream().filter(type -> type.toString().equals(spelling)).findFirst().orElseThrow();
  }

  private static void checkCount(String option, int count, List<String> names) {
    if (count > names.size()) {
      throw FileOptions.invalid(
          option, "lists %d columns, but the file has %d".formatted(count, names.size()));
    }
  }
}
