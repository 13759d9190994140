package dev.dovetail.tools.course;

import dev.dovetail.core.error.Cancellation;
import dev.dovetail.core.error.SqlException;
import dev.dovetail.core.joinorder.JoinSearch;
import dev.dovetail.core.joinorder.JoinTree;
import dev.dovetail.sql.api.joins.JoinCostModel;
import dev.dovetail.sql.api.joins.JoinEnumerator;
import dev.dovetail.sql.api.joins.JoinPlan;
import dev.dovetail.sql.api.joins.JoinProblem;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A student's enumerator, cost model or both. */
public final class StudentOptimizer {
  /** DPsub's limit in the engine. */
  private static final int MOST_TABLES_FOR_DPSUB = 16;

  /**
   * A student's orders for one query.
   *
   * @param hints prescribe the orders to the engine
   * @param cost by the engine's cost model
   */
  record Orders(String hints, double cost, long joinsCosted) {}

  private final Object code;

  private StudentOptimizer(Object code) {
    this.code = code;
  }

  /**
   * @throws StudentMistake if the source does not compile, or has no class to run
   */
  public static StudentOptimizer compile(String fileName, String source) {
    return new StudentOptimizer(SourceFile.instantiate(fileName, source));
  }

  public String name() {
    return code.getClass().getSimpleName();
  }

  boolean is(Class<?> kind) {
    return kind.isInstance(code);
  }

  /**
   * @throws StudentMistake if the code fails, or returns no plan for all the tables
   */
  Orders order(List<JoinSearch> searches, Cancellation cancellation) {
    List<String> hints = new ArrayList<>();
    double cost = 0;
    long joinsCosted = 0;
    for (JoinSearch search : searches) {
      Problem problem =
          new Problem(search, code instanceof JoinCostModel model ? model : null, cancellation);
      JoinTree tree = problem.treeOf(solve(problem));
      hints.add(search.hintFor(tree));
      cost += tree.cost();
      joinsCosted += problem.joinsCosted();
    }
    return new Orders(String.join(" ", hints), cost, joinsCosted);
  }

  private @Nullable JoinPlan solve(Problem problem) {
    try {
      return code instanceof JoinEnumerator enumerator
          ? enumerator.order(problem)
          : cheapest(problem);
    } catch (StudentMistake | SqlException e) {
      throw e;
    } catch (RuntimeException | AssertionError | StackOverflowError | OutOfMemoryError e) {
      throw StudentMistake.threw(e, code.getClass());
    }
  }

  /** DPsub, for a cost model that comes without an enumerator. */
  private static @Nullable JoinPlan cheapest(JoinProblem problem) {
    List<JoinPlan> tables = problem.tables();
    if (tables.size() > MOST_TABLES_FOR_DPSUB) {
      throw new StudentMistake(
          "DPsub takes at most %d tables, but this query joins %d"
              .formatted(MOST_TABLES_FOR_DPSUB, tables.size()));
    }
    @Nullable JoinPlan[] best = new JoinPlan[1 << tables.size()];
    tables.forEach(table -> best[(int) table.tables()] = table);
    for (int set = 3; set < best.length; set++) {
      int rest = set & (set - 1);
      for (int half = rest; half != 0; half = (half - 1) & rest) {
        if (best[half] instanceof JoinPlan a
            && best[set ^ half] instanceof JoinPlan b
            && problem.mayJoin(a, b)) {
          JoinPlan join = problem.join(a, b);
          best[set] =
              best[set] instanceof JoinPlan known && known.cost() <= join.cost() ? known : join;
        }
      }
    }
    return best[best.length - 1];
  }
}
