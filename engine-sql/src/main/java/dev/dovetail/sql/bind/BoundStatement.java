package dev.dovetail.sql.bind;

import dev.dovetail.core.catalog.Constraint;
import dev.dovetail.core.catalog.Sequence;
import dev.dovetail.core.catalog.Table;
import dev.dovetail.core.catalog.TableSchema;
import dev.dovetail.core.expr.Column;
import dev.dovetail.core.expr.Expr;
import dev.dovetail.core.expr.Literal;
import dev.dovetail.core.plan.Query;
import dev.dovetail.sql.parse.ast.StatementNode;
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
  record CreateTable(
      TableSchema schema, @Nullable Query contents, List<Sequence> sequences, IfExists ifExists)
      implements BoundStatement {}

  /**
   * Gives a table another schema: ALTER TABLE, or CREATE UNIQUE INDEX.
   *
   * @param sources for each column, its ordinal in the old table. They count only if there is no
   *     {@code rewritten}, the query of all the new rows
   * @param renamedColumns the new name for each old one, ignoring case
   * @param unverified the checks and computed keys that the rows have yet to pass
   * @param cascade whether to drop the views that stop working, rather than fail
   */
  record AlterTable(
      String tag,
      Table table,
      TableSchema schema,
      List<Integer> sources,
      @Nullable Query rewritten,
      Map<String, String> renamedColumns,
      List<Constraint> unverified,
      List<Sequence> sequences,
      boolean cascade)
      implements BoundStatement {}

  /** CREATE SEQUENCE, or ALTER SEQUENCE as a replacement. OWNED BY also changes a table. */
  record DefineSequence(Sequence sequence, IfExists ifExists, @Nullable AlterTable owner)
      implements BoundStatement {}

  /**
   * CHECK constraints, each with the condition over the columns that a row which breaks it meets.
   */
  record RowChecks(List<Constraint.Check> checks, List<Column> columns, List<Expr> violations) {}

  /** BEGIN, COMMIT or ROLLBACK, or another statement that only the session acts on. */
  record ForSession(StatementNode statement) implements BoundStatement {}

  /** CREATE VIEW, of a query that binds today. */
  record CreateView(BindCatalog.View view, IfExists ifExists) implements BoundStatement {}

  /** A statement that is accepted and does nothing, such as ANALYZE. */
  record NoEffect(String tag) implements BoundStatement {}

  /** DROP. */
  record Drop(StatementNode.Drop drop) implements BoundStatement {}

  /**
   * INSERT, UPDATE or DELETE, as a query that gives a row for each one affected. Its columns are
   * the values of the {@code written} columns of the table; then, except in a plain INSERT, the
   * row's address; and last those of RETURNING.
   *
   * <p>With ON CONFLICT, a row that is new to the table has a NULL address. Such rows may still
   * repeat the {@code arbiters} among themselves, and come in the order in which they were given.
   *
   * @param updated those of the written columns that an existing row takes
   * @param arbiters the keys that ON CONFLICT watches; null without that clause
   * @param returned the number of columns of RETURNING
   */
  record Change(
      Kind kind,
      Table table,
      Query rows,
      List<Integer> written,
      List<Integer> updated,
      @Nullable List<Constraint.Key> arbiters,
      int returned)
      implements BoundStatement {
    /** The statement's verb. */
    public enum Kind {
      INSERT,
      UPDATE,
      DELETE
    }

    public boolean isPlainInsert() {
      return kind == Kind.INSERT && arbiters == null && returned == 0;
    }

    /** The columns of RETURNING. */
    public Query returning() {
      int first = rows.columns().size() - returned;
      return new Query(
          rows.plan(),
          rows.columns().subList(first, first + returned),
          rows.names().subList(first, first + returned));
    }
  }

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
