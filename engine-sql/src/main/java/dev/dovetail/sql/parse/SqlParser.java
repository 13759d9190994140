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
          "TRUNCATE",
          "ALTER",
          "BEGIN",
          "COMMIT",
          "ROLLBACK",
          "ANALYZE");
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

  /**
   * Initializes the library classes that take longest, for a new process to call on a spare core.
   * It initializes none of ours that another thread could be waiting in.
   */
  public static void preload() {
    Grammar.preload();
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
    return new ParsedStatement(
        tokens.source(), root, tokens.parameterCount(), nesting, tokens.schemas());
  }

  public static ParsedStatement parse(StatementText source, Cancellation cancellation) {
    return new SqlParser(source, cancellation).parse();
  }

  public static ParsedStatement parse(StatementText source) {
    return parse(source, new Cancellation());
  }

  /** Parses text that is one expression, such as a stored default. */
  public static ExprNode expression(StatementText source, Cancellation cancellation) {
    SqlParser parser = new SqlParser(source, cancellation);
    return parser.queries.expression(parser.in);
  }

  /** Parses text that is one name, perhaps with its schema, as the argument of nextval is. */
  public static String name(String text) {
    Cursor name = new Tokens(StatementText.of(text), new Cancellation()).cursor();
    Identifier last = name.tableName();
    name.expectEnd();
    return last.text();
  }

  private StatementNode statement() {
    if (ChangeParser.startsChange(in)) {
      return new ChangeParser(queries, in).parse();
    }
    StatementNode ofScript = new ScriptStatements(in).parse();
    if (ofScript != null) {
      return ofScript;
    }
    if (in.seesQuery()) {
      return new StatementNode.Select(queries.query(in));
    }
    Lexeme verb = in.peek();
    in.refuse("SHOW", "CREATE");
    if (Alternatives.isStatement(verb.key())) {
      throw in.unsupported(verb.key());
    }
    if (!STATEMENTS.contains(verb.key()) && !verb.is("DESC")) {
      String hint = Suggestions.ifMistyped(verb.text(), STATEMENTS);
      throw hint.isEmpty()
          ? in.expected("a statement")
          : in.error(ErrorCode.SYNTAX, "syntax error at \"" + verb.text() + "\"" + hint);
    }
    in.take();
    return switch (verb.key()) {
      case "CREATE" -> new DefinitionParser(queries, in).create();
      case "DROP" -> new DefinitionParser(queries, in).drop();
      case "ALTER" -> new AlterParser(queries, in).alter();
      case "COPY" -> copy();
      case "EXPORT" -> new StatementNode.Export(databasePath());
      case "IMPORT" -> new StatementNode.Import(databasePath());
      case "EXPLAIN" -> explain();
      case "SET" -> set();
      case "RESET" -> new StatementNode.SetSetting(settingName(), null);
      case "SHOW" -> new StatementNode.Show(settingName());
      case "CALL" -> call();
      case "DESCRIBE", "DESC" -> describe();
      default -> throw in.expected("\"(\"");
    };
  }

  private StatementNode describe() {
    if (in.seesQuery()) {
      return new StatementNode.DescribeQuery(queries.query(in));
    }
    return in.peek().kind() == Lexeme.Kind.STRING
        ? new StatementNode.DescribeQuery(QueryNode.Select.allOf(queries.sources(in)))
        : new StatementNode.DescribeTable(in.tableName());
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
    if (in.sees("STDIN")) {
      throw in.unsupported("STDIN", "name a file, or have pg_dump write --inserts");
    }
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
