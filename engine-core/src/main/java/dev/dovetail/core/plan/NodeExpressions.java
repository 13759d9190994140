package dev.dovetail.core.plan;

import dev.dovetail.core.expr.Column;
import dev.dovetail.core.expr.Expr;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.UnaryOperator;

/** The expressions and columns that one node mentions, whatever its kind. None looks at inputs. */
public final class NodeExpressions {
  private NodeExpressions() {}

  /** Everything that the node evaluates or reads for each row, keys included. */
  public static List<Expr> of(Plan node) {
    List<Expr> all = new ArrayList<>();
    switch (node) {
      case Scan _, SharedScan _, Limit _, With _ -> {}
      case Values values -> values.rows().forEach(all::addAll);
      case Filter filter -> all.addAll(filter.conditions());
      case Project project -> project.assignments().forEach(each -> all.add(each.value()));
      case DependentJoin dependent -> all.addAll(of(dependent.join()));
      case Join join -> {
        all.addAll(join.conditions());
        if (join.mark() != null) {
          all.add(join.mark().test());
        }
      }
      case Aggregate aggregate -> {
        all.addAll(aggregate.keys());
        aggregate.calls().forEach(call -> all.addAll(of(call)));
      }
      case Window window -> {
        all.addAll(window.partition());
        window.order().forEach(key -> all.add(key.column()));
        window.calls().forEach(call -> all.addAll(call.arguments()));
      }
      case Sort sort -> sort.keys().forEach(key -> all.add(key.column()));
      case UnionAll union -> union.inputColumns().forEach(all::addAll);
      case RecursiveUnion recursion -> {
        all.addAll(recursion.baseColumns());
        all.addAll(recursion.stepColumns());
      }
      case Series series -> all.addAll(series.arguments());
    }
    return all;
  }

  public static List<Expr> of(AggregateCall call) {
    List<Expr> all = new ArrayList<>(call.arguments());
    all.add(call.filter());
    call.order().forEach(key -> all.add(key.column()));
    return all;
  }

  public static Set<Column> columnsRead(Plan node) {
    return columnsOf(of(node));
  }

  public static Set<Column> columnsOf(List<? extends Expr> exprs) {
    Set<Column> columns = new LinkedHashSet<>();
    for (Expr expr : exprs) {
      expr.collectColumns(columns);
    }
    return columns;
  }

  /** The columns that come into being at this node. */
  public static List<Column> columnsDefined(Plan node) {
    return switch (node) {
      case Scan _, SharedScan _, Values _, UnionAll _, RecursiveUnion _ -> node.output();
      case Series series -> List.of(series.column());
      case Filter _, Sort _, Limit _, With _ -> List.of();
      case Project project ->
          project.assignments().stream()
              .filter(each -> !each.isPassThrough())
              .map(Project.Assignment::column)
              .toList();
      case DependentJoin dependent -> columnsDefined(dependent.join());
      case Join join -> join.mark() == null ? List.of() : List.of(join.mark().column());
      case Aggregate aggregate -> aggregate.calls().stream().map(AggregateCall::column).toList();
      case Window window -> window.calls().stream().map(WindowCall::column).toList();
    };
  }

  /**
   * Changes each expression, but not keys and the like, which must remain columns. Returns the same
   * instance if none changed.
   */
  public static Plan map(Plan node, UnaryOperator<Expr> change) {
    return switch (node) {
      case Scan _,
          SharedScan _,
          Limit _,
          With _,
          Window _,
          Sort _,
          UnionAll _,
          RecursiveUnion _,
          Series _ ->
          node;
      case Values values -> {
        List<List<Expr>> rows = mapAll(values.rows(), row -> mapAll(row, change));
        yield rows == values.rows() ? node : new Values(values.output(), rows);
      }
      case Filter filter -> {
        List<Expr> conditions = mapAll(filter.conditions(), change);
        yield conditions == filter.conditions() ? node : new Filter(filter.input(), conditions);
      }
      case Project project -> {
        List<Project.Assignment> assignments =
            mapAll(
                project.assignments(),
                each -> {
                  Expr value = change.apply(each.value());
                  return value == each.value()
                      ? each
                      : new Project.Assignment(each.column(), value);
                });
        yield assignments == project.assignments()
            ? node
            : new Project(project.input(), assignments);
      }
      case DependentJoin dependent -> {
        Join join = map(dependent.join(), change);
        yield join == dependent.join() ? node : new DependentJoin(join);
      }
      case Join join -> map(join, change);
      case Aggregate aggregate -> {
        List<AggregateCall> calls = mapAll(aggregate.calls(), call -> map(call, change));
        yield calls == aggregate.calls()
            ? node
            : new Aggregate(aggregate.input(), aggregate.keys(), calls);
      }
    };
  }

  public static Join map(Join join, UnaryOperator<Expr> change) {
    List<Expr> conditions = mapAll(join.conditions(), change);
    Join.Mark mark = join.mark();
    if (mark != null) {
      Expr test = change.apply(mark.test());
      mark = test == mark.test() ? mark : new Join.Mark(mark.column(), test);
    }
    return conditions == join.conditions() && mark == join.mark()
        ? join
        : new Join(join.kind(), join.left(), join.right(), conditions, mark);
  }

  public static AggregateCall map(AggregateCall call, UnaryOperator<Expr> change) {
    List<Expr> arguments = mapAll(call.arguments(), change);
    Expr filter = change.apply(call.filter());
    return arguments == call.arguments() && filter == call.filter()
        ? call
        : new AggregateCall(
            call.column(), call.function(), arguments, call.distinct(), filter, call.order());
  }

  /** Changes each element; returns the same list if none changed. */
  public static <T> List<T> mapAll(List<T> list, UnaryOperator<T> change) {
    List<T> changed = list;
    for (int i = 0; i < list.size(); i++) {
      T element = change.apply(list.get(i));
      if (element != list.get(i)) {
        changed = changed == list ? new ArrayList<>(list) : changed;
        changed.set(i, element);
      }
    }
    return changed;
  }
}
