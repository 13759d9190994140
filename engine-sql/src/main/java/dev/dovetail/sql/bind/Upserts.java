package dev.dovetail.sql.bind;

import dev.dovetail.core.catalog.Constraint;
import dev.dovetail.core.catalog.Table;
import dev.dovetail.core.error.ErrorCode;
import dev.dovetail.core.expr.Case;
import dev.dovetail.core.expr.Column;
import dev.dovetail.core.expr.Comparison;
import dev.dovetail.core.expr.Expr;
import dev.dovetail.core.expr.Is;
import dev.dovetail.core.expr.Literal;
import dev.dovetail.core.plan.Filter;
import dev.dovetail.core.plan.Join;
import dev.dovetail.core.plan.JoinKind;
import dev.dovetail.core.plan.Plan;
import dev.dovetail.core.plan.Query;
import dev.dovetail.core.plan.Sort;
import dev.dovetail.core.plan.SortKey;
import dev.dovetail.core.type.SqlType;
import dev.dovetail.sql.bind.BoundStatement.Change.Kind;
import dev.dovetail.sql.bind.Modifications.Targets;
import dev.dovetail.sql.parse.ast.ExprNode;
import dev.dovetail.sql.parse.ast.Identifier;
import dev.dovetail.sql.parse.ast.StatementNode;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;

/**
 * Binds ON CONFLICT as a join of the proposed rows with the table: an anti join for DO NOTHING, and
 * for DO UPDATE a left join, after which each row is either new or has the address of the one it
 * updates.
 */
final class Upserts {
  private final Modifications change;
  private final Table table;
  private final Environment environment;
  private final List<Integer> allColumns;

  Upserts(Modifications change, Table table, Environment environment) {
    this.change = change;
    this.table = table;
    this.environment = environment;
    allColumns = IntStream.range(0, table.schema().fields().size()).boxed().toList();
  }

  /** The joins may reorder the rows, so they are numbered first and sorted last. */
  BoundStatement.Change bind(Query proposed, StatementNode.OnConflict clause) {
    List<Constraint.Key> arbiters = arbiters(clause);
    Column position = environment.ids().newColumn("position", SqlType.BIGINT);
    Plan plan = Modifications.numbered(proposed.plan(), List.of(), position);
    List<SortKey> order = List.of(new SortKey(position, false, false));
    if (clause.assignments().isEmpty()) {
      for (Constraint.Key key : arbiters) {
        plan = joinOnKey(JoinKind.ANTI, plan, proposed, change.scan(), key);
      }
      return change.finish(
          Kind.INSERT,
          new Relation(new Sort(plan, order), Scope.EMPTY),
          proposed.columns(),
          allColumns,
          List.of(),
          Literal.nullOf(SqlType.BIGINT),
          arbiters);
    }
    Targets old = change.scan();
    Scope excluded =
        new Scope(
            allColumns.stream()
                .map(i ->
                    new Scope.Entry(
                        "excluded",
                        table.schema().fields().get(i).name(),
                        proposed.columns().get(i),
                        true))
                .toList());
    ExpressionBinder binder =
        change.binder(change.scopeOf(old.columns()).plus(excluded), "ON CONFLICT");
    plan = joinOnKey(JoinKind.LEFT, plan, proposed, old, arbiters.getFirst());
    Expr isNew = new Is(old.address(), Is.Test.NULL);
    Guard ifFound = new Guard(binder);
    ifFound.require(isNew, Is.Test.FALSE);
    ExprNode where = clause.where();
    if (where != null) {
      Expr passes = binder.branch(ifFound, () -> binder.filter(where, "WHERE"));
      plan =
          Filter.of(
              binder.prerequisites().attachTo(plan),
              List.of(new Case(List.of(new Case.When(isNew, Literal.TRUE)), passes)));
    }
    List<Expr> updated =
        binder.branch(
            ifFound, () -> change.afterAssignments(old.columns(), clause.assignments(), binder));
    List<Expr> values =
        allColumns.stream()
            .<Expr>map(i ->
                new Case(List.of(new Case.When(isNew, proposed.columns().get(i))), updated.get(i)))
            .toList();
    Query rows = change.project(new Sort(binder.prerequisites().attachTo(plan), order), values);
    return change.finish(
        Kind.INSERT,
        new Relation(rows.plan(), Scope.EMPTY),
        rows.columns(),
        allColumns,
        change.assigned(clause.assignments()),
        old.address(),
        arbiters);
  }

  /** The keys that ON CONFLICT watches. DO UPDATE has exactly one. */
  private List<Constraint.Key> arbiters(StatementNode.OnConflict clause) {
    List<Constraint.Key> keys = table.schema().constraints(Constraint.Key.class);
    Identifier name = clause.constraint();
    if (name == null && clause.columns().isEmpty()) {
      if (!table.schema().constraints(Constraint.ComputedKey.class).isEmpty()) {
        throw environment.error(
            ErrorCode.UNSUPPORTED,
            "ON CONFLICT cannot watch a unique index with expressions or WHERE; name another key's columns",
            clause.at());
      }
      if (!clause.assignments().isEmpty() && keys.size() != 1) {
        throw environment.error(
            ErrorCode.SYNTAX,
            "DO UPDATE needs the columns of a key, as in ON CONFLICT (id)",
            clause.at());
      }
      return keys;
    }
    Set<Integer> columns =
        Set.copyOf(Schemas.ordinals(table.schema(), clause.columns(), environment));
    return List.of(
        keys.stream()
            .filter(key ->
                name == null ? columns.equals(Set.copyOf(key.columns())) : name.matches(key.name()))
            .findFirst()
            .orElseThrow(() ->
                environment.error(
                    ErrorCode.INVALID_REFERENCE,
                    "ON CONFLICT names no PRIMARY KEY, UNIQUE constraint or unique index of \""
                        + table.schema().name()
                        + "\"",
                    clause.at())));
  }

  private static Plan joinOnKey(
      JoinKind kind, Plan left, Query proposed, Targets old, Constraint.Key key) {
    return new Join(
        kind,
        left,
        old.plan(),
        key.columns().stream()
            .<Expr>map(i ->
                new Comparison(
                    Comparison.Operator.EQUAL, proposed.columns().get(i), old.columns().get(i)))
            .toList());
  }
}
