package dev.dovetail.sql.parse.ast;

import dev.dovetail.core.type.SqlType;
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

  /** A column of CREATE TABLE. */
  record ColumnDefinition(Identifier name, SqlType type, boolean notNull) {}

  /** CREATE TABLE with its columns. */
  record CreateTable(Target target, List<ColumnDefinition> columns, List<Identifier> primaryKey)
      implements StatementNode {}

  /** CREATE TABLE AS. */
  record CreateTableAs(Target target, List<Identifier> columns, QueryNode query)
      implements StatementNode {}

  /** CREATE VIEW; {@code sql} is the query's text. */
  record CreateView(Target target, List<Identifier> columns, QueryNode query, String sql)
      implements StatementNode {}

  /** CREATE INDEX. */
  record CreateIndex(Identifier table, List<ExprNode> keys) implements StatementNode {}

  /** DROP INDEX. */
  record DropIndex() implements StatementNode {}

  /** DROP TABLE or DROP VIEW. */
  record Drop(boolean views, List<String> names, boolean ifExists) implements StatementNode {}

  /** INSERT. */
  record Insert(Identifier table, List<Identifier> columns, QueryNode rows)
      implements StatementNode {}

  /** One {@code column = value} of UPDATE, or {@code (a, b) = row}. */
  record Assignment(List<Identifier> columns, ExprNode value) {}

  /** UPDATE. */
  record Update(
      Identifier table, String alias, List<Assignment> assignments, @Nullable ExprNode where)
      implements StatementNode {}

  /** DELETE or TRUNCATE. */
  record Delete(Identifier table, String alias, @Nullable ExprNode where)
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
