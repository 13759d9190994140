package dev.dovetail.bench;

import dev.dovetail.core.catalog.TableSchema;
import dev.dovetail.sql.datasets.Dataset;
import io.trino.tpch.TpchEntity;
import io.trino.tpch.TpchTable;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.List;

/** Loads each TPC-H table from a .tbl file, which is written once to the cache folder. */
final class CopyWorkload {
  private CopyWorkload() {}

  static List<Task> create(double scale) throws IOException {
    Path folder = Files.createDirectories(Testbed.cacheFolder().resolve("tbl-" + scale));
    List<Task> tasks = new ArrayList<>();
    for (TableSchema schema : Dataset.TPCH.schemas()) {
      String name = schema.name();
      Path file = folder.resolve(name + ".tbl");
      if (!Files.exists(file)) {
        write(TpchTable.getTable(name), scale, file);
      }
      tasks.add(
          new Task(
              name,
              "COPY " + name + " FROM " + DuckDb.quote(file) + " (DELIMITER '|', HEADER false)",
              "CREATE OR REPLACE TABLE " + name + DuckDb.columns(schema)));
    }
    return tasks;
  }

  private static void write(TpchTable<?> table, double scale, Path file) throws IOException {
    System.err.println("Writing " + file);
    Path partial = Path.of(file + "." + ProcessHandle.current().pid());
    try (Writer out = Files.newBufferedWriter(partial)) {
      for (TpchEntity row : table.createGenerator(scale, 1, 1)) {
        out.append(row.toLine()).append('\n');
      }
    }
    Files.move(partial, file, StandardCopyOption.ATOMIC_MOVE);
  }
}
