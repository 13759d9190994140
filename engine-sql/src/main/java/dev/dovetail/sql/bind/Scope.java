package dev.dovetail.sql.bind;

import dev.dovetail.core.error.ErrorCode;
import dev.dovetail.core.error.SqlException;
import dev.dovetail.core.expr.Column;
import dev.dovetail.core.plan.Query;
import dev.dovetail.sql.parse.ast.ExprNode;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** The columns that a FROM clause puts in sight, in the order that {@code *} lists them. */
record Scope(List<Entry> entries) {
  static final Scope EMPTY = new Scope(List.of());

  /**
   * A named column. One that USING has merged with another is left out of {@code *}, and yields its
   * name to that other. The second name of a series is hidden in the same way.
   */
  record Entry(String qualifier, String name, Column column, boolean merged) {
    boolean isUnder(String wanted) {
      return wanted.isEmpty() ? !merged : qualifier.equalsIgnoreCase(wanted);
    }
  }

  static Scope of(Query query, String qualifier) {
    List<Entry> entries = new ArrayList<>();
    for (int i = 0; i < query.columns().size(); i++) {
      entries.add(new Entry(qualifier, query.names().get(i), query.columns().get(i), false));
    }
    return new Scope(entries);
  }

  Scope plus(Scope other) {
    List<Entry> both = new ArrayList<>(entries);
    both.addAll(other.entries);
    return new Scope(both);
  }

  /** The column of this name, if any. The qualifier may be empty. */
  @Nullable Entry find(String qualifier, String name) {
    Entry found = null;
    for (Entry entry : entries) {
      if (entry.name().equalsIgnoreCase(name) && entry.isUnder(qualifier)) {
        if (found != null && !found.column().equals(entry.column())) {
          throw ambiguous(found, entry);
        }
        found = entry;
      }
    }
    return found != null || !qualifier.isEmpty() ? found : hidden(name);
  }

  private @Nullable Entry hidden(String name) {
    for (Entry entry : entries) {
      if (entry.name().equalsIgnoreCase(name)) {
        return entry;
      }
    }
    return null;
  }

  /** The column of this name, which must be here and not in an outer query. */
  Entry require(ExprNode.Name name, Environment environment) {
    Entry entry = find(name.qualifier(), name.name());
    if (entry == null) {
      throw environment.locate(ExpressionBinder.unknownColumn(name, entries), name.at());
    }
    return entry;
  }

  /** What {@code qualifier.*} lists, or {@code *} for an empty qualifier. */
  List<Entry> under(String qualifier) {
    return entries.stream().filter(entry -> entry.isUnder(qualifier)).toList();
  }

  boolean contains(Column column) {
    for (Entry entry : entries) {
      if (entry.column().equals(column)) {
        return true;
      }
    }
    return false;
  }

  /** The names of the tables. */
  Set<String> qualifiers() {
    Set<String> qualifiers = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
    String previous = "";
    for (Entry entry : entries) {
      if (!entry.qualifier().isEmpty() && !entry.qualifier().equals(previous)) {
        qualifiers.add(entry.qualifier());
      }
      previous = entry.qualifier();
    }
    return qualifiers;
  }

  private static SqlException ambiguous(Entry first, Entry second) {
    boolean canQualify =
        !first.qualifier().isEmpty()
            && !second.qualifier().isEmpty()
            && !first.qualifier().equals(second.qualifier());
    String hint =
        canQualify
            ? "; write %s.%s or %s.%s"
                .formatted(first.qualifier(), first.name(), second.qualifier(), second.name())
            : "";
    return new SqlException(
        ErrorCode.AMBIGUOUS_NAME, "the column \"" + first.name() + "\" is ambiguous" + hint);
  }
}
