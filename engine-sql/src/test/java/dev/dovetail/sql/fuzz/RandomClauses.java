package dev.dovetail.sql.fuzz;

import java.util.List;

/**
 * Queries on recursion, series, QUALIFY, DISTINCT ON, WITH TIES, PIVOT, UNPIVOT, samples, SUMMARIZE
 * and DuckDB's shorthands. Those that can read an outer row often stand in a lateral subquery.
 */
final class RandomClauses {
  private static final Scope TABLE = RandomTables.scope("t");

  private final Dice dice;
  private final RandomExpressions expressions;
  private final RandomCalls calls;

  RandomClauses(Dice dice) {
    this.dice = dice;
    this.expressions = new RandomExpressions(dice);
    this.calls = new RandomCalls(dice);
  }

  FuzzQuery query() {
    int form = dice.below(12);
    String sql =
        switch (form) {
          case 0 ->
              shorthands()
                  + " ORDER BY ALL"
                  + dice.pick("", " DESC" + FuzzQuery.either("", " NULLS LAST"), " NULLS FIRST");
          case 1 -> pivot();
          case 2 -> withTies();
          case 3 -> dice.percent(50) ? sample() : summary();
          case 4, 5, 6 ->
              "SELECT o.id, q.* FROM %s o %s"
                  .formatted(
                      table(),
                      dice.pick("CROSS JOIN LATERAL (%s) q", "LEFT JOIN LATERAL (%s) q ON TRUE")
                          .formatted(block(RandomTables.scope("o"))));
          default -> block(Scope.EMPTY);
        };
    return FuzzQuery.of(sql, form == 0);
  }

  private String block(Scope outer) {
    return switch (dice.below(8)) {
      case 0 -> series(outer);
      case 1 -> qualify(outer);
      case 2 -> distinctOn(outer);
      case 3 -> unpivot(outer);
      default -> recursion(outer);
    };
  }

  /**
   * The column {@code depth} ends it. Under UNION the few values of {@code n} can do that alone.
   */
  private String recursion(Scope outer) {
    Domain carried = dice.pick(List.of(Domain.TEXT, Domain.DATE, Domain.BOOLEAN, Domain.DOUBLE));
    Scope latest =
        new Scope(List.of(new Scope.Name("r.n", Domain.INTEGER), new Scope.Name("r.v", carried)));
    Scope both = TABLE.plus(latest).plus(outer);
    boolean all = dice.percent(50);
    String next =
        "SELECT %sCAST(%s %% 8 AS BIGINT), %s, r.depth + %d"
            .formatted(
                dice.maybe(20, () -> "DISTINCT "),
                expressions.value(Domain.INTEGER, both, 1),
                both.pick(carried, dice),
                all ? 1 : dice.below(2));
    String step =
        switch (dice.below(6)) {
          case 0 ->
              "SELECT min(r.n) + 1, max(r.v), r.depth + 1 FROM r WHERE r.depth < 3 GROUP BY r.depth";
          case 1 ->
              "SELECT r.n + 1, r.v, r.depth + 1 FROM r WHERE r.depth < 3 AND %sEXISTS (SELECT 1 FROM %s t WHERE t.a = r.n AND %s)"
                  .formatted(dice.pick("", "NOT "), table(), expressions.condition(both, 0));
          default ->
              "%s FROM r %s JOIN %s t ON %s WHERE r.depth < 3%s"
                  .formatted(
                      next,
                      dice.pick("", "", "LEFT", "RIGHT", "FULL"),
                      table(),
                      dice.pick(
                          "r.n = t.id",
                          "r.n = t.a",
                          "r.n = t.b AND r.v = " + TABLE.pick(carried, dice),
                          "r.n > t.id + 1"),
                      dice.maybe(40, () -> " AND " + expressions.condition(both, 1)));
        };
    return "WITH RECURSIVE r(n, v, depth) AS (SELECT t.b, %s, 0 FROM %s UNION %s%s) %s"
        .formatted(
            TABLE.pick(carried, dice),
            rows(outer),
            all ? "ALL " : "",
            step,
            dice.pick(
                "SELECT * FROM r",
                "SELECT v FROM r WHERE n > 1",
                "SELECT count(*) AS c, max(depth) AS m FROM r",
                "SELECT r.n, x.id FROM r JOIN " + table() + " x ON x.a = r.depth"));
  }

  private String series(Scope outer) {
    String arguments =
        dice.percent(25)
            ? "t.w, DATE '2024-03-02', INTERVAL '%s'"
                .formatted(dice.pick("7 years", "1000 days", "-1 day"))
            : dice.commaList(
                    2,
                    2,
                    () ->
                        dice.percent(30)
                            ? Domain.INTEGER.literal(dice)
                            : TABLE.plus(outer).pick(Domain.INTEGER, dice))
                + dice.pick("", ", 2", ", -1");
    return "SELECT t.id AS k, i FROM %s t %s WHERE %s"
        .formatted(
            table(),
            dice.pick(", %s(%s) g(i)", "LEFT JOIN LATERAL %s(%s) g(i) ON TRUE")
                .formatted(dice.pick("generate_series", "range"), arguments),
            expressions.condition(TABLE, 0));
  }

  private String qualify(Scope outer) {
    return "SELECT t.id AS k, %s AS place FROM %s QUALIFY %s %s %s"
        .formatted(
            calls.window(Domain.INTEGER, TABLE, List.of("t.id")),
            rows(outer),
            dice.percent(50) ? "place" : calls.window(Domain.INTEGER, TABLE, List.of("t.id")),
            expressions.operator(),
            TABLE.pick(Domain.INTEGER, dice));
  }

  private String distinctOn(Scope outer) {
    return "SELECT DISTINCT ON (%s) t.id AS k, t.s FROM %s ORDER BY %s%s, t.id"
        .formatted(dice.commaList(1, 2, this::column), rows(outer), column(), calls.direction());
  }

  /** DuckDB lacks WITH TIES, so it is given the rank. */
  private String withTies() {
    String order = "ORDER BY " + dice.commaList(1, 2, () -> column() + calls.direction());
    int count = dice.below(4);
    return "SELECT t.id FROM "
        + rows(Scope.EMPTY)
        + FuzzQuery.either(
            " %s FETCH FIRST %d ROWS WITH TIES".formatted(order, count),
            " QUALIFY rank() OVER (%s) <= %d".formatted(order, count));
  }

  private String shorthands() {
    String list =
        dice.percent(50)
            ? "* EXCLUDE (id, g, d, e, f, %s) REPLACE (%s AS b)"
                .formatted(dice.pick("s", "u", "w"), expressions.value(Domain.INTEGER, TABLE, 1))
            : "t.a + %s AS x, x %% 2 AS y, %s"
                .formatted(TABLE.pick(Domain.INTEGER, dice), column());
    boolean grouped = dice.percent(60);
    list += grouped ? ", " + calls.plainAggregate(Domain.random(dice), TABLE) : "";
    return dice.pick("SELECT %1$s FROM %2$s t", "FROM %2$s t SELECT %1$s").formatted(list, table())
        + (grouped ? " GROUP BY ALL" : "");
  }

  private String pivot() {
    String source = "(SELECT a, b, s, p FROM " + rows(Scope.EMPTY) + ")";
    String aggregates =
        dice.commaList(1, 2, () -> dice.pick("sum(b)", "count(*)", "min(b)", "count(DISTINCT b)"));
    return dice.percent(50)
        ? "SELECT * FROM %s PIVOT (%s FOR %s)"
            .formatted(
                source, aggregates, dice.pick("a IN (0, 1, NULL)", "s IN ('a', 'b') a IN (1, 2)"))
        : "PIVOT %s ON %s USING %s%s"
            .formatted(
                source,
                dice.pick("a", "a % 2", "a, s IN ('a', 'ab')"),
                aggregates,
                dice.pick("", " GROUP BY p"));
  }

  private String unpivot(Scope outer) {
    return "SELECT * FROM (SELECT t.id AS k, t.a, t.b, t.s, t.u FROM %s) UNPIVOT %s(%s)"
        .formatted(
            rows(outer),
            dice.pick("", "INCLUDE NULLS "),
            dice.pick(
                "v FOR n IN (a, b)",
                "v FOR n IN (u, s AS other)",
                "(v, x) FOR n IN ((a, s), (b, u))"));
  }

  /** Only a sample's size is determined. */
  private String sample() {
    return "SELECT count(*), count(DISTINCT id) FROM %s %s %s"
        .formatted(
            table(),
            dice.pick("TABLESAMPLE", "USING SAMPLE"),
            dice.pick(
                dice.between(1, 9) + " ROWS",
                "reservoir(3 ROWS) REPEATABLE (1)",
                "100% (bernoulli)"));
  }

  /** The other columns are estimates. */
  private String summary() {
    return "SELECT column_name, min, max, count, null_percentage FROM (SUMMARIZE SELECT a, g, d, s, w, p FROM "
        + rows(Scope.EMPTY)
        + ")";
  }

  /** A table called t with its WHERE clause, which reads the outer row if there is one. */
  private String rows(Scope outer) {
    return table()
        + " t WHERE "
        + (outer.names().isEmpty() || dice.percent(20)
            ? expressions.condition(TABLE, 0)
            : expressions.joinCondition(outer, TABLE));
  }

  private String column() {
    return dice.pick(TABLE.names()).sql();
  }

  private String table() {
    return RandomTables.anyTable(dice);
  }
}
