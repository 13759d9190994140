package dev.dovetail.sql.session;

import dev.dovetail.core.catalog.TableSchema;
import dev.dovetail.core.error.ErrorCode;
import dev.dovetail.core.error.SqlException;
import dev.dovetail.core.error.Suggestions;
import dev.dovetail.core.expr.Column;
import dev.dovetail.core.expr.Literal;
import dev.dovetail.core.type.SqlType;
import dev.dovetail.exec.file.FileExport;
import dev.dovetail.exec.file.PartitionedExport;
import dev.dovetail.sql.bind.BoundStatement;
import dev.dovetail.sql.bind.BoundStatement.CallProcedure;
import dev.dovetail.sql.bind.BoundStatement.CopyFrom;
import dev.dovetail.sql.bind.BoundStatement.CopyTo;
import dev.dovetail.sql.bind.BoundStatement.CreateTable;
import dev.dovetail.sql.bind.BoundStatement.CreateView;
import dev.dovetail.sql.bind.BoundStatement.Describe;
import dev.dovetail.sql.bind.BoundStatement.Drop;
import dev.dovetail.sql.bind.BoundStatement.Explain;
import dev.dovetail.sql.bind.BoundStatement.NoEffect;
import dev.dovetail.sql.bind.BoundStatement.Select;
import dev.dovetail.sql.bind.BoundStatement.SetSetting;
import dev.dovetail.sql.bind.BoundStatement.ShowSetting;
import dev.dovetail.sql.bind.BoundStatement.ShowTables;
import dev.dovetail.sql.datasets.Dataset;
import dev.dovetail.sql.explain.Explanation;
import dev.dovetail.sql.explain.SqlExplanation;
import dev.dovetail.sql.parse.ast.StatementNode;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Runs every statement but a query, to its end. */
final class Commands {
  private final StatementScope scope;
  private final TableWrites writes;

  Commands(StatementScope scope) {
    this.scope = scope;
    this.writes = new TableWrites(scope);
  }

  /** Whether the statement changes the catalog, and so needs the write lock. */
  static boolean writes(BoundStatement statement) {
    return switch (statement) {
      case CreateTable _,
          CreateView _,
          Drop _,
          BoundStatement.Change _,
          BoundStatement.AlterTable _,
          BoundStatement.DefineSequence _,
          CopyFrom _,
          BoundStatement.Import _,
          CallProcedure _ ->
          true;
      case Select _,
          Explain _,
          NoEffect _,
          BoundStatement.ForSession _,
          SetSetting _,
          CopyTo _,
          BoundStatement.Export _,
          ShowTables _,
          ShowSetting _,
          Describe _ ->
          false;
    };
  }

  Outcome run(BoundStatement statement) {
    return switch (statement) {
      case Select _ -> throw new IllegalArgumentException("a query streams");
      case Explain explain -> explain(explain);
      case CreateTable create -> Outcome.changed("CREATE TABLE", writes.create(create));
      case CreateView create -> done("CREATE VIEW", () -> writes.createView(create));
      case BoundStatement.AlterTable alter ->
          done(alter.tag(), () -> new Redefinitions(scope).alter(alter));
      case BoundStatement.DefineSequence define ->
          done(
              define.ifExists() == BoundStatement.IfExists.REPLACE
                  ? "ALTER SEQUENCE"
                  : "CREATE SEQUENCE",
              () -> writes.defineSequence(define));
      case Drop(StatementNode.Drop drop) ->
          done("DROP " + drop.kind(), () -> new Redefinitions(scope).drop(drop));
      case BoundStatement.Change change -> new RowWrites(scope).run(change);
      case BoundStatement.ForSession(StatementNode node) ->
          Outcome.changed(scope.session().act(node, scope), 0);
      case CopyFrom copy -> Outcome.changed("COPY", new RowWrites(scope).copyFrom(copy));
      case CopyTo copy -> Outcome.changed("COPY", copyTo(copy));
      case BoundStatement.Export export ->
          Outcome.changed("EXPORT", new DatabaseFiles(scope, export.path()).export());
      case BoundStatement.Import restore ->
          Outcome.changed("IMPORT", new DatabaseFiles(scope, restore.path()).restore());
      case CallProcedure call -> Outcome.changed("CALL", writes.load(dataset(call), scale(call)));
      case NoEffect noEffect -> Outcome.changed(noEffect.tag(), 0);
      case SetSetting set -> done("SET", () -> scope.session().set(set.name(), set.value()));
      case ShowTables _ ->
          Outcome.ofText(
              "SHOW",
              List.of("name"),
              scope.catalog().snapshot().names().stream().map(List::of).toList());
      case ShowSetting show -> showSetting(show.name());
      case Describe describe -> describe(describe.schema());
    };
  }

  private static Outcome done(String tag, Runnable action) {
    action.run();
    return Outcome.changed(tag, 0);
  }

  private Outcome explain(Explain explain) {

    boolean analyze = explain.options().contains(Explain.Option.ANALYZE);
    RunningQuery query = scope.plan(explain.query(), analyze);
    if (analyze) {
      query.drain();
    }
    List<String> lines =
        explain.options().contains(Explain.Option.SQL)
            ? List.of(SqlExplanation.of(query.optimized(), query.files(), explain.options()))
            : new Explanation(
                    query.optimized(), query.profile(), query.timings(), explain.options())
                .rows();
    return Outcome.ofText(Outcome.EXPLAIN, List.of("plan"), lines.stream().map(List::of).toList());
  }

  private long copyTo(CopyTo copy) {
    List<SqlType> types = copy.query().columns().stream().map(Column::type).toList();
    if (copy.options().containsKey(PartitionedExport.OPTION)) {
      return new PartitionedExport(
              scope.path(copy.path()),
              copy.options(),
              copy.query().names(),
              types,
              scope.engine().storage(),
              scope.workers())
          .write(scope.plan(copy.query(), false)::next);
    }
    FileExport export = new FileExport(scope.path(copy.path()), copy.options());
    RunningQuery query = scope.plan(copy.query(), false);
    return export.write(
        copy.query().names(), types, query::next, scope.engine().storage(), scope.workers());
  }

  private static Dataset dataset(CallProcedure call) {
    return switch (call.name()) {
      case "dbgen" -> Dataset.TPCH;
      case "dsdgen" -> Dataset.TPCDS;
      case "skewgen" -> Dataset.SKEW;
      default ->
          throw new SqlException(
              ErrorCode.UNKNOWN_FUNCTION,
              "there is no procedure \"" + call.name() + "\"; there are dbgen, dsdgen and skewgen");
    };
  }

  private static double scale(CallProcedure call) {
    List<Literal> arguments = new ArrayList<>(call.positional());
    arguments.addAll(call.named().values());
    if (arguments.size() == 1
        && Set.of("sf").containsAll(call.named().keySet())
        && arguments.getFirst().value() instanceof Number scale) {
      return scale.doubleValue();
    }
    throw new SqlException(
        ErrorCode.INVALID_ARGUMENT,
        "%s takes one number, the scale factor: CALL %<s(sf = 1)".formatted(call.name()));
  }

  private Outcome showSetting(String name) {
    Map<String, String> settings = scope.session().settingsAsText();
    if (name.equals("all")) {
      return Outcome.ofText(
          "SHOW",
          List.of("name", "value"),
          settings.entrySet().stream()
              .map(entry -> List.of(entry.getKey(), entry.getValue()))
              .toList());
    }
    String value = settings.get(name);
    if (value == null) {
      throw new SqlException(
          ErrorCode.INVALID_ARGUMENT,
          "there is no setting \"" + name + "\"" + Suggestions.didYouMean(name, settings.keySet()));
    }
    return Outcome.ofText("SHOW", List.of(name), List.of(List.of(value)));
  }

  private static Outcome describe(TableSchema schema) {
    List<List<Object>> rows = new ArrayList<>();
    for (TableSchema.Field field : schema.fields()) {
      boolean key = schema.primaryKey().contains(rows.size());
      rows.add(List.of(field.name(), field.type().toString(), !field.notNull() && !key, key));
    }
    return Outcome.of(
        "DESCRIBE",
        List.of("column_name", "column_type", "nullable", "primary_key"),
        List.of(SqlType.VARCHAR, SqlType.VARCHAR, SqlType.BOOLEAN, SqlType.BOOLEAN),
        rows);
  }
}
