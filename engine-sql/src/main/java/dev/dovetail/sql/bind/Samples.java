package dev.dovetail.sql.bind;

import dev.dovetail.core.error.ErrorCode;
import dev.dovetail.core.expr.Arithmetic.Operator;
import dev.dovetail.core.expr.Column;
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
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.SplittableRandom;

/**
 * Builds a sample from ordinary operators. Each row draws a number between 0 and 1. A share keeps
 * the rows whose draw is below it, and a fixed size those with the lowest draws, which is a top-N.
 */
final class Samples {
  private static final long PRIME = Integer.MAX_VALUE;

  private Samples() {}

  static Plan of(Plan all, FromNode.Sampled node, Environment environment) {
    Typing typing = environment.typing();
    Plan rows = all;
    Expr draw = typing.call("random", List.of());
    List<SortKey> order = new ArrayList<>();
    if (node.seed() != null) {
      Window numbered =
          RowNumbers.over(all, WindowCall.Kind.ROW_NUMBER, List.of(), List.of(), environment.ids());
      rows = numbered;
      Column rowNumber = numbered.output().getLast();
      draw = repeatableDraw(rowNumber, number(node.seed(), "a sample's seed", environment), typing);
      // Two rows can draw the same number.
      order.add(new SortKey(rowNumber, false, false));
    }
    if (!node.exact()) {
      return Filter.of(
          rows, List.of(typing.compare(Comparison.Operator.LESS, draw, share(node, environment))));
    }
    Projection drawn = new Projection(rows, environment.ids());
    order.addFirst(new SortKey(drawn.columnOf(draw, "draw"), false, false));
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

  /**
   * A cubic polynomial of the row's number, modulo a prime, whose coefficients the seed chooses.
   * Any four rows then draw independently (Wegman and Carter, 1981). It is plain arithmetic, so the
   * plan can be printed as SQL.
   */
  private static Expr repeatableDraw(Column rowNumber, Literal seed, Typing typing) {
    SplittableRandom coefficients = new SplittableRandom(Objects.hashCode(seed.value()));
    Expr hash = Literal.bigint(coefficients.nextLong(PRIME));
    for (int degree = 0; degree < 3; degree++) {
      hash = typing.arithmetic(Operator.MULTIPLY, hash, rowNumber);
      hash = typing.arithmetic(Operator.ADD, hash, Literal.bigint(coefficients.nextLong(PRIME)));
      hash = typing.arithmetic(Operator.MODULO, hash, Literal.bigint(PRIME));
    }
    return typing.arithmetic(Operator.DIVIDE, hash, new Literal(SqlType.DOUBLE, (double) PRIME));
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
