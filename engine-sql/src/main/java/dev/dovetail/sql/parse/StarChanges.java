package dev.dovetail.sql.parse;

import dev.dovetail.sql.parse.ast.ExprNode;
import dev.dovetail.sql.parse.ast.Identifier;
import dev.dovetail.sql.parse.ast.QueryNode;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;

/**
 * Reads EXCLUDE, REPLACE and RENAME after a star. Each takes one entry, or a list in parentheses.
 */
final class StarChanges {
  private StarChanges() {}

  static boolean follow(Cursor in) {
    Cursor rest = in.copy();
    return rest.accept("EXCEPT")
        ? rest.sees("(") && !rest.seesQuery()
        : in.sees("EXCLUDE") || in.sees("REPLACE") || in.sees("RENAME");
  }

  static List<QueryNode.StarChange> read(Cursor in, QueryParser parser) {
    List<QueryNode.StarChange> changes = new ArrayList<>();
    while (follow(in)) {
      Function<Cursor, QueryNode.StarChange> entry =
          switch (in.take().key()) {
            case "REPLACE" -> each -> replaced(each, parser);
            case "RENAME" -> StarChanges::renamed;
            default -> each -> new QueryNode.StarChange(column(each), null);
          };
      changes.addAll(in.sees("(") ? in.group().wholeList(entry) : List.of(entry.apply(in)));
    }
    return changes;
  }

  private static QueryNode.StarChange replaced(Cursor in, QueryParser parser) {
    ExprNode value = parser.expression(in.until("AS", ","));
    in.expect("AS");
    ExprNode.Name column = column(in);
    return new QueryNode.StarChange(column, new QueryNode.Item(value, column.name()));
  }

  private static QueryNode.StarChange renamed(Cursor in) {
    ExprNode.Name column = column(in);
    in.expect("AS");
    return new QueryNode.StarChange(column, new QueryNode.Item(column, in.name().text()));
  }

  private static ExprNode.Name column(Cursor in) {
    Identifier first = in.name();
    return in.accept(".")
        ? new ExprNode.Name(first.text(), in.name().text(), first.at())
        : new ExprNode.Name("", first.text(), first.at());
  }
}
