package dev.dovetail.sql.parse;

import dev.dovetail.sql.parse.ast.ExprNode;
import dev.dovetail.sql.parse.ast.FromNode;
import dev.dovetail.sql.parse.ast.Identifier;
import dev.dovetail.sql.parse.ast.QueryNode;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/**
 * Reads PIVOT and UNPIVOT, both after a source and as DuckDB's statements, and SUMMARIZE. None of
 * the three words is reserved, so each is recognised by what follows it.
 */
final class ReshapingParser {
  private static final Set<String> AFTER_SOURCE = Keywords.words("ON USING GROUP");
  private static final Set<String> SET_OPERATORS = Keywords.words("UNION INTERSECT EXCEPT");

  private final QueryParser parser;

  ReshapingParser(QueryParser parser) {
    this.parser = parser;
  }

  /** In parentheses, {@code (pivot + 1)} is an expression and {@code (pivot p JOIN ...)} a join. */
  static boolean startsStatement(Cursor at) {
    boolean summary = at.sees("SUMMARIZE");
    if (!summary && !at.sees("PIVOT") && !at.sees("UNPIVOT")) {
      return false;
    }
    Cursor in = at.copy();
    in.take();
    if (at.index() == 0 || (summary && in.seesQuery() && !in.sees("("))) {
      return true;
    }
    if (summary) {
      return !in.sees("ISNULL")
          && !in.sees("NOTNULL")
          && (in.sees("(")
              ? in.seesQuery() && isAlone(at)
              : skipSource(in) && (in.atEnd() || in.sees(")")));
    }
    if (!skipSource(in)) {
      return false;
    }
    in.accept("AS");
    if (in.seesName()) {
      skipSource(in);
    }
    return AFTER_SOURCE.contains(in.peek().key());
  }

  /**
   * Whether the word cannot be a function's name, as it can after a parenthesis of an expression.
   */
  private static boolean isAlone(Cursor at) {
    return !at.peek(-1).is("(") || (at.index() > 1 && at.peek(-2).is("FROM"));
  }

  /** Skips a name, a path, a call or parentheses, and tells whether there was one. */
  private static boolean skipSource(Cursor in) {
    int start = in.index();
    while (in.seesName() || in.peek().kind() == Lexeme.Kind.STRING) {
      in.take();
      if (!in.accept(".")) {
        break;
      }
    }
    if (in.sees("(")) {
      in.group();
    }
    return in.index() > start;
  }

  static boolean startsSuffix(Cursor in) {
    return in.sees("PIVOT", "(")
        || in.sees("UNPIVOT", "(")
        || (in.sees("UNPIVOT") && in.peek(2).is("NULLS"));
  }

  /** Reads a statement up to a set operator. Its ORDER BY and LIMIT are those of any query. */
  QueryNode statement(Cursor whole) {
    Lexeme verb = whole.take();
    int at = verb.start();
    if (verb.is("SUMMARIZE")) {
      FromNode source =
          whole.seesQuery()
              ? new FromNode.Derived(parser.query(whole), false, at)
              : parser.sources(whole);
      return QueryNode.Select.allOf(new FromNode.Summarized(source, at));
    }
    Cursor in = whole.until(rest -> SET_OPERATORS.contains(rest.peek().key()));
    FromNode source = parser.sources(in.until(rest -> AFTER_SOURCE.contains(rest.peek().key())));
    FromNode reshaped =
        verb.is("PIVOT") ? pivotStatement(in, source, at) : unpivotStatement(in, source, at);
    in.expectEnd();
    return QueryNode.Select.allOf(reshaped);
  }

  private FromNode pivotStatement(Cursor in, FromNode source, int at) {
    if (in.atEnd()) {
      throw in.expected("ON");
    }
    List<FromNode.PivotKey> keys =
        in.accept("ON") ? in.until("USING", "GROUP").wholeList(this::key) : List.of();
    ExprNode count = new ExprNode.FunctionCall("count", List.of(new ExprNode.Star("", at)), at);
    List<FromNode.Labelled> aggregates =
        in.accept("USING")
            ? in.until(rest -> rest.sees("GROUP", "BY")).wholeList(this::labelled)
            : List.of(new FromNode.Labelled(count, "count(*)", null));
    return new FromNode.Pivoted(source, keys, aggregates, groups(in), at);
  }

  private FromNode unpivotStatement(Cursor in, FromNode source, int at) {
    in.expect("ON");
    Cursor on = in.until("INTO");
    boolean allOthers = on.sees("*") || on.sees("COLUMNS", "(");
    List<FromNode.Labelled> columns =
        allOthers ? excluded(on.accept("COLUMNS") ? on.group() : on) : on.list(this::labelled);
    on.expectEnd();
    if (!in.accept("INTO")) {
      return new FromNode.Unpivoted(
          source, columns, allOthers, "name", List.of("value"), false, at);
    }
    in.expect("NAME");
    String name = in.name().text();
    if (!in.accept("VALUES")) {
      in.expect("VALUE");
    }
    List<String> values = (in.sees("(") ? in.group() : in).wholeList(each -> each.name().text());
    return new FromNode.Unpivoted(source, columns, allOthers, name, values, false, at);
  }

  private List<FromNode.Labelled> excluded(Cursor in) {
    if (!in.accept("*")) {
      throw in.unsupported("COLUMNS with a pattern");
    }
    List<FromNode.Labelled> columns =
        in.accept("EXCLUDE")
            ? (in.sees("(") ? in.group() : in).wholeList(this::labelled)
            : List.of();
    in.expectEnd();
    return columns;
  }

  /** Reads {@code PIVOT (...)} or {@code UNPIVOT (...)}. */
  SourceSuffix suffix(Cursor whole) {
    int at = whole.offset();
    if (whole.accept("PIVOT")) {
      Cursor in = whole.group();
      List<FromNode.Labelled> aggregates = in.until("FOR").wholeList(this::labelled);
      in.expect("FOR");
      Cursor listed = in.until("GROUP");
      List<FromNode.PivotKey> keys = new ArrayList<>();
      do {
        keys.add(key(listed));
      } while (!listed.atEnd());
      List<Identifier> groups = groups(in);
      in.expectEnd();
      return source -> new FromNode.Pivoted(source, keys, aggregates, groups, at);
    }
    whole.expect("UNPIVOT");
    boolean keepsNulls = !whole.accept("EXCLUDE", "NULLS") && whole.accept("INCLUDE", "NULLS");
    Cursor in = whole.group();
    List<String> values =
        in.sees("(") ? in.group().wholeList(each -> each.name().text()) : List.of(in.name().text());
    in.expect("FOR");
    String name = in.name().text();
    in.expect("IN");
    List<FromNode.Labelled> columns = in.group().wholeList(this::labelled);
    in.expectEnd();
    return source -> new FromNode.Unpivoted(source, columns, false, name, values, keepsNulls, at);
  }

  private FromNode.PivotKey key(Cursor in) {
    ExprNode key = parser.expression(in.until("IN", ","));
    if (!in.accept("IN")) {
      return new FromNode.PivotKey(key, List.of(), null);
    }
    if (in.sees("(") && in.seesQuery()) {
      return new FromNode.PivotKey(key, List.of(), parser.query(in.group()));
    }
    return new FromNode.PivotKey(key, in.group().wholeList(this::labelled), null);
  }

  private static List<Identifier> groups(Cursor in) {
    return in.accept("GROUP", "BY") ? in.list(Cursor::name) : List.of();
  }

  private FromNode.Labelled labelled(Cursor list) {
    Cursor in = list.until(",");
    int start = in.index();
    Cursor written =
        in.until(rest -> rest.sees("AS") || (rest.index() > start && isBareAlias(rest)));
    String text = written.remainingText();
    ExprNode value = parser.expression(written);
    String alias = null;
    if (in.accept("AS") || !in.atEnd()) {
      alias =
          in.peek().kind() == Lexeme.Kind.STRING || in.peek().kind() == Lexeme.Kind.NUMBER
              ? in.take().text()
              : in.name().text();
    }
    in.expectEnd();
    return new FromNode.Labelled(value, text, alias);
  }

  /** A last name after a call or a constant, as in {@code sum(x) total}. */
  private static boolean isBareAlias(Cursor in) {
    Lexeme before = in.peek(-1);
    return in.seesName()
        && in.peek(1).kind() == Lexeme.Kind.END
        && (before.is(")")
            || before.kind() == Lexeme.Kind.STRING
            || before.kind() == Lexeme.Kind.NUMBER);
  }
}
