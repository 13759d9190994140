package dev.dovetail.bench;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.sql.SQLException;
import java.util.List;

/**
 * Queries on TPC-H's lineitem as CSV and its orders as JSON Lines, both written once. None of them
 * makes a first pass that a later run could reuse, so every run does the work of a first statement.
 */
final class TextFileWorkload {
  private TextFileWorkload() {}

  /** The writer must have the tables, or views of them. */
  static List<Task> create(BenchOptions options, Contender writer)
      throws IOException, SQLException {
    String csv = fileOf("lineitem", ".csv", options, writer);
    String json = fileOf("orders", ".jsonl", options, writer);
    return List.of(
        new Task(
            "csv_group",
            "SELECT l_returnflag, l_linestatus, count(*), sum(l_quantity), max(l_extendedprice) FROM "
                + csv
                + " GROUP BY 1, 2 ORDER BY 1, 2"),
        new Task("csv_limit", "SELECT l_orderkey, l_shipdate, l_comment FROM " + csv + " LIMIT 5"),
        new Task(
            "json_group",
            "SELECT o_orderpriority, count(*), sum(o_custkey), max(o_totalprice) FROM "
                + json
                + " GROUP BY 1 ORDER BY 1"));
  }

  private static String fileOf(
      String table, String extension, BenchOptions options, Contender writer)
      throws IOException, SQLException {
    Path file = Testbed.cacheFolder().resolve(table + "-" + options.scaleText() + extension);
    if (!Files.exists(file)) {
      Path partial = file.resolveSibling("partial-" + file.getFileName());
      writer.execute("COPY (SELECT * FROM " + table + ") TO " + DuckDb.quote(partial));
      Files.move(partial, file, StandardCopyOption.ATOMIC_MOVE);
    }
    return DuckDb.quote(file);
  }
}
