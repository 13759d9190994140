package dev.dovetail.sql.fuzz;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Queries over {@link LargeTables}. Every join has a unique side, and a checksum stands for a long
 * result.
 */
final class RandomReports {
  private final Dice dice;
  private final RandomExpressions expressions;
  private final RandomCalls calls;
  private final List<String> aliases = new ArrayList<>(List.of("r0"));
  private Scope scope = RandomTables.scope("r0");

  RandomReports(Dice dice) {
    this.dice = dice;
    this.expressions = new RandomExpressions(dice);
    this.calls = new RandomCalls(dice);
  }

  FuzzQuery query() {
    String from =
        " FROM " + table() + " r0" + String.join("", dice.several(0, dice.below(4), this::join));
    List<String> conditions = dice.several(0, 2, this::condition);
    from += conditions.isEmpty() ? "" : " WHERE " + String.join(" AND ", conditions);
    List<Scope.Name> keys =
        dice.several(1, 3, () -> dice.pick(scope.names())).stream().distinct().toList();
    String keyList = keys.stream().map(Scope.Name::sql).collect(Collectors.joining(", "));
    List<Scope.Name> shown = new ArrayList<>(keys);
    String distinct = "";
    switch (dice.below(6)) {
      case 0 -> distinct = dice.pick("", "DISTINCT ");
      case 1 ->
          shown.add(
              named(domain ->
                  calls.window(
                      domain, scope, aliases.stream().map(alias -> alias + ".id").toList())));
      case 2 ->
          shown = dice.several(1, 4, () -> named(domain -> calls.plainAggregate(domain, scope)));
      default -> {
        shown.addAll(
            dice.several(1, 4, () -> named(domain -> calls.plainAggregate(domain, scope))));
        from +=
            " GROUP BY "
                + (dice.percent(10) ? "ROLLUP (" + keyList + ")" : keyList)
                + dice.maybe(20, () -> " HAVING count(*) > 1");
      }
    }
    return report(distinct, shown, from);
  }

  private FuzzQuery report(String distinct, List<Scope.Name> shown, String from) {
    List<Integer> positions = IntStream.range(0, shown.size()).boxed().toList();
    String rows =
        "SELECT "
            + distinct
            + positions.stream()
                .map(i -> shown.get(i).sql() + " AS c" + i)
                .collect(Collectors.joining(", "))
            + from;
    boolean ordered = dice.percent(35);
    String sql =
        ordered
            ? rows
                + dice.shuffled(positions).stream()
                    .map(i -> "c" + i + calls.direction())
                    .collect(
                        Collectors.joining(
                            ", ",
                            " ORDER BY ",
                            " LIMIT 20 OFFSET " + dice.pick("0", "0", "30", "3000")))
            : "SELECT count(*), "
                + positions.stream()
                    .map(i -> checksum("c" + i, shown.get(i).domain()))
                    .collect(Collectors.joining(", "))
                + " FROM ("
                + rows
                + ") report";
    return new FuzzQuery(sql, sql, ordered);
  }

  private static String checksum(String column, Domain domain) {
    String total =
        switch (domain) {
          case INTEGER, SPARSE, DECIMAL, DOUBLE -> "sum(%1$s)";
          case TEXT -> "sum(length(%1$s))";
          case DATE, BOOLEAN -> "min(%1$s)";
        };
    return (total + ", max(%1$s), count(%1$s), count(DISTINCT %1$s)").formatted(column);
  }

  private Scope.Name named(Function<Domain, String> call) {
    Domain domain = Domain.random(dice);
    return new Scope.Name(call.apply(domain), domain);
  }

  private String join() {
    String alias = "r" + aliases.size();
    // Only the first join may multiply rows, while its left side is still unique.
    String on =
        aliases.size() == 1 && dice.percent(40)
            ? match(alias, "r0")
            : match(dice.pick(aliases), alias);
    on +=
        dice.maybe(
            25,
            () ->
                " AND "
                    + (dice.percent(50)
                        ? range(alias)
                        : expressions.joinCondition(scope, RandomTables.scope(alias))));
    aliases.add(alias);
    scope = scope.plus(RandomTables.scope(alias));
    return dice.pick(" ", " ", " ", " LEFT ", " LEFT ", " RIGHT ", " FULL ")
        + "JOIN "
        + table()
        + " "
        + alias
        + " ON "
        + on;
  }

  private String match(String many, String one) {
    return dice.pick(
            "%s.a = %s.id",
            "%s.b = %s.id",
            "%s.id = %s.id",
            "%s.d = %s.id",
            "%s.g = %s.g",
            "%s.u = %s.s",
            "%s.a = %s.id AND %1$s.p = %2$s.p")
        .formatted(many, one);
  }

  private String condition() {
    String alias = dice.pick(aliases);
    String not = dice.maybe(40, () -> "NOT ");
    return switch (dice.below(6)) {
      case 0 ->
          "%sEXISTS (SELECT 1 FROM %s x WHERE %s%s)"
              .formatted(
                  not,
                  table(),
                  dice.percent(50) ? match(alias, "x") : match("x", alias),
                  dice.maybe(60, () -> " AND " + dice.pick(range("x"), "x.b <> " + alias + ".b")));
      case 1 ->
          "%s.%s %sIN (SELECT x.%2$s FROM %s x WHERE %s)"
              .formatted(alias, dice.pick("a", "g", "u", "e", "f", "w"), not, table(), range("x"));
      case 2 ->
          "%s.b %s (SELECT %s FROM %s x WHERE x.%s = %1$s.%5$s)"
              .formatted(
                  alias,
                  dice.pick("<", ">="),
                  dice.pick("avg(x.b)", "count(*)", "max(x.a)"),
                  table(),
                  dice.pick("a", "id", "u"));
      case 3 -> expressions.condition(scope, 1);
      default -> range(alias);
    };
  }

  private String range(String alias) {
    int low = dice.below(1 << dice.below(18));
    return dice.pick(
            "%s.id >= %d",
            "%s.id < %d",
            "%s.a BETWEEN %d AND 2 * %2$d + 5",
            "%s.b < %d",
            "%s.d > %d",
            "%s.s < 'a number %d'",
            "%s.u NOT LIKE '%%%d%%'",
            "%s.w <= DATE '2024-03-01' + %d")
        .formatted(alias, low);
  }

  private String table() {
    return "t" + dice.below(LargeTables.TABLES);
  }
}
