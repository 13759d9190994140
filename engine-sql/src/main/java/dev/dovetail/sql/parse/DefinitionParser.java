package dev.dovetail.sql.parse;

import dev.dovetail.core.error.ErrorCode;
import dev.dovetail.core.error.SqlException;
import dev.dovetail.core.error.Suggestions;
import dev.dovetail.sql.parse.ast.Alteration;
import dev.dovetail.sql.parse.ast.Identifier;
import dev.dovetail.sql.parse.ast.StatementNode;
import java.util.Arrays;
import java.util.List;

/** Reads CREATE and DROP, from after their first word. */
final class DefinitionParser {

  private final QueryParser queries;
  private final Cursor in;

  DefinitionParser(QueryParser queries, Cursor in) {
    this.queries = queries;
    this.in = in;
  }

  StatementNode create() {
    boolean orReplace = in.accept("OR", "REPLACE");
    // Every table is temporary, in that it lasts only as long as its database.
    in.acceptAny("TEMP", "TEMPORARY", "UNLOGGED");
    if (in.accept("TABLE")) {
      return table(target(orReplace));
    }
    if (in.accept("VIEW")) {
      StatementNode.Target target = target(orReplace);
      List<Identifier> names = in.optionalNames();
      in.expect("AS");
      String sql = in.remainingText();
      return new StatementNode.CreateView(target, names, queries.query(in), sql);
    }
    if (in.accept("SEQUENCE")) {
      return new StatementNode.CreateSequence(target(orReplace), SequenceParser.options(in));
    }
    if (in.accept("DATABASE")) {
      in.name();
      in.skipRest();
      return new StatementNode.NoEffect("CREATE DATABASE");
    }
    // Older versions of pg_dump write this, whether or not anything uses the language.
    if (in.accept("EXTENSION", "IF", "NOT", "EXISTS", "PLPGSQL")) {
      in.skipRest();
      return new StatementNode.NoEffect("CREATE EXTENSION");
    }
    if (in.accept("SCHEMA", "PUBLIC") || in.accept("SCHEMA", "IF", "NOT", "EXISTS", "PUBLIC")) {
      return new StatementNode.NoEffect("CREATE SCHEMA");
    }
    boolean unique = in.accept("UNIQUE");
    in.acceptAny("CLUSTERED", "NONCLUSTERED");
    if (in.accept("INDEX")) {
      return index(unique);
    }
    in.refuse("MATERIALIZED", "VIEW");
    throw unknownObject("CREATE");
  }

  StatementNode drop() {
    // A database has no name in SQL, so the one that a script means to replace does not exist.
    if (in.accept("DATABASE", "IF", "EXISTS")) {
      in.name();
      return new StatementNode.NoEffect("DROP DATABASE");
    }
    StatementNode.Drop.Kind kind =
        Arrays.stream(StatementNode.Drop.Kind.values())
            .filter(each -> in.accept(each.name()))
            .findFirst()
            .orElseThrow(() -> unknownObject("DROP"));
    boolean ifExists = in.accept("IF", "EXISTS");
    List<String> names = in.list(item -> item.tableName().text());
    return new StatementNode.Drop(
        kind, names, ifExists, !in.accept("RESTRICT") && in.accept("CASCADE"));
  }

  private SqlException unknownObject(String verb) {
    String hint =
        Suggestions.didYouMean(in.peek().text(), List.of("TABLE", "VIEW", "INDEX", "SEQUENCE"));
    return in.peek().kind() == Lexeme.Kind.WORD && hint.isEmpty()
        ? in.unsupported(verb + " " + in.peek().key())
        : in.expected("TABLE, VIEW, INDEX or SEQUENCE");
  }

  private StatementNode.Target target(boolean orReplace) {
    if (orReplace && in.sees("IF", "NOT")) {
      throw in.error(ErrorCode.SYNTAX, "OR REPLACE and IF NOT EXISTS exclude each other");
    }
    boolean ifNotExists = in.accept("IF", "NOT", "EXISTS");
    return new StatementNode.Target(in.tableName(), orReplace, ifNotExists);
  }

  private StatementNode table(StatementNode.Target target) {
    Cursor elements = in.sees("AS") ? null : in.group();
    if (elements == null || in.sees("AS")) {
      in.take();
      List<Identifier> names = elements == null ? List.of() : elements.wholeList(Cursor::name);
      return new StatementNode.CreateTableAs(target, names, queries.query(in));
    }
    List<Alteration> parts =
        elements.wholeList(list -> new TableElements(queries, list.until(",")).element(true));
    TableElements.skipStorageOptions(in);
    in.refuse("ENGINE");
    while (in.accept("WITHOUT", "ROWID") || in.accept("STRICT")) {
      in.accept(",");
    }
    return new StatementNode.CreateTable(target, parts);
  }

  private StatementNode index(boolean unique) {
    if (!in.peek(1).is("ON") && !in.peek(1).is(".")) {
      in.accept("CONCURRENTLY");
    }
    boolean ifNotExists = in.accept("IF", "NOT", "EXISTS");
    Identifier name = in.sees("ON") ? null : in.tableName();
    in.expect("ON");
    Identifier table = in.tableName();
    if (in.accept("USING")) {
      in.name();
    }
    List<Alteration.Written> keys = in.group().wholeList(this::indexKey);
    TableElements.nullsDistinct(in);
    TableElements.skipStorageOptions(in);
    return new StatementNode.CreateIndex(
        name, unique, ifNotExists, table, keys, in.accept("WHERE") ? queries.written(in) : null);
  }

  /** What follows the expression says how to sort, as PostgreSQL's operator classes do. */
  private Alteration.Written indexKey(Cursor keys) {
    Cursor key = keys.until(",");
    int first = key.index();
    return queries.written(
        key.until(rest ->
            rest.index() > first
                && (rest.sees("ASC")
                    || rest.sees("DESC")
                    || rest.sees("NULLS", "FIRST")
                    || rest.sees("NULLS", "LAST")
                    || (rest.peek().key().endsWith("_OPS")
                        && rest.peek(-1).kind() != Lexeme.Kind.SYMBOL))));
  }
}
