package dev.dovetail.sql.parse;

import dev.dovetail.sql.parse.ast.Alteration;
import dev.dovetail.sql.parse.ast.Identifier;
import dev.dovetail.sql.parse.ast.StatementNode;
import java.util.List;

/** Reads ALTER, from after that word. */
final class AlterParser {
  private final QueryParser queries;
  private final Cursor in;

  AlterParser(QueryParser queries, Cursor in) {
    this.queries = queries;
    this.in = in;
  }

  StatementNode alter() {
    String object = in.peek().key();
    Cursor ahead = in.copy();
    ahead.until(rest ->
        rest.sees("OWNER", "TO")
            && !rest.peek(-1).is("RENAME")
            && !rest.peek(-1).is("COLUMN")
            && !rest.peek(-1).is("CONSTRAINT"));
    if ((ahead.accept("OWNER", "TO") && ahead.peek(1).kind() == Lexeme.Kind.END)
        || in.sees("DEFAULT", "PRIVILEGES")) {
      in.skipRest();
      return new StatementNode.NoEffect("ALTER " + object);
    }
    if (!in.acceptAny("TABLE", "SEQUENCE")) {
      throw in.peek().kind() == Lexeme.Kind.WORD
          ? in.unsupported("ALTER " + object)
          : in.expected("TABLE or SEQUENCE");
    }
    boolean ifExists = in.accept("IF", "EXISTS");
    if (in.sees("ONLY")
        && in.peek(1).isWordOrName()
        && !List.of("ADD", "DROP", "ALTER", "RENAME").contains(in.peek(1).key())) {
      in.take();
    }
    Identifier name = in.tableName();
    if (object.equals("SEQUENCE")) {
      return new StatementNode.AlterSequence(name, ifExists, SequenceParser.options(in));
    }
    // Dumps switch the checking of foreign keys off and on, and say how to order rows on disk.
    if (in.accept("CHECK", "CONSTRAINT")
        || in.accept("DISABLE", "TRIGGER")
        || in.accept("ENABLE", "TRIGGER")
        || in.accept("CLUSTER", "ON")) {
      in.take();
      return new StatementNode.NoEffect("ALTER TABLE", name, null);
    }
    return new StatementNode.AlterTable(name, ifExists, in.list(list -> action(list.until(","))));
  }

  private Alteration action(Cursor action) {
    boolean validate = action.accept("WITH", "CHECK") || !action.accept("WITH", "NOCHECK");
    Alteration alteration;
    if (action.accept("ADD")) {
      TableElements elements = new TableElements(queries, action);
      boolean column = acceptColumn(action);
      boolean ifNotExists = action.accept("IF", "NOT", "EXISTS");
      alteration =
          column || ifNotExists ? elements.column(ifNotExists) : elements.element(validate);
    } else if (action.accept("DROP")) {
      alteration = drop(action);
    } else if (action.accept("RENAME")) {
      alteration = rename(action);
    } else if (action.accept("ALTER")) {
      acceptColumn(action);
      alteration = alterColumn(action.name(), action);
    } else {
      throw action.peek().kind() == Lexeme.Kind.WORD
          ? action.unsupported(
              "ALTER TABLE with " + action.peek().key(), "it can ADD, DROP, ALTER and RENAME")
          : action.expected("ADD, DROP, ALTER or RENAME");
    }
    action.expectEnd();
    return alteration;
  }

  /** COLUMN is optional, and is also a fair name for one. */
  private static boolean acceptColumn(Cursor action) {
    return action.peek(1).isWordOrName() && !action.peek(1).is("TO") && action.accept("COLUMN");
  }

  private static Alteration drop(Cursor action) {
    action.refuse("PRIMARY", "KEY");
    boolean constraint = action.peek(1).isWordOrName() && action.accept("CONSTRAINT");
    if (!constraint) {
      acceptColumn(action);
    }
    boolean ifExists = action.accept("IF", "EXISTS");
    Identifier name = action.name();
    boolean cascade = !action.accept("RESTRICT") && action.accept("CASCADE");
    return constraint
        ? new Alteration.DropConstraint(name, ifExists)
        : new Alteration.DropColumn(name, ifExists, cascade);
  }

  private static Alteration rename(Cursor action) {
    if (!action.peek(2).isWordOrName() && action.accept("TO")) {
      return new Alteration.RenameTable(action.name());
    }
    boolean constraint = action.peek(2).is("TO") && action.accept("CONSTRAINT");
    if (!constraint) {
      acceptColumn(action);
    }
    Identifier old = action.name();
    action.expect("TO");
    return constraint
        ? new Alteration.RenameConstraint(old, action.name())
        : new Alteration.RenameColumn(old, action.name());
  }

  private Alteration alterColumn(Identifier column, Cursor action) {
    if (action.accept("SET", "DEFAULT")) {
      return new Alteration.SetDefault(column, new TableElements(queries, action).wholeDefault());
    }
    if (action.accept("DROP", "DEFAULT")) {
      return new Alteration.SetDefault(column, null);
    }
    if (action.accept("SET", "NOT", "NULL")) {
      return new Alteration.SetNotNull(column, true);
    }
    if (action.accept("DROP", "NOT", "NULL")) {
      return new Alteration.SetNotNull(column, false);
    }
    if (action.accept("DROP", "IDENTITY")) {
      return new Alteration.DropIdentity(column, action.accept("IF", "EXISTS"));
    }
    if (action.accept("ADD")) {
      return new TableElements(queries, action).identity(column);
    }
    if (!action.accept("TYPE") && !action.accept("SET", "DATA", "TYPE")) {
      throw action.expected("TYPE, SET DEFAULT, DROP DEFAULT, SET NOT NULL or DROP NOT NULL");
    }
    TypeNames.Target target = TypeNames.readTarget(action);
    return new Alteration.SetType(
        column,
        target.type(),
        target.secondDigits(),
        action.accept("USING") ? queries.expression(action) : null);
  }
}
