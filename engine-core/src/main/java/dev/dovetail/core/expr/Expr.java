package dev.dovetail.core.expr;

import dev.dovetail.core.type.SqlType;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;

/** A typed scalar expression. Equal records are the same expression. */
public sealed interface Expr
    permits Column,
        Literal,
        Comparison,
        And,
        Or,
        Not,
        Is,
        InList,
        Arithmetic,
        Cast,
        Case,
        Coalesce,
        Call {

  SqlType type();

  List<Expr> children();

  /** The same operation on other operands, given in the order of {@link #children()}. */
  Expr withChildren(List<Expr> children);

  /** Applies {@code change} to each child; returns this instance if none changed. */
  default Expr mapChildren(UnaryOperator<Expr> change) {
    List<Expr> children = children();
    List<Expr> changed = null;
    for (int i = 0; i < children.size(); i++) {
      Expr child = change.apply(children.get(i));
      if (child != children.get(i)) {
        changed = changed == null ? new ArrayList<>(children) : changed;
        changed.set(i, child);
      }
    }
    return changed == null ? this : withChildren(changed);
  }

  /** Replaces the columns that the map names, and leaves the others. */
  default Expr substitute(Map<Column, ? extends Expr> replacements) {
    if (this instanceof Column column) {
      Expr replacement = replacements.get(column);
      return replacement == null ? this : replacement;
    }
    return mapChildren(child -> child.substitute(replacements));
  }

  /** Whether this expression or any part of it passes the test. */
  default boolean contains(Predicate<Expr> test) {
    if (test.test(this)) {
      return true;
    }
    for (Expr child : children()) {
      if (child.contains(test)) {
        return true;
      }
    }
    return false;
  }

  /** The columns read, in order of first mention. */
  default Set<Column> columns() {
    Set<Column> columns = new LinkedHashSet<>();
    collectColumns(columns);
    return columns;
  }

  default void collectColumns(Set<Column> into) {
    if (this instanceof Column column) {
      into.add(column);
    }
    for (Expr child : children()) {
      child.collectColumns(into);
    }
  }

  /** Whether two evaluations may differ. Such an expression is never folded, copied or moved. */
  default boolean isVolatile() {
    return contains(part -> part instanceof Call call && !call.function().isDeterministic());
  }

  /** This expression as SQL text, for EXPLAIN and messages. */
  default String toSql() {
    return ExprPrinter.print(this);
  }
}
