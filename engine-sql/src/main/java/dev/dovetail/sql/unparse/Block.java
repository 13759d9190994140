package dev.dovetail.sql.unparse;

import dev.dovetail.core.expr.Column;
import dev.dovetail.core.expr.Expr;
import dev.dovetail.core.expr.Literal;
import dev.dovetail.core.plan.Limit;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * One SELECT under construction. Operators fill in its clauses for as long as SQL evaluates those
 * in the plan's order. No text is written before the end, because only then is it known which names
 * need a qualifier.
 */
final class Block {
  /** A column of the SELECT list. One without a name is never referred to. */
  record Output(Expr value, @Nullable String name) {}

  /** A key of ORDER BY, and the words that follow it. */
  record OrderKey(Column column, String direction) {}

  /** A column that an aggregate, a window function or a subquery computes. */
  record Computed(Kind kind, boolean isVolatile, Function<Scope, Fragment> text) {
    enum Kind {
      AGGREGATE,
      WINDOW,
      SUBQUERY
    }
  }

  /**
   * Writes the definition of a common table expression, within the query around this one, if any.
   */
  interface Definition {
    String text(@Nullable Scope outer);
  }

  record CommonTable(boolean isRecursive, Definition definition) {}

  /** The columns that later operators read. */
  List<Column> output = List.of();

  final List<CommonTable> commonTables = new ArrayList<>();
  final List<String> hints = new ArrayList<>();
  @Nullable From from;
  final List<Expr> where = new ArrayList<>();

  /** Null if nothing is aggregated, and empty if all rows form one group. */
  @Nullable List<Column> groupBy;

  final List<Expr> having = new ArrayList<>();
  List<OrderKey> orderBy = List.of();
  @Nullable Limit limit;

  /** Projected columns, in terms of the sources' columns and the computed ones. */
  final Map<Column, Expr> projected = new HashMap<>();

  final Map<Column, Computed> computed = new HashMap<>();

  Block(@Nullable From from) {
    this.from = from;
  }

  Expr resolve(Expr expr) {
    return expr.substitute(projected);
  }

  /** Whether this is a source's column, perhaps under another name. */
  boolean isStored(Column column) {
    return resolve(column) instanceof Column root
        && !computed.containsKey(root)
        && !readsOuterColumn(column);
  }

  boolean reads(Expr expr, Computed.Kind kind) {
    return resolve(expr).columns().stream()
        .anyMatch(column -> computed.get(column) instanceof Computed value && value.kind() == kind);
  }

  /** Whether a projected column copies one of an outer query, which an aggregate must not read. */
  boolean readsOuterColumn(Expr expr) {
    List<From.Source> sources = from == null ? List.of() : from.sources();
    return expr.columns().stream()
        .filter(projected::containsKey)
        .flatMap(column -> resolve(column).columns().stream())
        .anyMatch(column ->
            !computed.containsKey(column)
                && sources.stream().noneMatch(source -> source.names().containsKey(column)));
  }

  boolean hasWindows() {
    return computed.values().stream().anyMatch(value -> value.kind() == Computed.Kind.WINDOW);
  }

  /** Whether it has nothing yet that SQL evaluates after WHERE and that depends on other rows. */
  boolean isRowByRow() {
    return groupBy == null && limit == null && !hasWindows();
  }

  /** Whether writing all these expressions would spell out some calculation twice. */
  boolean wouldRepeat(List<? extends Expr> uses) {
    Set<Expr> seen = Collections.newSetFromMap(new IdentityHashMap<>());
    Set<Column> seenComputed = new HashSet<>();
    Predicate<Expr> isRepeat =
        part ->
            part instanceof Column column
                && switch (resolve(column)) {
                  case Literal _ -> false;
                  // Aggregates are repeated in everyday SQL, as in SELECT and HAVING.
                  case Column root ->
                      computed.get(root) instanceof Computed value
                          && (value.kind() != Computed.Kind.AGGREGATE || value.isVolatile())
                          && !seenComputed.add(root);
                  case Expr value -> !seen.add(value);
                };
    return uses.stream().anyMatch(use -> use.contains(isRepeat));
  }

  /** Whether two columns are one value. Two calls of {@code random()} are equal, but not that. */
  boolean areSame(Expr first, Expr second) {
    Expr value = resolve(first);
    return value instanceof Column ? value.equals(resolve(second)) : value == resolve(second);
  }
}
