package dev.dovetail.sql.parse;

import dev.dovetail.core.error.ErrorCode;
import dev.dovetail.core.expr.Literal;
import dev.dovetail.core.type.SqlType;
import dev.dovetail.sql.parse.ast.Alteration;
import dev.dovetail.sql.parse.ast.ExprNode;
import dev.dovetail.sql.parse.ast.FromNode;
import dev.dovetail.sql.parse.ast.OrderItem;
import dev.dovetail.sql.parse.ast.QueryNode;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.BiConsumer;
import net.sf.jsqlparser.parser.CCJSqlParser;
import org.jspecify.annotations.Nullable;

/**
 * Parses the queries and expressions of one statement. Each passes three stages: {@link Respeller},
 * JSqlParser's {@link Grammar}, and translation of its tree into ours.
 */
final class QueryParser {
  /** The clauses that end a query. JSqlParser would give them to the last branch of a UNION. */
  record Ending(
      List<OrderItem> order,
      @Nullable ExprNode limit,
      @Nullable ExprNode offset,
      boolean withTies) {
    static final Ending NONE = new Ending(List.of(), null, null, false);
  }

  private static final Set<String> SORT_KEY_ENDS = Keywords.words(", ASC DESC LIMIT OFFSET FETCH");

  private final Tokens tokens;
  private final Operands operands;
  private final WindowClauses windows;
  private @Nullable Grammar grammar;

  QueryParser(Tokens tokens) {
    this.tokens = tokens;
    operands = new Operands(this, tokens);
    windows = new WindowClauses(this);
  }

  Operands operands() {
    return operands;
  }

  WindowClauses windows() {
    return windows;
  }

  /** Parses all that remains as a query. */
  QueryNode query(Cursor in) {
    if (!in.seesQuery()) {
      throw ChangeParser.startsChange(in)
          ? in.unsupported("a change inside a query", "run it as a statement of its own")
          : in.expected("a query");
    }
    int at = in.offset();
    if (in.sees("VALUES") && isOnlyRows(in.copy())) {
      return values(in);
    }
    Cursor whole = in.copy();
    return parse(
        in.until("ORDER", "LIMIT", "OFFSET", "FETCH"),
        (respeller, body) -> {
          respeller.allowTrailingCommas(whole);
          respeller.respellQuery(body);
        },
        in,
        at);
  }

  /** Parses all that remains as what follows FROM. */
  FromNode sources(Cursor in) {
    if (in.atEnd()) {
      throw in.expected("a table");
    }
    Cursor sources = in.until(_ -> false);
    if (parse(sources, Respeller::respellSources, in, sources.offset())
            instanceof QueryNode.Select select
        && select.from() != null
        && select.where() == null
        && select.having() == null
        && select.qualify() == null
        && select.groupBy().isEmpty()) {
      return select.from();
    }
    throw in.error(ErrorCode.SYNTAX, "expected only a table here; put a query in parentheses");
  }

  private QueryNode parse(
      Cursor body, BiConsumer<Respeller, Cursor> respelling, Cursor in, int at) {
    Spelling spelling = new Spelling(tokens);
    Respeller respeller = new Respeller(this, spelling);
    respelling.accept(respeller, body);
    var tree = grammar().parse(spelling, body.index(), CCJSqlParser::Select);
    QueryNode query = new QueryTranslator(spelling, respeller).translate(tree, ending(in), at);
    spelling.checkAllRead();
    return query;
  }

  /** Parses all that remains as a query, once the words that it lacks are put around it. */
  QueryNode completedQuery(List<String> before, Cursor in, List<String> after) {
    Tokens completed = tokens.excerpt(before, in.until(_ -> false), after);
    return new QueryParser(completed).query(completed.cursor());
  }

  /** Parses all that remains as an expression that is to be stored. */
  Alteration.Written written(Cursor in) {
    for (int ahead = 0; in.peek(ahead).kind() != Lexeme.Kind.END; ahead++) {
      if (in.peek(ahead).kind() == Lexeme.Kind.PARAMETER) {
        throw tokens.unsupported("a parameter in a table's definition", in.peek(ahead));
      }
    }
    String sql = in.remainingText();
    return new Alteration.Written(expression(in), sql);
  }

  /** Parses all that remains as an expression. */
  ExprNode expression(Cursor in) {
    if (in.atEnd()) {
      throw in.expected("an expression");
    }
    if (in.sees("DEFAULT") && in.peek(1).kind() == Lexeme.Kind.END) {
      return new ExprNode.Default(in.take().start());
    }
    Spelling spelling = new Spelling(tokens);
    new Respeller(this, spelling).respell(in);
    // A lone constant is what a long INSERT is made of.
    if (spelling.soleMeaning() instanceof ExprNode operand) {
      return operand;
    }
    var tree = grammar().parse(spelling, in.index(), CCJSqlParser::Expression);
    ExprNode expression = new ExpressionTranslator(spelling).translate(tree);
    spelling.checkAllRead();
    return expression;
  }

  /** Parses all that remains as expressions with commas between them. The list may be changed. */
  List<ExprNode> expressions(Cursor in) {
    return in.wholeList(item -> expression(item.until(",")));
  }

  QueryNode values(Cursor in) {
    int at = in.take().start();
    List<List<ExprNode>> rows = new ArrayList<>();
    do {
      rows.add(expressions(in.group()));
    } while (in.accept(","));
    boolean ends = in.atEnd() || in.sees("UNION") || in.sees("INTERSECT") || in.sees("EXCEPT");
    if (!ends) {
      throw in.unexpected();
    }
    return new QueryNode.Rows(rows, at);
  }

  private static boolean isOnlyRows(Cursor values) {
    values.take();
    values.until(rest -> !rest.sees("(") && !rest.sees(","));
    return values.atEnd();
  }

  List<OrderItem> optionalOrderBy(Cursor in) {
    if (!in.accept("ORDER")) {
      return List.of();
    }
    in.expect("BY");
    if (in.sees("ALL")) {
      throw in.unsupported("ORDER BY ALL in a window or an aggregate");
    }
    return in.list(this::orderItem);
  }

  OrderItem orderItem(Cursor in) {
    ExprNode key = expression(in.until(QueryParser::endsSortKey));
    boolean descending = !in.accept("ASC") && in.accept("DESC");
    boolean nullsFirst = in.accept("NULLS", "FIRST") || (!in.accept("NULLS", "LAST") && descending);
    return new OrderItem(key, descending, nullsFirst);
  }

  private static boolean endsSortKey(Cursor in) {
    return SORT_KEY_ENDS.contains(in.peek().key())
        || in.sees("NULLS", "FIRST")
        || in.sees("NULLS", "LAST");
  }

  private Ending ending(Cursor in) {
    List<OrderItem> order = in.sees("ORDER", "BY", "ALL") ? orderByAll(in) : optionalOrderBy(in);
    boolean withTies = false;
    ExprNode limit = null;
    ExprNode offset = null;
    while (!in.atEnd()) {
      int at = in.offset();
      if (limit == null && in.accept("LIMIT")) {
        limit =
            in.accept("ALL")
                ? new ExprNode.Constant(Literal.nullOf(SqlType.NULL), at)
                : expression(in.until(QueryParser::endsLimit));
        if (in.sees("%") || in.sees("PERCENT") || in.sees(",")) {
          throw in.unsupported(in.sees(",") ? "LIMIT with a comma" : "PERCENT");
        }
      } else if (offset == null && in.accept("OFFSET")) {
        offset = expression(in.until("LIMIT", "FETCH", "ROW", "ROWS"));
        acceptRows(in);
      } else if (limit == null && (in.accept("FETCH", "FIRST") || in.accept("FETCH", "NEXT"))) {
        Cursor count = in.until("ROW", "ROWS", "PERCENT");
        limit = count.atEnd() ? new ExprNode.Constant(Literal.integer(1), at) : expression(count);
        in.refuse("PERCENT");
        acceptRows(in);
        withTies = in.accept("WITH", "TIES");
        if (!withTies) {
          in.expect("ONLY");
        }
      } else {
        throw in.unexpected();
      }
    }
    return new Ending(order, limit, offset, withTies);
  }

  /** The syntax is DuckDB's, and so is the rule that NULLs come last in either direction. */
  private static List<OrderItem> orderByAll(Cursor in) {
    in.expect("ORDER", "BY");
    ExprNode all = new ExprNode.Star("", in.take().start());
    boolean descending = !in.accept("ASC") && in.accept("DESC");
    return List.of(
        new OrderItem(all, descending, !in.accept("NULLS", "LAST") && in.accept("NULLS", "FIRST")));
  }

  private static boolean endsLimit(Cursor in) {
    return in.sees("OFFSET")
        || in.sees("PERCENT")
        || in.sees(",")
        || in.sees("%", "OFFSET")
        || (in.sees("%") && in.peek(1).kind() == Lexeme.Kind.END);
  }

  private static void acceptRows(Cursor in) {
    if (!in.accept("ROWS")) {
      in.accept("ROW");
    }
  }

  /** Made on demand, because loading JSqlParser is slow and many statements need none of it. */
  private Grammar grammar() {
    if (grammar == null) {
      grammar = new Grammar(tokens.cancellation());
    }
    return grammar;
  }
}
