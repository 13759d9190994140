package dev.dovetail.core.plan;

import dev.dovetail.core.expr.Column;
import java.util.List;
import java.util.Map;

/** Replaces columns by others wherever a node mentions them, as it reads or as it defines them. */
public final class ColumnRenaming {
  private final Map<Column, Column> names;

  /** The map is consulted on each use, so it may grow. Columns that it lacks stay as they are. */
  public ColumnRenaming(Map<Column, Column> names) {
    this.names = names;
  }

  public Column of(Column column) {
    return names.getOrDefault(column, column);
  }

  public List<Column> of(List<Column> columns) {
    return NodeExpressions.mapAll(columns, this::of);
  }

  public AggregateCall of(AggregateCall call) {
    AggregateCall read = NodeExpressions.map(call, expr -> expr.substitute(names));
    return new AggregateCall(
        of(call.column()),
        call.function(),
        read.arguments(),
        call.distinct(),
        read.filter(),
        order(call.order()));
  }

  /** Renames within this node only. */
  public Plan of(Plan node) {
    return switch (node) {
      case Limit _, With _ -> node;
      case Filter _ -> NodeExpressions.map(node, expr -> expr.substitute(names));
      case Scan scan -> new Scan(scan.table(), scan.alias(), of(scan.output()), scan.ordinals());
      case SharedScan scan ->
          new SharedScan(scan.id(), scan.name(), of(scan.output()), of(scan.sources()));
      case Values values -> new Values(of(values.output()), values.rows());
      case Project project ->
          new Project(
              project.input(),
              NodeExpressions.mapAll(
                  project.assignments(),
                  each ->
                      new Project.Assignment(of(each.column()), each.value().substitute(names))));
      case DependentJoin dependent -> new DependentJoin(join(dependent.join()));
      case Join join -> join(join);
      case Aggregate aggregate ->
          new Aggregate(
              aggregate.input(),
              of(aggregate.keys()),
              NodeExpressions.mapAll(aggregate.calls(), this::of));
      case Window window ->
          new Window(
              window.input(),
              of(window.partition()),
              order(window.order()),
              NodeExpressions.mapAll(window.calls(), this::call));
      case Sort sort -> new Sort(sort.input(), order(sort.keys()));
      case RecursiveUnion recursion -> recursion.mapColumns(this::of);
      case Series series ->
          new Series(
              series.input(),
              of(series.column()),
              of(series.start()),
              of(series.stop()),
              of(series.step()),
              series.inclusive());
      case UnionAll union ->
          new UnionAll(
              union.inputs(),
              of(union.output()),
              NodeExpressions.mapAll(union.inputColumns(), this::of));
    };
  }

  private Join join(Join join) {
    Join read = NodeExpressions.map(join, expr -> expr.substitute(names));
    Join.Mark mark = read.mark();
    return mark == null
        ? read
        : new Join(
            read.kind(),
            read.left(),
            read.right(),
            read.conditions(),
            new Join.Mark(of(mark.column()), mark.test()));
  }

  private List<SortKey> order(List<SortKey> keys) {
    return NodeExpressions.mapAll(
        keys, key -> new SortKey(of(key.column()), key.descending(), key.nullsFirst()));
  }

  private WindowCall call(WindowCall call) {

    return new WindowCall(
        of(call.column()), call.kind(), call.aggregate(), of(call.arguments()), call.frame());
  }
}
