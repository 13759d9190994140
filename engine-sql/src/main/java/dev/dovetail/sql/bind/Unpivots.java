package dev.dovetail.sql.bind;

import dev.dovetail.core.error.ErrorCode;
import dev.dovetail.core.error.SqlException;
import dev.dovetail.core.expr.Case;
import dev.dovetail.core.expr.Column;
import dev.dovetail.core.expr.Comparison;
import dev.dovetail.core.expr.Expr;
import dev.dovetail.core.expr.Is;
import dev.dovetail.core.expr.Literal;
import dev.dovetail.core.plan.Filter;
import dev.dovetail.core.plan.NodeExpressions;
import dev.dovetail.core.plan.Plan;
import dev.dovetail.core.plan.Query;
import dev.dovetail.core.plan.Series;
import dev.dovetail.core.type.SqlType;
import dev.dovetail.sql.parse.ast.ExprNode;
import dev.dovetail.sql.parse.ast.FromNode;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Turns columns into rows. A {@link Series} repeats each row once for each column, and a CASE on
 * the copy's number picks that column's name and value. So the input is read once, and keeps its
 * order.
 */
final class Unpivots {
  private Unpivots() {}

  static Query bind(FromNode.Unpivoted node, Relation source, Environment environment) {
    ExpressionBinder binder =
        new ExpressionBinder(
            environment, source.scope(), "UNPIVOT", new Prerequisites(environment));
    List<Scope.Entry> all = source.scope().under("");
    Set<Column> listed = new HashSet<>();
    List<List<Expr>> rows = new ArrayList<>();
    for (FromNode.Labelled each : node.columns()) {
      List<Expr> values =
          binder.bindAll(
              each.value() instanceof ExprNode.Row row ? row.fields() : List.of(each.value()));
      Set<Column> read = NodeExpressions.columnsOf(values);
      listed.addAll(read);
      String names =
          read.stream()
              .flatMap(
                  column -> all.stream().filter(entry -> entry.column().equals(column)).limit(1))
              .map(Scope.Entry::name)
              .collect(Collectors.joining("_"));
      rows.add(labelled(each.alias() != null ? each.alias() : names, values));
    }
    if (node.allOthers()) {
      rows =
          all.stream()
              .filter(entry -> !listed.contains(entry.column()))
              .map(entry -> labelled(entry.name(), List.of(entry.column())))
              .toList();
    }
    if (rows.isEmpty()
        || rows.stream().anyMatch(row -> row.size() != 1 + node.valueColumns().size())) {
      throw new SqlException(
          ErrorCode.SYNTAX,
          "UNPIVOT needs one entry or more, each with as many columns as it names for the values");
    }
    List<Scope.Entry> kept =
        all.stream().filter(entry -> listed.contains(entry.column()) == node.allOthers()).toList();
    List<String> added =
        Stream.concat(Stream.of(node.nameColumn()), node.valueColumns().stream()).toList();
    Query stacked = stack(binder.prerequisites().attachTo(source.plan()), rows, added, environment);
    List<Expr> present =
        stacked.columns().stream()
            .skip(1)
            .<Expr>map(value -> new Is(value, Is.Test.NOT_NULL))
            .toList();
    return new Query(
        node.keepsNulls() ? stacked.plan() : Filter.of(stacked.plan(), present),
        Stream.concat(kept.stream().map(Scope.Entry::column), stacked.columns().stream()).toList(),
        Stream.concat(kept.stream().map(Scope.Entry::name), added.stream()).toList());
  }

  private static List<Expr> labelled(String label, List<Expr> values) {
    return Stream.concat(Stream.of(Literal.text(label)), values.stream()).toList();
  }

  /** Makes all the given rows of each row of the input, whose own columns stay in the plan. */
  static Query stack(
      Plan input, List<List<Expr>> rows, List<String> names, Environment environment) {
    Typing typing = environment.typing();
    Projection bounds = new Projection(input, environment.ids());
    Column one = bounds.columnOf(Literal.integer(1));
    Column last = bounds.columnOf(Literal.integer(rows.size()));
    Column copy = environment.ids().newColumn("copy", SqlType.INTEGER);
    List<Expr> picked = new ArrayList<>();
    for (int i = 0; i < names.size(); i++) {
      int column = i;
      List<Expr> values =
          typing.unify(rows.stream().map(row -> row.get(column)).toList(), "UNPIVOT");
      picked.add(pick(copy, values, 0, values.size()));
    }
    return Projection.query(
        new Series(bounds.plan(), copy, one, last, one, true), picked, names, environment.ids());
  }

  /** A binary search, so that a wide table does not cost a test for each of its columns. */
  private static Expr pick(Column copy, List<Expr> values, int from, int to) {
    if (to - from == 1) {
      return values.get(from);
    }
    int middle = (from + to) / 2;
    Expr inFirstHalf =
        new Comparison(Comparison.Operator.LESS_OR_EQUAL, copy, Literal.integer(middle));
    return new Case(
        List.of(new Case.When(inFirstHalf, pick(copy, values, from, middle))),
        pick(copy, values, middle, to));
  }
}
