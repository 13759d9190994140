package dev.dovetail.sql.fuzz;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Join trees of any shape over up to seven tables, with every kind of join. */
final class RandomJoins {
  private static final int MAX_TABLES = 7;

  /** DuckDB has only the left forms of semi and anti joins, and so gets a text of its own. */
  private record Tree(String sql, String referenceSql, Scope scope, boolean isJoin) {
    Tree parenthesized() {
      return isJoin ? new Tree("(" + sql + ")", "(" + referenceSql + ")", scope, false) : this;
    }
  }

  private final Dice dice;
  private final RandomExpressions expressions;
  private int aliases;

  RandomJoins(Dice dice) {
    this.dice = dice;
    this.expressions = new RandomExpressions(dice);
  }

  FuzzQuery query() {
    int tables = dice.between(2, MAX_TABLES);
    int inSubquery = tables > 2 && dice.percent(25) ? 1 : 0;
    Tree tree = tree(tables - inSubquery);
    Scope scope = tree.scope();
    List<String> conditions =
        new ArrayList<>(dice.several(0, dice.below(3), () -> expressions.condition(scope, 1)));
    if (inSubquery > 0) {
      conditions.add(subquery(scope));
    }
    String where = conditions.isEmpty() ? "" : " WHERE " + String.join(" AND ", conditions);
    Stream<String> ids =
        scope.names().stream().map(Scope.Name::sql).filter(name -> name.endsWith(".id"));
    String select =
        dice.percent(60)
            ? ids.collect(Collectors.joining(", ")) + ", "
            : dice.maybe(30, () -> "DISTINCT ");
    String columns = dice.commaList(1, 3, () -> expressions.value(scope.anyDomain(dice), scope, 1));
    String head = "SELECT " + select + columns + " FROM ";
    String tail = where;
    if (dice.percent(20)) {
      head =
          "SELECT %s, count(*), sum(%s), min(%s) FROM "
              .formatted(
                  dice.pick(scope.names()).sql(),
                  scope.pick(Domain.INTEGER, dice),
                  scope.pick(Domain.TEXT, dice));
      tail += " GROUP BY 1";
    }
    return new FuzzQuery(head + tree.sql() + tail, head + tree.referenceSql() + tail, false);
  }

  private Tree tree(int tables) {
    if (tables == 1) {
      return leaf();
    }
    int onLeft = dice.percent(40) ? tables - 1 : dice.between(1, tables - 1);
    Tree left = dice.percent(50) ? tree(onLeft).parenthesized() : tree(onLeft);
    Tree right = tree(tables - onLeft).parenthesized();
    String kind =
        dice.pick(
            "",
            "",
            "",
            "",
            "",
            "LEFT ",
            "LEFT ",
            "LEFT ",
            "LEFT ",
            "RIGHT ",
            "RIGHT ",
            "FULL ",
            "FULL ",
            "FULL ",
            "CROSS ",
            "LEFT SEMI ",
            "LEFT ANTI ",
            "RIGHT SEMI ",
            "RIGHT ANTI ");
    String on =
        kind.equals("CROSS ")
            ? ""
            : " ON " + expressions.joinCondition(left.scope(), right.scope());
    String sql = left.sql() + " " + kind + "JOIN " + right.sql() + on;
    if (!kind.contains("SEMI") && !kind.contains("ANTI")) {
      return new Tree(
          sql,
          left.referenceSql() + " " + kind + "JOIN " + right.referenceSql() + on,
          left.scope().plus(right.scope()),
          true);
    }
    Tree kept = kind.startsWith("LEFT") ? left : right;
    Tree other = kind.startsWith("LEFT") ? right : left.parenthesized();
    return new Tree(
        sql,
        kept.referenceSql()
            + kind.substring(kind.indexOf(' '))
            + "JOIN "
            + other.referenceSql()
            + on,
        kept.scope(),
        true);
  }

  private Tree leaf() {
    String alias = "r" + aliases++;
    Scope scope = RandomTables.scope(alias);
    String table = RandomTables.anyTable(dice) + " " + alias;
    if (dice.percent(15)) {
      // A computed column must still come out NULL when an outer join pads its row.
      table =
          "(SELECT %s.*, %s AS z FROM %s%s) %s"
              .formatted(
                  alias,
                  dice.pick("1", "COALESCE(" + alias + ".a, 2)"),
                  table,
                  dice.maybe(
                      60, () -> " WHERE " + expressions.condition(RandomTables.scope(alias), 1)),
                  alias);
      scope =
          scope.plus(
              new Scope(Collections.nCopies(2, new Scope.Name(alias + ".z", Domain.INTEGER))));
    }
    return new Tree(table, table, scope, false);
  }

  private String subquery(Scope outer) {
    Tree inner = leaf();
    String not = dice.maybe(50, () -> "NOT ");
    if (dice.percent(50)) {
      return "%sEXISTS (SELECT 1 FROM %s WHERE %s)"
          .formatted(not, inner.sql(), expressions.joinCondition(outer, inner.scope()));
    }
    Domain domain = outer.anyDomain(dice);
    String quantified = dice.pick("< ", "<= ", "> ", ">= ") + dice.pick("ALL", "ANY");
    return "%s %s (SELECT %s FROM %s%s)"
        .formatted(
            outer.pick(domain, dice),
            dice.percent(30) ? quantified : not + "IN",
            inner.scope().pick(domain, dice),
            inner.sql(),
            dice.maybe(30, () -> " WHERE " + expressions.joinCondition(outer, inner.scope())));
  }
}
