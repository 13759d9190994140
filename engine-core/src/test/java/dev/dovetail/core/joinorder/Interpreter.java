package dev.dovetail.core.joinorder;

import dev.dovetail.core.expr.Arithmetic;
import dev.dovetail.core.expr.Coalesce;
import dev.dovetail.core.expr.Column;
import dev.dovetail.core.expr.Comparison;
import dev.dovetail.core.expr.Expr;
import dev.dovetail.core.expr.Is;
import dev.dovetail.core.expr.Literal;
import dev.dovetail.core.expr.Or;
import dev.dovetail.core.plan.Filter;
import dev.dovetail.core.plan.Join;
import dev.dovetail.core.plan.JoinKind;
import dev.dovetail.core.plan.Plan;
import dev.dovetail.core.plan.Scan;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.stream.Collectors;

/** Runs scans, filters and joins of integers by their definitions, with nested loops. */
final class Interpreter {
  private static final Long[] VALUES = {null, 1L, 1L, 1L, 2L, 2L, 3L};

  private final Random random;
  private final Map<String, List<Map<Column, Object>>> tables = new HashMap<>();

  /** Makes each table up on first sight: up to three rows, with NULLs and duplicates. */
  Interpreter(Random random) {
    this.random = random;
  }

  /** Each row, and how often it occurs. */
  Map<Map<Column, Object>, Long> bag(Plan plan) {
    return run(plan).stream().collect(Collectors.groupingBy(row -> row, Collectors.counting()));
  }

  /** A row leaves out the columns that are NULL. */
  private List<Map<Column, Object>> run(Plan plan) {
    return switch (plan) {
      case Scan scan -> tables.computeIfAbsent(scan.alias(), _ -> randomRows(scan.output()));
      case Filter filter ->
          run(filter.input()).stream().filter(row -> passes(filter.conditions(), row)).toList();
      case Join join -> run(join);
      default -> throw new IllegalArgumentException(plan.toString());
    };
  }

  private List<Map<Column, Object>> randomRows(List<Column> columns) {
    List<Map<Column, Object>> rows = new ArrayList<>();
    for (int count = random.nextInt(8) == 0 ? 0 : random.nextInt(1, 4); count > 0; count--) {
      Map<Column, Object> row = new HashMap<>();
      columns.forEach(
          column -> row.compute(column, (_, _) -> VALUES[random.nextInt(VALUES.length)]));
      rows.add(row);
    }
    return rows;
  }

  private List<Map<Column, Object>> run(Join join) {
    List<Map<Column, Object>> output = new ArrayList<>();
    List<Map<Column, Object>> rights = run(join.right());
    BitSet matchedRights = new BitSet();
    for (Map<Column, Object> left : run(join.left())) {
      List<Map<Column, Object>> matches = new ArrayList<>();
      for (int i = 0; i < rights.size(); i++) {
        Map<Column, Object> pair = new HashMap<>(left);
        pair.putAll(rights.get(i));
        if (passes(join.conditions(), pair)) {
          matches.add(pair);
          matchedRights.set(i);
        }
      }
      output.addAll(
          switch (join.kind()) {
            case INNER -> matches;
            case LEFT, FULL, SINGLE -> matches.isEmpty() ? List.of(left) : matches;
            case SEMI -> matches.isEmpty() ? List.of() : List.of(left);
            case ANTI -> matches.isEmpty() ? List.of(left) : List.of();
            case MARK -> {
              Map<Column, Object> marked = new HashMap<>(left);
              marked.compute(
                  join.mark().column(),
                  (_, _) ->
                      or(matches.stream().map(pair -> value(join.mark().test(), pair)).toList()));
              yield List.of(marked);
            }
          });
    }
    for (int i = 0; i < rights.size() && join.kind() == JoinKind.FULL; i++) {
      if (!matchedRights.get(i)) {
        output.add(rights.get(i));
      }
    }
    return output;
  }

  private static boolean passes(List<Expr> conditions, Map<Column, Object> row) {
    return conditions.stream().allMatch(condition -> Boolean.TRUE.equals(value(condition, row)));
  }

  private static Object value(Expr expr, Map<Column, Object> row) {
    List<Object> operands = expr.children().stream().map(child -> value(child, row)).toList();
    boolean anyNull = operands.stream().anyMatch(Objects::isNull);
    return switch (expr) {
      case Column column -> row.get(column);
      case Literal literal -> literal.value();
      case Coalesce _ -> operands.stream().filter(Objects::nonNull).findFirst().orElse(null);
      case Or _ -> or(operands);
      case Is is when is.test() == Is.Test.NULL -> anyNull;
      case Is is when is.test() == Is.Test.NOT_FALSE -> !Boolean.FALSE.equals(operands.getFirst());
      case Comparison c when c.operator() == Comparison.Operator.NOT_DISTINCT ->
          Objects.equals(operands.get(0), operands.get(1));
      case Comparison _, Arithmetic _ when anyNull -> null;
      case Comparison c when c.operator() == Comparison.Operator.EQUAL ->
          operands.get(0).equals(operands.get(1));
      case Comparison c when c.operator() == Comparison.Operator.LESS_OR_EQUAL ->
          (long) operands.get(0) <= (long) operands.get(1);
      case Arithmetic a when a.operator() == Arithmetic.Operator.MULTIPLY ->
          (long) operands.get(0) * (long) operands.get(1);
      case Arithmetic a when a.operator() == Arithmetic.Operator.DIVIDE ->
          (long) operands.get(0) / (long) operands.get(1);
      default -> throw new IllegalArgumentException(expr.toSql());
    };
  }

  private static Boolean or(List<Object> terms) {
    if (terms.stream().anyMatch(Boolean.TRUE::equals)) {
      return true;
    }
    return terms.stream().anyMatch(Objects::isNull) ? null : Boolean.FALSE;
  }
}
