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

  /**
   * TABLESAMPLE or USING SAMPLE.
   *
   * @param exact whether the number of rows is fixed, or each row is chosen on its own
   */
  record Sampled(
      FromNode source,
      ExprNode size,
      boolean percent,
      boolean exact,
      @Nullable ExprNode seed,
      int at)
      implements FromNode {}

  /** PIVOT. Without {@code groups}, it groups by the columns that it does not otherwise read. */
  record Pivoted(
      FromNode source,
      List<PivotKey> keys,
      List<Labelled> aggregates,
      List<Identifier> groups,
      int at)
      implements FromNode {}

  /** An expression whose values become columns. With no list or query, they come from the data. */
  record PivotKey(ExprNode key, List<Labelled> values, @Nullable QueryNode query) {}

  /** UNPIVOT of the {@code columns}, or with {@code allOthers} of all but those. */
  record Unpivoted(
      FromNode source,
      List<Labelled> columns,
      boolean allOthers,
      String nameColumn,
      List<String> valueColumns,
      boolean keepsNulls,
      int at)
      implements FromNode {}

  /** An expression in PIVOT or UNPIVOT, with its text and its alias. */
  record Labelled(ExprNode value, String text, @Nullable String alias) {}

  /** SUMMARIZE. */
  record Summarized(FromNode source, int at) implements FromNode {}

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
