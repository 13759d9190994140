package dev.dovetail.tools.cli;

import dev.dovetail.exec.format.json.Json;
import dev.dovetail.sql.session.RowCursor;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** An array with one object per line. A repeated column name gets a suffix, so no value is lost. */
final class JsonPrinter implements RowPrinter {
  private final Set<String> keys = new LinkedHashSet<>();
  private final Console console;
  private @Nullable String previous;

  JsonPrinter(List<String> names, Console console) {
    this.console = console;
    for (String name : names) {
      String key = name;
      for (int copy = 2; !keys.add(key); copy++) {
        key = name + "_" + copy;
      }
    }
  }

  @Override
  public void print(RowCursor row) {
    Map<String, @Nullable Object> object = new LinkedHashMap<>();
    for (String key : keys) {
      Object value = row.getObject(object.size());
      object.put(
          key,
          value instanceof Number || value instanceof Boolean
              ? value
              : row.getString(object.size()));
    }
    console.println(previous == null ? "[" : previous + ",");
    previous = "  " + Json.of(object);
  }

  @Override
  public void finish(long rowCount) {
    console.println(previous == null ? "[]" : previous + "\n]");
  }
}
