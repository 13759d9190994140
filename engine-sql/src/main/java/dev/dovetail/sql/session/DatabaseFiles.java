package dev.dovetail.sql.session;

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
import dev.dovetail.sql.bind.BindCatalog.View;
import dev.dovetail.sql.bind.BoundStatement;
import dev.dovetail.sql.parse.ScriptSplitter;
import dev.dovetail.sql.parse.StatementText;
import dev.dovetail.sql.parse.Syntax;
import dev.dovetail.sql.parse.ast.ExprNode;
import dev.dovetail.sql.parse.ast.Identifier;
import dev.dovetail.sql.parse.ast.StatementNode;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;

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
            "\n%s\nCOPY %s FROM '%s';\n"
                .formatted(Definitions.of(table.schema()), Syntax.quote(name), file));
      }
      catalog
          .views()
          .forEach(view -> script.append('\n').append(Definitions.of(view)).append('\n'));
      return script.toString();
    });
    return catalog.tables().stream().mapToLong(StoredTable::rowCount).sum();
  }

  /**
   * Adds all tables and views or none, and returns the number of rows. The script is read rather
   * than run, so a folder from elsewhere cannot drop tables or write files. Views are not bound,
   * since they may come in any order, or read a table or a file that is gone.
   */
  long restore() {
    TableWrites writes = new TableWrites(scope);
    List<StoredTable> tables = new ArrayList<>();
    List<View> views = new ArrayList<>();
    Set<String> names = new TreeSet<>(Comparator.comparing(Catalog::key));
    Iterator<StatementText> script =
        ScriptSplitter.split(folder.readScript(), scope.cancellation()).iterator();
    try {
      while (script.hasNext()) {
        StatementText text = script.next();
        Prepared statement = Prepared.of(text, scope.cancellation());
        switch (statement.parsed().root()) {
          case StatementNode.CreateTable create
              when names.add(create.target().name().text()) && script.hasNext() -> {
            TableSchema schema =
                ((BoundStatement.CreateTable) scope.bind(statement, List.of())).schema();
            writes.checkFree(schema.name());
            tables.add(load(schema, script.next()));
          }
          case StatementNode.CreateView create when names.add(create.target().name().text()) -> {
            writes.checkFree(create.target().name().text());
            views.add(
                new View(
                    create.target().name().text(),
                    create.sql(),
                    create.columns().stream().map(Identifier::text).toList()));
          }
          default -> throw foreign(text);
        }
      }
    } catch (RuntimeException | Error e) {
      tables.forEach(StoredTable::close);
      throw e;
    }
    return writes.publish(tables, views);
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
