package dev.dovetail.sql.parse;

import dev.dovetail.core.error.ErrorCode;
import dev.dovetail.sql.parse.ast.ExprNode;
import dev.dovetail.sql.parse.ast.FromNode;
import dev.dovetail.sql.parse.ast.Identifier;
import dev.dovetail.sql.parse.ast.QueryNode;
import dev.dovetail.sql.parse.ast.StatementNode;
import dev.dovetail.sql.parse.ast.StatementNode.Overriding;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Reads INSERT, UPDATE, DELETE and TRUNCATE. */
final class ChangeParser {
  private static final Set<String> VERBS = Keywords.words("INSERT UPDATE DELETE");

  /** The keywords that can end an expression, and those that are followed by one. */
  private static final Set<String> ENDS_OPERAND =
      Keywords.words(") NULL TRUE FALSE END DEFAULT ASC DESC");

  private static final Set<String> PRECEDES_OPERAND = Keywords.words("BY SET INTERVAL OVER WINDOW");

  private final QueryParser queries;
  private final QueryNode.@Nullable WithClause with;
  private final Cursor in;
  private final QueryNode.@Nullable Select returning;

  /** Reads the WITH at the start and the RETURNING at the end, which all changes may have. */
  ChangeParser(QueryParser queries, Cursor statement) {
    this.queries = queries;
    this.with = statement.sees("WITH") ? with(statement.until(ChangeParser::endsWith)) : null;
    this.in = statement.until(ChangeParser::startsReturning);
    this.returning = statement.accept("RETURNING") ? returning(statement) : null;
  }

  static boolean startsChange(Cursor statement) {
    Cursor ahead = statement.copy();
    if (ahead.sees("WITH")) {
      ahead.until(rest -> rest.sees("SELECT") || rest.sees("FROM") || endsWith(rest));
    }
    return VERBS.contains(ahead.peek().key()) || statement.sees("TRUNCATE");
  }

  private static boolean endsWith(Cursor rest) {
    return VERBS.contains(rest.peek().key()) && rest.peek(-1).is(")");
  }

  /** RETURNING is a name wherever an operand is due, and an alias if nothing of its own follows. */
  private static boolean startsReturning(Cursor rest) {
    if (!rest.sees("RETURNING")
        || rest.peek(1).kind() == Lexeme.Kind.END
        || List.of(",", "FROM", "WHERE", "SET").contains(rest.peek(1).key())) {
      return false;
    }
    Lexeme before = rest.peek(-1);
    return ENDS_OPERAND.contains(before.key())
        || !(before.kind() == Lexeme.Kind.SYMBOL
            || Keywords.RESERVED.contains(before.key())
            || PRECEDES_OPERAND.contains(before.key())
            || rest.index() == 1);
  }

  private QueryNode.WithClause with(Cursor definitions) {
    return (QueryNode.WithClause)
        queries.completedQuery(List.of(), definitions, List.of("SELECT", "NULL"));
  }

  private QueryNode.Select returning(Cursor list) {
    return onlyClause(List.of("SELECT"), list, false);
  }

  private FromNode sources(Cursor list) {
    return Objects.requireNonNull(onlyClause(List.of("SELECT", "*", "FROM"), list, true).from());
  }

  /** Parses a list as part of a SELECT, which must have no other clause. */
  private QueryNode.Select onlyClause(List<String> before, Cursor list, boolean hasFrom) {
    Cursor start = list.copy();
    if (queries.completedQuery(before, list, List.of()) instanceof QueryNode.Select select
        && select.equals(
            QueryNode.Select.plain(select.items(), hasFrom ? select.from() : null, select.at()))) {
      return select;
    }
    throw start.error(
        ErrorCode.SYNTAX, "this list is followed by a clause that only a query can have");
  }

  StatementNode parse() {
    StatementNode statement =
        switch (in.take().key()) {
          case "INSERT" -> insert();
          case "UPDATE" -> update();
          case "DELETE" -> delete();
          default -> truncate();
        };
    in.expectEnd();
    return statement;
  }

  private StatementNode insert() {
    if (in.sees("OR", "REPLACE")) {
      throw in.unsupported("INSERT OR REPLACE", "write ON CONFLICT (key) DO UPDATE");
    }
    int at = in.offset();
    boolean ignores = in.accept("OR", "IGNORE");
    // SQL Server's scripts leave INTO out before a name in brackets.
    if (in.peek().kind() != Lexeme.Kind.QUOTED_NAME) {
      in.expect("INTO");
    }
    Identifier table = in.tableName();
    String alias = (in.accept("AS") ? in.name() : table).text();
    List<Identifier> columns = in.optionalNames();
    in.refuse("BY", "NAME");
    Overriding overriding =
        in.accept("OVERRIDING", "SYSTEM", "VALUE")
            ? Overriding.SYSTEM_VALUE
            : in.accept("OVERRIDING", "USER", "VALUE") ? Overriding.USER_VALUE : Overriding.NOTHING;
    QueryNode rows =
        columns.isEmpty() && in.accept("DEFAULT", "VALUES")
            ? new QueryNode.Rows(List.of(List.of()), at)
            : queries.query(in.until(ChangeParser::startsOnConflict));
    return new StatementNode.Insert(
        new StatementNode.Change(with, table, alias, returning),
        columns,
        overriding,
        rows,
        ignores
            ? new StatementNode.OnConflict(List.of(), null, List.of(), null, at)
            : onConflict());
  }

  private static boolean startsOnConflict(Cursor rest) {
    return rest.sees("ON", "CONFLICT") && List.of("(", "DO", "ON").contains(rest.peek(2).key());
  }

  private StatementNode.@Nullable OnConflict onConflict() {
    int at = in.offset();
    if (!in.accept("ON", "CONFLICT")) {
      return null;
    }
    Identifier constraint = in.accept("ON", "CONSTRAINT") ? in.name() : null;
    if (in.sees("(") && in.peek(2).is("(")) {
      throw in.unsupported("ON CONFLICT with an expression", "name the plain columns of a key");
    }
    List<Identifier> columns = constraint == null ? in.optionalNames() : List.of();
    if (in.sees("WHERE")) {
      throw in.unsupported("ON CONFLICT on a partial index");
    }
    in.expect("DO");
    if (in.accept("NOTHING")) {
      return new StatementNode.OnConflict(columns, constraint, List.of(), null, at);
    }
    in.expect("UPDATE", "SET");
    return new StatementNode.OnConflict(
        columns, constraint, in.list(this::assignment), where(), at);
  }

  private StatementNode update() {
    StatementNode.Change change = target();
    in.expect("SET");
    List<StatementNode.Assignment> assignments = in.list(this::assignment);
    FromNode from = in.accept("FROM") ? sources(in.until("WHERE")) : null;
    return new StatementNode.Update(change, assignments, from, where());
  }

  private StatementNode.Assignment assignment(Cursor item) {
    List<Identifier> columns =
        item.sees("(") ? item.group().wholeList(Cursor::name) : List.of(item.name());
    item.expect("=");
    Cursor value =
        item.until(rest ->
            rest.sees(",")
                || rest.sees("WHERE")
                || (rest.sees("FROM") && !rest.peek(-1).is("DISTINCT")));
    // Only a row that is read field by field can have DEFAULT among them.
    if (columns.size() > 1 && value.sees("(") && hasDefault(value.copy().group())) {
      int at = value.offset();
      ExprNode row = new ExprNode.Row(queries.expressions(value.group()), at);
      value.expectEnd();
      return new StatementNode.Assignment(columns, row);
    }
    return new StatementNode.Assignment(columns, queries.expression(value));
  }

  private static boolean hasDefault(Cursor row) {
    row.until("DEFAULT");
    return !row.atEnd();
  }

  private StatementNode delete() {
    in.expect("FROM");
    StatementNode.Change change = target();
    FromNode using = in.accept("USING") ? sources(in.until("WHERE")) : null;
    return new StatementNode.Delete(change, using, where());
  }

  private StatementNode truncate() {
    in.accept("TABLE");
    Identifier table = in.tableName();
    if (in.sees(",") || in.sees("RESTART") || in.sees("CASCADE")) {
      throw in.unsupported(
          "TRUNCATE of several tables, or with options,",
          "empty each by itself, and use ALTER SEQUENCE with RESTART");
    }
    return new StatementNode.Delete(
        new StatementNode.Change(null, table, table.text(), returning), null, null);
  }

  private StatementNode.Change target() {
    Identifier table = in.tableName();
    // A stray word at the end must not silently become an alias, and so empty the table.
    boolean bare =
        in.seesName()
            && !in.sees("SET")
            && (List.of("SET", "WHERE", "USING").contains(in.peek(1).key())
                || (returning != null && in.peek(1).kind() == Lexeme.Kind.END));
    return new StatementNode.Change(
        with, table, (bare || in.accept("AS") ? in.name() : table).text(), returning);
  }

  private @Nullable ExprNode where() {
    return in.accept("WHERE") ? queries.expression(in) : null;
  }
}
