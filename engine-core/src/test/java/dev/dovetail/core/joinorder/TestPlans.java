package dev.dovetail.core.joinorder;

import dev.dovetail.core.estimate.DescribedTable;
import dev.dovetail.core.expr.Arithmetic;
import dev.dovetail.core.expr.Coalesce;
import dev.dovetail.core.expr.Column;
import dev.dovetail.core.expr.Comparison;
import dev.dovetail.core.expr.Expr;
import dev.dovetail.core.expr.IdAllocator;
import dev.dovetail.core.expr.Is;
import dev.dovetail.core.expr.Literal;
import dev.dovetail.core.expr.Or;
import dev.dovetail.core.plan.Filter;
import dev.dovetail.core.plan.Join;
import dev.dovetail.core.plan.JoinKind;
import dev.dovetail.core.plan.Plan;
import dev.dovetail.core.plan.Scan;
import dev.dovetail.core.type.SqlType;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.BiPredicate;

/** Makes plans over tables R0, R1, ... with columns x and y and random statistics. */
final class TestPlans {
  private static final List<JoinKind> KINDS =
      List.of(
          JoinKind.INNER,
          JoinKind.INNER,
          JoinKind.INNER,
          JoinKind.INNER,
          JoinKind.LEFT,
          JoinKind.LEFT,
          JoinKind.FULL,
          JoinKind.SEMI,
          JoinKind.ANTI,
          JoinKind.MARK);

  /**
   * The conditional properties need several outer joins in one tree, which a fair mix seldom has.
   */
  private static final List<JoinKind> MOSTLY_OUTER =
      List.of(JoinKind.INNER, JoinKind.LEFT, JoinKind.LEFT, JoinKind.FULL, JoinKind.FULL);

  private final Random random;
  private final List<JoinKind> kinds;
  private final IdAllocator ids = new IdAllocator();
  private final List<Scan> scans = new ArrayList<>();

  TestPlans(Random random) {
    this.random = random;
    this.kinds = random.nextBoolean() ? KINDS : MOSTLY_OUTER;
  }

  /** A tree's joins, with predicates that reject exactly the NULLs that it says. */
  Plan of(Shape shape) {
    if (!(shape instanceof Shape.Node(Shape.Operator operator, Shape left, Shape right))) {
      return scan(Integer.numberOfTrailingZeros(shape.relations()));
    }
    Expr condition = Comparison.equal(product(operator, left), product(operator, right));
    return new Join(operator.kind(), of(left), of(right), List.of(condition));
  }

  /**
   * Anything that the reorderer may meet: several conditions per join or none, conditions on one
   * input or on neither, mark joins, and filters between the joins.
   */
  Plan unruly(int from, int to) {
    if (to - from == 1) {
      return scan(from);
    }
    int middle = random.nextInt(from + 1, to);
    Plan left = unruly(from, middle);
    Plan right = unruly(middle, to);
    List<Expr> conditions = new ArrayList<>();
    for (int count = List.of(0, 1, 1, 1, 1, 2, 2, 3).get(random.nextInt(8)); count > 0; count--) {
      conditions.add(condition(left, right));
    }
    JoinKind kind = kinds.get(random.nextInt(kinds.size()));
    Join.Mark mark =
        kind == JoinKind.MARK
            ? new Join.Mark(
                ids.newColumn("mark", SqlType.BOOLEAN),
                random.nextBoolean() ? Literal.TRUE : condition(left, right))
            : null;
    Join join = new Join(kind, left, right, conditions, mark);
    return random.nextInt(5) == 0 ? new Filter(join, List.of(condition(join, join))) : join;
  }

  /**
   * Inner joins written left-deep, with an equality between each two relations that are adjacent.
   */
  Plan innerJoins(int count, BiPredicate<Integer, Integer> adjacent) {
    Plan plan = scan(0);
    for (int next = 1; next < count; next++) {
      List<Expr> conditions = new ArrayList<>();
      for (int earlier = 0; earlier < next; earlier++) {
        if (adjacent.test(earlier, next)) {
          conditions.add(Comparison.equal(number(scan(earlier)), number(scan(next))));
        }
      }
      plan = new Join(JoinKind.INNER, plan, scan(next), conditions);
    }
    return plan;
  }

  private Scan scan(int relation) {
    while (scans.size() <= relation) {
      long rows = (long) Math.pow(10, random.nextDouble(1, 5));
      scans.add(
          new DescribedTable("R" + scans.size(), rows)
              .column("x", random.nextLong(rows) + 1)
              .column("y", random.nextLong(rows) + 1)
              .scan(ids));
    }
    return scans.get(relation);
  }

  /** It is a DOUBLE, because a product that could overflow would be held behind the other joins. */
  private Expr product(Shape.Operator operator, Shape input) {
    return Shape.bits(operator.named() & input.relations()).stream()
        .map(bit -> {
          Expr column = number(scan(Integer.numberOfTrailingZeros(bit)));
          return (operator.strict() & bit) != 0 ? column : orOne(column);
        })
        .reduce((a, b) -> new Arithmetic(Arithmetic.Operator.MULTIPLY, a, b, SqlType.DOUBLE))
        .orElseThrow();
  }

  private Expr condition(Plan left, Plan right) {
    Expr a = number(left);
    Expr b = number(right);
    Plan either = random.nextBoolean() ? left : right;
    return switch (random.nextInt(20)) {
      case 0 -> Comparison.equal(orOne(a), b);
      case 1 -> Comparison.equal(a, orOne(b));
      case 2 -> Comparison.notDistinct(a, b);
      case 3 -> new Is(Comparison.equal(a, b), Is.Test.NOT_FALSE);
      case 4 -> new Comparison(Comparison.Operator.LESS_OR_EQUAL, a, b);
      case 5 -> Or.of(List.of(condition(left, right), condition(left, right)));
      case 6 -> Comparison.equal(number(either), Literal.integer(1));
      case 7 -> new Is(number(either), Is.Test.NULL);
      case 8 -> Literal.of(random.nextInt(4) > 0);
      case 9 -> Comparison.equal(orOne(number(either)), orOne(number(either)));
      case 10 -> Comparison.equal(new Coalesce(List.of(a, number(left))), b);
      case 11, 12 ->
          either.output().stream()
              .filter(column -> column.name().equals("mark"))
              .findFirst()
              .<Expr>map(mark -> new Is(mark, Is.Test.NOT_FALSE))
              .orElse(Comparison.equal(a, b));
      default -> Comparison.equal(a, b);
    };
  }

  private Expr number(Plan plan) {
    List<Column> numbers =
        plan.output().stream().filter(column -> column.type().isInteger()).toList();
    return numbers.get(random.nextInt(numbers.size()));
  }

  private static Expr orOne(Expr value) {
    return new Coalesce(List.of(value, Literal.integer(1)));
  }
}
