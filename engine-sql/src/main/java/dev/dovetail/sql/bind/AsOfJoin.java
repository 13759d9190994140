package dev.dovetail.sql.bind;

import dev.dovetail.core.error.ErrorCode;
import dev.dovetail.core.expr.And;
import dev.dovetail.core.expr.Column;
import dev.dovetail.core.expr.Comparison;
import dev.dovetail.core.expr.Expr;
import dev.dovetail.core.expr.Is;
import dev.dovetail.core.expr.Literal;
import dev.dovetail.core.plan.Filter;
import dev.dovetail.core.plan.Join;
import dev.dovetail.core.plan.JoinKind;
import dev.dovetail.core.plan.Plan;
import dev.dovetail.core.plan.SortKey;
import dev.dovetail.core.plan.Window;
import dev.dovetail.core.plan.WindowCall;
import dev.dovetail.core.plan.WindowFrame;
import dev.dovetail.core.type.SqlType;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Binds ASOF JOIN, which gives each left row only its nearest match. The plan numbers the left
 * rows, joins, and keeps the first pair of each number. The executor sees that only that pair is
 * wanted, and never makes the others.
 */
final class AsOfJoin {
  private AsOfJoin() {}

  static Plan of(Join join, Environment environment, int at) {
    List<Expr> conditions = new ArrayList<>();
    List<Comparison> inequalities = new ArrayList<>();
    for (Expr term : And.termsOf(And.of(join.conditions()))) {
      Comparison inequality = asInequality(term, join);
      if (inequality == null) {
        conditions.add(term);
      } else {
        inequalities.add(inequality);
      }
    }
    if (inequalities.size() != 1) {
      throw environment.error(
          ErrorCode.SYNTAX,
          "an ASOF JOIN needs exactly one inequality between its inputs, such as a.at >= b.at",
          at);
    }
    Comparison written = inequalities.getFirst();
    Projection left = new Projection(join.left(), environment.ids());
    Projection right = new Projection(join.right(), environment.ids());
    Column time = right.columnOf(written.right(), "asof");
    conditions.add(new Comparison(written.operator(), left.columnOf(written.left(), "asof"), time));
    boolean latest =
        written.operator() == Comparison.Operator.GREATER
            || written.operator() == Comparison.Operator.GREATER_OR_EQUAL;
    Window numbered = numbered(left.plan(), List.of(), List.of(), environment);
    // Under an inner join, the optimizer could move a join of the right input above this one.
    Window pairs =
        numbered(
            new Join(JoinKind.LEFT, numbered, right.plan(), conditions),
            List.of(numbered.output().getLast()),
            List.of(new SortKey(time, latest, false)),
            environment);
    List<Expr> kept = new ArrayList<>();
    kept.add(Comparison.equal(pairs.output().getLast(), Literal.bigint(1)));
    if (join.kind() == JoinKind.INNER) {
      kept.add(new Is(time, Is.Test.NOT_NULL));
    }
    return Filter.of(pairs, kept);
  }

  /** The term with its left operand from the left input, if it orders one input by the other. */
  private static @Nullable Comparison asInequality(Expr term, Join join) {
    if (term instanceof Comparison written && written.operator().isInequality()) {
      for (Comparison turned : List.of(written, written.flipped())) {
        if (readsOnly(turned.left(), join.left()) && readsOnly(turned.right(), join.right())) {
          return turned;
        }
      }
    }
    return null;
  }

  private static boolean readsOnly(Expr operand, Plan input) {
    return !operand.columns().isEmpty() && input.output().containsAll(operand.columns());
  }

  private static Window numbered(
      Plan input, List<Column> partition, List<SortKey> order, Environment environment) {
    Column number = environment.ids().newColumn("row_number", SqlType.BIGINT);
    WindowCall call =
        new WindowCall(number, WindowCall.Kind.ROW_NUMBER, null, List.of(), WindowFrame.DEFAULT);
    return new Window(input, partition, order, List.of(call));
  }
}
