package dev.dovetail.tools.spark;

import dev.dovetail.core.catalog.Table;
import dev.dovetail.core.error.Cancellation;
import dev.dovetail.core.error.ErrorCode;
import dev.dovetail.core.error.SqlException;
import dev.dovetail.core.optimizer.OptimizedQuery;
import dev.dovetail.core.plan.PlanWalk;
import dev.dovetail.core.plan.Scan;
import dev.dovetail.core.type.SqlType;
import dev.dovetail.exec.eval.ValueCast;
import dev.dovetail.exec.file.UserPath;
import dev.dovetail.exec.storage.StoredTable;
import dev.dovetail.sql.parse.ast.StatementNode;
import dev.dovetail.sql.session.Outcome;
import dev.dovetail.sql.session.Prepared;
import dev.dovetail.sql.session.RunningQuery;
import dev.dovetail.sql.session.SqlSession;
import dev.dovetail.sql.unparse.Dialect;
import dev.dovetail.sql.unparse.PlanToSql;
import dev.dovetail.sql.unparse.SparkDialect;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Runs queries on Spark. Dovetail plans each from the footers and a sample of its Parquet files,
 * and prints the plan as SQL. Spark runs that with its own rules for moving joins switched off.
 */
public final class Spark implements AutoCloseable {
  /** These change the order of joins, even with cost-based reordering off. */
  private static final String RULES_THAT_MOVE_JOINS =
      Stream.of("ReorderJoin", "PushLeftSemiLeftAntiThroughJoin", "PushDownLeftSemiAntiJoin")
          .map(rule -> "org.apache.spark.sql.catalyst.optimizer." + rule)
          .collect(Collectors.joining(","));

  /** What our results depend on, and a catalog in memory that leaves the user's own alone. */
  private static final Map<String, String> SETTINGS =
      Map.of(
          "spark.sql.ansi.enabled", "true",
          "spark.sql.decimalOperations.allowPrecisionLoss", "false",
          "spark.sql.session.timeZone", "UTC",
          "spark.sql.datetime.java8API.enabled", "true",
          "spark.sql.catalogImplementation", "in-memory",
          "spark.sql.optimizer.runtime.bloomFilter.enabled", "false");

  /**
   * Spark's generated loops over a join do not notice that their job was cancelled. With these,
   * Spark replaces an executor that goes on regardless, which would otherwise stay busy for good.
   */
  private static final Map<String, String> ENDING_CANCELLED_TASKS =
      Map.of("spark.task.reaper.enabled", "true", "spark.task.reaper.killTimeout", "20s");

  /** Who orders the joins. */
  enum Planner {
    DOVETAIL,
    /** Spark's cost-based optimizer, from statistics that it gathers by reading each table. */
    SPARK
  }

  /** A query as Spark gets it, and the names and types that its rows have in Dovetail. */
  record Printed(String sql, Planner planner, List<String> names, List<SqlType> types) {}

  private final SqlSession session;
  private final SparkProcess process;

  /** For each planner, the name under which Spark knows the files at each path. */
  private final Map<Planner, Map<String, String>> tables = new EnumMap<>(Planner.class);

  private @Nullable Planner current;

  /**
   * Starts Spark.
   *
   * @param session plans the queries
   * @param settings of Spark, such as {@code spark.master}
   */
  public Spark(SqlSession session, SparkHome home, Map<String, String> settings) {
    Map<String, String> all = new TreeMap<>(SETTINGS);
    all.putAll(ENDING_CANCELLED_TASKS);
    all.putAll(settings);
    this.session = session;
    this.process = SparkProcess.start(home, all);
  }

  /** Such as {@code Spark 4.1.2 at local[2]}. */
  public String description() {
    return process.description();
  }

  /**
   * Whether a statement only names or shows things, and so needs no Spark.
   *
   * @throws SqlException if it is no query either, and would read or write rows on this machine
   */
  public static boolean staysInDovetail(Prepared statement) {
    return switch (statement.parsed().root()) {
      case StatementNode.Select _ -> false;
      case StatementNode.Explain explain when !explain.options().contains("ANALYZE") -> true;
      case StatementNode.CreateView _,
          StatementNode.Drop _,
          StatementNode.SetSetting _,
          StatementNode.Show _,
          StatementNode.DescribeTable _,
          StatementNode.DescribeQuery _ ->
          true;
      default ->
          throw new SqlException(
              ErrorCode.UNSUPPORTED,
              "with --on spark, a statement is a query, CREATE VIEW, DROP, SET, SHOW, DESCRIBE, or EXPLAIN without ANALYZE");
    };
  }

  /** Runs a query, and returns when all its rows have arrived. */
  public Outcome execute(Prepared statement, Cancellation cancellation) {
    Printed printed;
    try (RunningQuery query = session.plan(statement, false, cancellation)) {
      printed = print(query, Planner.DOVETAIL, cancellation);
    }
    return outcomeOf(printed, run(printed, cancellation));
  }

  /** Writes a planned query for Spark, and tells Spark of the files that it has not met yet. */
  Printed print(RunningQuery query, Planner planner, Cancellation cancellation) {
    OptimizedQuery optimized = query.optimized();
    Map<Table, Map<String, String>> files = query.files();
    PlanWalk.forEach(
        optimized.query().plan(),
        node -> {
          if (node instanceof Scan scan && scan.table() instanceof StoredTable) {
            throw new SqlException(
                ErrorCode.UNSUPPORTED,
                "Spark reads only Parquet files, and the table \"%s\" is in Dovetail's memory"
                    .formatted(scan.table().schema().name()));
          }
        });
    Dialect dialect =
        new SparkDialect(
            planner == Planner.DOVETAIL ? optimized.estimator() : null,
            path -> tableAt(path, planner, cancellation));
    return new Printed(
        PlanToSql.write(optimized.query(), dialect, files), planner, query.names(), query.types());
  }

  /** Spark lists a path's files and reads their schema only once if the path has a name. */
  private synchronized String tableAt(String path, Planner planner, Cancellation cancellation) {
    Map<String, String> known = tables.computeIfAbsent(planner, _ -> new HashMap<>());
    if (!known.containsKey(path)) {
      String name = planner.name().toLowerCase(Locale.ROOT) + "_table_" + (known.size() + 1);
      String location = "file:" + UserPath.trusted(path).forReading().toAbsolutePath().normalize();
      if (planner == Planner.DOVETAIL) {
        process.run(
            "CREATE OR REPLACE TEMPORARY VIEW %s USING parquet OPTIONS (path %s)"
                .formatted(name, SparkDialect.string(location)),
            cancellation);
      } else {
        // Only a table of Spark's catalog has statistics, and it is a file or a whole folder.
        String folder = SparkDialect.string(location.replaceFirst("/\\*\\.parquet$", ""));
        process.run(
            "CREATE TABLE IF NOT EXISTS %s USING parquet LOCATION %s".formatted(name, folder),
            cancellation);
        process.run(
            "ANALYZE TABLE %s COMPUTE STATISTICS FOR ALL COLUMNS".formatted(name), cancellation);
      }
      known.put(path, name);
    }
    return Objects.requireNonNull(known.get(path));
  }

  synchronized SparkProcess.Result run(Printed query, Cancellation cancellation) {
    if (query.planner() != current) {
      boolean bySpark = query.planner() == Planner.SPARK;
      current = null;
      process.run("SET spark.sql.cbo.enabled = " + bySpark, cancellation);
      process.run("SET spark.sql.cbo.joinReorder.enabled = " + bySpark, cancellation);
      process.run(
          bySpark
              ? "RESET spark.sql.optimizer.excludedRules"
              : "SET spark.sql.optimizer.excludedRules = " + RULES_THAT_MOVE_JOINS,
          cancellation);
      current = query.planner();
    }
    return process.run(query.sql(), cancellation);
  }

  static Outcome outcomeOf(Printed query, SparkProcess.Result result) {
    List<List<@Nullable Object>> rows = new ArrayList<>();
    for (List<@Nullable String> texts : result.rows()) {
      List<@Nullable Object> values = new ArrayList<>();
      for (int i = 0; i < texts.size(); i++) {
        String text = texts.get(i);
        SqlType type = query.types().get(i);
        values.add(
            text == null || type.isText() ? text : ValueCast.convert(text, SqlType.VARCHAR, type));
      }
      rows.add(values);
    }
    return Outcome.of("SELECT", query.names(), query.types(), rows);
  }

  @Override
  public void close() {
    process.close();
  }
}
