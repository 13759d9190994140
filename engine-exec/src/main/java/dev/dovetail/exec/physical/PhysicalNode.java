package dev.dovetail.exec.physical;

import dev.dovetail.core.expr.Column;
import dev.dovetail.core.expr.Expr;
import dev.dovetail.core.plan.AggregateCall;
import dev.dovetail.core.plan.Join;
import dev.dovetail.core.plan.JoinKind;
import dev.dovetail.core.plan.Project.Assignment;
import dev.dovetail.core.plan.RecursiveUnion;
import dev.dovetail.core.plan.Scan;
import dev.dovetail.core.plan.Series;
import dev.dovetail.core.plan.SharedScan;
import dev.dovetail.core.plan.SortKey;
import dev.dovetail.core.plan.Values;
import dev.dovetail.core.plan.WindowCall;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A step of a physical plan. Compare nodes by {@link #id()}: equality would compare whole subtrees.
 */
public sealed interface PhysicalNode {
  /**
   * What every node has.
   *
   * @param id from 0 upwards, inputs before their parent
   * @param output the columns that are needed above; whatever stores its input stores only these
   */
  record Header(int id, double estimatedRows, List<Column> output) {}

  Header header();

  default int id() {
    return header().id();
  }

  default List<Column> output() {
    return header().output();
  }

  default List<PhysicalNode> inputs() {
    return switch (this) {
      case TableScan _, ConstantRows _, ReadShared _, ReadRound _ -> List.of();
      case Unary unary -> List.of(unary.input());
      case HashJoin join -> List.of(join.probe(), join.build());
      case UnionAll union -> union.branches();
      case Recursion recursion -> List.of(recursion.base(), recursion.step());
      case Share share -> List.of(share.body(), share.definition());
    };
  }

  /** A node with one input. */
  sealed interface Unary extends PhysicalNode {
    PhysicalNode input();
  }

  /** Reads the rows of a table that pass the conditions, none of which is volatile. */
  record TableScan(Header header, Scan scan, List<Expr> conditions) implements PhysicalNode {}

  /** Rows written in the query. */
  record ConstantRows(Header header, Values values) implements PhysicalNode {}

  /** A filter that is not part of a scan. */
  record Filter(Header header, PhysicalNode input, List<Expr> conditions) implements Unary {}

  /** A projection that computes or renames something. */
  record Project(Header header, PhysicalNode input, List<Assignment> assignments)
      implements Unary {}

  /**
   * A join that stores {@code build} and streams {@code probe}. With neither keys nor a search it
   * is a nested loop.
   *
   * @param buildsLeft whether the build side is the logical join's left input, which turns a left
   *     outer, semi, anti or mark join into its right form
   * @param mark its test lacks the equalities that became {@link JoinKey.Nulls#MATCH_ANY} keys
   */
  record HashJoin(
      Header header,
      JoinKind kind,
      boolean buildsLeft,
      PhysicalNode probe,
      PhysicalNode build,
      List<JoinKey> keys,
      List<Expr> residual,
      Join.@Nullable Mark mark,
      @Nullable PairSearch search)
      implements PhysicalNode {
    /** Whether a build row without a match still affects the result. */
    public boolean keepsUnmatchedBuild() {
      return kind == JoinKind.FULL || (buildsLeft && kind.keepsUnmatchedLeft());
    }

    /** Whether a probe row without a match still affects the result. */
    public boolean keepsUnmatchedProbe() {
      return kind == JoinKind.FULL || (!buildsLeft && kind.keepsUnmatchedLeft());
    }
  }

  /**
   * Grouping. Arguments and filters are columns or literals, and no call is DISTINCT.
   *
   * @param streaming the one key arrives in order, so a group ends when the key changes
   */
  record Group(
      Header header,
      PhysicalNode input,
      List<Column> keys,
      List<AggregateCall> calls,
      boolean streaming)
      implements Unary {}

  /** Passes the first row of each key; or, given a {@code flag}, passes all and flags the first. */
  record Distinct(
      Header header,
      PhysicalNode input,
      List<Column> keys,
      double estimatedKeys,
      @Nullable Column flag)
      implements Unary {}

  /** Window functions over one partitioning and order. */
  record WindowCalls(
      Header header,
      PhysicalNode input,
      List<Column> partition,
      List<SortKey> order,
      List<WindowCall> calls)
      implements Unary {}

  /** A full sort. */
  record Sort(Header header, PhysicalNode input, List<SortKey> keys) implements Unary {}

  /** A sort of which only the first rows are wanted. */
  record TopN(Header header, PhysicalNode input, List<SortKey> keys, long count, long offset)
      implements Unary {}

  /** LIMIT and OFFSET. */
  record Limit(Header header, PhysicalNode input, long count, long offset) implements Unary {}

  /** UNION ALL. Each branch's list of columns lines up with the output. */
  record UnionAll(Header header, List<PhysicalNode> branches, List<List<Column>> branchColumns)
      implements PhysicalNode {}

  /** Stores the definition's rows, when the body first reads them. */
  record Share(Header header, String name, PhysicalNode definition, PhysicalNode body)
      implements PhysicalNode {}

  /** Reads a {@link Share}'s definition, whose {@code sources} line up with the output. */
  record ReadShared(Header header, String name, PhysicalNode definition, List<Column> sources)
      implements PhysicalNode {}

  /** Repeats each row for each value of its series. */
  record Expand(Header header, PhysicalNode input, Series series) implements Unary {}

  /** Runs {@code base} once and {@code step} in rounds. The logical node names the columns. */
  record Recursion(Header header, RecursiveUnion union, PhysicalNode base, PhysicalNode step)
      implements PhysicalNode {}

  /** Reads the working table of a {@link Recursion}, whose sources line up with the output. */
  record ReadRound(Header header, SharedScan scan) implements PhysicalNode {}
}
