package dev.dovetail.sql.bind;

import dev.dovetail.core.catalog.ColumnStatistics;
import dev.dovetail.core.catalog.Sequence;
import dev.dovetail.sql.parse.ast.ExprNode;
import dev.dovetail.sql.parse.ast.Identifier;
import dev.dovetail.sql.parse.ast.QueryNode;
import dev.dovetail.sql.parse.ast.StatementNode;
import java.util.List;

/**
 * The tables in which SQLite keeps its own notes, and which its dumps fill like any other. Its
 * statistics are of no use here, and {@code sqlite_sequence} says where each AUTOINCREMENT stands.
 */
final class SqliteTables {
  private SqliteTables() {}

  static boolean isOne(Identifier table, BindCatalog catalog) {
    return table.lowerCase().matches("sqlite_(sequence|stat\\d)")
        && catalog.table(table.text()) == null;
  }

  static BoundStatement insert(StatementNode.Insert insert, Environment environment) {
    if (insert.change().table().matches("sqlite_sequence")
        && insert.rows() instanceof QueryNode.Rows(List<List<ExprNode>> rows, int at)
        && rows.size() == 1
        && rows.getFirst().size() == 2
        && environment.constant(rows.getFirst().getFirst(), "a table's name").value()
            instanceof String table
        && environment.constant(rows.getFirst().getLast(), "a row's number").value()
            instanceof Long last) {
      List<String> owned =
          Schemas.table(new Identifier(table, at), environment).schema().ownedSequences();
      if (!owned.isEmpty()) {
        Sequence old = Sequences.find(owned.getFirst(), environment.context());
        Sequence moved = new Sequence(old.name(), old.options(), old.peek());
        moved.skip(new ColumnStatistics.Range(last, last));
        return new BoundStatement.DefineSequence(moved, BoundStatement.IfExists.REPLACE, null);
      }
    }
    return new BoundStatement.NoEffect("INSERT");
  }
}
