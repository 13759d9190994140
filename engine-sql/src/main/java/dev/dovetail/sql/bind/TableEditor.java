package dev.dovetail.sql.bind;

import dev.dovetail.core.catalog.ColumnDefault;
import dev.dovetail.core.catalog.ColumnDefault.Identity;
import dev.dovetail.core.catalog.Constraint;
import dev.dovetail.core.catalog.Table;
import dev.dovetail.core.catalog.TableSchema;
import dev.dovetail.core.catalog.TableSchema.Field;
import dev.dovetail.core.error.ErrorCode;
import dev.dovetail.core.error.SqlException;
import dev.dovetail.core.expr.Column;
import dev.dovetail.core.expr.Expr;
import dev.dovetail.core.expr.Literal;
import dev.dovetail.core.plan.Query;
import dev.dovetail.core.plan.Values;
import dev.dovetail.core.type.SqlType;
import dev.dovetail.sql.parse.ast.Alteration;
import dev.dovetail.sql.parse.ast.ExprNode;
import dev.dovetail.sql.parse.ast.Identifier;
import dev.dovetail.sql.parse.ast.SequenceOptions;
import dev.dovetail.sql.parse.ast.StatementNode;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Binds CREATE TABLE and ALTER TABLE by applying their {@link Alteration steps} to a schema, which
 * for CREATE starts empty. For ALTER it also tracks where each column's values come from, so the
 * table is rewritten at most once, and not at all if its columns only move or change their names.
 */
final class TableEditor {
  private final Environment environment;
  private final BindContext context;
  private final ConstraintEditor constraints;
  private final List<Field> fields;
  private String name;

  /** The table as it was, and a scan of it. CREATE has no table, and scans nothing. */
  private final @Nullable Table table;

  private final Query scan;
  private final Prerequisites prerequisites;

  /** For each field, its value in terms of the scan. */
  private final List<Expr> values;

  private final Map<String, String> renamedColumns = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
  private boolean cascade;

  /** Starts a new table. */
  TableEditor(String name, Environment environment) {
    this(new TableSchema(name, List.of(), List.of()), null, environment);
  }

  TableEditor(Table table, Environment environment) {
    this(table.schema(), table, environment);
  }

  private TableEditor(TableSchema schema, @Nullable Table table, Environment environment) {
    this.environment = environment;
    this.context = environment.context();
    this.table = table;
    name = schema.name();
    fields = new ArrayList<>(schema.fields());
    constraints = new ConstraintEditor(schema.constraints(), environment);
    scan =
        table == null
            ? new Query(Values.singleRow(), List.of(), List.of())
            : context.scan(table, name);
    values = new ArrayList<>(scan.columns());
    prerequisites = new Prerequisites(environment);
  }

  /** All columns are added first, since a constraint may name one that comes after it. */
  TableSchema create(List<Alteration> elements) {
    for (Alteration element : elements) {
      if (element instanceof Alteration.AddColumn column) {
        addBareColumn(column);
      }
    }
    for (Alteration element : elements) {
      (element instanceof Alteration.AddColumn column ? column.properties() : List.of(element))
          .forEach(this::apply);
    }
    if (context.catalog().origin() == BindCatalog.Origin.SQLITE_DUMP) {
      numberRowId();
    }
    return schema();
  }

  /** SQLite numbers an INTEGER PRIMARY KEY even without AUTOINCREMENT. */
  private void numberRowId() {
    List<Integer> key = schema().primaryKey();
    Field field = key.size() == 1 ? fields.get(key.getFirst()) : null;
    if (field != null && field.type().isInteger() && field.byDefault().equals(ColumnDefault.NONE)) {
      addSequence(
          new Alteration.AddSequence(
              new Identifier(field.name(), 0), Identity.AUTOINCREMENT, SequenceOptions.NONE));
    }
  }

  BoundStatement.AlterTable alter(List<Alteration> actions) {
    actions.forEach(this::apply);
    return finish("ALTER TABLE");
  }

  BoundStatement createUniqueIndex(StatementNode.CreateIndex index) {
    if (index.ifNotExists() && index.name() != null && constraints.has(index.name().text())) {
      return new BoundStatement.NoEffect("CREATE INDEX");
    }
    constraints.addUniqueIndex(index, schema());
    return finish("CREATE INDEX");
  }

  /** Makes a sequence part of a column, so that they are dropped together. */
  BoundStatement.AlterTable adopt(Identifier column, String sequence) {
    int ordinal = ordinal(column);
    ColumnDefault old = fields.get(ordinal).byDefault();
    if (old.ownedSequence() != null && !old.ownedSequence().equalsIgnoreCase(sequence)) {
      throw environment.error(
          ErrorCode.UNSUPPORTED, "a column can own only one sequence", column.at());
    }
    setDefault(ordinal, new ColumnDefault(old.sql(), sequence, old.identity()));
    return finish("ALTER SEQUENCE");
  }

  private BoundStatement.AlterTable finish(String tag) {
    List<Integer> sources = values.stream().map(scan.columns()::indexOf).toList();
    Query rewritten = null;
    if (sources.contains(-1)) {
      Projection projection =
          new Projection(prerequisites.attachTo(scan.plan()), environment.ids());
      List<Column> columns = projection.columnsOf(values);
      rewritten =
          Binder.finish(
              new Query(projection.plan(), columns, fields.stream().map(Field::name).toList()),
              environment);
    }
    return new BoundStatement.AlterTable(
        tag,
        Objects.requireNonNull(table),
        schema(),
        sources,
        rewritten,
        renamedColumns,
        constraints.unverified(),
        context.newSequences(),
        cascade);
  }

  private TableSchema schema() {
    return new TableSchema(name, fields, constraints.all());
  }

  private int ordinal(Identifier column) {
    return Schemas.ordinal(schema(), column, environment);
  }

  private void apply(Alteration step) {
    switch (step) {
      case Alteration.AddColumn column -> addColumn(column);
      case Alteration.DropColumn drop -> dropColumn(drop);
      case Alteration.RenameColumn rename -> renameColumn(rename);
      case Alteration.RenameTable rename -> name = rename.name().text();
      case Alteration.SetType type -> setType(type);
      case Alteration.SetNotNull(Identifier column, boolean notNull) -> setNotNull(column, notNull);
      case Alteration.SetDefault(Identifier column, var value) -> setDefault(column, value);
      case Alteration.AddSequence sequence -> addSequence(sequence);
      case Alteration.DropIdentity drop -> dropIdentity(drop);
      case Alteration.AddKey key -> {
        constraints.addKey(key, schema());
        if (key.kind() == Constraint.Key.Kind.PRIMARY) {
          key.columns().forEach(column -> setNotNull(column, true));
        }
      }
      case Alteration.AddCheck check -> {
        if (!onlyMakesBoolean(check.condition().node())) {
          constraints.addCheck(check, schema());
        }
      }
      case Alteration.AddForeignKey key -> constraints.addForeignKey(key, schema(), table != null);
      case Alteration.DropConstraint(Identifier constraint, boolean ifExists) -> {
        if (!ifExists || constraints.has(constraint.text())) {
          constraints.drop(constraint);
        }
      }
      case Alteration.RenameConstraint rename ->
          constraints.rename(rename.constraint(), rename.name());
    }
  }

  /** SQLite has no booleans, so its schemas say {@code CHECK (flag IN (0, 1))} to get one. */
  private boolean onlyMakesBoolean(ExprNode condition) {
    return condition instanceof ExprNode.In(ExprNode.Name column, List<ExprNode> allowed, int _)
        && fields.stream()
            .anyMatch(field ->
                field.name().equalsIgnoreCase(column.name())
                    && field.type().equals(SqlType.BOOLEAN))
        && allowed.stream()
            .map(each ->
                each instanceof ExprNode.Constant(Literal value, int _) ? value.toSql() : "")
            .sorted()
            .toList()
            .equals(List.of("0", "1"));
  }

  private void addColumn(Alteration.AddColumn column) {
    if (!column.ifNotExists() || schema().ordinalOf(column.name().text()) < 0) {
      addBareColumn(column);
      column.properties().forEach(this::apply);
      values.set(values.size() - 1, StoredExpressions.defaultOf(fields.getLast(), context));
    }
  }

  private void addBareColumn(Alteration.AddColumn column) {
    checkFree(column.name());
    fields.add(
        new Field(
            column.name().text(),
            typeOf(column),
            false,
            ColumnDefault.NONE,
            column.secondDigits()));
    values.add(Literal.nullOf(fields.getLast().type()));
  }

  private void checkFree(Identifier column) {
    if (fields.stream().anyMatch(field -> column.matches(field.name()))) {
      throw Schemas.namedTwice(column, environment);
    }
  }

  private SqlType typeOf(Alteration.AddColumn column) {
    SqlType type = column.type();
    if (context.catalog().origin() != BindCatalog.Origin.SQLITE_DUMP) {
      if (type == null) {
        throw environment.error(
            ErrorCode.SYNTAX,
            "the column \"" + column.name().text() + "\" needs a type",
            column.name().at());
      }
      if (column.isBareNumeric()) {
        context
            .catalog()
            .warn(
                "the column \"%s\" has no precision, so it is %s and rounds what has more places"
                    .formatted(column.name().text(), type));
      }
      return type;
    }
    if (type == null) {
      return SqlType.VARCHAR;
    }
    return type.isInteger()
        ? SqlType.BIGINT
        : type.isFloating() || column.isBareNumeric() ? SqlType.DOUBLE : type;
  }

  private void dropColumn(Alteration.DropColumn drop) {
    if (drop.ifExists() && schema().ordinalOf(drop.column().text()) < 0) {
      return;
    }
    int ordinal = ordinal(drop.column());
    if (fields.size() == 1) {
      throw environment.error(
          ErrorCode.UNSUPPORTED,
          "a table needs at least one column; use DROP TABLE",
          drop.column().at());
    }
    constraints.dropColumn(schema(), ordinal);
    fields.remove(ordinal);
    values.remove(ordinal);
    cascade |= drop.cascade();
  }

  private void renameColumn(Alteration.RenameColumn rename) {
    int ordinal = ordinal(rename.column());
    Field old = fields.get(ordinal);
    if (!rename.name().matches(old.name())) {
      checkFree(rename.name());
    }
    renamedColumns.put(old.name(), rename.name().text());
    constraints.renameColumn(schema(), old.name(), rename.name().text());
    fields.set(
        ordinal,
        new Field(
            rename.name().text(), old.type(), old.notNull(), old.byDefault(), old.secondDigits()));
  }

  private void setType(Alteration.SetType change) {
    int ordinal = ordinal(change.column());
    Field old = fields.get(ordinal);
    if (old.byDefault().identity() != Identity.NONE && !change.type().isInteger()) {
      throw environment.error(
          ErrorCode.TYPE_MISMATCH,
          "an identity column must have an integer type",
          change.column().at());
    }
    constraints.verifyAll();
    Field field =
        new Field(old.name(), change.type(), old.notNull(), old.byDefault(), change.secondDigits());
    Expr value =
        change.using() == null
            ? values.get(ordinal)
            : new ExpressionBinder(environment, Scope.of(scan, name), "USING", prerequisites)
                .bind(change.using());
    values.set(ordinal, Modifications.assign(value, field, change.column().at(), environment));
    fields.set(ordinal, field);
    StoredExpressions.defaultOf(field, context);
  }

  private void setNotNull(Identifier column, boolean notNull) {
    int ordinal = ordinal(column);
    Field old = fields.get(ordinal);
    if (!notNull
        && (schema().primaryKey().contains(ordinal)
            || old.byDefault().identity() != Identity.NONE)) {
      throw environment.error(
          ErrorCode.INVALID_ARGUMENT,
          "a column of the PRIMARY KEY, or an identity column, must stay NOT NULL",
          column.at());
    }
    fields.set(
        ordinal, new Field(old.name(), old.type(), notNull, old.byDefault(), old.secondDigits()));
  }

  private void setDefault(Identifier column, Alteration.@Nullable Written value) {
    int ordinal = ordinal(column);
    ColumnDefault old = fields.get(ordinal).byDefault();
    if (old.identity() != Identity.NONE) {
      throw environment.error(
          ErrorCode.SYNTAX, "an identity column cannot have another default", column.at());
    }
    setDefault(
        ordinal,
        new ColumnDefault(
            value == null || value.sql().equalsIgnoreCase("null") ? null : value.sql(),
            old.ownedSequence(),
            Identity.NONE));
    // A dump gives every value, so it can load even if a default calls a function that we lack.
    if (value != null && context.catalog().origin() == BindCatalog.Origin.USER) {
      try {
        StoredExpressions.defaultOf(fields.get(ordinal), context);
      } catch (SqlException e) {
        throw environment.locate(e, value.node().at());
      }
    }
  }

  private void setDefault(int ordinal, ColumnDefault byDefault) {
    Field old = fields.get(ordinal);
    fields.set(ordinal, old.withDefault(byDefault));
  }

  private void addSequence(Alteration.AddSequence step) {
    int ordinal = ordinal(step.column());
    Field field = fields.get(ordinal);
    if (!field.type().isInteger() || !field.byDefault().equals(ColumnDefault.NONE)) {
      throw environment.error(
          ErrorCode.TYPE_MISMATCH,
          "an identity column must have an integer type, and no other default",
          step.column().at());
    }
    Identifier written = step.options().name();
    if (written != null && isTaken(written.text())) {
      throw environment.error(
          ErrorCode.DUPLICATE_NAME,
          "a sequence named \"" + written.text() + "\" already exists",
          written.at());
    }
    String sequence =
        written != null
            ? written.text()
            : Schemas.freeName(name + "_" + field.name() + "_seq", this::isTaken);
    context.newSequences().add(Sequences.define(sequence, step.options(), null));
    setDefault(
        ordinal, new ColumnDefault(Sequences.nextValueSql(sequence), sequence, step.identity()));
    setNotNull(step.column(), true);
  }

  /** The sequences of a table that CREATE OR REPLACE is about to drop do not count. */
  private boolean isTaken(String sequence) {
    Table replaced = table == null ? context.catalog().table(name) : null;
    return context.newSequences().stream().anyMatch(each -> each.name().equalsIgnoreCase(sequence))
        || (context.catalog().sequence(sequence) != null
            && (replaced == null
                || replaced.schema().ownedSequences().stream()
                    .noneMatch(sequence::equalsIgnoreCase)));
  }

  private void dropIdentity(Alteration.DropIdentity drop) {
    int ordinal = ordinal(drop.column());
    if (fields.get(ordinal).byDefault().identity() != Identity.NONE) {
      setDefault(ordinal, ColumnDefault.NONE);
    } else if (!drop.ifExists()) {
      throw environment.error(
          ErrorCode.INVALID_ARGUMENT,
          "\"" + drop.column().text() + "\" is no identity column",
          drop.column().at());
    }
  }
}
