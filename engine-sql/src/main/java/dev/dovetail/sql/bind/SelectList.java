package dev.dovetail.sql.bind;

import dev.dovetail.core.error.ErrorCode;
import dev.dovetail.core.error.SqlException;
import dev.dovetail.core.expr.Column;
import dev.dovetail.core.expr.Expr;
import dev.dovetail.core.expr.Literal;
import dev.dovetail.core.type.SqlType;
import dev.dovetail.sql.parse.ast.ExprNode;
import dev.dovetail.sql.parse.ast.QueryNode;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The output columns of one SELECT, with its stars spelled out, and what their aliases stand for.
 */
final class SelectList {
  /** An alias is bound anew wherever it is used, so a chain of them could multiply without end. */
  private static final int MOST_REUSES = 2000;

  private static final int LONGEST_CHAIN = 64;

  /** An output column. A star is one item for each column, with no syntax of its own. */
  final class Item {
    final String name;
    final ExprNode node;
    boolean isGroupKey;
    private final int index = items.size();
    private final @Nullable Column starred;
    private @Nullable Expr value;
    private @Nullable ExpressionBinder valueBinder;

    private Item(String name, ExprNode node, @Nullable Column starred) {
      this.name = name;
      this.node = node;
      this.starred = starred;
    }

    Expr bind(ExpressionBinder binder) {
      int before = aliasesInSight;
      aliasesInSight = index;
      Expr bound = starred == null ? binder.bind(node) : binder.read(starred, node.at());
      aliasesInSight = before;
      return bound;
    }

    /** The value, bound by whichever clause asks first, so that it is computed once. */
    Expr value(ExpressionBinder binder) {
      if (value == null) {
        value = bind(binder);
        valueBinder = binder;
      }
      return value;
    }
  }

  private final Environment environment;
  private final List<Item> items = new ArrayList<>();

  /** An item sees the aliases before it, and other clauses see all. */
  private int aliasesInSight = Integer.MAX_VALUE;

  private int reuses;
  private int chain;

  SelectList(List<QueryNode.Item> written, Scope scope, Environment environment) {
    this.environment = environment;
    for (QueryNode.Item item : written) {
      if (item.value() instanceof ExprNode.Star star) {
        addStar(star, item.changes(), entriesOf(star, scope));
      } else {
        items.add(new Item(item.name(), item.value(), null));
      }
    }
    if (items.isEmpty()) {
      throw environment.error(
          ErrorCode.SYNTAX,
          "EXCLUDE leaves the SELECT list with no column",
          written.getFirst().value().at());
    }
  }

  List<Item> items() {
    return items;
  }

  private List<Scope.Entry> entriesOf(ExprNode.Star star, Scope scope) {
    List<Scope.Entry> entries = scope.under(star.qualifier());
    for (ExpressionBinder outer = environment.outer();
        entries.isEmpty() && !star.qualifier().isEmpty() && outer != null;
        outer = outer.environment().outer()) {
      entries = outer.scope().under(star.qualifier());
    }
    if (entries.isEmpty()) {
      throw environment.locate(
          star.qualifier().isEmpty()
              ? new SqlException(ErrorCode.SYNTAX, "SELECT * needs a FROM clause")
              : ExpressionBinder.unknownQualifier(star.qualifier(), scope),
          star.at());
    }
    return entries;
  }

  private void addStar(
      ExprNode.Star star, List<QueryNode.StarChange> changes, List<Scope.Entry> entries) {
    for (QueryNode.StarChange change : changes) {
      if (entries.stream().noneMatch(entry -> concerns(change, entry))) {
        throw environment.locate(
            ExpressionBinder.unknownColumn(change.column(), entries), change.column().at());
      }
    }
    for (Scope.Entry entry : entries) {
      List<QueryNode.StarChange> own =
          changes.stream().filter(change -> concerns(change, entry)).toList();
      if (own.size() > 1) {
        throw environment.error(
            ErrorCode.DUPLICATE_NAME,
            "this star changes the column \"" + entry.name() + "\" twice",
            own.get(1).column().at());
      }
      if (own.isEmpty()) {
        items.add(new Item(entry.name(), star, entry.column()));
      } else if (own.getFirst().replacement() instanceof QueryNode.Item replacement) {
        items.add(new Item(replacement.name(), replacement.value(), null));
      }
    }
  }

  private static boolean concerns(QueryNode.StarChange change, Scope.Entry entry) {
    return entry.name().equalsIgnoreCase(change.column().name())
        && (change.column().qualifier().isEmpty() || entry.isUnder(change.column().qualifier()));
  }

  /** The value of an alias in GROUP BY or HAVING; null if there is none of this name. */
  @Nullable Expr rebindAlias(ExprNode.Name name, ExpressionBinder binder) {
    int index = indexOfAlias(name);
    if (index < 0) {
      return null;
    }
    Item item = items.get(index);
    return item.isGroupKey ? item.value(binder) : item.bind(binder);
  }

  /** The value of the nearest alias in sight, for a name that no query has as a column; or null. */
  @Nullable Expr reuseAlias(ExprNode.Name name, ExpressionBinder binder) {
    for (Item item : items.subList(0, Math.min(aliasesInSight, items.size())).reversed()) {
      if (item.name.equalsIgnoreCase(name.name())) {
        boolean seesGroups = binder.aggregation() != null;
        return item.isGroupKey && seesGroups ? item.value(binder) : reuse(item, binder);
      }
    }
    return null;
  }

  private Expr reuse(Item item, ExpressionBinder binder) {
    if (++reuses > MOST_REUSES || ++chain > LONGEST_CHAIN) {
      throw new SqlException(
          ErrorCode.TOO_COMPLEX,
          "the aliases of this SELECT build on each other too often; compute some in a subquery");
    }
    int steps = binder.prerequisites().size();
    Expr again = item.bind(binder);
    chain--;
    if (again.isVolatile()) {
      throw new SqlException(
          ErrorCode.UNSUPPORTED,
          "\"" + item.name + "\" would have another value at each use; compute it in a subquery");
    }
    if (item.value == null || !binder.equals(item.valueBinder)) {
      return again;
    }
    // This clause has the item's subqueries already.
    binder.prerequisites().drainFrom(steps);
    return item.value;
  }

  /** The item that a bare name or a position stands for, or -1. */
  int indexOfItem(ExprNode key, String clause) {
    if (key instanceof ExprNode.Constant(Literal(SqlType _, Long position), int at)) {
      if (position < 1 || position > items.size()) {
        throw environment.error(
            ErrorCode.UNKNOWN_COLUMN,
            "%s %d names no column; positions run from 1 to %d"
                .formatted(clause, position, items.size()),
            at);
      }
      return position.intValue() - 1;
    }
    return key instanceof ExprNode.Name name && name.qualifier().isEmpty()
        ? indexOfAlias(name)
        : -1;
  }

  int indexOfAlias(ExprNode.Name name) {
    int found = -1;
    for (int i = 0; i < items.size(); i++) {
      Item item = items.get(i);
      if (item.name.equalsIgnoreCase(name.name())) {
        if (found >= 0 && (item.value == null || !item.value.equals(items.get(found).value))) {
          throw environment.error(
              ErrorCode.AMBIGUOUS_NAME,
              "the SELECT list has two columns named \"" + name.name() + "\"",
              name.at());
        }
        found = i;
      }
    }
    return found;
  }
}
