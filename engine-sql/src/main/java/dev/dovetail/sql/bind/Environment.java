package dev.dovetail.sql.bind;

import dev.dovetail.core.error.ErrorCode;
import dev.dovetail.core.error.SqlException;
import dev.dovetail.core.error.Suggestions;
import dev.dovetail.core.expr.Expr;
import dev.dovetail.core.expr.IdAllocator;
import dev.dovetail.core.expr.Literal;
import dev.dovetail.core.plan.Query;
import dev.dovetail.sql.parse.StatementText;
import dev.dovetail.sql.parse.ast.ExprNode;
import dev.dovetail.sql.parse.ast.Identifier;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * What a query inherits from where it stands.
 *
 * @param source the text that positions refer to
 * @param outer the clause that holds this subquery, whose columns it may read
 * @param commonTables the innermost of the common table expressions in sight
 */
record Environment(
    BindContext context,
    StatementText source,
    @Nullable ExpressionBinder outer,
    @Nullable CommonTable commonTables) {
  /**
   * A common table expression, linked to those defined before it.
   *
   * @param reader gives its rows under an alias
   */
  record CommonTable(String name, Function<String, Query> reader, @Nullable CommonTable earlier) {}

  Environment nestedIn(ExpressionBinder clause) {
    return new Environment(context, source, clause, commonTables);
  }

  Environment with(String name, Function<String, Query> reader) {
    return new Environment(context, source, outer, new CommonTable(name, reader, commonTables));
  }

  IdAllocator ids() {
    return context.ids();
  }

  Typing typing() {
    return context.typing();
  }

  Budget budget() {
    return context.budget();
  }

  SqlException error(ErrorCode code, String message, int at) {
    return source.error(code, message, at);
  }

  /** The error with this position, unless it has a closer one or is no fault of the text. */
  SqlException locate(SqlException error, int at) {
    return error.position() == null && error.code() != ErrorCode.CANCELLED
        ? error.at(source.positionOf(at))
        : error;
  }

  /** The tables, views and common table expressions in sight. */
  List<String> relationNames() {
    List<String> known = new ArrayList<>(context.catalog().relationNames());
    for (CommonTable table = commonTables; table != null; table = table.earlier()) {
      known.add(table.name());
    }
    return known;
  }

  SqlException unknownTable(String name, int at) {
    return error(
        ErrorCode.UNKNOWN_TABLE,
        "there is no table \"" + name + "\"" + Suggestions.didYouMean(name, relationNames()),
        at);
  }

  /** The query with new names for its first columns. */
  Query rename(Query query, List<Identifier> newNames) {
    List<String> names = new ArrayList<>(query.names());
    if (newNames.size() > names.size()) {
      throw error(
          ErrorCode.SYNTAX,
          "there are %d names for %d columns".formatted(newNames.size(), names.size()),
          newNames.get(names.size()).at());
    }
    for (int i = 0; i < newNames.size(); i++) {
      names.set(i, newNames.get(i).text());
    }
    return new Query(query.plan(), query.columns(), names);
  }

  /** The value of an expression that may read no column, in the given clause. */
  Literal constant(ExprNode node, String clause) {
    Expr value =
        new ExpressionBinder(this, Scope.EMPTY, clause, new Prerequisites(this)).bind(node);
    try {
      return typing().constant(value, clause);
    } catch (SqlException e) {
      throw locate(e, node.at());
    }
  }

  String path(ExprNode node) {
    if (constant(node, "a path").value() instanceof String path) {
      return path;
    }
    throw error(ErrorCode.TYPE_MISMATCH, "a path must be text", node.at());
  }
}
