package dev.dovetail.sql.session;

import dev.dovetail.core.catalog.Sequence;
import dev.dovetail.core.catalog.TableSchema;
import dev.dovetail.core.error.ErrorCode;
import dev.dovetail.core.error.SqlException;
import dev.dovetail.core.expr.Literal;
import dev.dovetail.exec.file.ExportFolder;
import dev.dovetail.exec.file.FileImport;
import dev.dovetail.exec.file.UserPath;
import dev.dovetail.exec.format.FileOptions;
import dev.dovetail.exec.storage.StoredTable;
import dev.dovetail.exec.storage.TableBuilder;
import dev.dovetail.sql.bind.BindCatalog;
import dev.dovetail.sql.bind.BindCatalog.View;
import dev.dovetail.sql.bind.BoundStatement;
import dev.dovetail.sql.parse.ScriptSplitter;
import dev.dovetail.sql.parse.StatementText;
import dev.dovetail.sql.parse.Syntax;
import dev.dovetail.sql.parse.ast.ExprNode;
import dev.dovetail.sql.parse.ast.Identifier;
import dev.dovetail.sql.parse.ast.StatementNode;
import java.util.Iterator;
import java.util.List;
import java.util.Map;

/** EXPORT DATABASE and IMPORT DATABASE: what the script of an {@link ExportFolder} says. */
final class DatabaseFiles {
  private final StatementScope scope;
  private final ExportFolder folder;

  DatabaseFiles(StatementScope scope, String path) {
    this.scope = scope;
    this.folder = new ExportFolder(scope.path(path));
  }

  /** Writes the statement's snapshot, and returns its number of rows. */
  long export() {
    Catalog catalog = scope.catalog().snapshot();
    folder.replace(subfolder -> {
      StringBuilder script = new StringBuilder();
      int number = 0;
      for (StoredTable table : catalog.tables()) {
        String name = table.schema().name();
        String file =
            subfolder
                + "/"
                + (name.matches("\\w{1,100}") ? name : "table-" + ++number)
                + ".parquet";
        Prepared copy = Prepared.of("COPY " + Syntax.quote(name) + " TO ?");
        new Commands(scope)
            .run(scope.bind(copy, List.of(Literal.text(folder.resolve(file).text()))));
        script.append(
            "\n%s\nCOPY %s FROM '%s';%s\n"
                .formatted(
                    Definitions.table(table.schema()),
                    Syntax.quote(name),
                    file,
                    Definitions.indexes(table.schema())));
      }
      catalog
          .sequences()
          .forEach(sequence ->
              script.append('\n').append(Definitions.of(sequence, catalog)).append('\n'));
      catalog
          .views()
          .forEach(view -> script.append('\n').append(Definitions.of(view)).append('\n'));
      return script.toString();
    });
    return catalog.tables().stream().mapToLong(StoredTable::rowCount).sum();
  }

  /**
   * Adds all tables, views and sequences or none, and returns the number of rows. Only the
   * statements that an export has are accepted, and they run on an empty catalog, so a folder from
   * elsewhere cannot change what is here or write files. Views are not bound, since they may come
   * in any order, or read a table or a file that is gone.
   */
  long restore() {
    try (Catalog before = scope.catalog().snapshot().retain()) {
      scope.stage(Catalog.empty());
      scope.catalog().setOrigin(BindCatalog.Origin.EXPORT);
      Iterator<StatementText> script =
          ScriptSplitter.split(folder.readScript(), scope.cancellation()).iterator();
      while (script.hasNext()) {
        restore(script.next(), script);
      }
      try (Catalog imported = scope.catalog().snapshot().retain()) {
        scope.stage(before.retain());
        imported.names().forEach(new TableWrites(scope)::checkFree);
        for (Sequence sequence : imported.sequences()) {
          if (before.sequence(sequence.name()) != null) {
            throw TableWrites.sequenceExists(sequence.name());
          }
        }
        scope.stage(before.with(imported.tables(), imported.views()));
        scope.stage(scope.catalog().snapshot().withSequences(imported.sequences(), List.of()));
        return imported.tables().stream().mapToLong(StoredTable::rowCount).sum();
      }
    }
  }

  private void restore(StatementText text, Iterator<StatementText> rest) {
    Prepared statement = Prepared.of(text, scope.cancellation());
    switch (statement.parsed().root()) {
      case StatementNode.CreateTable create when isFree(create.target()) && rest.hasNext() -> {
        BoundStatement.CreateTable bound =
            (BoundStatement.CreateTable) scope.bind(statement, List.of());
        scope.stage(scope.catalog().snapshot().withSequences(bound.sequences(), List.of()));
        new RowWrites(scope).stage(load(bound.schema(), rest.next()));
      }
      case StatementNode.CreateView create when isFree(create.target()) -> {
        View view =
            new View(
                create.target().name().text(),
                create.sql(),
                create.columns().stream().map(Identifier::text).toList());
        scope.stage(scope.catalog().snapshot().with(List.of(), List.of(view)));
      }
      case StatementNode.CreateIndex _,
          StatementNode.CreateSequence _,
          StatementNode.AlterSequence _ ->
          new Commands(scope).run(scope.bind(statement, List.of()));
      default -> throw foreign(text);
    }
  }

  private boolean isFree(StatementNode.Target target) {
    Catalog catalog = scope.catalog().snapshot();
    return catalog.table(target.name().text()) == null
        && catalog.view(target.name().text()) == null;
  }

  private StoredTable load(TableSchema schema, StatementText text) {
    if (!(Prepared.of(text, scope.cancellation()).parsed().root()
            instanceof StatementNode.CopyFrom copy
        && copy.table().text().equals(schema.name())
        && copy.path() instanceof ExprNode.Constant path)) {
      throw foreign(text);
    }
    UserPath file = folder.resolve(String.valueOf(path.value().value()));
    scope.engine().tell(listener -> listener.fileRead(file.text()));
    try (TableBuilder builder = scope.engine().storage().newTable(schema, scope.workers())) {
      FileImport.copy(file, new FileOptions(Map.of("format", "parquet")), builder, scope.workers());
      return builder.finish();
    }
  }

  private static SqlException foreign(StatementText text) {
    return text.error(
        ErrorCode.BAD_FILE,
        "schema.sql is not as EXPORT DATABASE writes it: each table once with its COPY, and each view once",
        text.start());
  }
}
