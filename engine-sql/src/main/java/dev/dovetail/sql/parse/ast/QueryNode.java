package dev.dovetail.sql.parse.ast;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A query as written. */
public sealed interface QueryNode {
  int at();

  /**
   * One SELECT, up to its QUALIFY clause. The windows' names are in lower case. GROUP BY ALL is a
   * star as the only key, and so is ORDER BY ALL.
   */
  record Select(
      boolean distinct,
      List<ExprNode> distinctOn,
      List<Item> items,
      @Nullable FromNode from,
      @Nullable ExprNode where,
      List<ExprNode> groupBy,
      @Nullable ExprNode having,
      Map<String, WindowNode> windows,
      @Nullable ExprNode qualify,
      int at)
      implements QueryNode {
    /** A SELECT with no other clause than FROM. */
    public static Select plain(List<Item> items, @Nullable FromNode source, int at) {
      return new Select(false, List.of(), items, source, null, List.of(), null, Map.of(), null, at);
    }

    /** {@code SELECT * FROM source}. */
    public static Select allOf(FromNode source) {
      Item star = new Item(new ExprNode.Star("", source.at()), "*");
      return ofItems(List.of(star), source);
    }

    /** {@code SELECT columns FROM source}. */
    public static Select of(List<Identifier> columns, FromNode source) {
      List<Item> items =
          columns.stream()
              .map(name -> new Item(new ExprNode.Name("", name.text(), name.at()), name.text()))
              .toList();
      return ofItems(items, source);
    }

    public static Select ofItems(List<Item> items, FromNode source) {
      return new Select(
          false, List.of(), items, source, null, List.of(), null, Map.of(), null, source.at());
    }
  }

  /** An output column. Without an alias, its name is that of the column it reads, or its text. */
  record Item(ExprNode value, String name, List<StarChange> changes) {
    public Item(ExprNode value, String name) {
      this(value, name, List.of());
    }
  }

  /** What EXCLUDE, REPLACE or RENAME does to one column of a star. EXCLUDE has no replacement. */
  record StarChange(ExprNode.Name column, @Nullable Item replacement) {}

  /** VALUES. */
  record Rows(List<List<ExprNode>> rows, int at) implements QueryNode {}

  /** The set operations. */
  enum SetOperator {
    UNION,
    UNION_BY_NAME,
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
      boolean withTies,
      int at)
      implements QueryNode {}

  /** A query under WITH. */
  record WithClause(boolean recursive, List<Definition> definitions, QueryNode body, int at)
      implements QueryNode {}

  /** A common table expression. */
  record Definition(Identifier name, List<Identifier> columns, QueryNode query) {}
}
