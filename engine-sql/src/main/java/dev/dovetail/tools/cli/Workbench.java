package dev.dovetail.tools.cli;

import dev.dovetail.core.error.Cancellation;
import dev.dovetail.core.error.SqlException;
import dev.dovetail.exec.memory.MemoryPool;
import dev.dovetail.exec.storage.Storage;
import dev.dovetail.sql.datasets.DataFolder;
import dev.dovetail.sql.datasets.Dataset;
import dev.dovetail.sql.datasets.Workload;
import dev.dovetail.sql.explain.Prose;
import dev.dovetail.sql.explain.Timings;
import dev.dovetail.sql.parse.ScriptSplitter;
import dev.dovetail.sql.parse.StatementText;
import dev.dovetail.sql.session.Engine;
import dev.dovetail.sql.session.Outcome;
import dev.dovetail.sql.session.Prepared;
import dev.dovetail.sql.session.RowCursor;
import dev.dovetail.sql.session.SqlSession;
import dev.dovetail.tools.spark.Spark;
import dev.dovetail.tools.spark.SparkHome;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A database, a session and a console: what every subcommand works with. */
final class Workbench implements AutoCloseable {
  private final Engine engine = Engine.open();
  private final SqlSession session = engine.connect();
  private Console console;
  private final CommonOptions options;
  private final ProgressBar progress;
  private final List<String> loaded = new ArrayList<>();
  private final @Nullable SparkHome sparkHome;
  private @Nullable Spark spark;

  private Workbench(Console console, CommonOptions options, @Nullable SparkHome sparkHome) {
    this.sparkHome = sparkHome;
    this.console = console;
    this.options = options;
    this.progress = new ProgressBar(console);
    session.reportProgressTo(progress);
  }

  static Workbench open(Console console, CommonOptions options) {
    options.checkTables();
    SparkHome sparkHome = options.spark.home();
    Workbench workbench = new Workbench(console, options, sparkHome);
    try {
      if (sparkHome != null) {
        // Spark has no join filters, so no order should count on them.
        workbench.session.set("join_filters", "off");
      }
      workbench.set(options.settings);
      workbench.load(Dataset.TPCH, options.scaleOf(Workload.TPCH));
      workbench.load(Dataset.TPCDS, options.tpcdsScale);
      workbench.load(Dataset.SKEW, options.scaleOf(Workload.SKEW));
      if (options.data != null) {
        DataFolder.views(options.data).forEach(workbench.session::execute);
      }
      return workbench;
    } catch (RuntimeException e) {
      workbench.close();
      throw e;
    }
  }

  SqlSession session() {
    return session;
  }

  /** Null unless the queries run on Spark, which the first call starts. */
  synchronized @Nullable Spark spark() {
    if (spark == null && sparkHome != null) {
      long start = System.nanoTime();
      spark = new Spark(session, sparkHome, options.spark.settings());
      progress.clear();
      console.note(
          spark.description() + ", ready in " + Timings.describe(System.nanoTime() - start));
    }
    return spark;
  }

  /** Runs one statement, on Spark if the options say so. */
  Outcome execute(String sql) {
    return spark() instanceof Spark remote
        ? remote.execute(Prepared.of(sql), new Cancellation())
        : session.execute(sql);
  }

  Storage storage() {
    return engine.storage();
  }

  Console console() {
    return console;
  }

  void resize(int columns) {
    console = console.withColumns(columns);
  }

  CommonOptions options() {
    return options;
  }

  /** Such as {@code TPC-H at scale 1, 2 threads}. */
  String setting() {
    List<String> parts = new ArrayList<>(loaded);
    parts.add(Prose.count(session.settings().threads(), "thread"));
    return String.join(", ", parts);
  }

  ProgressBar progress() {
    return progress;
  }

  private void set(Map<String, String> settings) {
    Map<String, String> unquoted = new LinkedHashMap<>(settings);
    unquoted.replaceAll((_, value) -> value.replaceAll("^'(.*)'$", "$1"));
    try {
      session.setAll(unquoted);
    } catch (SqlException e) {
      throw new UsageException(e.getMessage());
    }
  }

  private void load(Dataset dataset, @Nullable Double scale) {
    if (scale == null) {
      return;
    }
    if (!(scale > 0) || scale.isInfinite()) {
      throw new UsageException("a scale factor is a number above 0, not " + scale);
    }
    long start = System.nanoTime();
    long rows =
        execute(
                Prepared.of("CALL " + dataset.procedure() + "(sf = " + scale + ")"),
                new Cancellation())
            .updateCount();
    loaded.add(
        dataset.title()
            + " at scale "
            + BigDecimal.valueOf(scale).stripTrailingZeros().toPlainString());
    console.note(
        String.format(
            Locale.ROOT,
            "%s: %,d rows, %s, ready in %s",
            loaded.getLast(),
            rows,
            MemoryPool.describe(engine.memory().used()),
            Timings.describe(System.nanoTime() - start)));
  }

  /** Runs and prints each statement, until one fails. */
  void runScript(String script) {
    ScriptSplitter.split(script).forEach(statement -> run(statement, new Cancellation()));
  }

  /** Runs a statement and prints its rows. Returns its outcome, closed. */
  Outcome run(StatementText statement, Cancellation cancellation) {
    long start = System.nanoTime();
    Ticker ticker = new Ticker(progress, session, console);
    try (ticker;
        Outcome outcome = execute(Prepared.of(statement, cancellation), cancellation)) {
      if (outcome.hasRows()) {
        print(outcome, ticker.stoppingAtOutput(console));
      }
      ticker.close();
      outcome.warnings().forEach(warning -> console.note("Warning: " + warning));
      if (options.timer) {
        console.note("Time: " + Timings.describe(System.nanoTime() - start));
      }
      return outcome;
    }
  }

  private Outcome execute(Prepared statement, Cancellation cancellation) {
    try {
      return sparkHome == null || Spark.staysInDovetail(statement)
          ? session.execute(statement, List.of(), cancellation)
          : Objects.requireNonNull(spark()).execute(statement, cancellation);
    } finally {
      progress.clear();
    }
  }

  /** Prints rows in the chosen format. A plan is already laid out, and gets no box around it. */
  void print(Outcome outcome) {
    print(outcome, console);
  }

  private void print(Outcome outcome, Console target) {
    if (outcome.tag().equals(Outcome.EXPLAIN) && options.format() == OutputFormat.TABLE) {
      for (RowCursor lines = new RowCursor(outcome); lines.next(); ) {
        // A plan as SQL is one row of several lines.
        for (String line : String.valueOf(lines.getString(0)).split("\n", -1)) {
          target.println(TerminalText.escape(line));
        }
      }
    } else {
      options.format().print(outcome, target, options);
    }
    target.flush();
  }

  @Override
  public void close() {
    if (spark != null) {
      spark.close();
    }
    engine.close();
  }
}
