package dev.dovetail.sql.bind;

import dev.dovetail.core.error.ErrorCode;
import dev.dovetail.core.error.SqlException;
import dev.dovetail.core.expr.Literal;
import dev.dovetail.core.plan.Limit;
import dev.dovetail.core.plan.Plan;
import dev.dovetail.core.plan.Query;
import dev.dovetail.core.plan.Sort;
import dev.dovetail.core.plan.SortKey;
import dev.dovetail.core.plan.Window;
import dev.dovetail.core.plan.WindowCall;
import dev.dovetail.sql.parse.ast.ExprNode;
import dev.dovetail.sql.parse.ast.FromNode;
import dev.dovetail.sql.parse.ast.QueryNode;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Binds a query of any form. Its plan may output more columns than the {@link Query} lists. */
final class QueryBinder {
  private QueryBinder() {}

  static Query bind(QueryNode node, Environment environment) {
    try {
      environment.budget().enter();
      Query query =
          switch (node) {
            case QueryNode.Select select -> new SelectBinder(select, environment).bind(List.of());
            case QueryNode.Rows rows -> new ValuesBinder(environment).bind(rows);
            case QueryNode.SetOperation operation -> new SetOperations(environment).bind(operation);
            case QueryNode.Ordered ordered -> ordered(ordered, environment);
            case QueryNode.WithClause with ->
                bind(with.body(), CommonTables.define(with, environment));
          };
      environment.budget().check(query.plan());
      environment.budget().leave();
      return query;
    } catch (SqlException e) {
      throw environment.locate(e, node.at());
    }
  }

  private static Query ordered(QueryNode.Ordered node, Environment environment) {
    QueryNode.Select select =
        node.body() instanceof QueryNode.Select plain
            ? plain
            : QueryNode.Select.allOf(new FromNode.Derived(node.body(), false, node.at()));
    Query query = new SelectBinder(select, environment).bind(node.order());
    long count = rowCount(node.limit(), "LIMIT", Limit.ALL, environment);
    long offset = rowCount(node.offset(), "OFFSET", 0, environment);
    if (node.withTies()) {
      return query.withPlan(withTies(query.plan(), node, count, offset, environment));
    }
    if (count == Limit.ALL && offset == 0) {
      return query;
    }
    List<SortKey> inherited =
        node.order().isEmpty() ? InheritedOrder.of(query.plan(), false, environment) : List.of();
    Plan sorted = inherited.isEmpty() ? query.plan() : new Sort(query.plan(), inherited);
    return query.withPlan(new Limit(sorted, count, offset));
  }

  /** A row ties with one of the first n if its rank is at most n. */
  private static Plan withTies(
      Plan plan, QueryNode.Ordered node, long count, long offset, Environment environment) {
    if (node.order().isEmpty() || !(plan instanceof Sort sort)) {
      throw new SqlException(ErrorCode.SYNTAX, "WITH TIES needs ORDER BY");
    }
    Window ranked =
        RowNumbers.over(
            sort.input(), WindowCall.Kind.RANK, List.of(), sort.keys(), environment.ids());
    long last = count == 0 ? 0 : count + Math.min(offset, Limit.ALL - count);
    Plan kept =
        new Sort(
            RowNumbers.atMost(ranked, Literal.bigint(last), environment.typing()), sort.keys());
    return offset == 0 ? kept : new Limit(kept, Limit.ALL, offset);
  }

  static long rowCount(
      @Nullable ExprNode node, String clause, long ifAbsent, Environment environment) {
    if (node == null) {
      return ifAbsent;
    }
    Typing typing = environment.typing();
    try {
      if (!(typing
              .constant(typing.wholeNumber(environment.constant(node, clause), clause), clause)
              .value()
          instanceof Long count)) {
        return ifAbsent;
      }
      if (count < 0) {
        throw new SqlException(ErrorCode.INVALID_ARGUMENT, clause + " must not be negative");
      }
      return count;
    } catch (SqlException e) {
      throw environment.locate(e, node.at());
    }
  }
}
