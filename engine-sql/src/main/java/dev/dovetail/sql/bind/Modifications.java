package dev.dovetail.sql.bind;

import dev.dovetail.core.catalog.ColumnDefault.Identity;
import dev.dovetail.core.catalog.Constraint;
import dev.dovetail.core.catalog.Table;
import dev.dovetail.core.catalog.TableSchema.Field;
import dev.dovetail.core.error.ErrorCode;
import dev.dovetail.core.error.SqlException;
import dev.dovetail.core.expr.Coalesce;
import dev.dovetail.core.expr.Column;
import dev.dovetail.core.expr.Comparison;
import dev.dovetail.core.expr.Expr;
import dev.dovetail.core.expr.Literal;
import dev.dovetail.core.plan.Filter;
import dev.dovetail.core.plan.Join;
import dev.dovetail.core.plan.JoinKind;
import dev.dovetail.core.plan.Plan;
import dev.dovetail.core.plan.Query;
import dev.dovetail.core.plan.Window;
import dev.dovetail.core.plan.WindowCall;
import dev.dovetail.core.plan.WindowFrame;
import dev.dovetail.core.type.SqlType;
import dev.dovetail.sql.bind.BoundStatement.Change.Kind;
import dev.dovetail.sql.parse.ast.ExprNode;
import dev.dovetail.sql.parse.ast.FromNode;
import dev.dovetail.sql.parse.ast.QueryNode;
import dev.dovetail.sql.parse.ast.StatementNode;
import dev.dovetail.sql.parse.ast.StatementNode.Overriding;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Binds INSERT, UPDATE and DELETE, each as {@link BoundStatement.Change a query} of the rows that
 * it adds or affects. All of a statement, RETURNING included, thus reads the tables as they were
 * before it.
 */
final class Modifications {
  private final Environment environment;
  private final StatementNode.Change change;
  private final Table table;
  private final List<Field> fields;
  private final List<Integer> allColumns;

  /**
   * The table's rows beside those of other sources, with the table's own columns and its address.
   */
  record Targets(Plan plan, Scope others, List<Column> columns, Column address) {}

  Modifications(StatementNode.Change change, Environment outside) {
    this.change = change;
    environment = change.with() == null ? outside : CommonTables.define(change.with(), outside);
    table = Schemas.table(change.table(), environment);
    fields = table.schema().fields();
    allColumns = IntStream.range(0, fields.size()).boxed().toList();
  }

  /** The value in the type of the column that it is stored in. */
  static Expr assign(Expr value, Field field, int at, Environment environment) {
    try {
      return environment.typing().toColumn(value, field);
    } catch (SqlException e) {
      throw environment.error(
          e.code(), "for the column \"" + field.name() + "\": " + e.getMessage(), at);
    }
  }

  /** The same for a value as written, which may be DEFAULT. */
  static Expr valueFor(Field field, ExprNode value, ExpressionBinder binder) {
    return value instanceof ExprNode.Default
        ? StoredExpressions.defaultOf(field, binder.environment().context())
        : assign(binder.bind(value), field, value.at(), binder.environment());
  }

  BoundStatement.Change insert(StatementNode.Insert insert) {
    Query proposed = proposedRows(insert);
    return insert.onConflict() == null
        ? finish(
            Kind.INSERT,
            new Relation(proposed.plan(), Scope.EMPTY),
            proposed.columns(),
            allColumns,
            List.of(),
            null,
            null)
        : new Upserts(this, table, environment).bind(proposed, insert.onConflict());
  }

  /** The rows to insert, with all of the table's columns. */
  private Query proposedRows(StatementNode.Insert insert) {
    int at = insert.rows().at();
    Query rows =
        insert.rows() instanceof QueryNode.Rows values
            ? new ValuesBinder(environment)
                .bindInto(values, targets(insert, values.rows().getFirst().size()))
            : QueryBinder.bind(insert.rows(), environment);
    List<Field> targets = targets(insert, rows.columns().size());
    if (rows.columns().size() != targets.size()) {
      throw environment.error(
          ErrorCode.SYNTAX,
          "the query has %d values for %d columns".formatted(rows.columns().size(), targets.size()),
          at);
    }
    List<Expr> values = new ArrayList<>();
    for (Field field : fields) {
      int index = targets.indexOf(field);
      Identity identity = field.byDefault().identity();
      if (index < 0
          || (identity != Identity.NONE && insert.overriding() == Overriding.USER_VALUE)) {
        values.add(StoredExpressions.defaultOf(field, environment.context()));
        continue;
      }
      if (identity == Identity.ALWAYS
          && insert.overriding() == Overriding.NOTHING
          && !(insert.rows() instanceof QueryNode.Rows written
              && written.rows().stream()
                  .allMatch(row -> row.get(index) instanceof ExprNode.Default))) {
        throw generatedAlways(field, "leave it out, or write OVERRIDING SYSTEM VALUE", at);
      }
      Expr value = assign(rows.columns().get(index), field, at, environment);
      values.add(
          identity == Identity.AUTOINCREMENT
              ? new Coalesce(
                  List.of(value, StoredExpressions.defaultOf(field, environment.context())))
              : value);
    }
    return project(rows.plan(), values);
  }

  /** The columns listed, or else the table's first, as many as there are values. */
  private List<Field> targets(StatementNode.Insert insert, int values) {
    return insert.columns().isEmpty()
        ? fields.subList(0, Math.min(values, fields.size()))
        : Schemas.ordinals(table.schema(), insert.columns(), environment).stream()
            .map(fields::get)
            .toList();
  }

  private SqlException generatedAlways(Field field, String advice, int at) {
    return environment.error(
        ErrorCode.GENERATED_ALWAYS,
        "the column \"" + field.name() + "\" is GENERATED ALWAYS; " + advice,
        at);
  }

  BoundStatement.Change update(StatementNode.Update update) {
    Targets targets = targets(update.from(), update.where());
    ExpressionBinder binder = binder(scopeOf(targets.columns()).plus(targets.others()), "UPDATE");
    List<Expr> values = afterAssignments(targets.columns(), update.assignments(), binder);
    Query rows = project(binder.prerequisites().attachTo(targets.plan()), values);
    List<Integer> assigned = assigned(update.assignments());
    return finish(
        Kind.UPDATE,
        new Relation(rows.plan(), targets.others()),
        rows.columns(),
        assigned,
        assigned,
        targets.address(),
        null);
  }

  BoundStatement.Change delete(StatementNode.Delete delete) {
    Targets targets = targets(delete.using(), delete.where());
    return finish(
        Kind.DELETE,
        new Relation(targets.plan(), targets.others()),
        targets.columns(),
        List.of(),
        List.of(),
        targets.address(),
        null);
  }

  Targets scan() {
    BindContext context = environment.context();
    Query scan = context.scan(context.catalog().withRowAddresses(table), change.alias());
    return new Targets(
        scan.plan(),
        Scope.EMPTY,
        scan.columns().subList(0, fields.size()),
        scan.columns().getLast());
  }

  /**
   * The rows that pass the condition. One that matches several rows of FROM or USING comes once,
   * with any of them.
   */
  private Targets targets(@Nullable FromNode from, @Nullable ExprNode where) {
    Targets own = scan();
    Plan plan = own.plan();
    Scope others = Scope.EMPTY;
    if (from != null) {
      Relation sources = new FromBinder(environment).bind(from, Scope.EMPTY);
      others = sources.scope();
      if (others.qualifiers().contains(change.alias())) {
        throw environment.error(
            ErrorCode.DUPLICATE_NAME,
            "\"" + change.alias() + "\" already names the table to change; give this one an alias",
            from.at());
      }
      plan = environment.budget().check(new Join(JoinKind.INNER, plan, sources.plan(), List.of()));
      environment.context().properties().index(plan);
    }
    if (where != null) {
      plan =
          Conditions.bind(where, binder(scopeOf(own.columns()).plus(others), "WHERE")).filter(plan);
    }
    if (from != null && !environment.context().properties().isKey(plan, Set.of(own.address()))) {
      Column match = environment.ids().newColumn("match", SqlType.BIGINT);
      plan =
          Filter.of(
              numbered(plan, List.of(own.address()), match),
              List.of(
                  new Comparison(
                      Comparison.Operator.EQUAL, match, new Literal(SqlType.BIGINT, 1L))));
    }
    return new Targets(plan, others, own.columns(), own.address());
  }

  static Plan numbered(Plan input, List<Column> partition, Column number) {
    return new Window(
        input,
        partition,
        List.of(),
        List.of(
            new WindowCall(
                number, WindowCall.Kind.ROW_NUMBER, null, List.of(), WindowFrame.DEFAULT)));
  }

  List<Integer> assigned(List<StatementNode.Assignment> assignments) {
    return Schemas.ordinals(
        table.schema(),
        assignments.stream().flatMap(each -> each.columns().stream()).toList(),
        environment);
  }

  /** The value of each of the table's columns once SET has been applied. */
  List<Expr> afterAssignments(
      List<Column> old, List<StatementNode.Assignment> assignments, ExpressionBinder binder) {
    List<Expr> row = new ArrayList<>(old);
    Iterator<Integer> ordinals = assigned(assignments).iterator();
    for (StatementNode.Assignment assignment : assignments) {
      ExprNode value = assignment.value();
      List<ExprNode> written = value instanceof ExprNode.Row list ? list.fields() : List.of(value);
      List<Expr> ofSubquery =
          value instanceof ExprNode.Subquery query ? binder.singleRow(query.query()) : null;
      int count = ofSubquery == null ? written.size() : ofSubquery.size();
      if (count != assignment.columns().size()) {
        throw environment.error(
            ErrorCode.SYNTAX,
            "SET has %d values for %d columns".formatted(count, assignment.columns().size()),
            value.at());
      }
      for (int i = 0; i < count; i++) {
        int ordinal = ordinals.next();
        Field field = fields.get(ordinal);
        if (field.byDefault().identity() == Identity.ALWAYS
            && (ofSubquery != null || !(written.get(i) instanceof ExprNode.Default))) {
          throw generatedAlways(field, "it can be set only to DEFAULT", value.at());
        }
        row.set(
            ordinal,
            ofSubquery == null
                ? valueFor(field, written.get(i), binder)
                : assign(ofSubquery.get(i), field, value.at(), environment));
      }
    }
    return row;
  }

  /**
   * Adds RETURNING, which sees {@code row} as the table's columns, and lays the query's columns
   * out.
   */
  BoundStatement.Change finish(
      Kind kind,
      Relation rows,
      List<Column> row,
      List<Integer> written,
      List<Integer> updated,
      @Nullable Expr address,
      @Nullable List<Constraint.Key> arbiters) {
    List<Column> columns = new ArrayList<>(written.stream().map(row::get).toList());
    List<String> names = new ArrayList<>(table.schema().namesOf(written));
    Projection projection = new Projection(rows.plan(), environment.ids());
    if (address != null) {
      names.add("row address");
      columns.add(projection.columnOf(address, names.getLast()));
    }
    Plan plan = projection.plan();
    int ownColumns = columns.size();
    if (change.returning() != null) {
      Query returned =
          new SelectBinder(
                  change.returning(),
                  environment,
                  new Relation(plan, scopeOf(row).plus(rows.scope())))
              .bind(List.of());
      plan = returned.plan();
      if (!plan.output().containsAll(columns)) {
        throw environment.error(
            ErrorCode.GROUPING, "aggregates are not allowed in RETURNING", change.returning().at());
      }
      columns.addAll(returned.columns());
      names.addAll(returned.names());
    }
    return new BoundStatement.Change(
        kind,
        table,
        Binder.finish(new Query(plan, columns, names), environment),
        written,
        updated,
        arbiters,
        columns.size() - ownColumns);
  }

  Scope scopeOf(List<Column> row) {
    return new Scope(
        allColumns.stream()
            .map(i -> new Scope.Entry(change.alias(), fields.get(i).name(), row.get(i), false))
            .toList());
  }

  ExpressionBinder binder(Scope scope, String clause) {
    return new ExpressionBinder(environment, scope, clause, new Prerequisites(environment));
  }

  /** A column for the value of each of the table's columns. */
  Query project(Plan input, List<Expr> values) {
    List<String> names = table.schema().namesOf(allColumns);
    Projection projection = new Projection(input, environment.ids());
    List<Column> columns =
        allColumns.stream().map(i -> projection.columnOf(values.get(i), names.get(i))).toList();
    return new Query(projection.plan(), columns, names);
  }
}
