package dev.dovetail.sql.parse.ast;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A query as written. */
public sealed interface QueryNode {
  int at();

  /** One SELECT, up to its WINDOW clause. The windows' names are in lower case. */
  record Select(
      boolean distinct,
      List<Item> items,
      @Nullable FromNode from,
      @Nullable ExprNode where,
      List<ExprNode> groupBy,
      @Nullable ExprNode having,
      Map<String, WindowNode> windows,
      int at)
      implements QueryNode {
    /** A SELECT with no other clause than FROM. */
    public static Select plain(List<Item> items, @Nullable FromNode source, int at) {
      return new Select(false, items, source, null, List.of(), null, Map.of(), at);
    }

    /** {@code SELECT * FROM source}. */
    public static Select allOf(FromNode source) {
      Item star = new Item(new ExprNode.Star("", source.at()), "*");
      return new Select(false, List.of(star), source, null, List.of(), null, Map.of(), source.at());
    }

    /** {@code SELECT columns FROM source}. */
    public static Select of(List<Identifier> columns, FromNode source) {
      List<Item> items =
          columns.stream()
              .map(name -> new Item(new ExprNode.Name("", name.text(), name.at()), name.text()))
              .toList();
      return new Select(false, items, source, null, List.of(), null, Map.of(), source.at());
    }
  }

  /** An output column. Without an alias, its name is that of the column it reads, or its text. */
  record Item(ExprNode value, String name) {}

  /** VALUES. */
  record Rows(List<List<ExprNode>> rows, int at) implements QueryNode {}

  /** The three set operations. */
  enum SetOperator {
    UNION,
    INTERSECT,
    EXCEPT
  }

  /** A chain of one set operation, applied from left to right. */
  record SetOperation(SetOperator operator, boolean all, List<QueryNode> operands, int at)
      implements QueryNode {}

  /** A query under ORDER BY, LIMIT and OFFSET, any of which may be missing. */
  record Ordered(
      QueryNode body,
      List<OrderItem> order,
      @Nullable ExprNode limit,
      @Nullable ExprNode offset,
      int at)
      implements QueryNode {}

  /** A query under WITH. */
  record WithClause(boolean recursive, List<Definition> definitions, QueryNode body, int at)
      implements QueryNode {}

  /** A common table expression. */
  record Definition(Identifier name, List<Identifier> columns, QueryNode query) {}
}
