package dev.dovetail.exec.operator.join;

import dev.dovetail.core.expr.And;
import dev.dovetail.core.expr.Expr;
import dev.dovetail.core.expr.Is;
import dev.dovetail.core.expr.Literal;
import dev.dovetail.core.plan.JoinKind;
import dev.dovetail.exec.physical.JoinKey;
import dev.dovetail.exec.physical.PairSearch;
import dev.dovetail.exec.pipeline.BatchConsumer;
import dev.dovetail.exec.pipeline.Driver;
import dev.dovetail.exec.pipeline.Operator;
import dev.dovetail.exec.pipeline.OperatorContext;
import dev.dovetail.exec.vector.Batch;
import dev.dovetail.exec.vector.Layout;
import dev.dovetail.exec.vector.PairedBatch;
import dev.dovetail.exec.vector.Rows;
import dev.dovetail.exec.vector.Vector;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The joins that only ask whether each probe row has a match: left semi, anti and mark. At most one
 * row leaves for each that arrives, in order. The state is the whole build side.
 */
public final class ExistenceJoin implements Operator {
  private final JoinKind kind;
  private final Supplier<ExistenceTest> matches;

  /** For a mark that can be UNKNOWN: finds the rows whose test is not FALSE for some match. */
  private final @Nullable Supplier<ExistenceTest> possibleMatches;

  /**
   * @param conditions the residual, which a pair with equal keys must pass to match
   * @param test for a mark join, what its test has besides the table's wildcard keys
   */
  public ExistenceJoin(
      JoinKind kind,
      List<Expr> conditions,
      Expr test,
      @Nullable PairSearch search,
      JoinTable table,
      Layout probe,
      Layout build,
      OperatorContext context) {
    this.kind = kind;
    // A mark join searches twice, and shares the index unless NULLs tell the searches apart.
    Map<PairSearch, CandidateIndex> indexes = new HashMap<>();
    boolean wildcards =
        table.keys().stream()
            .anyMatch(key ->
                key.nulls() == JoinKey.Nulls.MATCH_ANY
                    && (probe.shapeOf(key.probe()).nullable()
                        || build.shapeOf(key.build()).nullable()));
    BiFunction<List<Expr>, @Nullable PairSearch, Supplier<ExistenceTest>> byEquality =
        (residual, by) -> {
          CandidateIndex index =
              by == null
                  ? null
                  : indexes.computeIfAbsent(
                      by, key -> CandidateIndex.of(key, true, table, probe, build, context));
          Matching matching = Matching.of(table, probe, build, residual, context).through(index);
          return () -> new FirstMatchSearch(matching);
        };
    Function<List<Expr>, Supplier<ExistenceTest>> byWildcards =
        wildcards
            ? residual ->
                new WildcardTables(table.rows(), probe, build, table.keys(), residual, context)
                    ::open
            : residual -> byEquality.apply(residual, search);
    if (kind == JoinKind.MARK) {
      List<Expr> notFalse =
          test.equals(Literal.TRUE) ? List.of() : List.of(new Is(test, Is.Test.NOT_FALSE));
      matches =
          byEquality.apply(
              concat(conditions, And.termsOf(test)),
              search instanceof PairSearch.Ranges ranges ? ranges.withoutNullMatches() : search);
      possibleMatches =
          wildcards || !notFalse.isEmpty() ? byWildcards.apply(concat(conditions, notFalse)) : null;
    } else {
      matches = byWildcards.apply(conditions);
      possibleMatches = null;
    }
  }

  private static List<Expr> concat(List<Expr> first, List<Expr> second) {
    return Stream.concat(first.stream(), second.stream()).toList();
  }

  public boolean markCanBeNull() {
    return possibleMatches != null;
  }

  @Override
  public BatchConsumer open(Driver driver, BatchConsumer out) {
    ExistenceTest test = matches.get();
    MatchedRows matched = new MatchedRows();
    if (kind == JoinKind.MARK) {
      return marking(test, matched, out);
    }
    return probe -> {
      test.flagMatches(probe, matched.clear(probe.rowCount()));
      Batch kept = matched.rowsWhere(kind == JoinKind.SEMI, probe);
      return kept.rowCount() == 0 || out.accept(kept);
    };
  }

  private BatchConsumer marking(ExistenceTest test, MatchedRows matched, BatchConsumer out) {
    ExistenceTest possible = possibleMatches == null ? null : possibleMatches.get();
    Vector marks = new Vector();
    PairedBatch marked = new PairedBatch();
    return probe -> {
      int count = probe.rowCount();
      boolean[] flags = matched.clear(count);
      test.flagMatches(probe, flags);
      long[] values = marks.reset(count);
      for (int row = 0; row < count; row++) {
        values[row] = flags[row] ? 1 : 0;
      }
      if (possible != null) {
        possible.flagMatches(probe, flags);
        boolean[] unknown = marks.writableNulls(count);
        for (int row = 0; row < count; row++) {
          unknown[row] = flags[row] && values[row] == 0;
        }
      }
      return out.accept(marked.of(probe, new Rows(List.of(marks), count)));
    };
  }
}
