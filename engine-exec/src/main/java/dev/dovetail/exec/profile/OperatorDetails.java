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
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Describes each physical operator's particulars in a line. */
public final class OperatorDetails {
  /** An alias this short was chosen to tell tables apart, so it is always shown. */
  private static final int SHORT_ALIAS = 3;

  private final ExprPrinter printer;

  private OperatorDetails(Set<String> ambiguous) {
    printer =
        new ExprPrinter(column -> {
          String alias = column.qualifier();
          boolean shown = alias.length() <= SHORT_ALIAS || ambiguous.contains(column.name());
          return shown && !alias.isEmpty() ? alias + "." + column.name() : column.name();
        });
  }

  static String of(PhysicalNode node) {
    return new OperatorDetails(ambiguousNames(node)).describe(node);
  }

  /** The column names that several tables or subqueries beneath a node have, read or not. */
  private static Set<String> ambiguousNames(PhysicalNode top) {
    Map<String, String> firstAlias = new HashMap<>();
    Set<String> ambiguous = new HashSet<>();
    BiConsumer<String, String> note =
        (alias, name) -> {
          if (!alias.isEmpty() && !firstAlias.computeIfAbsent(name, _ -> alias).equals(alias)) {
            ambiguous.add(name);
          }
        };
    Deque<PhysicalNode> pending = new ArrayDeque<>(List.of(top));
    while (!pending.isEmpty()) {
      PhysicalNode node = pending.pop();
      pending.addAll(node.inputs());
      if (node instanceof PhysicalNode.HashJoin join
          && join.search() instanceof PairSearch.Intersection intersection) {
        intersection.buildKeys().stream()
            .flatMap(key -> key.condition().columns().stream())
            .forEach(column -> note.accept(column.qualifier(), column.name()));
      }
      if (node instanceof PhysicalNode.TableScan(_, Scan scan, _)) {
        scan.table().schema().fields().forEach(field -> note.accept(scan.alias(), field.name()));
      } else {
        node.output().forEach(column -> note.accept(column.qualifier(), column.name()));
      }
    }
    return ambiguous;
  }

  private String describe(PhysicalNode node) {
    return switch (node) {
      case PhysicalNode.TableScan scan ->
          table(scan.scan()) + clause(" where ", conjunction(scan.conditions()));
      case PhysicalNode.ConstantRows constant ->
          constant.values().rows().size()
              + (constant.values().rows().size() == 1 ? " row" : " rows");
      case PhysicalNode.Filter filter -> conjunction(filter.conditions());
      case PhysicalNode.Project project ->
          printer.list(
              project.assignments().stream()
                  .filter(each -> !each.isPassThrough())
                  .map(Project.Assignment::value)
                  .toList());
      case PhysicalNode.HashJoin join ->
          joinKind(join) + clause(" on ", joinCondition(join)) + topMatches(join);
      case PhysicalNode.Group group ->
          (group.calls().stream().map(this::call).collect(Collectors.joining(", "))
                  + clause(" by ", printer.list(group.keys())))
              .strip();
      case PhysicalNode.Distinct distinct -> printer.list(distinct.keys());
      case PhysicalNode.WindowCalls window ->
          window.calls().stream().map(this::call).collect(Collectors.joining(", "))
              + clause(" partition by ", printer.list(window.partition()))
              + clause(" order by ", order(window.order()));
      case PhysicalNode.Sort sort -> order(sort.keys());
      case PhysicalNode.TopN top -> bounds(top.count(), top.offset()) + " by " + order(top.keys());
      case PhysicalNode.Limit limit -> bounds(limit.count(), limit.offset());
      case PhysicalNode.UnionAll _ -> "";
      case PhysicalNode.Expand expand ->
          expand.series().function() + "(" + printer.list(expand.series().arguments()) + ")";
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

  private String topMatches(PhysicalNode.HashJoin join) {
    if (join.search() instanceof PairSearch.Intersection intersection) {
      return ", intersected on "
          + conjunction(intersection.buildKeys().stream().map(JoinKey::condition).toList());
    }
    PairSearch.TopMatches top =
        join.search() instanceof PairSearch.Ranges ranges ? ranges.top() : null;
    return top == null ? "" : ", first " + top.count() + " by " + order(List.of(top.order()));
  }

  private String joinCondition(PhysicalNode.HashJoin join) {
    return conjunction(
        Stream.concat(join.keys().stream().map(JoinKey::condition), join.residual().stream())
            .toList());
  }

  private String call(AggregateCall call) {
    String text = call.function().toSql(printer.list(call.arguments()));
    return text + clause(" filter ", conjunction(And.termsOf(call.filter())));
  }

  private String call(WindowCall call) {
    AggregateFunction aggregate = call.aggregate();
    String arguments = printer.list(call.arguments());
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

  private String order(List<SortKey> keys) {
    return keys.stream()
        .map(key ->
            printer.text(key.column())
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

  private String conjunction(List<Expr> conditions) {
    return conditions.isEmpty() ? "" : printer.text(And.of(conditions));
  }

  private static String clause(String keyword, String text) {
    return text.isEmpty() ? "" : keyword + text;
  }

  private static String lowerCase(Enum<?> constant) {
    return constant.name().toLowerCase(Locale.ROOT);
  }
}
