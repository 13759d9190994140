package dev.dovetail.sql.bind;

import dev.dovetail.core.catalog.Constraint;
import dev.dovetail.core.catalog.Sequence;
import dev.dovetail.core.catalog.Table;
import dev.dovetail.core.catalog.TableSchema;
import dev.dovetail.core.error.Cancellation;
import dev.dovetail.core.error.ErrorCode;
import dev.dovetail.core.error.SqlException;
import dev.dovetail.core.expr.Column;
import dev.dovetail.core.expr.ConstantEvaluator;
import dev.dovetail.core.expr.IdAllocator;
import dev.dovetail.core.expr.Literal;
import dev.dovetail.core.plan.FunctionResolver;
import dev.dovetail.core.plan.Plan;
import dev.dovetail.core.plan.Query;
import dev.dovetail.core.settings.Settings;
import dev.dovetail.core.type.SqlType;
import dev.dovetail.sql.parse.ParsedStatement;
import dev.dovetail.sql.parse.ast.Alteration;
import dev.dovetail.sql.parse.ast.Identifier;
import dev.dovetail.sql.parse.ast.QueryNode;
import dev.dovetail.sql.parse.ast.SequenceOptions;
import dev.dovetail.sql.parse.ast.StatementNode;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Gives a parsed statement its meaning in a catalog.
 *
 * <p>No plan or expression that it accepts nests deeper than {@link SqlParser#MAX_DEPTH}. Binding
 * one that deep fits in a stack of 1 MB; a caller that may have less should be ready to try again
 * on a larger one.
 */
public final class Binder {
  private final BindCatalog catalog;
  private final Typing typing;
  private final IdAllocator ids;
  private final List<Literal> parameters;
  private final Cancellation cancellation;

  /** {@code parameters} are the values of the statement's question marks, in order. */
  public Binder(
      BindCatalog catalog,
      FunctionResolver functions,
      ConstantEvaluator evaluator,
      IdAllocator ids,
      List<Literal> parameters,
      Settings settings,
      Cancellation cancellation) {
    this.catalog = catalog;
    this.typing = new Typing(functions, evaluator, cancellation, settings.integerDivision());
    this.ids = ids;
    this.parameters = List.copyOf(parameters);
    this.cancellation = cancellation;
  }

  /**
   * Resolves the statement's names and types.
   *
   * @throws SqlException with a position, if the statement makes no sense
   */
  public BoundStatement bind(ParsedStatement statement) {
    Environment environment =
        new Environment(
            new BindContext(catalog, ids, typing, parameters, cancellation),
            statement.source(),
            null,
            null);
    try {
      for (Identifier schema : statement.schemas()) {
        if (!catalog.isSchema(schema.text())) {
          throw environment.error(
              ErrorCode.UNKNOWN_TABLE, "there is no schema \"" + schema.text() + "\"", schema.at());
        }
      }
      if (statement.parameterCount() > 0 && statement.root() instanceof StatementNode.CreateView) {
        throw new SqlException(ErrorCode.UNSUPPORTED, "a view cannot have parameters");
      }
      return bind(statement.root(), environment);
    } catch (SqlException e) {
      throw environment.locate(e, statement.source().start());
    }
  }

  /** Binds CHECK constraints over the columns of their table. */
  public BoundStatement.RowChecks bind(TableSchema schema, List<Constraint.Check> checks) {
    return StoredExpressions.checks(
        schema, checks, new BindContext(catalog, ids, typing, parameters, cancellation));
  }

  private BoundStatement bind(StatementNode statement, Environment environment) {
    return switch (statement) {
      case StatementNode.Select select ->
          new BoundStatement.Select(query(select.query(), environment));
      case StatementNode.Explain explain -> explain(explain, environment);
      case StatementNode.CreateTable create ->
          new BoundStatement.CreateTable(
              new TableEditor(create.target().name().text(), environment).create(create.elements()),
              null,
              environment.context().newSequences(),
              ifExists(create.target()));
      case StatementNode.AlterTable alter ->
          alter.ifExists() && catalog.table(alter.table().text()) == null
              ? new BoundStatement.NoEffect("ALTER TABLE")
              : new TableEditor(Schemas.table(alter.table(), environment), environment)
                  .alter(alter.actions());
      case StatementNode.CreateSequence(StatementNode.Target target, SequenceOptions options) ->
          sequence(
              Sequences.define(target.name().text(), options, null),
              ifExists(target),
              options,
              environment);
      case StatementNode.AlterSequence alter -> alterSequence(alter, environment);
      case StatementNode.CreateTableAs create -> createTableAs(create, environment);
      case StatementNode.CreateView create -> createView(create, environment);
      case StatementNode.CreateIndex create -> createIndex(create, environment);
      case StatementNode.Drop drop -> new BoundStatement.Drop(drop);
      case StatementNode.Insert insert ->
          SqliteTables.isOne(insert.change().table(), catalog)
              ? SqliteTables.insert(insert, environment)
              : new Modifications(insert.change(), environment).insert(insert);
      case StatementNode.Update update ->
          new Modifications(update.change(), environment).update(update);
      case StatementNode.Delete delete ->
          SqliteTables.isOne(delete.change().table(), catalog)
              ? new BoundStatement.NoEffect("DELETE")
              : new Modifications(delete.change(), environment).delete(delete);
      case StatementNode.NoEffect noEffect -> noEffect(noEffect, environment);
      case StatementNode.Begin _,
          StatementNode.EndTransaction _,
          StatementNode.Connect _,
          StatementNode.SqliteDump _ ->
          new BoundStatement.ForSession(statement);
      case StatementNode.SetSetting set -> new BoundStatement.SetSetting(set.name(), set.value());
      case StatementNode.CallProcedure call -> call(call, environment);
      case StatementNode.CopyFrom copy -> copyFrom(copy, environment);
      case StatementNode.CopyTo copy ->
          new BoundStatement.CopyTo(
              query(copy.query(), environment), environment.path(copy.path()), copy.options());
      case StatementNode.Export export ->
          new BoundStatement.Export(environment.path(export.path()));
      case StatementNode.Import restore ->
          new BoundStatement.Import(environment.path(restore.path()));
      case StatementNode.Show show ->
          show.name().equals("tables")
              ? new BoundStatement.ShowTables()
              : new BoundStatement.ShowSetting(show.name());
      case StatementNode.DescribeTable describe ->
          new BoundStatement.Describe(schemaOf(describe.name(), environment));
      case StatementNode.DescribeQuery describe ->
          new BoundStatement.Describe(Schemas.of("", query(describe.query(), environment)));
    };
  }

  private static Query query(QueryNode node, Environment environment) {
    return finish(QueryBinder.bind(node, environment), environment);
  }

  static Query finish(Query query, Environment environment) {
    Plan plan = environment.context().sharedPlans().defineAbove(query.plan());
    return query.withPlan(
        QuotientColumns.apply(plan, environment.typing().functions(), environment.ids()));
  }

  private BoundStatement explain(StatementNode.Explain explain, Environment environment) {
    Set<BoundStatement.Explain.Option> options =
        EnumSet.noneOf(BoundStatement.Explain.Option.class);
    explain.options().forEach(option -> options.add(BoundStatement.Explain.Option.valueOf(option)));
    BoundStatement explained = bind(explain.statement(), environment);
    Query query =
        switch (explained) {
          case BoundStatement.Select select -> select.query();
          case BoundStatement.Change change -> change.rows();
          case BoundStatement.CreateTable create -> create.contents();
          default -> null;
        };
    if (query == null) {
      throw environment.error(
          ErrorCode.UNSUPPORTED, "this statement has no query to explain", explain.at());
    }
    if (options.contains(BoundStatement.Explain.Option.ANALYZE)
        && !(explained instanceof BoundStatement.Select)) {
      throw environment.error(
          ErrorCode.UNSUPPORTED, "EXPLAIN ANALYZE is supported only for queries", explain.at());
    }
    boolean asSql = explain.options().contains("SQL");
    if (asSql && !Set.of("SQL", "SPARK", "PASSES").containsAll(explain.options())) {
      throw environment.error(
          ErrorCode.UNSUPPORTED,
          "FORMAT SQL takes only the options DIALECT and PASSES",
          explain.at());
    }
    if (!asSql && explain.options().contains("SPARK")) {
      throw environment.error(ErrorCode.UNSUPPORTED, "DIALECT needs FORMAT SQL", explain.at());
    }
    return new BoundStatement.Explain(query, options);
  }

  private BoundStatement createTableAs(
      StatementNode.CreateTableAs create, Environment environment) {
    Query query =
        environment.rename(QueryBinder.bind(create.query(), environment), create.columns());
    Schemas.checkNames(query, create.query().at(), environment);
    // A bare NULL has no type that a table could store; PostgreSQL makes it text too.
    Projection projection = new Projection(query.plan(), ids);
    List<Column> columns =
        projection.columnsOf(
            query.columns().stream()
                .map(column ->
                    column.type().equals(SqlType.NULL) ? Literal.nullOf(SqlType.VARCHAR) : column)
                .toList());
    Query contents = finish(new Query(projection.plan(), columns, query.names()), environment);
    return new BoundStatement.CreateTable(
        Schemas.of(create.target().name().text(), contents),
        contents,
        List.of(),
        ifExists(create.target()));
  }

  private static BoundStatement createView(
      StatementNode.CreateView create, Environment environment) {
    String name = create.target().name().text();
    environment.context().views().defining(name);
    Query query = environment.rename(query(create.query(), environment), create.columns());
    Schemas.checkNames(query, create.query().at(), environment);
    List<String> columns = create.columns().stream().map(Identifier::text).toList();
    return new BoundStatement.CreateView(
        new BindCatalog.View(name, create.sql(), columns), ifExists(create.target()));
  }

  private static BoundStatement sequence(
      Sequence sequence,
      BoundStatement.IfExists ifExists,
      SequenceOptions options,
      Environment environment) {
    List<Identifier> owner = options.owner();
    return new BoundStatement.DefineSequence(
        sequence,
        ifExists,
        owner.isEmpty()
            ? null
            : new TableEditor(Schemas.table(owner.getFirst(), environment), environment)
                .adopt(owner.getLast(), sequence.name()));
  }

  private BoundStatement alterSequence(StatementNode.AlterSequence alter, Environment environment) {
    if (alter.ifExists() && catalog.sequence(alter.name().text()) == null) {
      return new BoundStatement.NoEffect("ALTER SEQUENCE");
    }
    Sequence old = Sequences.find(alter.name().text(), environment.context());
    return sequence(
        Sequences.define(old.name(), alter.options(), old),
        BoundStatement.IfExists.REPLACE,
        alter.options(),
        environment);
  }

  private BoundStatement noEffect(StatementNode.NoEffect statement, Environment environment) {
    if (statement.table() != null) {
      TableSchema schema = schemaOf(statement.table(), environment);
      if (statement.column() != null) {
        Schemas.ordinal(schema, statement.column(), environment);
      }
    }
    return new BoundStatement.NoEffect(statement.tag());
  }

  /** Only a unique index has an effect, but one on columns that do not exist is still a mistake. */
  private BoundStatement createIndex(StatementNode.CreateIndex create, Environment environment) {
    if (create.unique()) {
      return new TableEditor(Schemas.table(create.table(), environment), environment)
          .createUniqueIndex(create);
    }
    String name = create.table().text();
    Scope scope =
        Scope.of(
            environment.context().scan(Schemas.table(create.table(), environment), name), name);
    new ExpressionBinder(environment, scope, "an index", new Prerequisites(environment))
        .bindAll(
            Stream.concat(create.keys().stream(), Stream.ofNullable(create.where()))
                .map(Alteration.Written::node)
                .toList());
    return new BoundStatement.NoEffect("CREATE INDEX");
  }

  private BoundStatement copyFrom(StatementNode.CopyFrom copy, Environment environment) {
    Table table = Schemas.table(copy.table(), environment);
    List<Integer> columns =
        copy.columns().isEmpty()
            ? IntStream.range(0, table.schema().fields().size()).boxed().toList()
            : Schemas.ordinals(table.schema(), copy.columns(), environment);
    return new BoundStatement.CopyFrom(
        table, columns, environment.path(copy.path()), copy.options());
  }

  private static BoundStatement call(StatementNode.CallProcedure call, Environment environment) {
    String clause = "an argument of CALL";
    Map<String, Literal> named = new LinkedHashMap<>();
    call.named().forEach((name, value) -> named.put(name, environment.constant(value, clause)));
    return new BoundStatement.CallProcedure(
        call.name(),
        call.positional().stream().map(value -> environment.constant(value, clause)).toList(),
        named);
  }

  private TableSchema schemaOf(Identifier name, Environment environment) {
    BindCatalog.View view = catalog.view(name.text());
    return view == null
        ? Schemas.table(name, environment).schema()
        : Schemas.of(
            view.name(), environment.context().views().expand(view, environment.context()));
  }

  private static BoundStatement.IfExists ifExists(StatementNode.Target target) {
    return target.orReplace()
        ? BoundStatement.IfExists.REPLACE
        : target.ifNotExists() ? BoundStatement.IfExists.KEEP : BoundStatement.IfExists.FAIL;
  }
}
