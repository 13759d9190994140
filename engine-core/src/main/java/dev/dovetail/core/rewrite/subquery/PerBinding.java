package dev.dovetail.core.rewrite.subquery;

import dev.dovetail.core.expr.Coalesce;
import dev.dovetail.core.expr.Column;
import dev.dovetail.core.expr.Comparison;
import dev.dovetail.core.expr.Expr;
import dev.dovetail.core.expr.IdAllocator;
import dev.dovetail.core.expr.Literal;
import dev.dovetail.core.plan.Aggregate;
import dev.dovetail.core.plan.AggregateCall;
import dev.dovetail.core.plan.ColumnRenaming;
import dev.dovetail.core.plan.Filter;
import dev.dovetail.core.plan.Join;
import dev.dovetail.core.plan.JoinKind;
import dev.dovetail.core.plan.Limit;
import dev.dovetail.core.plan.Plan;
import dev.dovetail.core.plan.Project;
import dev.dovetail.core.plan.Sort;
import dev.dovetail.core.plan.SortKey;
import dev.dovetail.core.plan.Window;
import dev.dovetail.core.plan.WindowCall;
import dev.dovetail.core.plan.WindowFrame;
import dev.dovetail.core.plan.With;
import dev.dovetail.core.type.SqlType;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * The two operators that need more than an added key to work for all bindings of a subquery at
 * once.
 */
final class PerBinding {
  private PerBinding() {}

  /**
   * Gives each row of {@code bindings} the values of its group. An aggregate without keys has a row
   * even for no input, but a grouped one has no group for it. Hence the left join, and a count that
   * it pads must become 0: forgetting either is the "COUNT bug".
   */
  static Plan aggregate(Plan bindings, Aggregate groups, List<Expr> conditions, IdAllocator ids) {
    Map<Column, Column> padded = new HashMap<>();
    List<Project.Assignment> counts = new ArrayList<>();
    for (AggregateCall call : groups.calls()) {
      if (call.function().isCount()) {
        Column count = ids.copyOf(call.column());
        padded.put(call.column(), count);
        counts.add(
            new Project.Assignment(call.column(), new Coalesce(List.of(count, Literal.bigint(0)))));
      }
    }
    return Project.extend(
        new Join(JoinKind.LEFT, bindings, new ColumnRenaming(padded).of(groups), conditions),
        counts);
  }

  /** Applies the limit to each partition of {@code input}, in the order of the Sort it stood on. */
  static Plan limit(Limit limit, Plan input, List<Column> partition, IdAllocator ids) {
    List<Column> available = input.output();
    List<SortKey> order =
        orderOf(limit.input()).stream().takeWhile(key -> available.contains(key.column())).toList();
    Window numbered = numbered(input, partition, order, ids);
    Column position = numbered.output().getLast();
    List<Expr> range = new ArrayList<>();
    if (limit.offset() > 0) {
      range.add(
          new Comparison(Comparison.Operator.GREATER, position, Literal.bigint(limit.offset())));
    }
    if (limit.count() < Limit.ALL - limit.offset()) {
      range.add(
          new Comparison(
              Comparison.Operator.LESS_OR_EQUAL,
              position,
              Literal.bigint(limit.offset() + limit.count())));
    }
    return Filter.of(numbered, range);
  }

  /** The input with a last column that numbers the rows of each partition. */
  static Window numbered(Plan input, List<Column> partition, List<SortKey> order, IdAllocator ids) {
    Column position = ids.newColumn("row_number", SqlType.BIGINT);
    WindowCall numbering =
        new WindowCall(position, WindowCall.Kind.ROW_NUMBER, null, List.of(), WindowFrame.DEFAULT);
    return new Window(input, partition, order, List.of(numbering));
  }

  private static List<SortKey> orderOf(Plan plan) {
    return switch (plan) {
      case Sort sort -> sort.keys();
      case Project _, Filter _, Limit _, With _ -> orderOf(plan.inputs().getLast());
      default -> List.of();
    };
  }
}
