package dev.dovetail.tools.course;

import dev.dovetail.core.error.Cancellation;
import dev.dovetail.core.error.ErrorCode;
import dev.dovetail.core.error.SqlException;
import dev.dovetail.core.joinorder.JoinSearch;
import dev.dovetail.tools.compare.Contender;
import dev.dovetail.tools.compare.SessionContender;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** What became of a student's plan for one query. */
public sealed interface PlanCheck {
  String query();

  /** There was no plan, it was illegal, or it returned other rows than DPsub's. */
  record Wrong(String query, String reason) implements PlanCheck {}

  /**
   * The plan is legal. Costs are by the engine's model.
   *
   * @param overOptimum its cost over that of DPsub's plan
   * @param overGreedy its cost over that of greedy's plan
   * @param tables in all the query's trees of joins
   * @param joinRows the rows that its joins output, or -1 if it ran out of time
   * @param joinRowsOfDpSub those of DPsub's plan
   */
  record Legal(
      String query,
      double overOptimum,
      double overGreedy,
      int tables,
      long joinsCosted,
      long joinRows,
      long joinRowsOfDpSub)
      implements PlanCheck {}

  /** Plans a query with the student's code, and runs it beside DPsub's plan. */
  static PlanCheck of(String query, String sql, StudentContender contender, Duration timeLimit) {
    SessionContender dpSub =
        new SessionContender(
            contender.engine().session(),
            "dpsub",
            contender.filters(),
            Map.of("join_order", "dpsub"),
            "");
    List<JoinSearch> searches = dpSub.plan(sql, new Cancellation()).searches();
    StudentOptimizer.Orders orders;
    try {
      orders = contender.student().order(searches, after(timeLimit));
      contender.hinted(orders.hints()).plan(sql, new Cancellation());
    } catch (StudentMistake | SqlException e) {
      return new Wrong(query, String.valueOf(e.getMessage()));
    }
    Contender.Answer expected = answer(dpSub, sql, timeLimit);
    Contender.Answer actual = answer(contender.hinted(orders.hints()), sql, timeLimit);
    if (expected != null && actual != null && expected.checksum() != actual.checksum()) {
      return new Wrong(query, "the plan is legal, but returned other rows than DPsub's");
    }
    double optimum = 0;
    double greedy = 0;
    int tables = 0;
    for (JoinSearch search : searches) {
      optimum += search.cost();
      greedy += search.searchAgain(JoinSearch.Algorithm.GREEDY, new Cancellation()).cost();
      tables += search.relationNames().size();
    }

    return new Legal(
        query,
        optimum == 0 ? 1 : orders.cost() / optimum,
        greedy == 0 ? 1 : orders.cost() / greedy,
        tables,
        orders.joinsCosted(),
        expected == null || actual == null ? -1 : actual.joinRows(),
        expected == null || actual == null ? -1 : expected.joinRows());
  }

  /** A heading, and a line for each check. */
  static List<String> report(List<PlanCheck> checks) {
    List<String> lines = new ArrayList<>();
    lines.add("query  legal  same rows  cost / optimum  joins costed  join rows / DPsub's");
    for (PlanCheck check : checks) {
      lines.add(
          switch (check) {
            case Wrong wrong -> "%-5s  WRONG: %s".formatted(wrong.query(), wrong.reason());
            case Legal legal ->
                String.format(
                        Locale.ROOT,
                        "%-5s  yes    %-9s  %,14.2f  %,12d  %s",
                        legal.query(),
                        legal.joinRows() < 0 ? "too slow" : "yes",
                        legal.overOptimum(),
                        legal.joinsCosted(),
                        legal.joinRows() < 0
                            ? ""
                            : String.format(
                                Locale.ROOT,
                                "%,19.2f",
                                (legal.joinRows() + 1.0) / (legal.joinRowsOfDpSub() + 1.0)))
                    .stripTrailing();
          });
    }
    return lines;
  }

  /** Null if the run took too long, or too much memory. */
  private static Contender.@Nullable Answer answer(
      Contender contender, String sql, Duration timeLimit) {
    try {
      return contender.answer(sql, after(timeLimit));
    } catch (SqlException e) {
      if (e.code() == ErrorCode.CANCELLED || e.code() == ErrorCode.OUT_OF_MEMORY) {
        return null;
      }
      throw e;
    }
  }

  private static Cancellation after(Duration timeLimit) {
    Cancellation cancellation = new Cancellation();
    CompletableFuture.delayedExecutor(timeLimit.toMillis(), TimeUnit.MILLISECONDS)
        .execute(() -> cancellation.cancel("the search ran past the time limit"));
    return cancellation;
  }
}
