package dev.dovetail.sql.parse;

import dev.dovetail.core.error.ErrorCode;
import dev.dovetail.core.error.SqlException;
import dev.dovetail.core.error.Suggestions;
import dev.dovetail.core.type.SqlType;
import dev.dovetail.sql.parse.ast.Identifier;
import dev.dovetail.sql.parse.ast.StatementNode;
import dev.dovetail.sql.parse.ast.StatementNode.ColumnDefinition;
import java.util.ArrayList;
import java.util.List;

/** Reads CREATE and DROP, from after their first word. */
final class DefinitionParser {
  private static final List<String> UNSUPPORTED_CONSTRAINTS =
      List.of("UNIQUE", "CHECK", "FOREIGN", "REFERENCES", "DEFAULT", "GENERATED", "COLLATE");

  private final QueryParser queries;
  private final Cursor in;
  private final List<ColumnDefinition> columns = new ArrayList<>();
  private final List<Identifier> primaryKey = new ArrayList<>();

  DefinitionParser(QueryParser queries, Cursor in) {
    this.queries = queries;
    this.in = in;
  }

  StatementNode create() {
    boolean orReplace = in.accept("OR", "REPLACE");
    // Every table is temporary, in that it lasts only as long as its database.
    if (!in.accept("TEMP")) {
      in.accept("TEMPORARY");
    }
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
    if (in.accept("INDEX")) {
      return index();
    }
    in.refuse("UNIQUE", "INDEX");
    in.refuse("MATERIALIZED", "VIEW");
    throw unknownObject("CREATE");
  }

  StatementNode drop() {
    boolean index = in.sees("INDEX");
    boolean views = in.sees("VIEW");
    if (!index && !views && !in.sees("TABLE")) {
      throw unknownObject("DROP");
    }
    in.take();
    boolean ifExists = in.accept("IF", "EXISTS");
    List<String> names = in.list(item -> item.tableName().text());
    in.refuse("CASCADE");
    in.accept("RESTRICT");
    return index ? new StatementNode.DropIndex() : new StatementNode.Drop(views, names, ifExists);
  }

  private SqlException unknownObject(String verb) {
    String hint = Suggestions.didYouMean(in.peek().text(), List.of("TABLE", "VIEW", "INDEX"));
    return in.peek().kind() == Lexeme.Kind.WORD && hint.isEmpty()
        ? in.unsupported(verb + " " + in.peek().key())
        : in.expected("TABLE, VIEW or INDEX");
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
    do {
      element(elements);
    } while (elements.accept(","));
    elements.expectEnd();
    return new StatementNode.CreateTable(target, columns, primaryKey);
  }

  private void element(Cursor element) {
    boolean constraint = acceptConstraintName(element);
    if (constraint || element.peek(1).is("(") || element.peek(1).is("KEY")) {
      UNSUPPORTED_CONSTRAINTS.forEach(element::refuse);
    }
    if (acceptPrimaryKey(element)) {
      primaryKey.addAll(element.group().wholeList(Cursor::name));
      return;
    }
    Identifier name = element.name();
    SqlType type = TypeNames.read(element);
    boolean notNull = false;
    while (!element.atEnd() && !element.sees(",")) {
      acceptConstraintName(element);
      if (element.accept("NOT", "NULL")) {
        notNull = true;
      } else if (acceptPrimaryKey(element)) {
        primaryKey.add(name);
      } else if (!element.accept("NULL") && !element.accept("DEFAULT", "NULL")) {
        UNSUPPORTED_CONSTRAINTS.forEach(element::refuse);
        throw element.unexpected();
      }
    }
    columns.add(new ColumnDefinition(name, type, notNull));
  }

  private static boolean acceptConstraintName(Cursor element) {
    boolean named = element.accept("CONSTRAINT");
    if (named) {
      element.name();
    }
    return named;
  }

  private boolean acceptPrimaryKey(Cursor element) {
    if (element.sees("PRIMARY", "KEY") && !primaryKey.isEmpty()) {
      throw element.error(ErrorCode.SYNTAX, "a table can have only one PRIMARY KEY");
    }
    return element.accept("PRIMARY", "KEY");
  }

  private StatementNode index() {
    in.accept("IF", "NOT", "EXISTS");
    if (!in.sees("ON")) {
      in.name();
    }
    in.expect("ON");
    Identifier table = in.tableName();
    if (in.accept("USING")) {
      in.name();
    }
    return new StatementNode.CreateIndex(
        table, in.group().wholeList(key -> queries.orderItem(key).key()));
  }
}
