package dev.dovetail.tools.spark;

import dev.dovetail.core.error.Cancellation;
import dev.dovetail.sql.session.RowCursor;
import dev.dovetail.sql.session.RunningQuery;
import dev.dovetail.sql.session.SqlSession;
import dev.dovetail.tools.compare.Checksum;
import dev.dovetail.tools.compare.Contender;
import dev.dovetail.tools.compare.Measurement;
import dev.dovetail.tools.compare.OrderComparison;
import dev.dovetail.tools.compare.SessionContender;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** A join order, run by Spark. */
public final class SparkContender implements Contender {
  /** Spark has nothing like our join filters, so no order is chosen with them in mind. */
  private static final String FILTERS = "off";

  private final Spark spark;
  private final SessionContender planning;
  private final Spark.Planner planner;
  private String lastJoinTree = "";

  private SparkContender(Spark spark, SessionContender planning, Spark.Planner planner) {
    this.spark = spark;
    this.planning = planning;
    this.planner = planner;
  }

  /** Our three orders, and the one that Spark's cost-based optimizer makes of the written order. */
  public static List<Contender> orders(Spark spark, SqlSession session) {
    List<Contender> contenders = new ArrayList<>();
    for (String name : List.of("written", BASELINE, "dpsub", "spark")) {
      boolean bySpark = name.equals("spark");
      Map<String, String> settings = Map.of("join_order", bySpark ? "written" : name);
      contenders.add(
          new SparkContender(
              spark,
              new SessionContender(session, name, FILTERS, settings, ""),
              bySpark ? Spark.Planner.SPARK : Spark.Planner.DOVETAIL));
    }
    return contenders;
  }

  /**
   * Lines that show the joins as Spark executed them, if it ran the query and that is its latest.
   */
  public static List<String> executedTrees(OrderComparison comparison) {
    List<String> lines = new ArrayList<>();
    for (Measurement measurement : comparison.measurements()) {
      if (measurement.contender() instanceof SparkContender each
          && each.lastJoinTree.startsWith("(")) {
        lines.add("  %-8s %s".formatted(each.name(), each.lastJoinTree));
      }
    }
    if (!lines.isEmpty()) {
      lines.addAll(0, List.of("", "The joins that Spark executed:"));
    }
    return lines;
  }

  @Override
  public String name() {
    return planning.name();
  }

  @Override
  public String filters() {
    return FILTERS;
  }

  @Override
  public Planned plan(String sql, Cancellation cancellation) {
    return withQuery(
        sql,
        cancellation,
        query ->
            new Planned(
                planner == Spark.Planner.SPARK ? List.of() : query.optimized().joinSearches(),
                spark.print(query, planner, cancellation).sql(),
                query.timings().planningNanos()));
  }

  @Override
  public Answer answer(String sql, Cancellation cancellation) {
    Spark.Printed printed = print(sql, cancellation);
    SparkProcess.Result result = spark.run(printed, cancellation);
    lastJoinTree = result.joinTree();
    Checksum checksum = new Checksum();
    for (RowCursor row = new RowCursor(Spark.outcomeOf(printed, result)); row.next(); ) {
      checksum.add(row, printed.names().size());
    }
    return new Answer(result.joinRows(), checksum.rows(), checksum.value(), result.nanos());
  }

  @Override
  public long time(String sql, Cancellation cancellation) {
    return spark.run(print(sql, cancellation), cancellation).nanos();
  }

  private Spark.Printed print(String sql, Cancellation cancellation) {
    return withQuery(sql, cancellation, query -> spark.print(query, planner, cancellation));
  }

  private <T> T withQuery(String sql, Cancellation cancellation, Function<RunningQuery, T> work) {
    return planning.withSettings(session -> {
      try (RunningQuery query = session.plan(sql, false, cancellation)) {
        return work.apply(query);
      }
    });
  }
}
