package dev.dovetail.sql.bind;

import dev.dovetail.core.catalog.Table;
import dev.dovetail.core.catalog.TableSchema;
import dev.dovetail.core.expr.Literal;
import dev.dovetail.core.plan.Query;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A checked statement, ready to optimize and run. Whether a name to create or drop exists is left
 * to whoever changes the catalog. Option names are in lower case.
 */
public sealed interface BoundStatement {
  /** What CREATE does if the name is taken: plain, IF NOT EXISTS, or OR REPLACE. */
  enum IfExists {
    FAIL,
    KEEP,
    REPLACE
  }

  /** A query. */
  record Select(Query query) implements BoundStatement {}

  /**
   * EXPLAIN of a query, or of the query that feeds an INSERT, UPDATE, DELETE or CREATE TABLE AS.
   */
  record Explain(Query query, Set<Option> options) implements BoundStatement {
    /** The options that are on. JSON and SQL are formats, and SPARK is a dialect of the latter. */
    public enum Option {
      ANALYZE,
      JSON,
      REFUSED,
      PASSES,
      COSTS,
      SQL,
      SPARK
    }
  }

  /** CREATE TABLE. With AS, {@code contents} has exactly the schema's types. */
  record CreateTable(TableSchema schema, @Nullable Query contents, IfExists ifExists)
      implements BoundStatement {}

  /** CREATE VIEW, of a query that binds today. */
  record CreateView(BindCatalog.View view, IfExists ifExists) implements BoundStatement {}

  /** A statement that is accepted and does nothing; {@code tag} is CREATE INDEX or DROP INDEX. */
  record NoEffect(String tag) implements BoundStatement {}

  /** DROP TABLE, or DROP VIEW if {@code views}. */
  record Drop(boolean views, List<String> names, boolean ifExists) implements BoundStatement {}

  /** INSERT. The rows have all of the table's columns, in its order and types. */
  record Insert(Table table, Query rows) implements BoundStatement {}

  /** The query gives each affected row's values for the assigned columns, and then its address. */
  record Update(Table table, List<Integer> assigned, Query rows) implements BoundStatement {}

  /** The query gives the address of each row to delete. */
  record Delete(Table table, Query rows) implements BoundStatement {}

  /** SET, with the name in lower case and the value as text; a null value is RESET. */
  record SetSetting(String name, @Nullable String value) implements BoundStatement {}

  /** CALL, with the procedure's and the arguments' names in lower case. */
  record CallProcedure(String name, List<Literal> positional, Map<String, Literal> named)
      implements BoundStatement {}

  /**
   * COPY FROM, into the columns of these ordinals. An option written without a value has the value
   * {@code true}.
   */
  record CopyFrom(Table table, List<Integer> columns, String path, Map<String, String> options)
      implements BoundStatement {}

  /** COPY TO, of a table or a query. */
  record CopyTo(Query query, String path, Map<String, String> options) implements BoundStatement {}

  /** EXPORT DATABASE. */
  record Export(String path) implements BoundStatement {}

  /** IMPORT DATABASE. */
  record Import(String path) implements BoundStatement {}

  /** SHOW TABLES. */
  record ShowTables() implements BoundStatement {}

  /** SHOW of one setting, named in lower case, or of {@code all}. */
  record ShowSetting(String name) implements BoundStatement {}

  /** DESCRIBE of a table, a view or a query. */
  record Describe(TableSchema schema) implements BoundStatement {}
}
