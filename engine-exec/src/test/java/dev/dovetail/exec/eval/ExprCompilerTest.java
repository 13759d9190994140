package dev.dovetail.exec.eval;

import static dev.dovetail.core.type.SqlType.BIGINT;
import static dev.dovetail.core.type.SqlType.DATE;
import static dev.dovetail.core.type.SqlType.INTEGER;
import static dev.dovetail.core.type.SqlType.VARCHAR;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.dovetail.core.catalog.ColumnStatistics.Range;
import dev.dovetail.core.expr.And;
import dev.dovetail.core.expr.Arithmetic;
import dev.dovetail.core.expr.Case;
import dev.dovetail.core.expr.Cast;
import dev.dovetail.core.expr.Coalesce;
import dev.dovetail.core.expr.Column;
import dev.dovetail.core.expr.Comparison;
import dev.dovetail.core.expr.Comparison.Operator;
import dev.dovetail.core.expr.Expr;
import dev.dovetail.core.expr.InList;
import dev.dovetail.core.expr.Is;
import dev.dovetail.core.expr.Literal;
import dev.dovetail.core.expr.Not;
import dev.dovetail.core.expr.Or;
import dev.dovetail.exec.function.FunctionRegistry;
import dev.dovetail.exec.function.UserFunction;
import dev.dovetail.exec.vector.Batch;
import dev.dovetail.exec.vector.Boxing;
import dev.dovetail.exec.vector.ColumnShape;
import dev.dovetail.exec.vector.SelectedBatch;
import dev.dovetail.exec.vector.Selection;
import dev.dovetail.exec.vector.Vector;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalDouble;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** What the compiler promises beyond values: shapes, laziness, sharing, and which rows are run. */
class ExprCompilerTest {
  private final FunctionRegistry functions = new FunctionRegistry();
  private final TestTable table = new TestTable();
  private final AtomicInteger rowsComputed = new AtomicInteger();

  @Test
  void shapesFollowFromRangesAndDictionaries() {
    Column date =
        table.add(
            DATE, LocalDate.of(1992, 1, 1), LocalDate.of(1998, 12, 31), LocalDate.of(1995, 6, 1));
    Column n = table.add(BIGINT, -2L, 5L, null);
    Column word = table.addDictionary("ant", "ape", "bee");
    assertThat(shape(call("year", date)))
        .isEqualTo(new ColumnShape(BIGINT, false, new Range(1992, 1998), null));
    assertThat(
            shape(new Arithmetic(Arithmetic.Operator.MULTIPLY, n, Literal.bigint(-3), BIGINT))
                .range())
        .isEqualTo(new Range(-15, 6));
    assertThat(shape(call("left", word, Literal.bigint(1))).dictionary().size()).isEqualTo(2);

    Expr label = choice(greater(n, 0), Literal.text("ant"), word);
    assertThat(shape(label).dictionary().size()).isEqualTo(3);
    assertThat(table.evaluate(label, true)).containsExactly("ant", "ant", "bee");
  }

  @Test
  void rowsThatAGuardExcludesRaiseNoError() {
    Column n = table.add(BIGINT, 0L, 5L, null, 20L);
    Expr quotient = new Arithmetic(Arithmetic.Operator.DIVIDE, Literal.bigint(10), n, BIGINT);
    Expr isZero = Comparison.equal(n, Literal.bigint(0));
    for (boolean fast : new boolean[] {true, false}) {
      assertThat(table.evaluate(choice(isZero, n, quotient), fast))
          .containsExactly(0L, 2L, null, 0L);
      assertThat(table.evaluate(new Coalesce(List.of(n, quotient)), fast))
          .containsExactly(0L, 5L, null, 20L);
      assertThat(table.evaluate(new Or(List.of(isZero, greater(quotient, 1))), fast))
          .containsExactly(true, true, null, false);
      assertThat(table.select(fast, new Not(isZero), greater(quotient, 1), greater(quotient, 0)))
          .containsExactly(1);
      assertThatThrownBy(() -> table.evaluate(quotient, fast)).hasMessage("division by zero");
    }
  }

  @Test
  void aDictionaryEntryFailsOnlyIfALiveRowHoldsIt() {
    Column n = table.add(BIGINT, 1L, 0L, 1L, 1L);
    Expr parsed = new Cast(table.addDictionary("12", "oops", null, "7"), INTEGER, false);
    assertThat(table.select(true, greater(n, 0), greater(parsed, 8))).containsExactly(0);
    assertThat(table.compiler(true).matchingCodes(greater(parsed, 8))).isNull();
    assertThatThrownBy(() -> table.evaluate(parsed, true))
        .hasMessage("'oops' is not a valid INTEGER");
  }

  @Test
  void matchingCodesEndWithNull() {
    Column word = table.addDictionary("ant", null, "bee");
    Expr condition =
        new Or(List.of(call("like", word, Literal.text("b%")), new Is(word, Is.Test.NULL)));
    assertThat(table.compiler(true).matchingCodes(condition)).containsExactly(false, true, true);
  }

  @Test
  void aLargeDictionaryIsRunOncePerEntryThatOccurs() {
    Column word = table.addDictionary(IntStream.range(0, 10_000).mapToObj(i -> "w" + i).toArray());
    Evaluator evaluator =
        table.compiler(true).compile(counted(true, word)).newEvaluator(EvalContext.unlimited());
    Selection picks = new Selection().setRange(9_990, 10);
    for (int i = 0; i < 3; i++) {
      assertThat(
              Boxing.get(
                  evaluator.evaluate(new SelectedBatch().select(table.rows(), picks)), 9, VARCHAR))
          .isEqualTo("w9999");
    }
    assertThat(rowsComputed).hasValue(10);
  }

  @Test
  void repeatedExpressionsRunOncePerRowUnlessVolatile() {
    Column n = table.add(BIGINT, 1L, 2L, 3L, 4L);
    Expr shared = counted(true, n);
    Batch projected =
        table
            .compiler(true)
            .compileProjection(List.of(choice(greater(n, 2), shared, n), shared, shared))
            .newProjector()
            .project(table.rows());
    assertThat(projected.column(2).values()).startsWith(1, 2, 3, 4);
    assertThat(rowsComputed.getAndSet(0)).isEqualTo(4);

    assertThat(table.select(true, greater(n, 1), greater(shared, 2), greater(shared, 3)))
        .containsExactly(3);
    assertThat(rowsComputed.getAndSet(0)).isEqualTo(3);

    Expr unshared = counted(false, n);
    table
        .compiler(true)
        .compileProjection(List.of(unshared, unshared))
        .newProjector()
        .project(table.rows());
    assertThat(rowsComputed).hasValue(8);
  }

  @Test
  void columnsAreFetchedOnlyForTheRowsThatNeedThem() {
    Column first = table.add(BIGINT, 1L, 2L, 3L, 4L);
    Column second = table.add(BIGINT, 5L, 6L, 7L, 8L);
    List<String> reads = new ArrayList<>();
    Batch watched =
        new Batch() {
          @Override
          public int rowCount() {
            return 4;
          }

          @Override
          public int columnCount() {
            return 2;
          }

          @Override
          public Vector column(int column) {
            reads.add("all of " + column);
            return table.rows().column(column);
          }

          @Override
          public void fetch(int column, Selection rows, Vector out) {
            reads.add(rows.count() + " of " + column);
            table.rows().fetch(column, rows, out);
          }
        };
    Batch projected =
        table
            .compiler(true)
            .compileProjection(List.of(first, second))
            .newProjector()
            .project(watched);
    table
        .compiler(true)
        .compileFilter(List.of(greater(first, 3), greater(second, 0)))
        .newSelector()
        .select(projected);
    assertThat(reads).containsExactly("all of 0", "1 of 1");
  }

  @Test
  void listsOfTenThousandWork() {
    Column n = table.add(BIGINT, 3L, 4L, null, 29_997L, 30_000L);
    List<Literal> multiples =
        IntStream.range(0, 10_000).mapToObj(i -> Literal.bigint(3L * i)).toList();
    Expr equalities =
        Or.of(multiples.stream().<Expr>map(value -> Comparison.equal(n, value)).toList());
    Expr ranges =
        Or.of(
            multiples.stream()
                .map(value ->
                    And.of(
                        List.of(
                            new Comparison(Operator.GREATER_OR_EQUAL, n, value),
                            new Comparison(Operator.LESS_OR_EQUAL, n, value))))
                .toList());
    for (Expr condition : List.of(new InList(n, multiples), equalities, ranges)) {
      for (boolean fast : new boolean[] {true, false}) {
        assertThat(table.select(fast, condition)).containsExactly(0, 3);
        assertThat(table.evaluate(condition, fast)).containsExactly(true, false, null, true, false);
      }
    }
  }

  private ColumnShape shape(Expr expr) {
    return table.compiler(true).compile(expr).shape();
  }

  private Expr call(String name, Expr... arguments) {
    return functions.resolve(name, List.of(arguments));
  }

  /** The identity function, counting its rows. */
  private Expr counted(boolean deterministic, Expr argument) {
    String name = "counted_" + deterministic;
    functions.register(
        new UserFunction(
            name,
            List.of(argument.type()),
            argument.type(),
            deterministic,
            1,
            OptionalDouble.empty(),
            (arguments, count, _) -> {
              rowsComputed.addAndGet(count);
              return arguments.getFirst();
            }));
    return call(name, argument);
  }

  private static Expr greater(Expr left, long right) {
    return new Comparison(Operator.GREATER, left, Literal.bigint(right));
  }

  private static Expr choice(Expr condition, Expr then, Expr otherwise) {
    return new Case(List.of(new Case.When(condition, then)), otherwise);
  }
}
