package dev.dovetail.bench;

import dev.dovetail.core.catalog.TableSchema;
import dev.dovetail.sql.datasets.Dataset;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;

/** TPC-H on Parquet files that DuckDB writes once to the cache folder, and both engines read. */
final class ParquetWorkload {
  private ParquetWorkload() {}

  /** Gives each contender a view of each file, under its table's name. */
  static List<Task> create(BenchOptions options, List<Contender> contenders)
      throws IOException, SQLException {
    Path folder = Testbed.cacheFolder().resolve("parquet-" + options.scaleText());
    if (!Files.exists(folder)) {
      write(options, folder);
    }
    for (Contender contender : contenders) {
      for (TableSchema table : Dataset.TPCH.schemas()) {
        contender.execute(
            "CREATE VIEW %s AS SELECT * FROM %s".formatted(table.name(), fileOf(table, folder)));
      }
    }
    Path written = Files.createTempFile("orders", ".parquet");
    written.toFile().deleteOnExit();
    List<Task> tasks = new ArrayList<>(Workloads.tpch());
    tasks.add(new Task("limit", "SELECT * FROM lineitem LIMIT 5"));
    tasks.add(new Task("lookup", "SELECT * FROM orders WHERE o_orderkey = 32"));
    tasks.add(new Task("count", "SELECT count(*) FROM lineitem"));
    String sums = "SELECT count(*), sum(o_totalprice), max(o_comment), min(o_orderdate) FROM ";
    tasks.add(
        new Task(
            "create",
            "CREATE OR REPLACE TABLE copied AS SELECT * FROM orders",
            "",
            sums + "copied"));
    tasks.add(
        new Task(
            "write",
            "COPY kept TO " + DuckDb.quote(written),
            "CREATE TABLE IF NOT EXISTS kept AS SELECT * FROM orders",
            sums + DuckDb.quote(written)));
    return tasks;
  }

  private static void write(BenchOptions options, Path folder) throws IOException, SQLException {
    Path partial = Files.createTempDirectory(folder.getParent(), "partial");
    try (Testbed source = new Testbed(options)) {
      source.generate(Dataset.TPCH);
      Contender duckDb = source.duckDb("tpch");
      for (TableSchema table : Dataset.TPCH.schemas()) {
        duckDb.execute("COPY " + table.name() + " TO " + fileOf(table, partial));
      }
    }
    Files.move(partial, folder, StandardCopyOption.ATOMIC_MOVE);
  }

  private static String fileOf(TableSchema table, Path folder) {
    return DuckDb.quote(folder.resolve(table.name() + ".parquet"));
  }
}
