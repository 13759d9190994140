package dev.dovetail.sql.bind;

import dev.dovetail.core.error.ErrorCode;
import dev.dovetail.core.expr.Comparison;
import dev.dovetail.core.expr.Expr;
import dev.dovetail.core.expr.Literal;
import dev.dovetail.core.plan.Filter;
import dev.dovetail.core.plan.Limit;
import dev.dovetail.core.plan.Plan;
import dev.dovetail.core.plan.Sort;
import dev.dovetail.core.plan.SortKey;
import dev.dovetail.core.plan.Window;
import dev.dovetail.core.plan.WindowCall;
import dev.dovetail.core.type.SqlType;
import dev.dovetail.sql.parse.ast.ExprNode;
import dev.dovetail.sql.parse.ast.FromNode;
import java.util.List;

/**
 * Builds a sample from ordinary operators. Each row draws a number between 0 and 1. A share keeps
 * the rows whose draw is below it, and a fixed size those with the lowest draws, which is a top-N.
 */
final class Samples {
  private Samples() {}

  static Plan of(Plan all, FromNode.Sampled node, Environment environment) {
    Typing typing = environment.typing();
    Plan rows = all;
    Expr draw = typing.call("random", List.of());
    if (node.seed() != null) {
      Window numbered =
          RowNumbers.over(all, WindowCall.Kind.ROW_NUMBER, List.of(), List.of(), environment.ids());
      rows = numbered;
      draw =
          typing.call(
              "$draw",
              List.of(
                  numbered.output().getLast(),
                  number(node.seed(), "a sample's seed", environment)));
    }
    if (!node.exact()) {
      return Filter.of(
          rows, List.of(typing.compare(Comparison.Operator.LESS, draw, share(node, environment))));
    }
    Projection drawn = new Projection(rows, environment.ids());
    List<SortKey> order = List.of(new SortKey(drawn.columnOf(draw, "draw"), false, false));
    if (!node.percent()) {
      return new Limit(
          new Sort(drawn.plan(), order),
          QueryBinder.rowCount(node.size(), "a sample's size", 0, environment),
          0);
    }
    Window ranked =
        RowNumbers.over(
            drawn.plan(), WindowCall.Kind.CUME_DIST, List.of(), order, environment.ids());
    return RowNumbers.atMost(ranked, share(node, environment), typing);
  }

  private static Literal share(FromNode.Sampled node, Environment environment) {
    if (number(node.size(), "a sample's size", environment).value() instanceof Double percent
        && percent >= 0
        && percent <= 100) {
      return new Literal(SqlType.DOUBLE, percent / 100);
    }
    throw environment.error(
        ErrorCode.INVALID_ARGUMENT,
        "a sample's percentage must lie between 0 and 100",
        node.size().at());
  }

  private static Literal number(ExprNode node, String what, Environment environment) {
    Literal value = environment.constant(node, what);
    if (value.isNull()) {
      throw environment.error(ErrorCode.INVALID_ARGUMENT, what + " must not be NULL", node.at());
    }
    return environment.typing().constant(environment.typing().convert(value, SqlType.DOUBLE), what);
  }
}
