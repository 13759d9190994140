package dev.dovetail.sql.parse.ast;

import dev.dovetail.core.plan.JoinKind;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A source of rows in a FROM clause. */
public sealed interface FromNode {
  int at();

  /** A table, a view or, unless written with a schema, a common table expression. */
  record Named(String name, boolean inSchema, int at) implements FromNode {}

  /** {@code 'path'}, or a call such as {@code read_csv('path', header = true)}. */
  record File(ExprNode path, Map<String, String> options, int at) implements FromNode {}

  /** A call of {@code generate_series} or {@code range}, which may read the sources to its left. */
  record Series(ExprNode.FunctionCall call, int at) implements FromNode {
    public static final List<String> NAMES = List.of("generate_series", "range");
  }

  /** A query in parentheses. */
  record Derived(QueryNode query, boolean lateral, int at) implements FromNode {}

  /** A source under another name, with new names for its first columns. */
  record Aliased(FromNode source, String alias, List<Identifier> columns, int at)
      implements FromNode {}

  /** A join or a comma. It has at most one of NATURAL, ON and USING. */
  record Joined(
      JoinType type,
      FromNode left,
      FromNode right,
      @Nullable ExprNode on,
      List<Identifier> using,
      int at)
      implements FromNode {}

  /** The words before JOIN. A RIGHT join is {@code mirrored}: its kind with the inputs swapped. */
  record JoinType(JoinKind kind, boolean mirrored, boolean natural, boolean cross, boolean asOf) {
    public static final JoinType CROSS = new JoinType(JoinKind.INNER, false, false, true, false);
  }
}
