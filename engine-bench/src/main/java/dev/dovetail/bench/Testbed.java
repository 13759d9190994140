package dev.dovetail.bench;

import dev.dovetail.exec.memory.MemoryPool;
import dev.dovetail.exec.storage.StoredTable;
import dev.dovetail.sql.datasets.Dataset;
import dev.dovetail.sql.session.Catalog;
import dev.dovetail.sql.session.Engine;
import dev.dovetail.sql.session.SqlSession;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Properties;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/** A database of ours, and the contenders that have been given its tables. */
final class Testbed implements AutoCloseable {
  private static final AtomicInteger OPENED = new AtomicInteger();

  private final String name = "bench" + OPENED.incrementAndGet();
  private final Engine engine = Engine.open(name);
  private final SqlSession session = engine.connect();
  private final List<Connection> connections = new ArrayList<>();
  private final BenchOptions options;

  Testbed(BenchOptions options) {
    this.options = options;

    session.set("threads", String.valueOf(options.threads));
    options.settings.forEach(session::set);
  }

  /** Where files are kept between runs. */
  static Path cacheFolder() throws IOException {
    return Files.createDirectories(
        Objects.requireNonNullElse(Dataset.cacheFolder(), Path.of("target")).resolve("bench"));
  }

  SqlSession session() {
    return session;
  }

  void generate(Dataset dataset) {
    System.err.println("Loading " + dataset.title() + " at scale " + options.scaleText());
    session.execute("CALL " + dataset.procedure() + "(sf = " + options.scaleText() + ")");
  }

  void shuffle() {
    List<String> tables;
    try (Catalog catalog = engine.snapshot()) {
      tables = catalog.names();
    }
    tables.forEach(table ->
        session.execute(
            "CREATE OR REPLACE TABLE %s AS SELECT * FROM %<s ORDER BY random()".formatted(table)));
  }

  Contender dovetail(String label, Map<String, String> settings) throws SQLException {
    Properties properties = new Properties();
    properties.putAll(session.settingsAsText());
    connections.add(DriverManager.getConnection("jdbc:dovetail:memory:" + name, properties));
    Contender contender = new Contender(label, connections.getLast());
    for (Map.Entry<String, String> setting : settings.entrySet()) {
      contender.execute("SET %s = '%s'".formatted(setting.getKey(), setting.getValue()));
    }
    return contender;
  }

  /**
   * Ours, then DuckDB unless it is left out. With a name, DuckDB's copy of the tables is cached.
   */
  List<Contender> bothEngines(@Nullable String cacheName) throws IOException, SQLException {
    Contender ours = dovetail("Dovetail", Map.of());
    if (options.engines == BenchOptions.Engines.DOVETAIL) {
      return List.of(ours);
    }
    return List.of(ours, duckDb(cacheName));
  }

  /** DuckDB, with a copy of our tables. */
  Contender duckDb(@Nullable String cacheName) throws IOException, SQLException {
    System.err.println("Loading DuckDB");
    Contender duckDb = DuckDb.open(options.threads);
    connections.add(duckDb.connection());
    try (Catalog catalog = engine.snapshot()) {
      DuckDb.load(
          duckDb,
          catalog.tables(),
          cacheName == null
              ? null
              : cacheFolder().resolve(cacheName + "-" + options.scaleText() + ".duckdb"));
    }
    return duckDb;
  }

  /** Runs the chosen tasks, prints the report, and returns the exit status. */
  int race(String suite, List<Task> tasks, List<Contender> contenders) throws IOException {
    List<Task> chosen = tasks.stream().filter(options::selects).toList();
    if (chosen.isEmpty()) {
      System.err.println("No such query; there are " + tasks.stream().map(Task::name).toList());
      return 2;
    }

    String title =
        "%s, scale %s, %d threads".formatted(suite, options.scaleText(), options.threads);
    System.out.printf(
        "%s; warm is the median of %d passes after %d; times in ms%n%n",
        title, options.rounds, options.warmup + 1);
    List<Race.Standing> standings = Race.run(chosen, contenders, options.warmup, options.rounds);
    List<String> names = contenders.stream().map(Contender::name).toList();
    System.out.print(Report.of(names, standings));
    try (Catalog catalog = engine.snapshot()) {
      System.out.println(
          "Dovetail's tables take "
              + MemoryPool.describe(
                  catalog.tables().stream().mapToLong(StoredTable::byteSize).sum())
              + ".");
    }
    if (options.chart != null) {
      Files.writeString(options.chart, Chart.of(title, names, standings));
    }
    return standings.stream().anyMatch(standing -> standing.problem() != null) ? 1 : 0;
  }

  @Override
  public void close() throws SQLException {
    for (Connection connection : connections) {
      connection.close();
    }
    engine.close();
  }
}
