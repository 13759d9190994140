package dev.dovetail.bench;

import dev.dovetail.core.catalog.TableSchema;
import dev.dovetail.core.error.Cancellation;
import dev.dovetail.core.joinorder.JoinSearch;
import dev.dovetail.exec.storage.StoredTable;
import dev.dovetail.sql.session.Catalog;
import dev.dovetail.sql.session.RunningQuery;
import dev.dovetail.sql.session.SqlSession;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.regex.Pattern;

/**
 * The planning of the Join Order Benchmark's 113 queries, of up to 17 tables each. Its data is not
 * at hand, so small tables are generated. Their text is drawn from the queries' own constants, lest
 * an engine prove a filter empty and skip the search.
 */
final class JobPlanning {
  private static final Pattern TEXT_CONSTANT = Pattern.compile("'((?:[^']|'')*)'");
  private static final int ROWS = 1000;

  private JobPlanning() {}

  static Path folder() {
    return Path.of(System.getProperty("dovetail.shared", "../shared"), "job");
  }

  static List<Task> queries() throws IOException {
    if (!Files.isDirectory(folder())) {
      throw new IOException(
          "expected the Join Order Benchmark in "
              + folder()
              + "; DOVETAIL_SHARED names the shared folder");
    }
    List<Task> tasks = new ArrayList<>();
    for (int number = 1; number <= 33; number++) {
      for (char variant = 'a';
          Files.exists(folder().resolve("" + number + variant + ".sql"));
          variant++) {
        String sql = Files.readString(folder().resolve("" + number + variant + ".sql"));
        // One family of queries has the alias "at", which DuckDB reserves.
        tasks.add(
            new Task("" + number + variant, sql.replaceAll("(?<=AS )at\\b|\\bat(?=\\.)", "aka")));
      }
    }
    return tasks;
  }

  static void createTables(SqlSession session, List<Task> queries) throws IOException {
    session.execute(Files.readString(folder().resolve("schema.sql")));
    List<String> texts =
        queries.stream()
            .flatMap(task -> TEXT_CONSTANT.matcher(task.sql()).results())
            .map(match -> match.group().replace("%", ""))
            .distinct()
            .toList();
    List<TableSchema> schemas;
    try (Catalog catalog = session.engine().snapshot()) {
      schemas = catalog.tables().stream().map(StoredTable::schema).toList();
    }
    Random random = new Random(1);
    for (TableSchema schema : schemas) {
      List<String> rows = new ArrayList<>();
      for (int id = 1; id <= ROWS; id++) {
        List<String> values = new ArrayList<>();
        for (TableSchema.Field field : schema.fields()) {
          values.add(value(field, id, texts, random));
        }
        rows.add("(" + String.join(", ", values) + ")");
      }
      session.execute("INSERT INTO " + schema.name() + " VALUES " + String.join(", ", rows));
    }
  }

  private static String value(TableSchema.Field field, int id, List<String> texts, Random random) {
    if (field.name().equals("id")) {
      return String.valueOf(id);
    }
    if (!field.notNull() && random.nextInt(10) == 0) {
      return "NULL";
    }
    if (field.type().isText()) {
      return texts.get(id % texts.size());
    }
    return String.valueOf(
        field.name().endsWith("year") ? random.nextInt(1880, 2020) : random.nextInt(ROWS) + 1);
  }

  /** The search that ordered a query's joins. Each of these queries has exactly one. */
  static JoinSearch search(SqlSession session, Task task) {
    try (RunningQuery query = session.plan(task.sql(), false, new Cancellation())) {
      return query.optimized().joinSearches().getLast();
    }
  }

  /** Times EXPLAIN on each engine, in turns. Returns 1 unless every plan is exact. */
  static int report(
      SqlSession session, List<Task> queries, List<Contender> engines, BenchOptions options)
      throws SQLException {
    int rounds = Math.max(1, options.rounds);
    double[][][] millis = new double[queries.size()][engines.size()][rounds];
    double[] firstPass = new double[engines.size()];
    for (int pass = -1 - options.warmup; pass < rounds; pass++) {
      for (int query = 0; query < queries.size(); query++) {
        for (int engine = 0; engine < engines.size(); engine++) {
          long start = System.nanoTime();
          engines.get(engine).fetch("EXPLAIN " + queries.get(query).sql());
          double elapsed = (System.nanoTime() - start) / 1e6;
          millis[query][engine][Math.max(0, pass)] = elapsed;
          firstPass[engine] += pass == -1 - options.warmup ? elapsed : 0;
        }
      }
    }
    System.out.printf(
        "EXPLAIN in ms, the median of %d passes after %d%n%n", rounds, options.warmup + 1);
    System.out.printf("%-5s %6s %-9s %9s", "query", "tables", "algorithm", "plans");
    engines.forEach(engine -> System.out.printf(" %9s", engine.name()));
    double[] totals = new double[engines.size()];
    int exact = 0;
    for (int query = 0; query < queries.size(); query++) {
      JoinSearch search = search(session, queries.get(query));
      exact += search.algorithm().isExact() ? 1 : 0;
      System.out.printf(
          Locale.ROOT,
          "%n%-5s %6d %-9s %,9d",
          queries.get(query).name(),
          search.relationNames().size(),
          search.algorithm().title(),
          search.plansConsidered());
      for (int engine = 0; engine < engines.size(); engine++) {
        totals[engine] += Race.median(millis[query][engine]);
        System.out.printf(Locale.ROOT, " %9.2f", Race.median(millis[query][engine]));
      }
    }
    System.out.printf("%n%n%d of %d plans are exact.%n", exact, queries.size());
    for (int engine = 0; engine < engines.size(); engine++) {
      System.out.printf(
          Locale.ROOT,
          "%s: %,.0f ms in all, and %,.0f ms in the first pass%n",
          engines.get(engine).name(),
          totals[engine],
          firstPass[engine]);
    }
    return exact == queries.size() ? 0 : 1;
  }
}
