package dev.dovetail.sql.bind;

import dev.dovetail.core.catalog.Sequence;
import dev.dovetail.core.catalog.Table;
import dev.dovetail.core.expr.Literal;
import dev.dovetail.core.expr.ScalarFunction;
import dev.dovetail.core.plan.Query;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What the binder may ask about the database. Names are matched ignoring case. */
public interface BindCatalog {
  /** A stored query. {@code columnNames} renames its first columns, and may be empty. */
  record View(String name, String sql, List<String> columnNames) {
    public View {
      columnNames = List.copyOf(columnNames);
    }
  }

  /** Who wrote the statement, where that changes its meaning. */
  enum Origin {
    USER,
    /** SQLite, whose INTEGER and REAL have 64 bits, and whose columns need no type. */
    SQLITE_DUMP,
    /** EXPORT DATABASE. What a definition names may be gone by now, and it must still open. */
    EXPORT
  }

  Origin origin();

  /** Whether the name is one of those that the only schema goes by. */
  boolean isSchema(String name);

  /** The named table. Within one statement, a name always gives the same version. */
  @Nullable Table table(String name);

  /** A table of this catalog with one more column, by which UPDATE and DELETE name its rows. */
  Table withRowAddresses(Table table);

  @Nullable View view(String name);

  /** {@code information_schema.tables} or {@code information_schema.columns}. */
  @Nullable Table systemTable(String name);

  @Nullable Sequence sequence(String name);

  /** {@code nextval} or {@code setval} of a sequence. Neither takes its name as an argument. */
  ScalarFunction sequenceFunction(String name, Sequence sequence);

  /** Runs a query of one column, for a PIVOT whose columns depend on the data. */
  List<Literal> valuesOf(Query query);

  /** The names of all tables and views, for suggestions. */
  Collection<String> relationNames();

  /**
   * A file, or the files that a glob matches, as a table.
   *
   * @param options names in lower case; {@code format} is csv, parquet or arrow if the query chose
   *     one by calling {@code read_csv} or its like, and absent for {@code FROM 'path'}
   * @throws SqlException if the file cannot be read
   */
  Table file(String path, Map<String, String> options);

  /** Tells the user something about a statement that succeeds. */
  default void warn(String message) {}

  /** Says that the result depends on the type of a column whose values may never be read. */
  default void requireCertainTypes() {}
}
