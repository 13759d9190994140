package dev.dovetail.sql.parse;

import dev.dovetail.core.error.ErrorCode;
import dev.dovetail.core.expr.Comparison;
import dev.dovetail.core.expr.Is;
import dev.dovetail.core.expr.Literal;
import dev.dovetail.core.type.SqlType;
import dev.dovetail.sql.parse.ast.ExprNode;
import dev.dovetail.sql.parse.ast.QueryNode;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import net.sf.jsqlparser.expression.BinaryExpression;
import net.sf.jsqlparser.expression.CaseExpression;
import net.sf.jsqlparser.expression.CastExpression;
import net.sf.jsqlparser.expression.Expression;
import net.sf.jsqlparser.expression.Function;
import net.sf.jsqlparser.expression.NotExpression;
import net.sf.jsqlparser.expression.SignedExpression;
import net.sf.jsqlparser.expression.StringValue;
import net.sf.jsqlparser.expression.WhenClause;
import net.sf.jsqlparser.expression.operators.arithmetic.Addition;
import net.sf.jsqlparser.expression.operators.arithmetic.Concat;
import net.sf.jsqlparser.expression.operators.arithmetic.Division;
import net.sf.jsqlparser.expression.operators.arithmetic.Modulo;
import net.sf.jsqlparser.expression.operators.arithmetic.Multiplication;
import net.sf.jsqlparser.expression.operators.arithmetic.Subtraction;
import net.sf.jsqlparser.expression.operators.conditional.AndExpression;
import net.sf.jsqlparser.expression.operators.conditional.OrExpression;
import net.sf.jsqlparser.expression.operators.relational.Between;
import net.sf.jsqlparser.expression.operators.relational.ComparisonOperator;
import net.sf.jsqlparser.expression.operators.relational.InExpression;
import net.sf.jsqlparser.expression.operators.relational.IsBooleanExpression;
import net.sf.jsqlparser.expression.operators.relational.IsDistinctExpression;
import net.sf.jsqlparser.expression.operators.relational.IsNullExpression;
import net.sf.jsqlparser.expression.operators.relational.IsUnknownExpression;
import net.sf.jsqlparser.expression.operators.relational.LikeExpression;
import net.sf.jsqlparser.expression.operators.relational.ParenthesedExpressionList;
import net.sf.jsqlparser.schema.Column;
import net.sf.jsqlparser.statement.select.ParenthesedSelect;
import net.sf.jsqlparser.statement.select.PlainSelect;
import net.sf.jsqlparser.statement.select.Select;
import org.jspecify.annotations.Nullable;

/** Turns JSqlParser's tree of an expression into ours, putting back what placeholders stand for. */
final class ExpressionTranslator {
  private final Spelling spelling;
  private int depth;

  /** The position of the latest operand, for what has no position of its own. */
  private int latest;

  ExpressionTranslator(Spelling spelling) {
    this.spelling = spelling;
  }

  ExprNode translate(Expression tree) {
    descend();
    ExprNode node =
        switch (tree) {
          case Column name -> operand(name.getColumnName());
          case StringValue quoted -> operand(quoted.getValue());
          case AndExpression and -> logical(and, true);
          case OrExpression or -> logical(or, false);
          case ComparisonOperator comparison -> comparison(comparison);
          case BinaryExpression chain when isValueOperation(chain) ->
              operations(flatten(chain), ValueOperator.LOOSEST);
          case ParenthesedExpressionList<?> list when list.size() == 1 ->
              translate(list.getFirst());
          case ParenthesedExpressionList<?> list -> row(translateAll(list));
          case Function function -> call(function);
          case NotExpression not -> negatedIf(true, translate(not.getExpression()));
          case SignedExpression signed -> signed(signed);
          case CaseExpression choice -> choice(choice);
          case CastExpression cast -> cast(cast);
          case Between between -> between(between);
          case InExpression in -> negatedIf(in.isNot(), in(in));
          case LikeExpression like -> negatedIf(like.isNot(), like(like));
          case IsDistinctExpression is ->
              compare(
                  is.isNot() ? Comparison.Operator.NOT_DISTINCT : Comparison.Operator.DISTINCT, is);
          case IsNullExpression is -> test(is.getLeftExpression(), Is.Test.NULL, is.isNot());
          case IsUnknownExpression is -> test(is.getLeftExpression(), Is.Test.NULL, is.isNot());
          case IsBooleanExpression is ->
              test(is.getLeftExpression(), is.isTrue() ? Is.Test.TRUE : Is.Test.FALSE, is.isNot());
          case ParenthesedSelect select -> subquery(select);
          default -> throw spelling.error(ErrorCode.SYNTAX, "syntax error in this expression");
        };
    depth--;
    return node;
  }

  List<ExprNode> translateAll(@Nullable List<? extends Expression> trees) {
    List<ExprNode> nodes = new ArrayList<>();
    if (trees != null) {
      for (Expression tree : trees) {
        nodes.add(translate(tree));
      }
    }
    return nodes;
  }

  /** The query that {@code SELECT n7} stands for, in any parentheses; null for any other tree. */
  Respeller.@Nullable ParsedQuery parsedQuery(Select tree) {
    if (tree instanceof ParenthesedSelect parenthesized) {
      return parsedQuery(parenthesized.getSelect());
    }
    return tree instanceof PlainSelect select
            && meaningOf(select.getSelectItem(0).getExpression())
                instanceof Respeller.ParsedQuery parsed
        ? parsed
        : null;
  }

  private @Nullable Object meaningOf(Expression tree) {
    return tree instanceof Column name ? spelling.read(name.getColumnName()).meaning : null;
  }

  private ExprNode operand(String placeholder) {
    Spelling.Piece piece = spelling.read(placeholder);
    if (!(piece.meaning instanceof ExprNode node)) {
      throw spelling.unexpected(piece);
    }
    latest = node.at();
    return node;
  }

  private ExprNode subquery(ParenthesedSelect tree) {
    Respeller.ParsedQuery parsed = parsedQuery(tree);
    if (parsed == null || parsed.lateral()) {
      throw tree.getASTNode() == null
          ? spelling.error(ErrorCode.SYNTAX, "syntax error in this subquery")
          : spelling.unexpected(tree.getASTNode().jjtGetFirstToken());
    }
    return new ExprNode.Subquery(parsed.query(), parsed.query().at());
  }

  /** Walks down the left side in a loop, since a chain may have any length. */
  private ExprNode logical(BinaryExpression chain, boolean conjunction) {
    List<Expression> terms = new ArrayList<>();
    Expression rest = chain;
    while (rest.getClass() == chain.getClass()) {
      terms.add(((BinaryExpression) rest).getRightExpression());
      rest = ((BinaryExpression) rest).getLeftExpression();
    }
    terms.add(rest);
    List<ExprNode> nodes = translateAll(terms.reversed());
    return new ExprNode.Logical(conjunction, nodes, nodes.getFirst().at());
  }

  private static boolean isValueOperation(Expression tree) {
    return tree instanceof Addition
        || tree instanceof Subtraction
        || tree instanceof Concat
        || tree instanceof Multiplication
        || tree instanceof Division
        || tree instanceof Modulo;
  }

  /** The operands and the {@link ValueOperator}s of a chain of any length, in the text's order. */
  private Deque<Object> flatten(BinaryExpression chain) {
    Deque<Object> items = new ArrayDeque<>();
    Deque<Object> pending = new ArrayDeque<>(List.of(chain));
    while (!pending.isEmpty()) {
      Object next = pending.pop();
      if (next instanceof BinaryExpression link && isValueOperation(link)) {
        pending.push(link.getRightExpression());
        pending.push(Objects.requireNonNull(ValueOperator.infix(link.getStringExpression())));
        pending.push(link.getLeftExpression());
      } else if (next instanceof Expression operand
          && meaningOf(operand) instanceof ValueOperator foreign) {
        // It replaces the || that it was spelled with, on one side or on both.
        pending.pop();
        if (!foreign.equals(ValueOperator.COMPLEMENT)) {
          items.removeLast();
        }
        items.add(foreign);
      } else {
        items.add(next);
      }
    }
    return items;
  }

  /** Precedence climbing: takes items for as long as their operators bind at least this tightly. */
  private ExprNode operations(Deque<Object> items, int precedence) {
    ExprNode left;
    if (items.remove() instanceof Expression operand) {
      left = translate(operand);
    } else {
      descend();
      left =
          ValueOperator.COMPLEMENT
              .call()
              .apply(List.of(operations(items, ValueOperator.LOOSEST + 1)));
      depth--;
    }
    while (items.peek() instanceof ValueOperator operator && operator.precedence() >= precedence) {
      items.remove();
      left = operator.call().apply(List.of(left, operations(items, operator.precedence() + 1)));
    }
    return left;
  }

  private void descend() {
    if (++depth > SqlParser.MAX_DEPTH) {
      throw spelling.error(
          ErrorCode.TOO_COMPLEX, "an expression may nest at most " + SqlParser.MAX_DEPTH + " deep");
    }
  }

  private ExprNode comparison(ComparisonOperator tree) {
    Comparison.Operator operator =
        switch (tree.getStringExpression()) {
          case "=" -> Comparison.Operator.EQUAL;
          case "<" -> Comparison.Operator.LESS;
          case "<=" -> Comparison.Operator.LESS_OR_EQUAL;
          case ">" -> Comparison.Operator.GREATER;
          case ">=" -> Comparison.Operator.GREATER_OR_EQUAL;
          default -> Comparison.Operator.NOT_EQUAL;
        };
    if (meaningOf(tree.getRightExpression())
        instanceof Respeller.Quantifier(QueryNode query, boolean all)) {
      ExprNode left = translate(tree.getLeftExpression());
      return negatedIf(
          all, new ExprNode.Any(all ? operator.negated() : operator, left, query, left.at()));
    }
    return compare(operator, tree);
  }

  private ExprNode compare(Comparison.Operator operator, BinaryExpression tree) {
    ExprNode left = translate(tree.getLeftExpression());
    return new ExprNode.Compare(operator, left, translate(tree.getRightExpression()), left.at());
  }

  private ExprNode row(List<ExprNode> fields) {
    return new ExprNode.Row(fields, fields.isEmpty() ? latest : fields.getFirst().at());
  }

  private ExprNode call(Function tree) {
    Spelling.Piece piece = spelling.read(tree.getName());
    if (!(piece.meaning instanceof ExprNode.FunctionCall call)) {
      throw spelling.unexpected(piece);
    }
    latest = call.at();
    // JSqlParser takes the only argument of f((a, b)) for the list of arguments.
    List<ExprNode> arguments =
        tree.getParameters() instanceof ParenthesedExpressionList<?> row
            ? List.of(translate(row))
            : translateAll(tree.getParameters());
    return new ExprNode.FunctionCall(call.name(), arguments, call.modifiers(), call.at());
  }

  private ExprNode signed(SignedExpression tree) {
    ExprNode operand = translate(tree.getExpression());
    return new ExprNode.Signed(tree.getSign() == '-', operand, operand.at());
  }

  private ExprNode choice(CaseExpression tree) {
    int at = spelling.offsetOfNextCase();
    ExprNode operand =
        tree.getSwitchExpression() == null ? null : translate(tree.getSwitchExpression());
    List<ExprNode> conditions = new ArrayList<>();
    List<ExprNode> results = new ArrayList<>();
    for (WhenClause when : tree.getWhenClauses()) {
      conditions.add(translate(when.getWhenExpression()));
      results.add(translate(when.getThenExpression()));
    }
    ExprNode otherwise =
        tree.getElseExpression() == null
            ? new ExprNode.Constant(Literal.nullOf(SqlType.NULL), at)
            : translate(tree.getElseExpression());
    return new ExprNode.Choice(operand, conditions, results, otherwise, at);
  }

  private ExprNode cast(CastExpression tree) {
    ExprNode operand = translate(tree.getLeftExpression());
    TypeNames.Target target =
        (TypeNames.Target)
            Objects.requireNonNull(spelling.read(tree.getColDataType().getDataType()).meaning);
    return target.cast(operand, false, operand.at());
  }

  private ExprNode between(Between tree) {
    ExprNode operand = translate(tree.getLeftExpression());
    ExprNode low = translate(tree.getBetweenExpressionStart());
    return negatedIf(
        tree.isNot(),
        new ExprNode.Between(
            operand, low, translate(tree.getBetweenExpressionEnd()), operand.at()));
  }

  private ExprNode in(InExpression tree) {
    ExprNode operand = translate(tree.getLeftExpression());
    if (tree.getRightExpression() instanceof ParenthesedExpressionList<?> list && !list.isEmpty()) {
      return new ExprNode.In(operand, translateAll(list), operand.at());
    }
    if (translate(tree.getRightExpression()) instanceof ExprNode.Subquery subquery) {
      return new ExprNode.Any(Comparison.Operator.EQUAL, operand, subquery.query(), operand.at());
    }
    throw spelling.error(ErrorCode.SYNTAX, "IN needs a list of values or a query", operand.at());
  }

  private ExprNode like(LikeExpression tree) {
    List<ExprNode> arguments =
        translateAll(List.of(tree.getLeftExpression(), tree.getRightExpression()));
    if (tree.getEscape() != null) {
      arguments.add(translate(tree.getEscape()));
    }
    return new ExprNode.FunctionCall(
        tree.getLikeKeyWord().name().toLowerCase(Locale.ROOT),
        arguments,
        arguments.getFirst().at());
  }

  private ExprNode test(Expression tree, Is.Test test, boolean negated) {
    ExprNode operand = translate(tree);
    return new ExprNode.IsTest(operand, negated ? test.negated() : test, operand.at());
  }

  private static ExprNode negatedIf(boolean negated, ExprNode node) {
    return negated ? new ExprNode.Negation(node, node.at()) : node;
  }
}
