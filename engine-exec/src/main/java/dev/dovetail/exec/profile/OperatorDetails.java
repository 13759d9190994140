package dev.dovetail.exec.profile;

import dev.dovetail.core.expr.And;
import dev.dovetail.core.expr.Expr;
import dev.dovetail.core.expr.ExprPrinter;
import dev.dovetail.core.plan.AggregateCall;
import dev.dovetail.core.plan.AggregateFunction;
import dev.dovetail.core.plan.Limit;
import dev.dovetail.core.plan.Project;
import dev.dovetail.core.plan.Scan;
import dev.dovetail.core.plan.SortKey;
import dev.dovetail.core.plan.WindowCall;
import dev.dovetail.core.plan.WindowFrame;
import dev.dovetail.exec.physical.JoinKey;
import dev.dovetail.exec.physical.PairSearch;
import dev.dovetail.exec.physical.PhysicalNode;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Describes each physical operator's particulars in a line. */
public final class OperatorDetails {
  /** An alias is shown only where it is short enough to have been chosen to tell tables apart. */
  private static final ExprPrinter PRINTER =
      new ExprPrinter(column ->
          column.qualifier().isEmpty() || column.qualifier().length() > 3
              ? column.name()
              : column.qualifier() + "." + column.name());

  private OperatorDetails() {}

  static String of(PhysicalNode node) {
    return switch (node) {
      case PhysicalNode.TableScan scan ->
          table(scan.scan()) + clause(" where ", conjunction(scan.conditions()));
      case PhysicalNode.ConstantRows constant ->
          constant.values().rows().size()
              + (constant.values().rows().size() == 1 ? " row" : " rows");
      case PhysicalNode.Filter filter -> conjunction(filter.conditions());
      case PhysicalNode.Project project ->
          PRINTER.list(
              project.assignments().stream()
                  .filter(each -> !each.isPassThrough())
                  .map(Project.Assignment::value)
                  .toList());
      case PhysicalNode.HashJoin join ->
          joinKind(join) + clause(" on ", joinCondition(join)) + topMatches(join);
      case PhysicalNode.Group group ->
          (group.calls().stream().map(OperatorDetails::call).collect(Collectors.joining(", "))
                  + clause(" by ", PRINTER.list(group.keys())))
              .strip();
      case PhysicalNode.Distinct distinct -> PRINTER.list(distinct.keys());
      case PhysicalNode.WindowCalls window ->
          window.calls().stream().map(OperatorDetails::call).collect(Collectors.joining(", "))
              + clause(" partition by ", PRINTER.list(window.partition()))
              + clause(" order by ", order(window.order()));
      case PhysicalNode.Sort sort -> order(sort.keys());
      case PhysicalNode.TopN top -> bounds(top.count(), top.offset()) + " by " + order(top.keys());
      case PhysicalNode.Limit limit -> bounds(limit.count(), limit.offset());
      case PhysicalNode.UnionAll _ -> "";
      case PhysicalNode.Expand expand ->
          expand.series().function() + "(" + PRINTER.list(expand.series().arguments()) + ")";
      case PhysicalNode.Recursion recursion ->
          (recursion.union().distinct() ? "distinct " : "all ") + recursion.union().name();
      case PhysicalNode.ReadRound read -> read.scan().name();
      case PhysicalNode.Share share -> share.name();
      case PhysicalNode.ReadShared read -> read.name();
    };
  }

  /** The table's name, and its alias if that differs. */
  public static String table(Scan scan) {
    String name = scan.table().schema().name();
    return name.equalsIgnoreCase(scan.alias()) ? name : name + clause(" ", scan.alias());
  }

  private static String joinKind(PhysicalNode.HashJoin join) {
    String side = join.buildsLeft() ? "right" : "left";
    boolean nullAware =
        join.keys().stream().anyMatch(key -> key.nulls() == JoinKey.Nulls.MATCH_ANY);
    return (nullAware ? "null-aware " : "")
        + switch (join.kind()) {
          case INNER -> join.keys().isEmpty() && join.residual().isEmpty() ? "cross" : "inner";
          case LEFT -> side + " outer";
          case FULL -> "full outer";
          case SEMI -> side + " semi";
          case ANTI -> side + " anti";
          case MARK -> side + " mark";
          case SINGLE -> "single";
        };
  }

  private static String topMatches(PhysicalNode.HashJoin join) {
    if (join.search() instanceof PairSearch.Intersection intersection) {
      return ", intersected on "
          + conjunction(intersection.buildKeys().stream().map(JoinKey::condition).toList());
    }
    PairSearch.TopMatches top =
        join.search() instanceof PairSearch.Ranges ranges ? ranges.top() : null;
    return top == null ? "" : ", first " + top.count() + " by " + order(List.of(top.order()));
  }

  private static String joinCondition(PhysicalNode.HashJoin join) {
    return conjunction(
        Stream.concat(join.keys().stream().map(JoinKey::condition), join.residual().stream())
            .toList());
  }

  private static String call(AggregateCall call) {
    String text = call.function().toSql(PRINTER.list(call.arguments()));
    return text + clause(" filter ", conjunction(And.termsOf(call.filter())));
  }

  private static String call(WindowCall call) {
    AggregateFunction aggregate = call.aggregate();
    String arguments = PRINTER.list(call.arguments());
    return (aggregate == null
            ? lowerCase(call.kind()) + "(" + arguments + ")"
            : aggregate.toSql(arguments))
        + frame(call.frame());
  }

  /** Bounds are shown only if they count rows or groups, as their width can size the state. */
  private static String frame(WindowFrame frame) {
    boolean counted =
        frame.unit() != WindowFrame.Unit.RANGE
            && (hasOffset(frame.start()) || hasOffset(frame.end()));
    return (frame.ignoresNulls() ? " ignore nulls" : "")
        + (counted
            ? " "
                + lowerCase(frame.unit())
                + " "
                + bound(frame.start())
                + " to "
                + bound(frame.end())
            : "")
        + (frame.exclusion() == WindowFrame.Exclusion.NO_OTHERS
            ? ""
            : " exclude " + lowerCase(frame.exclusion()).replace('_', ' '));
  }

  private static boolean hasOffset(WindowFrame.Bound bound) {
    return bound.edge() == WindowFrame.Edge.PRECEDING || bound.edge() == WindowFrame.Edge.FOLLOWING;
  }

  private static String bound(WindowFrame.Bound bound) {
    return (hasOffset(bound) ? bound.rows() + " " : "") + lowerCase(bound.edge()).replace('_', ' ');
  }

  private static String order(List<SortKey> keys) {
    return keys.stream()
        .map(key ->
            PRINTER.text(key.column())
                + (key.descending() ? " DESC" : "")
                + (key.nullsFirst() == key.descending()
                    ? ""
                    : key.nullsFirst() ? " NULLS FIRST" : " NULLS LAST"))
        .collect(Collectors.joining(", "));
  }

  private static String bounds(long count, long offset) {
    return (count == Limit.ALL ? "all" : String.valueOf(count))
        + (offset == 0 ? "" : " offset " + offset);
  }

  private static String conjunction(List<Expr> conditions) {
    return conditions.isEmpty() ? "" : PRINTER.text(And.of(conditions));
  }

  private static String clause(String keyword, String text) {
    return text.isEmpty() ? "" : keyword + text;
  }

  private static String lowerCase(Enum<?> constant) {
    return constant.name().toLowerCase(Locale.ROOT);
  }
}
