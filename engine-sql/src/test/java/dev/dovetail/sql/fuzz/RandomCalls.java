package dev.dovetail.sql.fuzz;

import java.util.ArrayList;
import java.util.List;

/** Calls of aggregate and window functions whose results do not depend on the order of ties. */
final class RandomCalls {
  private final Dice dice;
  private final RandomExpressions expressions;

  RandomCalls(Dice dice) {
    this.dice = dice;
    this.expressions = new RandomExpressions(dice);
  }

  String direction() {
    return dice.pick("", "", " DESC") + dice.pick("", "", " NULLS FIRST", " NULLS LAST");
  }

  String aggregate(Domain domain, Scope scope) {
    if (domain == Domain.TEXT && dice.percent(30)) {
      String text = expressions.value(domain, scope, 1) + " || 'x'";
      return dice.percent(30)
          ? "string_agg(DISTINCT %s, '-' ORDER BY %1$s)".formatted(text)
          : "string_agg(%s, '-' ORDER BY %s%s, %1$s)"
              .formatted(text, dice.pick(scope.names()).sql(), direction());
    }
    if (dice.percent(15)) {
      String value = expressions.value(domain, scope, 1);
      String key = dice.pick(scope.names()).sql() + direction();
      return dice.pick(
                  "first(%s ORDER BY %s, %1$s)",
                  "last(%s ORDER BY %s, %1$s)",
                  "any_value(%s ORDER BY %s, %1$s)",
                  "mode() WITHIN GROUP (ORDER BY %s)",
                  "percentile_disc(0.75) WITHIN GROUP (ORDER BY %s DESC)")
              .formatted(value, key)
          + filter(scope);
    }
    return plainAggregate(domain, scope);
  }

  /** An aggregate whose result is short however many rows it takes. */
  String plainAggregate(Domain domain, Scope scope) {
    return call(domain, scope, dice.maybe(20, () -> "DISTINCT ")) + filter(scope);
  }

  /** An aggregate that rounds, and so may be shown but not compared or grouped by. */
  String roundedAggregate(Scope scope) {
    if (dice.percent(30)) {
      return dice.pick(
                  "quantile_cont(%s, 0.3)",
                  "quantile_cont(%s, -0.25)",
                  "covar_pop(%s, %s)",
                  "covar_samp(%s, %s)",
                  "regr_count(%s, %s)",
                  "regr_avgx(%s, %s)",
                  "regr_sxx(%s, %s)",
                  "regr_sxy(%s, %s)")
              .formatted(
                  expressions.value(Domain.DOUBLE, scope, 1),
                  expressions.value(Domain.INTEGER, scope, 1))
          + filter(scope);
    }
    String function =
        dice.pick("avg", "avg", "var_samp", "var_pop", "stddev_samp", "stddev_pop", "median");
    Domain domain =
        dice.pick(
            function.equals("median")
                ? List.of(Domain.INTEGER, Domain.DOUBLE)
                : List.of(Domain.INTEGER, Domain.DOUBLE, Domain.DECIMAL));
    return function + "(" + expressions.value(domain, scope, 1) + ")" + filter(scope);
  }

  /**
   * A window call.
   *
   * @param rowKey columns that tell all rows apart, or none if there are no such columns
   */
  String window(Domain domain, Scope scope, List<String> rowKey) {
    String value = expressions.value(domain, scope, 1);
    int choice = dice.below(10);
    if (choice < 2 && domain == Domain.INTEGER) {
      return dice.pick("rank()", "dense_rank()") + over(scope, List.of(), "");
    }
    if (choice == 9 && domain == Domain.INTEGER) {
      return "count(DISTINCT "
          + expressions.value(scope.anyDomain(dice), scope, 1)
          + ")"
          + overFrame(scope, rowKey);
    }
    if (choice > 5 || rowKey.isEmpty()) {
      return call(domain, scope, "") + filter(scope) + overFrame(scope, rowKey);
    }
    if (choice < 4 && domain == Domain.INTEGER) {
      return dice.pick("row_number()", "ntile(" + dice.between(1, 5) + ")")
          + over(scope, rowKey, "");
    }
    String nulls = dice.maybe(40, () -> " IGNORE NULLS");
    if (dice.percent(50)) {
      String rest =
          dice.maybe(
              70,
              () ->
                  ", "
                      + dice.between(-1, 3)
                      + dice.maybe(
                          50,
                          () ->
                              ", "
                                  + (domain == Domain.SPARSE
                                          || domain == Domain.DECIMAL
                                          || domain == Domain.DOUBLE
                                      ? "1"
                                      : expressions.value(domain, scope, 0))));
      return dice.pick("lag(", "lead(") + value + rest + nulls + ")" + over(scope, rowKey, "");
    }
    return dice.pick("first_value(%s%s)", "last_value(%s%s)", "nth_value(%s, 2%s)")
            .formatted(value, nulls)
        + over(scope, rowKey, dice.maybe(70, () -> frame("ROWS")));
  }

  String roundedWindow(Scope scope, List<String> rowKey) {
    return dice.percent(30)
        ? dice.pick("percent_rank()", "cume_dist()") + over(scope, List.of(), "")
        : roundedAggregate(scope) + overFrame(scope, rowKey);
  }

  private String call(Domain domain, Scope scope, String distinct) {
    if (domain == Domain.INTEGER && dice.percent(40)) {
      return dice.percent(40)
          ? "count(*)"
          : "count(" + distinct + expressions.value(scope.anyDomain(dice), scope, 1) + ")";
    }
    if (domain == Domain.INTEGER && dice.percent(10)) {
      return "count_if(" + expressions.condition(scope, 1) + ")";
    }
    if (dice.percent(15)) {
      return "quantile_disc(%s%s, %s)"
          .formatted(
              distinct,
              expressions.value(domain, scope, 1),
              dice.pick("0", "0.25", "0.5", "0.9", "1"));
    }
    String function =
        switch (domain) {
          case INTEGER, SPARSE, DECIMAL, DOUBLE -> dice.pick("sum", "sum", "min", "max");
          case BOOLEAN -> dice.pick("bool_and", "bool_or", "min", "max");
          case TEXT, DATE -> dice.pick("min", "max");
        };
    return function + "(" + distinct + expressions.value(domain, scope, 1) + ")";
  }

  private String filter(Scope scope) {
    return dice.maybe(20, () -> " FILTER (WHERE " + expressions.condition(scope, 1) + ")");
  }

  String overFrame(Scope scope, List<String> rowKey) {
    if (!rowKey.isEmpty() && dice.percent(40)) {
      return over(scope, rowKey, frame("ROWS"));
    }
    if (dice.percent(20)) {
      return over(scope, List.of(), frame("GROUPS"));
    }
    List<Scope.Name> distances =
        scope.names().stream()
            .filter(name ->
                List.of(Domain.INTEGER, Domain.DECIMAL, Domain.DOUBLE).contains(name.domain()))
            .toList();
    if (!distances.isEmpty() && dice.percent(50)) {
      return " OVER (%sORDER BY %s%s%s)"
          .formatted(partition(scope), dice.pick(distances).sql(), direction(), frame("RANGE"));
    }
    return dice.percent(40)
        ? " OVER (" + partition(scope) + ")"
        : over(
            scope, List.of(), dice.pick("", " RANGE BETWEEN CURRENT ROW AND UNBOUNDED FOLLOWING"));
  }

  private String over(Scope scope, List<String> tieBreakers, String frame) {
    List<String> order =
        new ArrayList<>(dice.several(1, 2, () -> dice.pick(scope.names()).sql() + direction()));
    order.addAll(tieBreakers);
    return " OVER (" + partition(scope) + "ORDER BY " + String.join(", ", order) + frame + ")";
  }

  private String partition(Scope scope) {
    return dice.maybe(
        65,
        () -> "PARTITION BY " + dice.commaList(1, 2, () -> dice.pick(scope.names()).sql()) + " ");
  }

  private String frame(String unit) {
    int start = dice.below(4);
    return " %s BETWEEN %s AND %s%s"
        .formatted(
            unit,
            bound(start),
            bound(dice.between(Math.max(1, start), 4)),
            dice.maybe(30, () -> " EXCLUDE " + dice.pick("CURRENT ROW", "GROUP", "TIES")));
  }

  private String bound(int edge) {
    return List.of(
            "UNBOUNDED PRECEDING",
            dice.below(4) + " PRECEDING",
            "CURRENT ROW",
            dice.below(4) + " FOLLOWING",
            "UNBOUNDED FOLLOWING")
        .get(edge);
  }
}
