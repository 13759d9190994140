package dev.dovetail.sql.parse;

import dev.dovetail.core.error.ErrorCode;
import dev.dovetail.sql.parse.ast.ExprNode;
import dev.dovetail.sql.parse.ast.FromNode;
import dev.dovetail.sql.parse.ast.Identifier;
import dev.dovetail.sql.parse.ast.QueryNode;
import dev.dovetail.sql.parse.ast.QueryNode.SetOperator;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import net.sf.jsqlparser.expression.Expression;
import net.sf.jsqlparser.parser.Node;
import net.sf.jsqlparser.schema.Column;
import net.sf.jsqlparser.statement.select.PlainSelect;
import net.sf.jsqlparser.statement.select.Select;
import net.sf.jsqlparser.statement.select.SelectItem;
import net.sf.jsqlparser.statement.select.SetOperationList;
import net.sf.jsqlparser.statement.select.WithItem;
import org.jspecify.annotations.Nullable;

/** Turns JSqlParser's tree of one query, without its subqueries, into ours. */
final class QueryTranslator {
  private final Spelling spelling;
  private final Iterator<Respeller.SelectOptions> selects;
  private final List<SetOperator> setOperators;
  private final ExpressionTranslator expressions;

  QueryTranslator(Spelling spelling, Respeller respeller) {
    this.spelling = spelling;
    selects = respeller.selects().iterator();
    setOperators = respeller.setOperators();
    expressions = new ExpressionTranslator(spelling);
  }

  QueryNode translate(Select tree, QueryParser.Ending ending, int at) {
    QueryNode query =
        tree instanceof SetOperationList list
            ? withEnding(setOperations(list), ending)
            : term(tree, ending);
    if (tree.getWithItemsList() == null) {
      return query;
    }
    return new QueryNode.WithClause(
        tree.getWithItemsList().getFirst().isRecursive(),
        tree.getWithItemsList().stream().map(this::definition).toList(),
        query,
        at);
  }

  private QueryNode.Definition definition(WithItem<?> tree) {
    Identifier name = spelling.identifier(tree.getAliasName());
    List<Identifier> columns = new ArrayList<>();
    if (tree.getWithItemList() != null) {
      for (SelectItem<?> item : tree.getWithItemList()) {
        if (!(item.getExpression() instanceof Column column)) {
          throw spelling.unexpected(item.getASTNode().jjtGetFirstToken());
        }
        columns.add(spelling.identifier(column.getColumnName()));
      }
    }
    return new QueryNode.Definition(
        name, columns, Objects.requireNonNull(expressions.parsedQuery(tree.getSelect())).query());
  }

  /** JSqlParser gives a flat list, but INTERSECT binds more tightly than UNION and EXCEPT. */
  private QueryNode setOperations(SetOperationList tree) {

    Chain unions = new Chain();
    Chain intersections = new Chain();
    Link beforeIntersections = null;
    for (int i = 0; i < tree.getSelects().size(); i++) {
      Link before =
          i == 0 ? null : new Link(setOperators.get(i - 1), tree.getOperation(i - 1).isAll());
      if (before != null && before.operator() != SetOperator.INTERSECT) {
        unions.add(beforeIntersections, intersections.result());
        intersections = new Chain();
        beforeIntersections = before;
      }
      intersections.add(before, term(tree.getSelect(i), QueryParser.Ending.NONE));
    }
    unions.add(beforeIntersections, intersections.result());
    return unions.result();
  }

  private record Link(SetOperator operator, boolean all) {}

  /** Operands joined from left to right, in which a run of one operation stays flat. */
  private static final class Chain {
    private List<QueryNode> operands = new ArrayList<>();
    private Link link = new Link(SetOperator.UNION, false);

    void add(@Nullable Link before, QueryNode operand) {
      if (before != null && !operands.isEmpty() && !before.equals(link)) {
        operands = new ArrayList<>(List.of(result()));
        link = before;
      }
      operands.add(operand);
    }

    QueryNode result() {
      return operands.size() == 1
          ? operands.getFirst()
          : new QueryNode.SetOperation(
              link.operator(), link.all(), operands, operands.getFirst().at());
    }
  }

  private QueryNode term(Select tree, QueryParser.Ending ending) {
    Respeller.ParsedQuery parsed = expressions.parsedQuery(tree);
    if (parsed != null) {
      return withEnding(parsed.query(), ending);
    }
    if (!(tree instanceof PlainSelect select)) {
      throw spelling.error(ErrorCode.SYNTAX, "syntax error in this query");
    }
    Respeller.SelectOptions options = selects.next();
    if (options.top != null && ending.limit() != null) {
      throw spelling.error(
          ErrorCode.SYNTAX, "a query cannot have both TOP and LIMIT", options.top.at());
    }
    return withEnding(
        select(select, options),
        options.top == null
            ? ending
            : new QueryParser.Ending(
                ending.order(), options.top, ending.offset(), options.topWithTies));
  }

  private static QueryNode withEnding(QueryNode body, QueryParser.Ending ending) {
    return ending.equals(QueryParser.Ending.NONE)
        ? body
        : new QueryNode.Ordered(
            body, ending.order(), ending.limit(), ending.offset(), ending.withTies(), body.at());
  }

  private QueryNode select(PlainSelect tree, Respeller.SelectOptions options) {
    List<QueryNode.Item> items = tree.getSelectItems().stream().map(this::item).toList();
    FromNode from =
        tree.getFromItem() == null
            ? null
            : new FromTranslator(spelling, expressions)
                .translate(tree.getFromItem(), tree.getJoins());
    if (from == null && options.sample != null) {
      throw spelling.error(ErrorCode.SYNTAX, "USING SAMPLE needs a FROM clause");
    }
    List<ExprNode> groupBy = new ArrayList<>();
    if (tree.getGroupBy() != null) {
      groupBy.addAll(expressions.translateAll(tree.getGroupBy().getGroupByExpressionList()));
      if (groupBy.isEmpty()) {
        groupBy.add(new ExprNode.Row(List.of(), items.getFirst().value().at()));
      }
    }
    return new QueryNode.Select(
        options.distinct,
        options.distinctOn,
        items,
        from == null || options.sample == null ? from : options.sample.applyTo(from),
        optional(tree.getWhere()),
        groupBy,
        optional(tree.getHaving()),
        options.windows,
        optional(tree.getQualify()),
        items.getFirst().value().at());
  }

  private QueryNode.Item item(SelectItem<?> tree) {
    if (tree.getExpression() instanceof Column placeholder
        && spelling.read(placeholder.getColumnName()).meaning
            instanceof QueryNode.Item changedStar) {
      return changedStar;
    }
    ExprNode value = expressions.translate(tree.getExpression());
    // An alias on a star stays unread, and so is refused.
    if (tree.getAlias() != null && !(value instanceof ExprNode.Star)) {
      return new QueryNode.Item(value, spelling.identifier(tree.getAlias().getName()).text());
    }
    if (value instanceof ExprNode.Name column) {
      return new QueryNode.Item(value, column.name());
    }
    Node node = tree.getASTNode();
    String text = spelling.text(node.jjtGetFirstToken(), node.jjtGetLastToken());
    return new QueryNode.Item(
        value,
        text.indexOf('\n') < 0
            ? text
            : text.lines().map(String::strip).collect(Collectors.joining(" ")));
  }

  private @Nullable ExprNode optional(@Nullable Expression tree) {
    return tree == null ? null : expressions.translate(tree);
  }
}
