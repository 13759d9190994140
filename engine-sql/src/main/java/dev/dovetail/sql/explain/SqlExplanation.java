package dev.dovetail.sql.explain;

import dev.dovetail.core.catalog.Table;
import dev.dovetail.core.optimizer.OptimizedQuery;
import dev.dovetail.sql.bind.BoundStatement.Explain.Option;
import dev.dovetail.sql.unparse.Dialect;
import dev.dovetail.sql.unparse.PlanToSql;
import dev.dovetail.sql.unparse.SparkDialect;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The answer to {@code EXPLAIN (FORMAT SQL)}: a query, or with PASSES a script of several. */
public final class SqlExplanation {
  private SqlExplanation() {}

  /**
   * Writes the answer.
   *
   * @param files the options with which each table that is a file was opened
   */
  public static String of(
      OptimizedQuery optimized, Map<Table, Map<String, String>> files, Set<Option> options) {
    boolean forSpark = options.contains(Option.SPARK);
    if (!options.contains(Option.PASSES)) {
      Dialect dialect = forSpark ? new SparkDialect(optimized.estimator(), null) : Dialect.DEFAULT;
      return PlanToSql.write(optimized.query(), dialect, files);
    }
    // Hints are left out, because the plans of the early passes cannot be estimated.
    Dialect dialect = forSpark ? new SparkDialect(null, null) : Dialect.DEFAULT;
    List<String> steps = new ArrayList<>();
    String previous = "";
    for (OptimizedQuery.PassResult pass : optimized.passes()) {
      String sql = PlanToSql.write(optimized.query().withPlan(pass.plan()), dialect, files);
      if (!sql.equals(previous)) {
        steps.add("-- After " + pass.name() + "\n" + sql + ";");
      }
      previous = sql;
    }
    return String.join("\n\n", steps);
  }
}
