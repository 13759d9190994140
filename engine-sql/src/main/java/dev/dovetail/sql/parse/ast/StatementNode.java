package dev.dovetail.sql.parse.ast;

import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A statement as written. The names of options and settings are in lower case. */
public sealed interface StatementNode {
  /** A query. */
  record Select(QueryNode query) implements StatementNode {}

  /** EXPLAIN. The options that are on are in upper case; FORMAT JSON is {@code JSON}. */
  record Explain(StatementNode statement, Set<String> options, int at) implements StatementNode {}

  /** What stands between CREATE and the definition. */
  record Target(Identifier name, boolean orReplace, boolean ifNotExists) {}

  /** CREATE TABLE with its columns and constraints. */
  record CreateTable(Target target, List<Alteration> elements) implements StatementNode {}

  /** ALTER TABLE. */
  record AlterTable(Identifier table, boolean ifExists, List<Alteration> actions)
      implements StatementNode {}

  /** CREATE SEQUENCE. */
  record CreateSequence(Target target, SequenceOptions options) implements StatementNode {}

  /** ALTER SEQUENCE. */
  record AlterSequence(Identifier name, boolean ifExists, SequenceOptions options)
      implements StatementNode {}

  /** CREATE TABLE AS. */
  record CreateTableAs(Target target, List<Identifier> columns, QueryNode query)
      implements StatementNode {}

  /** CREATE VIEW; {@code sql} is the query's text. */
  record CreateView(Target target, List<Identifier> columns, QueryNode query, String sql)
      implements StatementNode {}

  /** CREATE INDEX. */
  record CreateIndex(
      @Nullable Identifier name,
      boolean unique,
      boolean ifNotExists,
      Identifier table,
      List<Alteration.Written> keys,
      Alteration.@Nullable Written where)
      implements StatementNode {}

  /** DROP. */
  record Drop(Kind kind, List<String> names, boolean ifExists, boolean cascade)
      implements StatementNode {
    /** What can be dropped. */
    public enum Kind {
      TABLE,
      VIEW,
      INDEX,
      SEQUENCE
    }
  }

  /**
   * A statement that is accepted and does nothing. The table and the column that it names must
   * exist.
   */
  record NoEffect(String tag, @Nullable Identifier table, @Nullable Identifier column)
      implements StatementNode {
    public NoEffect(String tag) {
      this(tag, null, null);
    }
  }

  /** BEGIN. */
  record Begin(Isolation isolation, boolean readOnly) implements StatementNode {}

  /** COMMIT, or ROLLBACK. */
  record EndTransaction(boolean commit) implements StatementNode {}

  /** CONNECT TO, whose name then stands for the one schema. */
  record Connect(String schema) implements StatementNode {}

  /** The PRAGMA with which SQLite begins each dump. */
  record SqliteDump() implements StatementNode {}

  /**
   * What INSERT, UPDATE and DELETE have in common.
   *
   * @param with the definitions before the statement; the body means nothing
   * @param returning the list of RETURNING, as a SELECT without FROM
   */
  record Change(
      QueryNode.@Nullable WithClause with,
      Identifier table,
      String alias,
      QueryNode.@Nullable Select returning) {}

  /** Whose value an identity column gets: OVERRIDING SYSTEM VALUE keeps the statement's. */
  enum Overriding {
    NOTHING,
    SYSTEM_VALUE,
    USER_VALUE
  }

  /** INSERT. DEFAULT VALUES is one row without values. */
  record Insert(
      Change change,
      List<Identifier> columns,
      Overriding overriding,
      QueryNode rows,
      @Nullable OnConflict onConflict)
      implements StatementNode {
    /** The same with a RETURNING list of these columns. */
    public Insert returning(List<String> names) {
      int at = change.table().at();
      List<QueryNode.Item> items =
          names.stream()
              .map(name -> new QueryNode.Item(new ExprNode.Name("", name, at), name))
              .toList();
      Change returning =
          new Change(
              change.with(),
              change.table(),
              change.alias(),
              QueryNode.Select.plain(items, null, at));
      return new Insert(returning, columns, overriding, rows, onConflict);
    }
  }

  /** ON CONFLICT with a key's columns, its name or neither. DO NOTHING has no assignments. */
  record OnConflict(
      List<Identifier> columns,
      @Nullable Identifier constraint,
      List<Assignment> assignments,
      @Nullable ExprNode where,
      int at) {}

  /** One {@code column = value} of UPDATE, or {@code (a, b) = row}. */
  record Assignment(List<Identifier> columns, ExprNode value) {}

  /** UPDATE. */
  record Update(
      Change change,
      List<Assignment> assignments,
      @Nullable FromNode from,
      @Nullable ExprNode where)
      implements StatementNode {}

  /** DELETE or TRUNCATE. */
  record Delete(Change change, @Nullable FromNode using, @Nullable ExprNode where)
      implements StatementNode {}

  /** SET, or RESET if there is no value. */
  record SetSetting(String name, @Nullable String value) implements StatementNode {}

  /** CALL. */
  record CallProcedure(String name, List<ExprNode> positional, Map<String, ExprNode> named)
      implements StatementNode {}

  /** COPY FROM. Without a list of columns, it fills all. */
  record CopyFrom(
      Identifier table, List<Identifier> columns, ExprNode path, Map<String, String> options)
      implements StatementNode {}

  /** COPY TO. */
  record CopyTo(QueryNode query, ExprNode path, Map<String, String> options)
      implements StatementNode {}

  /** EXPORT DATABASE. */
  record Export(ExprNode path) implements StatementNode {}

  /** IMPORT DATABASE. */
  record Import(ExprNode path) implements StatementNode {}

  /** SHOW {@code tables}, or a setting. */
  record Show(String name) implements StatementNode {}

  /** DESCRIBE of a table or a view. */
  record DescribeTable(Identifier name) implements StatementNode {}

  /** DESCRIBE of a query. */
  record DescribeQuery(QueryNode query) implements StatementNode {}
}
