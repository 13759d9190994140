package dev.dovetail.core.expr;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dovetail.core.type.SqlType;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;

class NullRejectionTest {
  private static final Column PADDED = new Column(0, "r", "x", SqlType.INTEGER);
  private static final Column KEPT = new Column(1, "l", "x", SqlType.INTEGER);
  private static final Expr ONE = Literal.integer(1);
  private static final Expr ON_PADDED = Comparison.equal(PADDED, ONE);
  private static final Expr ON_KEPT = Comparison.equal(KEPT, ONE);

  @Test
  void aComparisonRejectsNullUnlessItTreatsNullAsAValue() {
    assertThat(isStrict(Comparison.equal(KEPT, PADDED))).isTrue();
    assertThat(isStrict(Comparison.notDistinct(PADDED, ONE))).isTrue();
    assertThat(isStrict(Comparison.notDistinct(KEPT, PADDED))).isFalse();
    assertThat(isStrict(new Comparison(Comparison.Operator.DISTINCT, PADDED, ONE))).isFalse();
  }

  @Test
  void oneTermIsEnoughForAndButOrNeedsAll() {
    assertThat(isStrict(new And(List.of(ON_KEPT, ON_PADDED)))).isTrue();
    assertThat(isStrict(new Or(List.of(ON_KEPT, ON_PADDED)))).isFalse();
    assertThat(isStrict(new Or(List.of(ON_PADDED, Comparison.equal(KEPT, PADDED))))).isTrue();
  }

  @Test
  void notTurnsFalseIntoTrueButLeavesNull() {
    assertThat(isStrict(new Not(ON_PADDED))).isTrue();
    assertThat(isStrict(new Not(new Is(PADDED, Is.Test.NULL)))).isTrue();
    assertThat(isStrict(new Not(new And(List.of(ON_KEPT, ON_PADDED))))).isFalse();
    assertThat(isStrict(new Is(ON_PADDED, Is.Test.NOT_FALSE))).isFalse();
  }

  @Test
  void coalesceAndCaseCanReplaceTheNull() {
    assertThat(isStrict(Comparison.equal(new Coalesce(List.of(PADDED, ONE)), KEPT))).isFalse();
    assertThat(isStrict(new Case(List.of(new Case.When(ON_PADDED, Literal.TRUE)), Literal.FALSE)))
        .isTrue();
    assertThat(isStrict(new Case(List.of(new Case.When(ON_PADDED, Literal.FALSE)), ON_KEPT)))
        .isFalse();
  }

  private static boolean isStrict(Expr predicate) {
    return NullRejection.isStrict(predicate, Set.of(PADDED));
  }
}
