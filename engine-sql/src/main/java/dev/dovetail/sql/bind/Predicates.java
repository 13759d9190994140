package dev.dovetail.sql.bind;

import dev.dovetail.core.expr.And;
import dev.dovetail.core.expr.Coercion;
import dev.dovetail.core.expr.Column;
import dev.dovetail.core.expr.Comparison.Operator;
import dev.dovetail.core.expr.Expr;
import dev.dovetail.core.expr.InList;
import dev.dovetail.core.expr.Is;
import dev.dovetail.core.expr.Literal;
import dev.dovetail.core.expr.Or;
import dev.dovetail.core.plan.Join;
import dev.dovetail.core.plan.Query;
import dev.dovetail.core.type.SqlType;
import dev.dovetail.sql.parse.ast.ExprNode;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Binds comparisons, BETWEEN, IN, ANY and EXISTS. A single value is treated as a row of one. */
final class Predicates {
  private final ExpressionBinder binder;

  Predicates(ExpressionBinder binder) {
    this.binder = binder;
  }

  Expr compare(ExprNode.Compare node) {
    return compare(node.operator(), fields(node.left()), fields(node.right()));
  }

  /** A row IS NULL if all its fields are, and IS NOT NULL if none is. */
  Expr test(ExprNode.IsTest node) {
    if (node.test() != Is.Test.NULL && node.test() != Is.Test.NOT_NULL) {
      return new Is(
          binder.condition(node.operand(), "IS " + node.test().name().replace('_', ' ')),
          node.test());
    }
    return And.of(
        fields(node.operand()).stream().<Expr>map(field -> new Is(field, node.test())).toList());
  }

  Expr between(ExprNode.Between node) {
    List<Expr> operand = repeatable(fields(node.operand()));
    Guard guard = new Guard(binder);
    guard.require(
        compare(Operator.GREATER_OR_EQUAL, operand, fields(node.low())), Is.Test.NOT_FALSE);
    int earlier = binder.prerequisites().size();
    Expr upper = compare(Operator.LESS_OR_EQUAL, operand, fields(node.high()));
    List<Prerequisites.Step> steps = binder.prerequisites().drainFrom(earlier);
    // With a guard, an uncorrelated bound could not filter its table before the joins.
    if (steps.stream().allMatch(step -> step.reads().isEmpty())) {
      steps.forEach(binder.prerequisites()::add);
    } else {
      guard.protect(steps);
    }
    return And.of(List.of(guard.values().getFirst(), upper));
  }

  Expr in(ExprNode.In node) {
    List<Expr> operand = fields(node.operand());
    List<List<Expr>> rows = node.values().stream().map(this::fields).toList();
    if (operand.size() == 1 && isListOfReals(operand.getFirst(), rows)) {
      Typing typing = binder.environment().typing();
      rows =
          rows.stream()
              .map(
                  row -> isConstant(row) ? List.of(typing.cast(row.getFirst(), SqlType.REAL)) : row)
              .toList();
    }
    if (operand.size() == 1
        && rows.size() > 1
        && !Typing.isQuoted(operand.getFirst())
        && rows.stream().allMatch(row -> row.size() == 1)) {
      Expr list = inList(operand.getFirst(), rows.stream().map(List::getFirst).toList());
      if (list != null) {
        return list;
      }
    }
    List<Expr> repeated = repeatable(operand);
    return Or.of(rows.stream().map(row -> compare(Operator.EQUAL, repeated, row)).toList());
  }

  Expr any(ExprNode.Any node) {
    List<Expr> operand = repeatable(fields(node.operand()));
    Query query = binder.subquery(node.query());
    return mark(
        query,
        compare(node.operator(), operand, List.copyOf(query.columns())),
        node.operator() == Operator.EQUAL ? "in" : "any");
  }

  Expr exists(ExprNode.Exists node) {
    return mark(binder.subquery(node.query()), Literal.TRUE, "exists");
  }

  private Expr mark(Query query, Expr test, String name) {
    Column mark = binder.environment().ids().newColumn(name, SqlType.BOOLEAN);
    binder.prerequisites().add(new Prerequisites.Subquery(query.plan(), new Join.Mark(mark, test)));
    return mark;
  }

  /**
   * As in PostgreSQL, two or more constants take one type with the operand. So {@code r IN (0.1,
   * 0.2)} finds a REAL 0.1, although {@code r = 0.1} compares doubles and does not.
   */
  private static boolean isListOfReals(Expr operand, List<List<Expr>> rows) {
    List<Expr> constants =
        rows.stream().filter(Predicates::isConstant).map(List::getFirst).toList();
    SqlType type = operand.type();
    for (Expr constant : constants) {
      type =
          type == null || Typing.isQuoted(constant)
              ? type
              : Coercion.choiceType(type, constant.type());
    }
    return constants.size() > 1 && SqlType.REAL.equals(type);
  }

  private static boolean isConstant(List<Expr> row) {
    return row.size() == 1 && Typing.isConstant(row.getFirst());
  }

  /** Null unless every value is a constant. */
  private @Nullable Expr inList(Expr operand, List<Expr> written) {
    Typing typing = binder.environment().typing();
    List<Expr> values = new ArrayList<>();
    SqlType type = operand.type();
    for (Expr value : written) {
      values.add(typing.tryFold(typing.adapt(value, operand.type())));
      type = Typing.comparisonTypes(type, values.getLast().type()).left();
      if (operand.type().equals(SqlType.NULL)) {
        return null;
      }
    }
    List<Literal> literals = new ArrayList<>();
    for (Expr value : values) {
      if (!(typing.tryFold(
              typing.castToCompare(value, Typing.comparisonTypes(type, value.type()).right()))
          instanceof Literal literal)) {
        return null;
      }
      literals.add(literal);
    }
    return new InList(typing.castToCompare(operand, type), literals);
  }

  /** The fields of a row or of a subquery's one row; any other value is a row of one. */
  List<Expr> fields(ExprNode node) {
    return switch (node) {
      case ExprNode.Row row when !row.fields().isEmpty() -> binder.bindAll(row.fields());
      case ExprNode.Subquery subquery -> binder.singleRow(subquery.query());
      default -> List.of(binder.bind(node));
    };
  }

  private List<Expr> repeatable(List<Expr> fields) {
    return fields.stream().map(binder::repeatable).toList();
  }

  private Expr compare(Operator operator, List<Expr> left, List<Expr> right) {
    if (left.size() != right.size()) {
      throw Typing.mismatch(
          "cannot compare %d values with %d".formatted(left.size(), right.size()));
    }
    Typing typing = binder.environment().typing();
    if (left.size() == 1) {
      return typing.compare(operator, left.getFirst(), right.getFirst());
    }
    Supplier<List<Expr>> pairs =
        () ->
            IntStream.range(0, left.size())
                .mapToObj(i -> typing.compare(operator, left.get(i), right.get(i)))
                .toList();
    return switch (operator) {
      case EQUAL, NOT_DISTINCT -> And.of(pairs.get());
      case NOT_EQUAL, DISTINCT -> Or.of(pairs.get());
      case LESS, LESS_OR_EQUAL ->
          lexicographic(Operator.LESS, operator, repeatable(left), repeatable(right));
      case GREATER, GREATER_OR_EQUAL ->
          lexicographic(Operator.GREATER, operator, repeatable(left), repeatable(right));
    };
  }

  /** {@code (a, b) <= (x, y)} is {@code a < x OR (a = x AND b <= y)}. */
  private Expr lexicographic(Operator strict, Operator last, List<Expr> left, List<Expr> right) {
    Typing typing = binder.environment().typing();
    if (left.size() == 1) {
      return typing.compare(last, left.getFirst(), right.getFirst());
    }
    binder.environment().budget().enter();
    Expr rest =
        lexicographic(strict, last, left.subList(1, left.size()), right.subList(1, right.size()));
    binder.environment().budget().leave();
    Expr tied = typing.compare(Operator.EQUAL, left.getFirst(), right.getFirst());
    return Or.of(
        List.of(
            typing.compare(strict, left.getFirst(), right.getFirst()),
            And.of(List.of(tied, rest))));
  }
}
