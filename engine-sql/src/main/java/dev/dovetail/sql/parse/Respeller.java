package dev.dovetail.sql.parse;

import dev.dovetail.core.plan.JoinKind;
import dev.dovetail.sql.parse.PredicateBrackets.Precedence;
import dev.dovetail.sql.parse.ast.ExprNode;
import dev.dovetail.sql.parse.ast.FromNode;
import dev.dovetail.sql.parse.ast.OrderItem;
import dev.dovetail.sql.parse.ast.QueryNode;
import dev.dovetail.sql.parse.ast.QueryNode.SetOperator;
import dev.dovetail.sql.parse.ast.WindowNode;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The step in front of JSqlParser, which accepts dozens of dialects and silently misreads parts of
 * ours. It is therefore shown only a {@link Spelling}:
 *
 * <pre>
 * SELECT "a.b", - - 1.10 * year FROM t ANTI JOIN u ON x > y IS TRUE
 * SELECT n1   , + n4     * n6   FROM n8 JOIN n10  ON (n12 > n14) IS TRUE
 * </pre>
 *
 * <p>No keyword reaches it unless it is listed here, so no clause can be parsed and then ignored.
 * Subqueries are parsed on their own, which keeps its recursion and its lookahead short.
 */
final class Respeller {
  /** The meaning of a query's placeholder, which is spelled {@code SELECT n7}. */
  record ParsedQuery(QueryNode query, boolean lateral) {}

  /** The meaning of the placeholder for {@code ANY (query)} or {@code ALL (query)}. */
  record Quantifier(QueryNode query, boolean all) {}

  /** The parts of one SELECT that JSqlParser is not shown. */
  static final class SelectOptions {
    boolean distinct;
    List<ExprNode> distinctOn = List.of();
    @Nullable ExprNode top;
    boolean topWithTies;
    @Nullable SourceSuffix sample;
    final Map<String, WindowNode> windows = new HashMap<>();
  }

  private static final Set<String> JOIN_WORDS =
      Keywords.words("JOIN NATURAL CROSS INNER LEFT RIGHT FULL");

  private static final Set<String> CLAUSE_WORDS =
      Keywords.words("SELECT WHERE GROUP HAVING UNION INTERSECT EXCEPT");

  private static final Set<String> AFTER_LISTS =
      Keywords.words("FROM WHERE GROUP HAVING UNION INTERSECT EXCEPT ORDER LIMIT");

  private final QueryParser parser;
  private final Spelling out;
  private final List<SelectOptions> selects = new ArrayList<>();
  private final List<SetOperator> setOperators = new ArrayList<>();
  private final Set<Integer> trailingCommas = new HashSet<>();
  private PredicateBrackets predicates;

  /** Whether an operand has just ended, so that a name is an alias and a minus is binary. */
  private boolean afterOperand;

  private boolean betweenAwaitsAnd;

  /** Whether a query has begun and its SELECT has not, so that FROM or PIVOT may take its place. */
  private boolean awaitsSelect;

  Respeller(QueryParser parser, Spelling out) {
    this.parser = parser;
    this.out = out;
    predicates = new PredicateBrackets(out);
  }

  /** The options of each SELECT met so far, leaving out those of subqueries. */
  List<SelectOptions> selects() {
    return selects;
  }

  /** The set operators between those SELECTs. JSqlParser is not shown BY NAME. */
  List<SetOperator> setOperators() {
    return setOperators;
  }

  void respellQuery(Cursor in) {
    awaitsSelect = true;
    respell(in);
  }

  /** As in DuckDB, a comma may follow the last item of one of this query's clauses. */
  void allowTrailingCommas(Cursor query) {
    query.until(",");
    while (query.accept(",")) {
      // In "SELECT id, order FROM t", the keyword is meant as a name, and the error should say so.
      if (query.atEnd()
          || (AFTER_LISTS.contains(query.peek().key()) && !endsAlias(query.peek(1)))) {
        trailingCommas.add(query.index() - 1);
      }
      query.until(",");
    }
  }

  /** Spells {@code SELECT * FROM} before the sources. */
  void respellSources(Cursor in) {
    selectAll(in);
    out.keyword("FROM", in.index());
    respell(in);
  }

  /** Respells one level of nesting. */
  void respell(Cursor in) {
    PredicateBrackets outerPredicates = predicates;
    boolean outerBetween = betweenAwaitsAnd;
    predicates = new PredicateBrackets(out);
    betweenAwaitsAnd = false;
    afterOperand = false;
    boolean empty = in.atEnd();
    while (!in.atEnd()) {
      if (awaitsSelect && (in.sees("FROM") || in.seesTableQuery())) {
        fromFirst(in);
      } else if (awaitsSelect && ReshapingParser.startsStatement(in)) {
        int first = in.index();
        out.keyword("SELECT", first);
        out.placeholder(
            new ParsedQuery(new ReshapingParser(parser).statement(in), false), first, first);
        afterOperand = true;
      } else if (afterOperand && trailingCommas.contains(in.index())) {
        in.take();
      } else if (afterOperand) {
        continuation(in);
      } else {
        operand(in);
      }
    }
    if (!afterOperand && !empty) {
      throw in.unexpected();
    }
    predicates.end();
    predicates = outerPredicates;
    betweenAwaitsAnd = outerBetween;
    afterOperand = true;
  }

  /** Reads what may stand where an operand is due. */
  private void operand(Cursor in) {
    int first = in.index();
    switch (in.peek().key()) {
      case "SELECT" -> select(in);
      case "WITH" -> {
        separator(in);
        if (in.sees("RECURSIVE") && in.peek(1).isWordOrName() && !in.peek(1).is("AS")) {
          separator(in);
        }
      }
      case "+", "-" -> signs(in);
      case "~" -> foreignOperator(in, ValueOperator.COMPLEMENT);
      case "NOT" -> {
        predicates.not();
        operator(in);
      }
      case "(" -> parentheses(in);
      case "CASE" -> choice(in);
      case "LATERAL" -> {
        in.take();
        if (in.seesQuery()) {
          subquery(in, true);
        } else if (!in.seesName() || !in.peek(1).is("(")) {
          // A table function is lateral with or without the word.
          throw in.expected("a query in parentheses, or a table function");
        }
      }
      default -> {
        Object meaning;
        if (in.sees("VALUES", "(")) {
          out.keyword("SELECT", first);
          meaning = new ParsedQuery(parser.values(in), false);
        } else {
          meaning = parser.operands().read(in);
          if (meaning instanceof ExprNode.Star star && StarChanges.follow(in)) {
            meaning = new QueryNode.Item(star, "*", StarChanges.read(in, parser));
          }
        }
        if (meaning == null) {
          call(in);
        } else {
          out.placeholder(meaning, first, in.index() - 1);
        }
        afterOperand = true;
      }
    }
  }

  /** Reads what may follow an operand. */
  private void continuation(Cursor in) {
    switch (in.peek().key()) {
      case "+", "-", "*", "/", "%", "||" -> {
        copy(in);
        afterOperand = false;
      }
      case "::" -> {
        copy(in);
        int first = in.index();
        out.placeholder(TypeNames.readTarget(in), first, in.index() - 1);
      }
      case "=", "<>", "<", "<=", ">", ">=" -> {
        predicates.operator(Precedence.COMPARISON, false);
        operator(in);
      }
      case "IS", "ISNULL", "NOTNULL" -> is(in);
      case "NOT", "IN", "BETWEEN", "LIKE", "ILIKE" -> membership(in);
      case "AND" -> {
        if (betweenAwaitsAnd) {
          betweenAwaitsAnd = false;
          operator(in);
        } else {
          separator(in);
        }
      }
      case ",", "OR", "FROM", "WHERE", "HAVING", "ON" -> separator(in);
      case "GROUP" -> {
        separator(in);
        require(in, "BY");
        separator(in);
        if (in.sees("DISTINCT")) {
          throw in.unsupported("GROUP BY DISTINCT");
        }
        if (in.sees("ALL")) {
          int all = in.index();
          out.placeholder(new ExprNode.Star("", in.take().start()), all, all);
          afterOperand = true;
        }
      }
      case "USING" -> {
        in.refuse("USING", "KEY");
        if (!selects.isEmpty()
            && selects.getLast().sample == null
            && in.accept("USING", "SAMPLE")) {
          selects.getLast().sample = SampleParser.read(in, parser);
        } else {
          separator(in);
          require(in, "(");
        }
      }
      case "UNION", "INTERSECT", "EXCEPT" -> setOperator(in);
      case "AS" -> as(in);
      case "SELECT", "(", "VALUES" -> {
        // The body of a WITH follows its last definition; anywhere else JSqlParser will object.
        predicates.end();
        if (in.sees("VALUES") ? !in.sees("VALUES", "(") : in.sees("(") && !in.seesQuery()) {
          alias(in);
        } else {
          afterOperand = false;
        }
      }
      default -> {
        ValueOperator infix = ValueOperator.infix(in.peek().key());
        if (infix == null) {
          wordAfterOperand(in);
        } else {
          out.keyword("||", in.index());
          foreignOperator(in, infix);
        }
      }
    }
  }

  /** An operator that JSqlParser lacks is one more operand of {@code ||}: {@code a || n7 || b}. */
  private void foreignOperator(Cursor in, ValueOperator operator) {
    int index = in.index();
    in.take();
    out.placeholder(operator, index, index);
    out.keyword("||", index);
    afterOperand = false;
  }

  private void wordAfterOperand(Cursor in) {
    Lexeme word = in.peek();
    Lexeme next = in.peek(1);
    in.refuse("AT", "TIME", "ZONE");
    in.refuse("WITH", "ROLLUP");
    in.refuse("ANY", "JOIN");
    in.refuse("WITH", "ORDINALITY");
    in.refuse("START", "WITH");
    if (awaitsSelect && (word.is("SEARCH") || word.is("CYCLE"))) {
      throw in.unsupported(word.key());
    }
    if (JOIN_WORDS.contains(word.key())
        || in.sees("SEMI", "JOIN")
        || in.sees("ANTI", "JOIN")
        || (word.is("ASOF") && JOIN_WORDS.contains(next.key()))) {
      join(in);
    } else if (word.is("ESCAPE")
        && (next.kind() == Lexeme.Kind.STRING
            || next.kind() == Lexeme.Kind.PARAMETER
            || next.is("NULL"))) {
      copy(in);
      int first = in.index();
      out.quotedPlaceholder(Objects.requireNonNull(parser.operands().read(in)), first, first);
    } else if (word.is("QUALIFY") && !endsAlias(next)) {
      separator(in);
    } else if (word.is("TABLESAMPLE") && !endsAlias(next)) {
      in.take();
      suffix(in.index() - 1, SampleParser.read(in, parser));
    } else if (ReshapingParser.startsSuffix(in)) {
      suffix(in.index(), new ReshapingParser(parser).suffix(in));
    } else if (word.is("WINDOW") && in.peek(2).is("AS") && !selects.isEmpty()) {
      parser.windows().readDefinitions(in, selects.getLast().windows);
    } else if (Keywords.UNSUPPORTED.contains(word.key()) && !endsAlias(next)) {
      throw in.unexpected();
    } else {
      predicates.end();
      alias(in);
    }
  }

  /**
   * A word that is not reserved is an alias if this token follows it, whatever else it can mean.
   */
  private static boolean endsAlias(Lexeme next) {
    return next.kind() == Lexeme.Kind.END || next.is(",") || next.is("FROM");
  }

  /** What follows a source is spelled as a join with a made-up table, which can take an alias. */
  private void suffix(int first, SourceSuffix suffix) {
    predicates.end();
    out.keyword("JOIN", first).meaning = suffix;
    out.placeholder(null, first, first);
  }

  /** Spells {@code FROM t [SELECT list]} or {@code TABLE t} in the usual order. */
  private void fromFirst(Cursor in) {
    int from = in.index();
    in.take();
    Cursor sources = in.until(Respeller::endsLeadingClause);
    if (sources.atEnd()) {
      throw in.expected("a table");
    }
    if (in.sees("SELECT")) {
      select(in);
      respell(in.until(Respeller::endsLeadingClause));
    } else {
      selectAll(sources);
    }
    out.keyword("FROM", from);
    respell(sources);
  }

  private static boolean endsLeadingClause(Cursor in) {
    boolean afterOperator =
        in.peek(-1).kind() == Lexeme.Kind.SYMBOL
            ? !in.peek(-1).is(")") && !in.peek(-1).is("*")
            : in.peek(-1).is("SELECT") || in.peek(-1).is("FROM") || in.peek(-1).is("AS");
    return CLAUSE_WORDS.contains(in.peek().key())
        ? !in.peek(-1).is("WITHIN")
        : !afterOperator
            && ((in.sees("QUALIFY") && !endsAlias(in.peek(1)))
                || (in.sees("WINDOW") && in.peek(2).is("AS")));
  }

  private void selectAll(Cursor at) {
    awaitsSelect = false;
    selects.add(new SelectOptions());
    out.keyword("SELECT", at.index());
    out.placeholder(new ExprNode.Star("", at.offset()), at.index(), at.index());
  }

  private void select(Cursor in) {
    awaitsSelect = false;
    separator(in);
    SelectOptions options = new SelectOptions();
    selects.add(options);
    if (in.accept("DISTINCT", "ON")) {
      options.distinctOn = parser.expressions(in.group());
    } else {
      options.distinct = !in.accept("ALL") && in.accept("DISTINCT");
    }
    Lexeme count = in.peek(1);
    if (in.sees("TOP")
        && (count.kind() == Lexeme.Kind.NUMBER
            || count.kind() == Lexeme.Kind.PARAMETER
            || count.is("("))) {
      in.take();
      options.top =
          in.sees("(") ? parser.expression(in.group()) : (ExprNode) parser.operands().read(in);
      in.refuse("PERCENT");
      options.topWithTies = in.accept("WITH", "TIES");
    }
  }

  private void setOperator(Cursor in) {
    awaitsSelect = true;
    SetOperator operator = SetOperator.valueOf(in.peek().key());
    separator(in);
    if (!in.accept("DISTINCT") && in.sees("ALL")) {
      separator(in);
    }
    setOperators.add(
        operator == SetOperator.UNION && in.accept("BY", "NAME")
            ? SetOperator.UNION_BY_NAME
            : operator);
    in.refuse("BY", "NAME");
    if (!in.seesQuery() || in.sees("WITH")) {
      throw in.expected("a query");
    }
  }

  /** AS comes before an alias, or before the query of a common table expression. */
  private void as(Cursor in) {
    separator(in);
    // The optimizer decides what to materialize; the answer is the same either way.
    if (in.sees("MATERIALIZED", "(")) {
      in.take();
    } else {
      in.accept("NOT", "MATERIALIZED");
    }
    if (in.sees("(") && (in.seesQuery() || ChangeParser.startsChange(in.copy().group()))) {
      subquery(in, false);
    } else {
      alias(in);
    }
  }

  private void alias(Cursor in) {
    if (!in.seesName()) {
      throw in.unexpected();
    }
    int first = in.index();
    out.placeholder(in.name(), first, first);
    if (in.sees("(")) {
      parenthesized(in);
    }
    afterOperand = true;
  }

  /** JSqlParser allows one sign, so a run of them is reduced to one. */
  private void signs(Cursor in) {
    int first = in.index();
    boolean negative = false;
    while (in.sees("+") || in.sees("-")) {
      negative ^= in.take().is("-");
    }
    if (negative && in.peek().kind() == Lexeme.Kind.NUMBER && !in.peek(1).is("::")) {
      out.placeholder(Operands.number(in, true), first, in.index() - 1);
      afterOperand = true;
    } else {
      out.keyword(negative ? "-" : "+", first);
    }
  }

  private void is(Cursor in) {
    int first = in.index();
    boolean binary = in.sees("IS", "DISTINCT") || in.sees("IS", "NOT", "DISTINCT");
    predicates.operator(Precedence.IS, !binary);
    Lexeme word = in.take();
    out.keyword("IS", first);
    if (word.is("NOTNULL") || (word.is("IS") && in.accept("NOT"))) {
      out.keyword("NOT", first);
    }
    if (!word.is("IS")) {
      out.keyword("NULL", first);
    } else if (binary) {
      copy(in);
      require(in, "FROM");
      operator(in);
    } else if (in.sees("NULL") || in.sees("TRUE") || in.sees("FALSE") || in.sees("UNKNOWN")) {
      copy(in);
    } else {
      throw in.expected("NULL, TRUE, FALSE, UNKNOWN or DISTINCT FROM");
    }
  }

  private void membership(Cursor in) {
    predicates.operator(Precedence.MEMBERSHIP, in.sees("IN") || in.sees("NOT", "IN"));
    if (in.sees("NOT")) {
      copy(in);
    }
    switch (in.peek().key()) {
      case "IN" -> {
        copy(in);
        require(in, "(");
        parentheses(in);
      }
      case "BETWEEN" -> {
        operator(in);
        in.refuse("SYMMETRIC");
        betweenAwaitsAnd = true;
      }
      case "LIKE", "ILIKE" -> operator(in);
      default -> throw in.expected("IN, BETWEEN or LIKE");
    }
  }

  private void join(Cursor in) {
    predicates.end();
    int first = in.index();
    boolean asOf = in.accept("ASOF");
    boolean natural = in.accept("NATURAL");
    boolean cross = !natural && in.accept("CROSS");
    boolean mirrored = in.sees("RIGHT");
    JoinKind kind = JoinKind.INNER;
    if (!cross && !in.accept("INNER")) {
      if (in.accept("FULL")) {
        kind = JoinKind.FULL;
      } else if (in.accept("LEFT") || in.accept("RIGHT")) {
        kind = JoinKind.LEFT;
      }
      boolean outer = kind != JoinKind.INNER && (in.accept("OUTER") || kind == JoinKind.FULL);
      if (!outer && (in.sees("SEMI") || in.sees("ANTI"))) {
        kind = JoinKind.valueOf(in.take().key());
      }
    }
    in.expect("JOIN");
    out.keyword("JOIN", first).meaning =
        new FromNode.JoinType(kind, mirrored && kind != JoinKind.INNER, natural, cross, asOf);
    predicates.operandFollows();
    afterOperand = false;
  }

  /** Each part goes in parentheses, which cures {@code CASE - 5 WHEN} and {@code ELSE a > b}. */
  private void choice(Cursor in) {
    out.keyword("CASE", in.index());
    Cursor parts = in.inside();
    boolean sawWhen = false;
    if (!parts.sees("WHEN")) {
      casePart(parts);
    }
    while (!sawWhen || parts.sees("WHEN")) {
      sawWhen = true;
      require(parts, "WHEN");
      copy(parts);
      casePart(parts);
      require(parts, "THEN");
      copy(parts);
      casePart(parts);
    }
    if (parts.sees("ELSE")) {
      copy(parts);
      casePart(parts);
    }
    parts.expectEnd();
    out.keyword("END", parts.index());
  }

  private void casePart(Cursor parts) {
    Cursor part = parts.until("WHEN", "THEN", "ELSE");
    if (part.atEnd()) {
      throw part.expected("an expression");
    }
    int start = out.size();
    respell(part);
    out.bracketFrom(start);
  }

  /** The placeholder means the call without its arguments, which JSqlParser supplies. */
  private void call(Cursor in) {
    int first = in.index();
    int at = in.offset();
    String name =
        in.accept("GROUPING", "SETS") ? "grouping sets" : in.take().text().toLowerCase(Locale.ROOT);
    Spelling.Piece function = out.placeholder(null, first, first);
    out.keyword("(", in.index());
    Cursor inside = in.group();
    if (name.equals("columns") && inside.sees("*")) {
      throw inside.unsupported("COLUMNS");
    }
    boolean distinct = !inside.accept("ALL") && inside.accept("DISTINCT");
    if (inside.seesQuery() && !inside.sees("(")) {
      throw inside.expected("an argument; a subquery needs parentheses of its own");
    }
    if (name.equals("count") && inside.atEnd() && !distinct) {
      out.placeholder(new ExprNode.Star("", at), first, first);
    }
    respell(inside.until(rest -> rest.sees("ORDER") || WindowClauses.seesNullTreatment(rest)));
    boolean ignoresNulls = WindowClauses.readIgnoresNulls(inside);
    List<OrderItem> order = parser.optionalOrderBy(inside);
    inside.expectEnd();
    Spelling.Piece closer = out.keyword(")", inside.index());
    boolean withinGroup = order.isEmpty() && in.sees("WITHIN", "GROUP", "(");
    if (withinGroup) {
      in.expect("WITHIN", "GROUP");
      Cursor keys = in.group();
      require(keys, "ORDER");
      order = parser.optionalOrderBy(keys);
      keys.expectEnd();
    }
    ignoresNulls |= WindowClauses.readIgnoresNulls(in);
    ExprNode filter = null;
    // After a series, "filter (a)" is an alias with its columns.
    boolean givesTable = FromNode.Series.NAMES.contains(name);
    if (in.sees("FILTER", "(", "WHERE") || (in.sees("FILTER", "(") && !givesTable)) {
      in.take();
      Cursor condition = in.group();
      condition.accept("WHERE");
      filter = parser.expression(condition);
    }
    WindowNode window = in.accept("OVER") ? parser.windows().readOver(in) : null;
    closer.last = in.index() - 1;
    function.meaning =
        new ExprNode.FunctionCall(
            name,
            List.of(),
            new ExprNode.Modifiers(distinct, order, filter, window, withinGroup, ignoresNulls),
            at);
  }

  private void parentheses(Cursor in) {
    if (in.seesQuery()) {
      subquery(in, false);
    } else {
      parenthesized(in);
    }
  }

  private void parenthesized(Cursor in) {
    out.keyword("(", in.index());
    respell(in.group());
    out.keyword(")", in.index() - 1);
  }

  private void subquery(Cursor in, boolean lateral) {
    int first = in.index();
    QueryNode query = parser.query(in.group());
    out.keyword("(", first);
    out.keyword("SELECT", first);
    out.placeholder(new ParsedQuery(query, lateral), first, first);
    out.keyword(")", in.index() - 1);
    afterOperand = true;
  }

  /** Copies a token that ends one predicate and comes before another. */
  private void separator(Cursor in) {
    if (betweenAwaitsAnd) {
      throw in.expected("AND");
    }
    predicates.end();
    operator(in);
  }

  /** Copies a token that a predicate's operand follows. */
  private void operator(Cursor in) {
    copy(in);
    predicates.operandFollows();
    afterOperand = false;
  }

  private void copy(Cursor in) {
    int index = in.index();
    out.keyword(in.take().key(), index);
  }

  private static void require(Cursor in, String key) {
    if (!in.sees(key)) {
      throw in.expected(key.length() == 1 ? "\"" + key + "\"" : key);
    }
  }
}
