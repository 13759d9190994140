package dev.dovetail.core.plan;

import dev.dovetail.core.expr.Column;
import dev.dovetail.core.expr.Expr;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A join. A pair of rows matches when every condition is TRUE. Only a MARK join has a mark. */
public record Join(JoinKind kind, Plan left, Plan right, List<Expr> conditions, @Nullable Mark mark)
    implements Plan {
  /**
   * The column that a MARK join adds: the three-valued OR of {@code test} over a left row's
   * matches, and so FALSE if it has none. EXISTS tests TRUE; {@code x IN (SELECT y)} tests {@code x
   * = y}.
   */
  public record Mark(Column column, Expr test) {}

  public Join {
    conditions = List.copyOf(conditions);
    if ((kind == JoinKind.MARK) != (mark != null)) {
      throw new IllegalArgumentException("a mark belongs to MARK joins, and to all of them");
    }
  }

  public Join(JoinKind kind, Plan left, Plan right, List<Expr> conditions) {
    this(kind, left, right, conditions, null);
  }

  public Join withConditions(List<Expr> changed) {
    return new Join(kind, left, right, changed, mark);
  }

  /**
   * The leading conditions that do not read the right input. A left row that fails one has no
   * match, whatever the right input holds.
   */
  public List<Expr> guards() {
    return conditions.stream()
        .takeWhile(
            each -> Collections.disjoint(each.columns(), right.output()) && !each.isVolatile())
        .toList();
  }

  /** The join with more conditions, which run after its guards and before its other conditions. */
  public Join withConditionsAfterGuards(List<Expr> added) {
    List<Expr> all = new ArrayList<>(conditions);
    all.addAll(guards().size(), added);
    return withConditions(all);
  }

  @Override
  public List<Column> output() {
    List<Column> output = new ArrayList<>(left.output());
    if (kind.outputsRight()) {
      output.addAll(right.output());
    }
    if (mark != null) {
      output.add(mark.column());
    }
    return output;
  }

  @Override
  public List<Plan> inputs() {
    return List.of(left, right);
  }

  @Override
  public Join withInputs(List<Plan> inputs) {
    return new Join(kind, inputs.get(0), inputs.get(1), conditions, mark);
  }
}
