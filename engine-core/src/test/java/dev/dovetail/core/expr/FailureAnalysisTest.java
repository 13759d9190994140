package dev.dovetail.core.expr;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dovetail.core.type.SqlType;
import java.util.List;
import org.junit.jupiter.api.Test;

class FailureAnalysisTest {
  private static final Column X = new Column(0, "", "x", SqlType.INTEGER);
  private static final Column Y = new Column(1, "", "y", SqlType.INTEGER);
  private static final FailureAnalysis UP_TO_1000 =
      new FailureAnalysis(_ -> Bounds.of(-1000, 1000));

  @Test
  void rangesRuleOutOverflowThatTypesAllow() {
    Expr product = arithmetic(Arithmetic.Operator.MULTIPLY, X, Y);
    assertThat(FailureAnalysis.BY_TYPES.canFail(product)).isTrue();
    assertThat(UP_TO_1000.canFail(product)).isFalse();
    assertThat(UP_TO_1000.canFail(arithmetic(Arithmetic.Operator.MULTIPLY, product, product)))
        .isTrue();
  }

  @Test
  void divisionNeedsADivisorThatIsNotZero() {
    Expr quotient = arithmetic(Arithmetic.Operator.DIVIDE, X, Y);
    Expr zero = Literal.integer(0);
    assertThat(UP_TO_1000.canFail(quotient)).isTrue();
    assertThat(
            UP_TO_1000.canFail(
                when(new Comparison(Comparison.Operator.GREATER, Y, zero), quotient)))
        .isFalse();
    assertThat(
            UP_TO_1000.canFail(
                when(new Comparison(Comparison.Operator.GREATER_OR_EQUAL, Y, zero), quotient)))
        .isTrue();
    assertThat(
            UP_TO_1000.canFail(
                when(new Comparison(Comparison.Operator.GREATER, X, zero), quotient)))
        .isTrue();
  }

  @Test
  void theSmallestIntegerHasNoNegative() {
    assertThat(
            FailureAnalysis.BY_TYPES.canFail(
                arithmetic(Arithmetic.Operator.DIVIDE, X, Literal.integer(2))))
        .isFalse();
    assertThat(
            FailureAnalysis.BY_TYPES.canFail(
                arithmetic(Arithmetic.Operator.DIVIDE, X, Literal.integer(-1))))
        .isTrue();
  }

  @Test
  void onlyWideningAndLenientCastsAreSafe() {
    Column text = new Column(2, "", "s", SqlType.VARCHAR);
    Column price = new Column(3, "", "p", SqlType.decimal(15, 2));
    assertThat(FailureAnalysis.BY_TYPES.canFail(Cast.to(X, SqlType.BIGINT))).isFalse();
    assertThat(FailureAnalysis.BY_TYPES.canFail(Cast.to(price, SqlType.decimal(17, 4)))).isFalse();
    assertThat(FailureAnalysis.BY_TYPES.canFail(Cast.to(price, SqlType.decimal(14, 1))))
        .as("may round up")
        .isTrue();
    assertThat(FailureAnalysis.BY_TYPES.canFail(Cast.to(X, SqlType.SMALLINT))).isTrue();
    assertThat(FailureAnalysis.BY_TYPES.canFail(Cast.to(text, SqlType.INTEGER))).isTrue();
    assertThat(FailureAnalysis.BY_TYPES.canFail(new Cast(text, SqlType.INTEGER, true))).isFalse();
  }

  private static Expr arithmetic(Arithmetic.Operator operator, Expr left, Expr right) {
    return new Arithmetic(operator, left, right, SqlType.INTEGER);
  }

  private static Expr when(Expr condition, Expr result) {
    return new Case(List.of(new Case.When(condition, result)), Literal.nullOf(result.type()));
  }
}
