package dev.dovetail.sql.fuzz;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Queries that nest aggregates, windows, set operations, limits and subqueries in each other. Every
 * block can be asked for columns of given domains, and may refer to the blocks around it.
 */
final class RandomQueries {
  /** A FROM clause. {@code rowKey} tells its rows apart, unless it is empty. */
  private record From(String sql, Scope scope, List<String> rowKey) {}

  private final Dice dice;
  private final RandomExpressions expressions;
  private final RandomCalls calls;
  private int aliases;

  /** Tables that fail when read, and that an enclosing guard has tested. */
  private final List<String> failingTables = new ArrayList<>();

  /** Something that can fail, and the condition that must guard it. */
  private record Guarded(String safe, String sql) {}

  RandomQueries(Dice dice) {
    this.dice = dice;
    this.expressions = new RandomExpressions(dice);
    this.calls = new RandomCalls(dice);
  }

  FuzzQuery query() {
    int depth = dice.pick(List.of(0, 1, 1, 1, 2, 2, 3));
    if (dice.percent(20)) {
      int nesting = Math.clamp(depth, 1, 2);
      return FuzzQuery.of(
          dice.percent(50)
              ? modification(nesting)
              : new RandomChanges(dice, scope -> term(scope, nesting - 1)).script(),
          false);
    }
    if (dice.percent(8)) {
      return FuzzQuery.of(new RandomQuotients(dice).query(), false);
    }
    List<Domain> domains = domains();
    boolean ordered = dice.percent(30);
    String sql =
        switch (ordered ? 9 : dice.below(10)) {
          case 0 -> grouped(domains, Scope.EMPTY, depth, true);
          case 1 -> windowed(domains, Scope.EMPTY, depth, true);
          case 2 -> sharedTwice(domains, depth);
          case 3 -> nearlyRepeated(depth);
          default -> block(domains, Scope.EMPTY, depth);
        };
    sql += ordered ? orderBy(domains.size()) + dice.maybe(50, this::limit) : "";
    return FuzzQuery.of(sql, ordered);
  }

  /** An UPDATE or a DELETE on a copy of a table, and then a query of that copy. */
  private String modification(int depth) {
    Scope scope = RandomTables.scope("target");
    String statement = "DELETE FROM target" + where(scope, Scope.EMPTY, depth);
    if (dice.percent(65)) {
      Guarded first = guarded(scope, inner -> computed(Domain.INTEGER, inner, depth));
      statement =
          "UPDATE target SET b = %s, s = %s WHERE %s%s"
              .formatted(
                  first.sql(),
                  value(Domain.TEXT, scope, depth),
                  first.safe(),
                  dice.maybe(70, () -> " AND " + term(scope, depth)));
    }
    return String.join(
        FuzzQuery.THEN,
        "DROP TABLE IF EXISTS target",
        "CREATE TABLE target AS SELECT * FROM " + RandomTables.anyTable(dice),
        statement,
        "SELECT * FROM target");
  }

  /**
   * Generates something in which an expression that can fail stands in for integer columns, or in
   * whose subqueries a table fails.
   */
  private Guarded guarded(Scope scope, Function<Scope, String> generator) {
    List<Scope.Name> columns =
        scope.names().stream()
            .filter(name -> name.domain() == Domain.INTEGER && name.sql().matches("[\\w.]+"))
            .toList();
    if (columns.isEmpty() || dice.percent(25)) {
      String table = RandomTables.anyTable(dice);
      failingTables.add(table);
      String sql = generator.apply(scope);
      failingTables.removeLast();
      return new Guarded("NOT EXISTS (SELECT 1 FROM " + table + " WHERE a = 0)", sql);
    }
    Hazard hazard = Hazard.on(dice.pick(columns).sql(), dice);
    Scope.Name failing = new Scope.Name(hazard.value(), Domain.INTEGER);
    return new Guarded(
        hazard.safe(), generator.apply(new Scope(List.of(failing, dice.pick(scope.names())))));
  }

  /** One or two terms of a WHERE clause. */
  private String term(Scope scope, int depth) {
    if (dice.percent(75)) {
      return condition(scope, depth);
    }
    Guarded second = guarded(scope, inner -> condition(inner, depth));
    return second.safe() + " AND " + second.sql();
  }

  private String guardedCondition(Scope scope, int depth) {
    Guarded test = guarded(scope, inner -> condition(inner, depth));
    return dice.pick("(%s AND %s)", "(NOT (%s) OR %s)").formatted(test.safe(), test.sql());
  }

  private String guardedValue(Domain domain, Scope scope, int depth) {
    Guarded value = guarded(scope, inner -> computed(domain, inner, depth));
    return dice.pick(
            "CASE WHEN %1$s THEN %2$s END",
            "CASE WHEN NOT (%1$s) THEN %3$s ELSE %2$s END",
            "COALESCE(CASE WHEN NOT (%1$s) THEN %3$s END, %2$s)")
        .formatted(value.safe(), value.sql(), domain.literal(dice));
  }

  /** The argument also reads the block's own row, or the aggregate could be an outer query's. */
  private String guardedAggregate(Scope scope, int depth) {
    Guarded argument = guarded(scope, inner -> computed(Domain.INTEGER, inner, depth));
    return "%s(%s) FILTER (WHERE %s AND (%s IS NULL OR TRUE))"
        .formatted(
            dice.pick("count", "min", "max"),
            argument.sql(),
            argument.safe(),
            scope.names().getFirst().sql());
  }

  private List<Domain> domains() {
    return dice.several(1, 3, () -> Domain.random(dice));
  }

  /** A query, without ORDER BY, whose columns are named c0, c1 and so on. */
  private String block(List<Domain> domains, Scope outer, int depth) {
    return switch (dice.below(depth == 0 ? 8 : 10)) {
      case 0, 1, 2 -> grouped(domains, outer, depth, false);
      case 3 -> windowed(domains, outer, depth, false);
      case 8, 9 ->
          "(%s) %s%s (%s)"
              .formatted(
                  limited(domains, outer, depth - 1),
                  dice.pick("UNION", "INTERSECT", "EXCEPT"),
                  dice.pick("", " ALL"),
                  limited(domains, outer, depth - 1));
      default -> plain(domains, outer, depth);
    };
  }

  private String limited(List<Domain> domains, Scope outer, int depth) {
    return block(domains, outer, depth) + dice.maybe(15, () -> orderBy(domains.size()) + limit());
  }

  private String plain(List<Domain> domains, Scope outer, int depth) {
    From from = from(outer, depth);
    Scope visible = dice.percent(25) ? from.scope().plus(outer) : from.scope();
    String columns = selectList(domains, domain -> value(domain, visible, depth));
    return "SELECT "
        + dice.maybe(15, () -> "DISTINCT ")
        + columns
        + " FROM "
        + from.sql()
        + where(from.scope(), outer, depth);
  }

  private String grouped(List<Domain> domains, Scope outer, int depth, boolean showRounded) {
    From from = from(outer, depth);
    Scope scope = from.scope();
    Scope keys =
        new Scope(dice.several(0, 3, () -> dice.pick(scope.names())).stream().distinct().toList());
    List<String> names = keys.names().stream().map(Scope.Name::sql).toList();
    boolean sets = !names.isEmpty() && dice.percent(25);
    String columns =
        selectList(
            domains,
            domain -> {
              if (sets && domain == Domain.INTEGER && dice.percent(30)) {
                return "GROUPING("
                    + String.join(", ", names.subList(dice.below(names.size()), names.size()))
                    + ")";
              }
              if (domain == Domain.INTEGER && dice.percent(10)) {
                return guardedAggregate(scope, depth);
              }
              return !names.isEmpty() && dice.percent(35)
                  ? value(domain, keys, depth)
                  : calls.aggregate(domain, scope);
            });
    Domain tested = scope.anyDomain(dice);
    return "SELECT "
        + columns
        + (showRounded ? ", " + calls.roundedAggregate(scope) : "")
        + " FROM "
        + from.sql()
        + where(scope, outer, depth)
        + (names.isEmpty()
            ? ""
            : " GROUP BY "
                + (sets ? groupingSets(names, !outer.names().isEmpty()) : String.join(", ", names)))
        + dice.maybe(
            20,
            () ->
                " HAVING "
                    + (dice.percent(30) && !names.isEmpty()
                        ? condition(keys, depth)
                        : calls.aggregate(tested, scope)
                            + " "
                            + expressions.operator()
                            + " "
                            + outer.pick(tested, dice)));
  }

  /**
   * No set is empty in a correlated block. Over no rows, DuckDB then loses the set's row or gives
   * NULL for its GROUPING, though not if the same block is written without correlation.
   */
  private String groupingSets(List<String> keys, boolean correlated) {
    String all = "(" + String.join(", ", keys) + ")";
    if (correlated) {
      return "GROUPING SETS (%s, (%s))".formatted(all, dice.pick(keys));
    }
    return dice.pick(
        "ROLLUP " + all,
        "CUBE " + all,
        "GROUPING SETS (%s, %s)"
            .formatted(
                all, dice.commaList(1, 2, () -> dice.pick("()", "(" + dice.pick(keys) + ")"))));
  }

  private String windowed(List<Domain> domains, Scope outer, int depth, boolean showRounded) {
    From from = from(outer, depth);
    Scope scope = from.scope();
    String columns =
        selectList(
            domains,
            domain ->
                dice.percent(75)
                    ? calls.window(domain, scope, from.rowKey())
                    : scope.pick(domain, dice));
    return "SELECT "
        + columns
        + (showRounded
            ? ", "
                + calls.roundedWindow(scope, from.rowKey())
                + ", "
                + dice.pick(scope.names()).sql()
            : "")
        + " FROM "
        + from.sql()
        + where(scope, outer, depth);
  }

  private String sharedTwice(List<Domain> domains, int depth) {
    Scope left = derivedScope("x", domains);
    Scope right = derivedScope("y", domains);
    String body =
        dice.percent(50)
            ? "SELECT * FROM shared x %sJOIN shared y ON %s"
                .formatted(dice.pick("", "LEFT ", "FULL "), expressions.joinCondition(left, right))
            : "SELECT x.*, (SELECT count(*) FROM shared y WHERE %s) FROM shared x"
                .formatted(expressions.joinCondition(left, right));
    return "WITH shared AS (" + limited(domains, Scope.EMPTY, Math.max(0, depth - 1)) + ") " + body;
  }

  /** Blocks that differ only in their filters and calls, which a plan may compute together. */
  private String nearlyRepeated(int depth) {
    From from = from(Scope.EMPTY, Math.min(depth, 1));
    Scope scope = from.scope();
    String key = dice.maybe(50, () -> dice.pick(scope.names()).sql());
    String common = expressions.condition(scope, 0);
    Supplier<String> block =
        () ->
            "(SELECT %s AS k, %s AS v FROM %s%s%s)"
                .formatted(
                    key.isEmpty() ? "1" : key,
                    calls.aggregate(Domain.INTEGER, scope),
                    from.sql(),
                    dice.pick(
                        "",
                        " WHERE " + common,
                        " WHERE " + common + " AND " + expressions.condition(scope, 1),
                        " WHERE " + expressions.condition(scope, 1)),
                    key.isEmpty() ? "" : " GROUP BY " + key);
    return switch (dice.below(3)) {
      case 0 -> String.join(" UNION ALL ", dice.several(2, 3, block));
      case 1 ->
          "SELECT * FROM %s x %sJOIN %s y ON x.k = y.k"
              .formatted(block.get(), dice.pick("", "LEFT "), block.get());
      default ->
          "SELECT * FROM %s x WHERE x.v >= (SELECT %s(y.v) FROM %s y)"
              .formatted(block.get(), dice.pick("max", "avg"), block.get());
    };
  }

  private From from(Scope outer, int depth) {
    From left = relation(outer, depth);
    if (dice.percent(70)) {
      return left;
    }
    if (depth > 0 && dice.percent(25)) {
      From right = derived(left.scope().plus(outer), depth);
      return new From(
          left.sql()
              + dice.pick(" CROSS JOIN LATERAL %s", " LEFT JOIN LATERAL %s ON TRUE")
                  .formatted(right.sql()),
          left.scope().plus(right.scope()),
          List.of());
    }
    From right = relation(Scope.EMPTY, depth);
    List<String> rowKey =
        left.rowKey().isEmpty() || right.rowKey().isEmpty()
            ? List.of()
            : List.of(left.rowKey().getFirst(), right.rowKey().getFirst());
    String join =
        dice.pick(" JOIN ", " JOIN ", " LEFT JOIN ", " LEFT JOIN ", " RIGHT JOIN ", " FULL JOIN ");
    return new From(
        left.sql()
            + join
            + right.sql()
            + " ON "
            + expressions.joinCondition(left.scope(), right.scope())
            + dice.maybe(
                depth == 0 || join.contains("FULL") ? 0 : 25,
                () -> " AND " + term(left.scope().plus(right.scope()), 1)),
        left.scope().plus(right.scope()),
        rowKey);
  }

  private From relation(Scope outer, int depth) {
    if (depth > 0 && dice.percent(30)) {
      return derived(outer, depth);
    }
    String alias = "r" + aliases++;
    String table =
        failingTables.isEmpty() || dice.percent(40)
            ? RandomTables.anyTable(dice)
            : RandomTables.failing(dice.pick(failingTables));
    return new From(table + " " + alias, RandomTables.scope(alias), List.of(alias + ".id"));
  }

  private From derived(Scope outer, int depth) {
    String alias = "q" + aliases++;
    List<Domain> domains = domains();
    return new From(
        "(" + limited(domains, outer, depth - 1) + ") " + alias,
        derivedScope(alias, domains),
        List.of());
  }

  private String where(Scope scope, Scope outer, int depth) {
    List<String> conditions = new ArrayList<>();
    if (!outer.names().isEmpty() && dice.percent(75)) {
      conditions.add(expressions.joinCondition(scope, outer));
    }
    if (dice.percent(depth > 0 ? 55 : 30)) {
      conditions.add(term(dice.percent(50) ? scope.plus(outer) : scope, depth));
    }
    return conditions.isEmpty() ? "" : " WHERE " + String.join(" AND ", conditions);
  }

  private String condition(Scope scope, int depth) {
    if (dice.percent(12)) {
      return guardedCondition(scope, depth);
    }
    if (depth == 0 || dice.percent(25)) {
      return expressions.condition(scope, 2);
    }
    Domain domain = scope.anyDomain(dice);
    String left = expressions.value(domain, scope, 1);
    String not = dice.maybe(40, () -> "NOT ");
    String test =
        switch (dice.below(9) / 2) {
          case 0 -> not + "EXISTS (" + limited(List.of(domain), scope, depth - 1) + ")";
          case 1 -> left + " " + not + "IN (" + limited(List.of(domain), scope, depth - 1) + ")";
          case 2 ->
              quantified(
                  left + " " + expressions.operator(),
                  dice.pick("ANY", "ALL"),
                  limited(List.of(domain), scope, depth - 1));
          case 3 -> left + " " + expressions.operator() + " " + scalar(domain, scope, depth);
          default -> rowIn(scope, depth);
        };
    return dice.percent(25) ? "(" + test + " OR " + condition(scope, depth - 1) + ")" : test;
  }

  /** With a NULL operand, DuckDB can miss that a correlated subquery is empty, so it tests that. */
  private static String quantified(String comparison, String quantifier, String query) {
    String rows = FuzzQuery.of(query, false).referenceSql();
    return FuzzQuery.either("", "CASE WHEN EXISTS (" + rows + ") THEN ")
        + "%s %s (%s)".formatted(comparison, quantifier, query)
        + FuzzQuery.either("", " ELSE " + quantifier.equals("ALL") + " END");
  }

  /** Only whether it is TRUE: with NULLs in a row, DuckDB confuses FALSE and NULL. */
  private String rowIn(Scope scope, int depth) {
    List<Domain> domains = List.of(scope.anyDomain(dice), scope.anyDomain(dice));
    return "((%s, %s) IN (%s)) IS TRUE"
        .formatted(
            scope.pick(domains.getFirst(), dice),
            scope.pick(domains.getLast(), dice),
            limited(domains, Scope.EMPTY, depth - 1));
  }

  private String value(Domain domain, Scope scope, int depth) {
    if (dice.percent(12)) {
      return guardedValue(domain, scope, depth);
    }
    return computed(domain, scope, dice.percent(70) ? 0 : depth);
  }

  /** A value that holds a subquery, unless the depth is used up. */
  private String computed(Domain domain, Scope scope, int depth) {
    if ((domain == Domain.INTEGER || domain == Domain.DECIMAL) && dice.percent(8)) {
      return new RandomQuotients(dice).value(domain, scope);
    }
    if (depth == 0) {
      return expressions.value(domain, scope, 2);
    }
    if (domain == Domain.BOOLEAN) {
      return "(" + condition(scope, depth) + ")";
    }
    return dice.percent(75)
        ? scalar(domain, scope, depth)
        : "CASE WHEN %s THEN %s END"
            .formatted(condition(scope, depth), expressions.value(domain, scope, 0));
  }

  private String scalar(Domain domain, Scope outer, int depth) {
    if (dice.percent(30)) {
      return "(" + block(List.of(domain), outer, depth - 1) + orderBy(1) + " LIMIT 1)";
    }
    From from = from(outer, depth - 1);
    return "(SELECT "
        + calls.aggregate(domain, from.scope())
        + " FROM "
        + from.sql()
        + where(from.scope(), outer, depth - 1)
        + ")";
  }

  /** Orders by every column, so that only identical rows tie. */
  private String orderBy(int columns) {
    return dice.shuffled(IntStream.rangeClosed(1, columns).boxed().toList()).stream()
        .map(ordinal -> ordinal + calls.direction())
        .collect(Collectors.joining(", ", " ORDER BY ", ""));
  }

  private String limit() {
    return " LIMIT "
        + dice.pick("0", "1", "1", "2", "2", "3", "5", "10")
        + dice.maybe(30, () -> " OFFSET " + dice.below(3));
  }

  private static String selectList(List<Domain> domains, Function<Domain, String> expression) {
    return IntStream.range(0, domains.size())
        .mapToObj(i -> expression.apply(domains.get(i)) + " AS c" + i)
        .collect(Collectors.joining(", "));
  }

  private static Scope derivedScope(String alias, List<Domain> domains) {
    return new Scope(
        IntStream.range(0, domains.size())
            .mapToObj(i -> new Scope.Name(alias + ".c" + i, domains.get(i)))
            .toList());
  }
}
