package dev.dovetail.sql.parse;

import dev.dovetail.core.error.Cancellation;
import dev.dovetail.core.error.ErrorCode;
import dev.dovetail.core.error.Suggestions;
import dev.dovetail.sql.parse.ast.ExprNode;
import dev.dovetail.sql.parse.ast.FromNode;
import dev.dovetail.sql.parse.ast.Identifier;
import dev.dovetail.sql.parse.ast.QueryNode;
import dev.dovetail.sql.parse.ast.StatementNode;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Parses one statement. The words around a query, as in COPY, EXPLAIN or INSERT, are read here; the
 * queries and expressions among them go to {@link QueryParser}.
 */
public final class SqlParser {
  /**
   * How deep expressions, joins and queries may nest in all, so that recursion over them is safe.
   */
  public static final int MAX_DEPTH = 500;

  private static final List<String> STATEMENTS =
      List.of(
          "SELECT",
          "WITH",
          "VALUES",
          "INSERT",
          "UPDATE",
          "DELETE",
          "CREATE",
          "DROP",
          "COPY",
          "EXPORT",
          "IMPORT",
          "EXPLAIN",
          "SET",
          "RESET",
          "CALL",
          "SHOW",
          "DESCRIBE",
          "TRUNCATE");
  private static final Set<String> UNSUPPORTED_STATEMENTS =
      Keywords.words(
          "ALTER BEGIN START COMMIT ROLLBACK SAVEPOINT MERGE GRANT REVOKE PREPARE EXECUTE PRAGMA VACUUM ANALYZE ATTACH USE CHECKPOINT COMMENT");
  private static final List<String> EXPLAIN_FLAGS =
      List.of("ANALYZE", "REFUSED", "PASSES", "COSTS");

  private final Tokens tokens;
  private final Nesting nesting;
  private final Cursor in;
  private final QueryParser queries;

  /** Reads and measures the tokens, which takes no recursion. */
  public SqlParser(StatementText source, Cancellation cancellation) {
    tokens = new Tokens(source, cancellation);
    nesting = Nesting.of(tokens);
    in = tokens.cursor();
    queries = new QueryParser(tokens);
  }

  public Nesting nesting() {
    return nesting;
  }

  /**
   * Parses exactly one statement, which may end in a semicolon. Call it once.
   *
   * @throws SqlException with a position, if the text is malformed or uses what is not supported
   */
  public ParsedStatement parse() {
    StatementNode root = statement();
    in.expectEnd();
    return new ParsedStatement(tokens.source(), root, tokens.parameterCount(), nesting);
  }

  public static ParsedStatement parse(StatementText source, Cancellation cancellation) {
    return new SqlParser(source, cancellation).parse();
  }

  public static ParsedStatement parse(StatementText source) {
    return parse(source, new Cancellation());
  }

  private StatementNode statement() {
    if (in.seesQuery()) {
      return new StatementNode.Select(queries.query(in));
    }
    Lexeme verb = in.peek();
    if (UNSUPPORTED_STATEMENTS.contains(verb.key())) {
      throw in.unsupported(verb.key());
    }
    if (!STATEMENTS.contains(verb.key()) && !verb.is("DESC")) {
      String hint = Suggestions.didYouMean(verb.text(), STATEMENTS);
      throw hint.isEmpty()
          ? in.expected("a statement")
          : in.error(ErrorCode.SYNTAX, "syntax error at \"" + verb.text() + "\"" + hint);
    }
    in.take();
    return switch (verb.key()) {
      case "CREATE" -> new DefinitionParser(queries, in).create();
      case "DROP" -> new DefinitionParser(queries, in).drop();
      case "INSERT" -> insert();
      case "UPDATE" -> update();
      case "DELETE" -> delete();
      case "TRUNCATE" -> truncate();
      case "COPY" -> copy();
      case "EXPORT" -> new StatementNode.Export(databasePath());
      case "IMPORT" -> new StatementNode.Import(databasePath());
      case "EXPLAIN" -> explain();
      case "SET" -> set();
      case "RESET" -> new StatementNode.SetSetting(settingName(), null);
      case "SHOW" -> new StatementNode.Show(settingName());
      case "CALL" -> call();
      case "DESCRIBE", "DESC" ->
          in.seesQuery()
              ? new StatementNode.DescribeQuery(queries.query(in))
              : new StatementNode.DescribeTable(in.tableName());
      default -> throw in.expected("\"(\"");
    };
  }

  private StatementNode insert() {
    in.refuse("OR", "REPLACE");
    in.refuse("OR", "IGNORE");
    in.expect("INTO");
    Identifier table = in.tableName();
    List<Identifier> columns = in.optionalNames();
    in.refuse("BY", "NAME");
    QueryNode rows = queries.query(in.until(rest -> rest.sees("ON", "CONFLICT")));
    in.refuse("ON", "CONFLICT");
    return new StatementNode.Insert(table, columns, rows);
  }

  private StatementNode update() {
    Identifier table = in.tableName();
    String alias = alias(table);
    in.expect("SET");
    List<StatementNode.Assignment> assignments = in.list(this::assignment);
    if (in.sees("FROM")) {
      throw in.unsupported("UPDATE with FROM");
    }
    return new StatementNode.Update(table, alias, assignments, where());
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
    return new StatementNode.Assignment(columns, queries.expression(value));
  }

  private StatementNode delete() {
    in.expect("FROM");
    Identifier table = in.tableName();
    String alias = alias(table);
    if (in.sees("USING")) {
      throw in.unsupported("DELETE with USING");
    }
    return new StatementNode.Delete(table, alias, where());
  }

  private StatementNode truncate() {
    in.accept("TABLE");
    Identifier table = in.tableName();
    return new StatementNode.Delete(table, table.text(), null);
  }

  /** Without AS, a stray word would silently become an alias and empty the table. */
  private String alias(Identifier table) {
    boolean bare =
        in.seesName()
            && !in.sees("SET")
            && (in.peek(1).is("SET") || in.peek(1).is("WHERE") || in.peek(1).is("USING"));
    return (bare || in.accept("AS") ? in.name() : table).text();
  }

  private @Nullable ExprNode where() {
    return in.accept("WHERE") ? queries.expression(in) : null;
  }

  private StatementNode copy() {
    if (in.sees("(")) {
      QueryNode query = queries.query(in.group());
      in.expect("TO");
      return new StatementNode.CopyTo(query, path(), copyOptions());
    }
    Identifier table = in.tableName();
    List<Identifier> columns = in.optionalNames();
    if (in.accept("TO")) {
      FromNode source = new FromNode.Named(table.text(), true, table.at());
      QueryNode rows =
          columns.isEmpty() ? QueryNode.Select.allOf(source) : QueryNode.Select.of(columns, source);
      return new StatementNode.CopyTo(rows, path(), copyOptions());
    }
    if (!in.accept("FROM")) {
      throw in.expected("FROM or TO");
    }
    return new StatementNode.CopyFrom(table, columns, path(), copyOptions());
  }

  private ExprNode path() {
    in.refuse("STDIN");
    in.refuse("STDOUT");
    if (in.peek().kind() != Lexeme.Kind.STRING && in.peek().kind() != Lexeme.Kind.PARAMETER) {
      throw in.expected("a path in single quotes");
    }
    return (ExprNode) Objects.requireNonNull(queries.operands().read(in));
  }

  private ExprNode databasePath() {
    in.expect("DATABASE");
    ExprNode path = path();
    // DuckDB has to be asked for the format that is the only one here.
    if (in.accept("(", "FORMAT")) {
      if (!in.peek().text().equalsIgnoreCase("parquet")) {
        throw in.expected("PARQUET");
      }
      in.take();
      in.expect(")");
    }
    return path;
  }

  private Map<String, String> copyOptions() {
    Map<String, String> options = new LinkedHashMap<>();
    in.accept("WITH");
    if (in.sees("(")) {
      Options.readInto(options, in.group());
    } else {
      Options.readBareInto(options, in);
    }
    return options;
  }

  private StatementNode explain() {
    Set<String> options = new HashSet<>();
    if (in.sees("(") && !in.seesQuery()) {
      Cursor list = in.group();
      do {
        explainOption(list, options);
      } while (list.accept(","));
      list.expectEnd();
    } else {
      while (EXPLAIN_FLAGS.contains(in.peek().key())) {
        options.add(in.take().key());
      }
    }
    if (in.sees("EXPLAIN")) {
      throw in.unexpected();
    }
    int at = in.offset();
    return new StatementNode.Explain(statement(), options, at);
  }

  private static void explainOption(Cursor list, Set<String> options) {
    if (list.accept("FORMAT")) {
      chooseOne(list, options, "TEXT", List.of("JSON", "SQL"));
    } else if (list.accept("DIALECT")) {
      chooseOne(list, options, "DEFAULT", List.of("SPARK"));
    } else if (EXPLAIN_FLAGS.contains(list.peek().key())) {
      String option = list.take().key();
      if (list.accept("TRUE")
          || list.accept("ON")
          || !(list.accept("FALSE") || list.accept("OFF"))) {
        options.add(option);
      } else {
        options.remove(option);
      }
    } else {
      throw list.expected("FORMAT, DIALECT, " + String.join(", ", EXPLAIN_FLAGS));
    }
  }

  /** Reads one of several values. Each is an option of its own name, except the default. */
  private static void chooseOne(
      Cursor list, Set<String> options, String byDefault, List<String> others) {
    String value = list.peek().text().toUpperCase(Locale.ROOT);
    if (!value.equals(byDefault) && !others.contains(value)) {
      throw list.expected(String.join(", ", others) + " or " + byDefault);
    }
    list.take();
    others.forEach(options::remove);
    if (!value.equals(byDefault)) {
      options.add(value);
    }
  }

  private StatementNode set() {
    if (in.peek(1).isWordOrName() && !in.peek(1).is("TO")) {
      in.accept("SESSION");
    }
    String name = in.name().lowerCase();
    if (!in.accept("=") && !in.accept("TO")) {
      throw in.expected("\"=\" or TO");
    }
    return new StatementNode.SetSetting(name, in.accept("DEFAULT") ? null : Options.value(in));
  }

  private String settingName() {
    return in.accept("ALL") ? "all" : in.name().lowerCase();
  }

  private StatementNode call() {
    String name = in.name().lowerCase();
    List<ExprNode> positional = new ArrayList<>();
    Map<String, ExprNode> named = new LinkedHashMap<>();
    Cursor arguments = in.group();
    while (!arguments.atEnd()) {
      if (arguments.seesName() && List.of("=", ":=", "=>").contains(arguments.peek(1).key())) {
        if (named.containsKey(arguments.peek().text().toLowerCase(Locale.ROOT))) {
          throw arguments.error(ErrorCode.DUPLICATE_NAME, "this argument is given twice");
        }
        String argument = arguments.name().lowerCase();
        arguments.take();
        named.put(argument, queries.expression(arguments.until(",")));
      } else {
        positional.add(queries.expression(arguments.until(",")));
      }
      arguments.accept(",");
    }
    return new StatementNode.CallProcedure(name, positional, named);
  }
}
