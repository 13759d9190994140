package dev.dovetail.sql.bind;

import dev.dovetail.core.catalog.Table;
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

  /** The named table. Within one statement, a name always gives the same version. */
  @Nullable Table table(String name);

  /** A table of this catalog with one more column, by which UPDATE and DELETE name its rows. */
  Table withRowAddresses(Table table);

  @Nullable View view(String name);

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
}
