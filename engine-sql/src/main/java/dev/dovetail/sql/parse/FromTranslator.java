package dev.dovetail.sql.parse;

import dev.dovetail.core.error.ErrorCode;
import dev.dovetail.sql.parse.ast.ExprNode;
import dev.dovetail.sql.parse.ast.FromNode;
import dev.dovetail.sql.parse.ast.Identifier;
import dev.dovetail.sql.parse.ast.QueryNode;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import net.sf.jsqlparser.expression.Alias;
import net.sf.jsqlparser.expression.Expression;
import net.sf.jsqlparser.parser.Token;
import net.sf.jsqlparser.schema.Table;
import net.sf.jsqlparser.statement.select.FromItem;
import net.sf.jsqlparser.statement.select.Join;
import net.sf.jsqlparser.statement.select.ParenthesedFromItem;
import net.sf.jsqlparser.statement.select.ParenthesedSelect;
import net.sf.jsqlparser.statement.select.TableFunction;
import org.jspecify.annotations.Nullable;

/**
 * Builds the tree of a FROM clause from JSqlParser's flat list. A comma binds more loosely than
 * JOIN, and in {@code a JOIN b JOIN c ON p ON q} each ON closes the nearest join still open.
 */
final class FromTranslator {
  /** A join that has its left input, and waits for its right input to end. */
  private record OpenJoin(FromNode left, FromNode.JoinType type, int at) {
    boolean needsCondition() {
      return !type.cross() && !type.natural();
    }

    FromNode close(FromNode right, @Nullable ExprNode on, List<Identifier> using) {
      return new FromNode.Joined(type, left, right, on, using, at);
    }
  }

  private final Spelling spelling;
  private final ExpressionTranslator expressions;

  FromTranslator(Spelling spelling, ExpressionTranslator expressions) {
    this.spelling = spelling;
    this.expressions = expressions;
  }

  FromNode translate(FromItem first, @Nullable List<Join> joins) {
    Deque<OpenJoin> open = new ArrayDeque<>();
    FromNode beforeComma = null;
    FromNode current = source(first);
    Deque<Join> rest = new ArrayDeque<>(joins == null ? List.of() : joins);
    while (!rest.isEmpty()) {
      Join join = rest.pop();
      Token keyword = join.getASTNode().jjtGetFirstToken();
      if (suffixOf(join) != null) {
        current = closeJoins(open, withSuffix(current, join), join);
        continue;
      }
      FromNode next = source(join.getFromItem());
      // A suffix before the join's condition belongs to the right input, and carries that
      // condition.
      while (!hasCondition(join) && !rest.isEmpty() && suffixOf(rest.element()) != null) {
        join = rest.pop();
        next = withSuffix(next, join);
      }
      if (spelling.meaningOf(keyword) instanceof FromNode.JoinType type) {
        OpenJoin opened = new OpenJoin(current, type, spelling.offsetOf(keyword));
        if (opened.needsCondition()) {
          open.push(opened);
        } else {
          next = opened.close(next, null, List.of());
        }
      } else {
        checkClosed(open);
        beforeComma = product(beforeComma, current);
      }
      current = closeJoins(open, next, join);
    }
    checkClosed(open);
    return product(beforeComma, current);
  }

  private @Nullable SourceSuffix suffixOf(Join join) {
    return spelling.meaningOf(join.getASTNode().jjtGetFirstToken()) instanceof SourceSuffix suffix
        ? suffix
        : null;
  }

  private FromNode withSuffix(FromNode source, Join join) {
    return aliased(
        Objects.requireNonNull(suffixOf(join)).applyTo(source), join.getFromItem().getAlias());
  }

  private static boolean hasCondition(Join join) {
    return !join.getOnExpressions().isEmpty()
        || (join.getUsingColumns() != null && !join.getUsingColumns().isEmpty());
  }

  private FromNode closeJoins(Deque<OpenJoin> open, FromNode right, Join join) {
    FromNode result = right;
    if (join.getUsingColumns() != null && !join.getUsingColumns().isEmpty()) {
      List<Identifier> using =
          join.getUsingColumns().stream()
              .map(column -> spelling.identifier(column.getColumnName()))
              .toList();
      result = nearest(open, using.getFirst().at()).close(result, null, using);
    }
    for (Expression condition : join.getOnExpressions()) {
      ExprNode on = expressions.translate(condition);
      result = nearest(open, on.at()).close(result, on, List.of());
    }
    return result;
  }

  private OpenJoin nearest(Deque<OpenJoin> open, int conditionAt) {
    if (open.isEmpty()) {
      throw spelling.error(
          ErrorCode.SYNTAX,
          "this condition belongs to no join; a comma, CROSS JOIN and NATURAL JOIN take none",
          conditionAt);
    }
    return open.pop();
  }

  private void checkClosed(Deque<OpenJoin> open) {
    if (!open.isEmpty()) {
      throw spelling.error(
          ErrorCode.SYNTAX,
          "this join needs ON or USING; to pair all rows, write CROSS JOIN",
          open.element().at());
    }
  }

  private static FromNode product(@Nullable FromNode left, FromNode right) {
    return left == null
        ? right
        : new FromNode.Joined(FromNode.JoinType.CROSS, left, right, null, List.of(), right.at());
  }

  private FromNode source(FromItem tree) {
    FromNode source =
        switch (tree) {
          case Table table -> table(spelling.read(table.getName()));
          case ParenthesedSelect select
              when expressions.parsedQuery(select)
                  instanceof Respeller.ParsedQuery(QueryNode query, boolean lateral) ->
              new FromNode.Derived(query, lateral, query.at());
          case ParenthesedFromItem nested -> translate(nested.getFromItem(), nested.getJoins());
          case TableFunction function -> call(function);
          default ->
              throw spelling.error(
                  ErrorCode.SYNTAX, "syntax error in the FROM clause of this query");
        };
    return aliased(source, tree.getAlias());
  }

  private FromNode aliased(FromNode source, @Nullable Alias alias) {
    if (alias == null) {
      return source;
    }
    Identifier name = spelling.identifier(alias.getName());
    List<Identifier> columns =
        alias.getAliasColumns() == null
            ? List.of()
            : alias.getAliasColumns().stream()
                .map(column -> spelling.identifier(column.name))
                .toList();
    return new FromNode.Aliased(source, name.text(), columns, name.at());
  }

  private FromNode call(TableFunction tree) {
    Identifier name = spelling.identifier(tree.getFunction().getName());
    if (!FromNode.Series.NAMES.contains(name.lowerCase())) {
      List<String> known = new ArrayList<>(FromNode.Series.NAMES);
      Operands.FILE_READERS.keySet().forEach(reader -> known.add(reader.toLowerCase(Locale.ROOT)));
      throw spelling.error(
          ErrorCode.UNKNOWN_FUNCTION,
          "there is no table function \""
              + name.text()
              + "\""
              + Alternatives.forFunction(name.lowerCase(), known),
          name.at());
    }
    if (!(expressions.translate(tree.getFunction()) instanceof ExprNode.FunctionCall call)
        || !call.modifiers().equals(ExprNode.Modifiers.NONE)) {
      throw spelling.error(
          ErrorCode.SYNTAX, name.text() + " takes only a list of arguments", name.at());
    }
    return new FromNode.Series(call, call.at());
  }

  private FromNode table(Spelling.Piece piece) {
    return switch (piece.meaning) {
      case ExprNode.Name(String schema, String name, int at) -> {
        if (schema.equalsIgnoreCase("information_schema")) {
          yield new FromNode.Aliased(
              new FromNode.Named("information_schema." + name, true, at), name, List.of(), at);
        }
        if (!schema.isEmpty()) {
          spelling.checkSchema(new Identifier(schema, at));
        }
        yield new FromNode.Named(name, !schema.isEmpty(), at);
      }
      case ExprNode.Constant path when path.value().type().isText() ->
          new FromNode.File(path, Map.of(), path.at());
      case FromNode.File file -> file;
      case null, default -> throw spelling.unexpected(piece);
    };
  }
}
