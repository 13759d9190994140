package dev.dovetail.sql.rewrite;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Writes queries that nest everything the rewrites move: subqueries correlated at any depth, outer
 * joins, groupings, windows, limits, set operations and CTEs. Every relation has the integer
 * columns a, b and c, so any of them can stand anywhere. No query can fail or has more than one
 * right answer.
 */
final class RandomQueries {
  private static final List<String> TABLES =
      List.of("keyed", "keyed", "dense", "sparse", "sparse", "single");
  private static final List<String> COLUMNS = List.of("a", "b", "c");
  private static final List<String> COMPARISONS =
      List.of("=", "=", "=", "=", "<", ">=", "<>", "IS NOT DISTINCT FROM");

  private final Random random;
  private final List<String> visibleCtes = new ArrayList<>();
  private int names;

  /** The columns of a query block, and those of the blocks around it. */
  private record Scope(List<String> own, List<String> outer) {
    List<String> all() {
      return Stream.concat(own.stream(), outer.stream()).toList();
    }
  }

  RandomQueries(long seed) {
    random = new Random(seed);
  }

  static List<String> schema() {
    return List.of(
        "CREATE TABLE keyed (a INTEGER PRIMARY KEY, b INTEGER NOT NULL, c INTEGER)",
        "INSERT INTO keyed VALUES (0, 1, NULL), (1, 1, 2), (2, 0, 2), (3, 3, NULL), (5, 2, 0)",
        "CREATE TABLE sparse (a INTEGER, b INTEGER, c INTEGER)",
        "INSERT INTO sparse VALUES (1, NULL, 1), (1, NULL, 1), (NULL, 2, 3), (NULL, NULL, NULL), (2, 2, 0), (4, 0, 2)",
        "CREATE TABLE dense (a INTEGER, b INTEGER, c INTEGER)",
        IntStream.range(0, 18)
            .mapToObj(i -> "(%d, %s, %d)".formatted(1 + i % 2, i % 3 == 0 ? "NULL" : "2", i % 4))
            .collect(Collectors.joining(", ", "INSERT INTO dense VALUES ", "")),
        "CREATE TABLE single (a INTEGER, b INTEGER, c INTEGER)",
        "INSERT INTO single VALUES (2, NULL, 1)");
  }

  String next() {
    return query(1 + random.nextInt(3), List.of());
  }

  private String query(int depth, List<String> outer) {
    if (depth > 0 && chance(8)) {
      String name = "w" + names++;
      String definition = query(depth - 1, outer);
      visibleCtes.add(name);
      String body = block(depth, outer);
      visibleCtes.remove(name);
      return "WITH %s AS (%s) %s".formatted(name, definition, body);
    }
    if (depth > 0 && chance(10)) {
      return "(%s) %s (%s)"
          .formatted(
              block(depth - 1, outer),
              pick("UNION ALL", "UNION ALL", "UNION", "EXCEPT", "INTERSECT"),
              block(depth - 1, outer));
    }
    return block(depth, outer)
        + (chance(12)
            ? " ORDER BY 1 DESC, 2, 3 LIMIT " + random.nextInt(4) + pick("", " OFFSET 1")
            : "");
  }

  private String block(int depth, List<String> outer) {
    Scope scope = new Scope(new ArrayList<>(), outer);
    String source = source(depth, scope);
    String first = pick(scope.own());
    String second = pick(scope.own());
    return switch (random.nextInt(10)) {
      case 0 -> select(aggregate(scope), aggregate(scope), aggregate(scope)) + source;
      case 1 ->
          select(first, aggregate(scope), aggregate(scope))
              + source
              + " GROUP BY "
              + first
              + (chance(30) ? " HAVING " + aggregate(scope) + " > 1" : "");
      case 2 ->
          select(first, second, aggregate(scope)) + source + " GROUP BY " + first + ", " + second;
      case 3 -> select("DISTINCT " + first, second, value(0, scope)) + source;
      case 4 ->
          select(
                  first,
                  second,
                  "%s OVER (PARTITION BY %s ORDER BY %s)"
                      .formatted(
                          pick("rank()", "count(*)", "max(" + second + ")"),
                          first,
                          pick(scope.own())))
              + source;
      default -> select(first, value(0, scope), value(depth, scope)) + source;
    };
  }

  private static String select(String a, String b, String c) {
    return "SELECT %s AS a, %s AS b, %s AS c".formatted(a, b, c);
  }

  /** FROM and WHERE. Adds the columns of the FROM clause to the scope. */
  private String source(int depth, Scope scope) {
    StringBuilder text = new StringBuilder(" FROM " + relation(depth, scope.outer(), scope));
    for (int joins = pick(0, 0, 0, 1, 1, 2); joins > 0; joins--) {
      List<String> before = List.copyOf(scope.own());
      if (depth > 0 && chance(15)) {
        text.append(pick(" JOIN", " LEFT JOIN"))
            .append(" LATERAL ")
            .append(aliased("(" + query(depth - 1, scope.all()) + ")", scope))
            .append(" ON TRUE");
        continue;
      }
      text.append(
              pick(" JOIN ", " JOIN ", " LEFT JOIN ", " LEFT JOIN ", " RIGHT JOIN ", " FULL JOIN "))
          .append(relation(depth, scope.outer(), scope));
      text.append(" ON ")
          .append(pick(before))
          .append(" = ")
          .append(pick(scope.own().subList(before.size(), scope.own().size())));
      text.append(
          chance(30)
              ? " AND " + condition(0, chance(70) ? new Scope(scope.own(), List.of()) : scope)
              : "");
    }
    List<String> where = new ArrayList<>();
    if (!scope.outer().isEmpty() && chance(70)) {
      where.add(pick(scope.own()) + " " + pick(COMPARISONS) + " " + pick(scope.outer()));
    }
    for (int more = pick(0, 0, 1, 1, 2); more > 0; more--) {
      where.add(condition(depth, scope));
    }
    return text + (where.isEmpty() ? "" : " WHERE " + String.join(" AND ", where));
  }

  private String relation(int depth, List<String> outer, Scope scope) {
    if (!visibleCtes.isEmpty() && chance(60)) {
      return aliased(pick(visibleCtes), scope);
    }
    return aliased(
        depth > 0 && chance(30) ? "(" + query(depth - 1, outer) + ")" : pick(TABLES), scope);
  }

  private String aliased(String relation, Scope scope) {
    String alias = "t" + names++;
    COLUMNS.forEach(column -> scope.own().add(alias + "." + column));
    return relation + " " + alias;
  }

  private String condition(int depth, Scope scope) {
    String column = pick(scope.own());
    if (depth > 0 && chance(50)) {
      return switch (random.nextInt(5)) {
        case 0, 1 -> pick("", "NOT ") + "EXISTS (" + query(depth - 1, scope.all()) + ")";
        case 2, 3 ->
            "%s %s (SELECT %s FROM (%s) s)"
                .formatted(
                    column,
                    pick("IN", "NOT IN", "IN", "NOT IN", "< ANY", ">= ALL"),
                    pick(COLUMNS),
                    query(depth - 1, scope.all()));
        default -> column + " " + pick(COMPARISONS) + " " + scalar(depth, scope);
      };
    }
    return switch (random.nextInt(10)) {
      case 0 -> column + pick(" IS NULL", " IS NOT NULL");
      case 1 -> "(%s OR %s)".formatted(condition(depth, scope), condition(0, scope));
      case 2 ->
          "((%1$s AND %2$s) OR (%3$s AND %4$s))"
              .formatted(
                  column + " = 1",
                  condition(0, scope),
                  column + pick(" = 1", " = 2"),
                  condition(0, scope));
      case 3 -> "NOT (" + condition(depth, scope) + ")";
      case 4 ->
          column
              + pick(
                  " IN (1, 2)", " NOT IN (0, 3)", " IN (1, NULL)", " < 1.5", " >= 0.5", " <> 2.0");
      case 5, 6 -> column + " " + pick(COMPARISONS) + " " + random.nextInt(3);
      default -> value(0, scope) + " " + pick(COMPARISONS) + " " + value(0, scope);
    };
  }

  private String value(int depth, Scope scope) {
    if (depth > 0 && chance(40)) {
      if (chance(20)) {
        return "CASE WHEN %s THEN %s END".formatted(condition(0, scope), value(depth, scope));
      }
      return chance(70)
          ? scalar(depth, scope)
          : "CASE %s WHEN TRUE THEN 1 WHEN FALSE THEN 0 END"
              .formatted("(" + condition(depth, scope) + ")");
    }
    String column = pick(chance(80) ? scope.own() : scope.all());
    return switch (random.nextInt(12)) {
      case 0 -> "coalesce(" + column + ", 1)";
      case 1 -> "(" + column + " + " + pick(scope.all()) + ")";
      case 2 -> "(6 / nullif(" + column + ", 0))";
      case 3 -> "(" + random.nextInt(3) + " + 0)";
      default -> column;
    };
  }

  private String scalar(int depth, Scope around) {
    Scope scope = new Scope(new ArrayList<>(), around.all());
    if (chance(15)) {
      return "(SELECT %2$s FROM %1$s WHERE %3$s = %4$s)"
          .formatted(
              aliased("keyed", scope),
              value(0, scope),
              scope.own().getFirst(),
              pick(scope.outer()));
    }
    String source = source(depth - 1, scope);
    return chance(75)
        ? "(SELECT "
            + aggregate(scope)
            + pick("", "", " + 1")
            + source
            + pick("", "", "", " HAVING count(*) <> 1")
            + ")"
        : "(SELECT " + value(0, scope) + source + " ORDER BY 1 LIMIT 1)";
  }

  private String aggregate(Scope scope) {
    String column = pick(scope.own());
    return pick(
            "count(*)",
            "count(%s)",
            "count(DISTINCT %s)",
            "CAST(sum(%s) AS BIGINT)",
            "min(%s)",
            "max(%s)",
            "max(coalesce(%s, 7))")
        .formatted(column);
  }

  private boolean chance(int percent) {
    return random.nextInt(100) < percent;
  }

  @SafeVarargs
  private <T> T pick(T... choices) {
    return choices[random.nextInt(choices.length)];
  }

  private <T> T pick(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }
}
