package dev.dovetail.sql.parse;

import dev.dovetail.sql.parse.ast.Identifier;
import dev.dovetail.sql.parse.ast.Isolation;
import dev.dovetail.sql.parse.ast.StatementNode;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Reads the statements that dumps and schema scripts have around their tables: those of
 * transactions, and those about users, files and settings that this database does not have.
 */
final class ScriptStatements {
  /**
   * Other systems' settings, each with a pattern of the values under which we behave as they would.
   */
  private static final Map<String, String> FOREIGN_SETTINGS =
      Map.ofEntries(
          Map.entry("statement_timeout", "0"),
          Map.entry("transaction_timeout", "0"),
          Map.entry("idle_in_transaction_session_timeout", "0"),
          Map.entry("client_encoding", "utf-?8|sql_ascii"),
          Map.entry("standard_conforming_strings", "on"),
          Map.entry("check_function_bodies", ".*"),
          Map.entry("client_min_messages", ".*"),
          Map.entry("escape_string_warning", ".*"),
          Map.entry("foreign_key_checks", "0|1"),
          Map.entry("xmloption", ".*"),
          Map.entry("row_security", ".*"),
          Map.entry("default_tablespace", ".*"),
          Map.entry("default_table_access_method", "heap"),
          Map.entry("default_with_oids", "false"),
          Map.entry("search_path", "((public|main|pg_catalog) ?,? ?)*"),
          Map.entry("nocount", "on|off"),
          Map.entry("xact_abort", "off"),
          Map.entry("ansi_nulls", "on"),
          Map.entry("ansi_padding", "on|off"),
          Map.entry("quoted_identifier", "on"),
          Map.entry("identity_insert", ".* (on|off)"));

  private final Cursor in;

  ScriptStatements(Cursor in) {
    this.in = in;
  }

  /** The statement, or null, with nothing read, if it is of another kind. */
  @Nullable StatementNode parse() {
    String verb = in.peek().key();
    return switch (verb) {
      case "BEGIN", "START" -> begin();
      case "COMMIT", "END", "ROLLBACK", "ABORT" -> end();
      case "ANALYZE", "VACUUM" -> analyze();
      case "COMMENT" -> comment();
      case "PRAGMA" -> pragma();
      case "GRANT", "REVOKE", "USE" -> skipped(verb);
      case "CONNECT" -> {
        in.expect("CONNECT", "TO");
        yield new StatementNode.Connect(in.name().text());
      }
      case "SET" -> foreignSetting();
      case "SELECT" ->
          in.peek(1).text().equalsIgnoreCase("set_config")
                  && in.peek(3).text().equals("search_path")
                  && in.peek(5).text().isEmpty()
                  && in.peek(9).kind() == Lexeme.Kind.END
              ? skipped("SET")
              : null;
      default -> null;
    };
  }

  private StatementNode skipped(String tag) {
    in.skipRest();
    return new StatementNode.NoEffect(tag);
  }

  private StatementNode begin() {
    if (in.take().is("START")) {
      in.expect("TRANSACTION");
    }
    in.acceptAny("DEFERRED", "IMMEDIATE", "EXCLUSIVE");
    in.acceptAny("TRANSACTION", "TRAN", "WORK");
    Isolation isolation = Isolation.SNAPSHOT;
    boolean readOnly = false;
    while (!in.atEnd()) {
      if (in.accept("ISOLATION", "LEVEL")) {
        isolation = isolation();
      } else if (in.accept("READ", "ONLY")) {
        readOnly = true;
      } else if (!in.accept("READ", "WRITE")) {
        throw in.expected("ISOLATION LEVEL, READ ONLY, READ WRITE or a semicolon");
      }
      in.accept(",");
    }
    return new StatementNode.Begin(isolation, readOnly);
  }

  private Isolation isolation() {
    if (in.accept("SERIALIZABLE") || in.accept("REPEATABLE", "READ")) {
      return Isolation.SERIALIZABLE;
    }
    if (in.accept("READ", "COMMITTED") || in.accept("READ", "UNCOMMITTED")) {
      return Isolation.READ_COMMITTED;
    }
    throw in.expected("READ COMMITTED, REPEATABLE READ or SERIALIZABLE");
  }

  private StatementNode end() {
    boolean commit = in.sees("COMMIT") || in.sees("END");
    in.take();
    in.acceptAny("TRANSACTION", "TRAN", "WORK");
    if (in.sees("TO")) {
      throw in.unsupported("SAVEPOINT");
    }
    return new StatementNode.EndTransaction(commit);
  }

  private StatementNode analyze() {
    String verb = in.take().key();
    in.accept("FULL");
    in.accept("ANALYZE");
    in.accept("VERBOSE");
    if (in.sees("(")) {
      in.group();
    }
    if (in.atEnd() || in.peek().key().startsWith("SQLITE_")) {
      return skipped(verb);
    }
    Identifier table = in.tableName();
    in.optionalNames();
    return new StatementNode.NoEffect(verb, table, null);
  }

  private StatementNode comment() {
    in.expect("COMMENT", "ON");
    Cursor object = in.until("IS");
    in.expect("IS");
    if (in.peek().kind() != Lexeme.Kind.STRING && !in.sees("NULL")) {
      throw in.expected("a string or NULL");
    }
    in.take();
    if (object.accept("COLUMN")) {
      List<Identifier> name = object.columnName();
      return new StatementNode.NoEffect("COMMENT", name.getFirst(), name.getLast());
    }
    return new StatementNode.NoEffect(
        "COMMENT", object.acceptAny("TABLE", "VIEW") ? object.tableName() : null, null);
  }

  private StatementNode pragma() {
    if (in.accept("PRAGMA", "FOREIGN_KEYS", "=", "OFF")) {
      return new StatementNode.SqliteDump();
    }
    if (!in.sees("PRAGMA", "FOREIGN_KEYS", "=")) {
      throw in.unsupported("PRAGMA");
    }
    return skipped("PRAGMA");
  }

  private @Nullable StatementNode foreignSetting() {
    if (in.sees("SET", "TRANSACTION")) {
      throw in.unsupported("SET TRANSACTION", "write its options after BEGIN");
    }
    String name = in.peek(1).text().toLowerCase(Locale.ROOT);
    String accepted = FOREIGN_SETTINGS.get(name);
    if (accepted == null) {
      return null;
    }
    in.take();
    in.take();
    in.acceptAny("=", "TO");
    Cursor start = in.copy();
    List<String> words = new ArrayList<>();
    while (!in.atEnd()) {
      words.add(in.take().text().toLowerCase(Locale.ROOT));
    }
    if (!String.join(" ", words).matches(accepted)) {
      throw start.unsupported("this value of " + name);
    }
    return new StatementNode.NoEffect("SET");
  }
}
