package dev.dovetail.sql.bind;

import dev.dovetail.core.error.Cancellation;
import dev.dovetail.core.error.ErrorCode;
import dev.dovetail.core.error.SqlException;
import dev.dovetail.core.plan.Filter;
import dev.dovetail.core.plan.Join;
import dev.dovetail.core.plan.Plan;
import dev.dovetail.core.plan.Project;
import dev.dovetail.core.plan.SharedScan;
import dev.dovetail.sql.parse.SqlParser;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.Map;

/**
 * Refuses a statement before it grows too deep for the recursive passes that follow, or too large
 * to plan. A few lines of views that each read the one before twice would otherwise never finish.
 */
final class Budget {
  private static final int MAX_OPERATORS = 50_000;
  private static final int MAX_JOINED_TABLES = 256;

  /** {@code joinedTables} counts what the optimizer would order as one join. */
  private record Size(int height, int joinedTables) {}

  private final Map<Plan, Size> sizes = new IdentityHashMap<>();
  private final Map<Integer, Integer> sharedHeights = new HashMap<>();
  private final Cancellation cancellation;
  private int depth;

  Budget(Cancellation cancellation) {
    this.cancellation = cancellation;
  }

  /**
   * Goes one level into the syntax tree, unless the statement was cancelled. An error ends all
   * binding, so it needs no {@link #leave}.
   */
  void enter() {
    cancellation.check();
    if (++depth > SqlParser.MAX_DEPTH) {
      throw tooDeep();
    }
  }

  void leave() {
    depth--;
  }

  /** Counts the plan's new nodes. Called as plans grow, it never has far to recurse. */
  <P extends Plan> P check(P plan) {
    size(plan);
    return plan;
  }

  static void checkJoin(int tables) {
    if (tables > MAX_JOINED_TABLES) {
      throw new SqlException(
          ErrorCode.TOO_COMPLEX,
          "a join may have at most "
              + MAX_JOINED_TABLES
              + " tables, counting those within its views and subqueries");
    }
  }

  /** Notes a shared plan, whose readers are as deep as if it were inlined. */
  void define(int id, Plan definition) {
    sharedHeights.put(id, size(definition).height());
  }

  private Size size(Plan plan) {
    Size known = sizes.get(plan);
    if (known != null) {
      return known;
    }
    int below = plan instanceof SharedScan scan ? sharedHeights.getOrDefault(scan.id(), 0) : 0;
    int tables = 0;
    for (Plan input : plan.inputs()) {
      below = Math.max(below, size(input).height());
      tables += size(input).joinedTables();
    }
    if (below >= SqlParser.MAX_DEPTH) {
      throw tooDeep();
    }
    Size size =
        new Size(
            below + 1,
            plan instanceof Join || plan instanceof Project || plan instanceof Filter ? tables : 1);
    checkJoin(size.joinedTables());
    sizes.put(plan, size);
    if (sizes.size() > MAX_OPERATORS) {
      throw new SqlException(
          ErrorCode.TOO_COMPLEX,
          "a statement may expand to at most " + MAX_OPERATORS + " operators");
    }
    return size;
  }

  private static SqlException tooDeep() {
    return new SqlException(
        ErrorCode.TOO_COMPLEX,
        "expressions and query operators may nest at most " + SqlParser.MAX_DEPTH + " deep");
  }
}
