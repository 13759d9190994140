package dev.dovetail.sql.fuzz;

import java.util.List;

/**
 * Quotients of decimals, rounded or cast. DuckDB divides decimals as doubles, so it is given each
 * quotient as a numerator and a denominator of 128 bits, and rounds by integer division.
 */
final class RandomQuotients {
  /** An expression for Dovetail, and its true value for DuckDB. */
  private record Quotient(String sql, String top, String bottom) {}

  /** No value of the tables has more than three decimal places. */
  private static final String UNIT = "1000";

  private final Dice dice;

  RandomQuotients(Dice dice) {
    this.dice = dice;
  }

  /** An INTEGER or a DECIMAL, to stand anywhere in a query. */
  String value(Domain domain, Scope scope) {
    Quotient value = dice.percent(50) ? quotient(scope) : combine(quotient(scope), scope);
    return rounded(value, domain == Domain.INTEGER ? 0 : dice.between(1, 2));
  }

  /** A query that computes a quotient in one place and rounds it in another. */
  String query() {
    String source = source();
    Quotient left = new Quotient("x.q", "x.top", "x.bottom");
    Quotient right = new Quotient("y.q", "y.top", "y.bottom");
    Scope keys = new Scope(List.of(new Scope.Name("x.k", Domain.INTEGER)));
    int places = dice.below(3);
    return switch (dice.below(3)) {
      case 0 ->
          "SELECT x.k, %s FROM (%s) x".formatted(rounded(combine(left, keys), places), source);
      case 1 ->
          "WITH v AS (%s) SELECT x.k, y.k, %s FROM v x %s JOIN v y ON x.k < y.k"
              .formatted(
                  source, rounded(add(left, "-", right), places), dice.pick("LEFT", "FULL", ""));
      default ->
          "SELECT x.k, (SELECT max(%s) FROM %s r WHERE r.a <= x.k) FROM (%s) x"
              .formatted(
                  rounded(combine(left, RandomTables.scope("r")), places),
                  RandomTables.anyTable(dice),
                  source);
    };
  }

  /** A query of a key {@code k} and a quotient {@code q}, which DuckDB gets as two columns. */
  private String source() {
    Scope scope = RandomTables.scope("t");
    Quotient each = operand(scope);
    Quotient quotient = quotient(scope);
    String over = " OVER (ORDER BY t.id ROWS " + dice.between(1, 3) + " PRECEDING)";
    return switch (dice.below(6)) {
      case 0 -> select(average(each, ""), dice.pick(" GROUP BY t.a", " GROUP BY ROLLUP (t.a)"));
      case 1 -> select(average(each, over), "");
      case 2 -> {
        String call = dice.pick("sum", "min", "max") + "(%s)";
        yield select(
            new Quotient(
                call.formatted(each.sql() + " / 8.0"), call.formatted(each.top()), "8 * " + UNIT),
            " GROUP BY t.a");
      }
      case 3 -> {
        String call = dice.pick("lag", "lead", "first_value") + "(%s) OVER (ORDER BY t.id)";
        yield select(
            new Quotient(
                call.formatted(quotient.sql()),
                call.formatted(quotient.top()),
                call.formatted(quotient.bottom())),
            "");
      }
      case 4 ->
          select(quotient, "")
              + " UNION ALL "
              + select(dice.percent(50) ? each : quotient(scope), "");
      default -> select(combine(quotient, scope), "");
    };
  }

  private String select(Quotient value, String grouping) {
    String columns =
        FuzzQuery.either(
            value.sql() + " AS q", value.top() + " AS top, " + value.bottom() + " AS bottom");
    return "SELECT t.a AS k, %s FROM %s t%s"
        .formatted(columns, RandomTables.anyTable(dice), grouping);
  }

  private static Quotient average(Quotient each, String over) {
    return new Quotient(
        "avg(" + each.sql() + ")" + over,
        "sum(" + each.top() + ")" + over,
        "(count(" + each.top() + ")" + over + " * " + UNIT + ")");
  }

  private Quotient quotient(Scope scope) {
    Quotient dividend = operand(scope);
    Quotient divisor = operand(scope);
    return new Quotient(
        "(%s / NULLIF(%s * 1.0, 0))".formatted(dividend.sql(), divisor.sql()),
        dividend.top(),
        "NULLIF(" + divisor.top() + ", 0)");
  }

  private Quotient combine(Quotient left, Scope scope) {
    Quotient right = dice.percent(30) ? quotient(scope) : operand(scope);
    return switch (dice.below(4)) {
      case 0 -> add(left, dice.pick("+", "-"), right);
      case 1 -> {
        String isNull =
            "CASE WHEN " + left.top() + " + " + left.bottom() + " IS NULL THEN %s ELSE %s END";
        yield new Quotient(
            "COALESCE(%s, %s)".formatted(left.sql(), right.sql()),
            isNull.formatted(right.top(), left.top()),
            isNull.formatted(right.bottom(), left.bottom()));
      }
      default ->
          new Quotient(
              product(left.sql(), right.sql()),
              product(left.top(), right.top()),
              product(left.bottom(), right.bottom()));
    };
  }

  private static Quotient add(Quotient left, String sign, Quotient right) {
    return new Quotient(
        "(%s %s %s)".formatted(left.sql(), sign, right.sql()),
        "(%s %s %s)"
            .formatted(
                product(left.top(), right.bottom()), sign, product(right.top(), left.bottom())),
        product(left.bottom(), right.bottom()));
  }

  /** A plain column, or a constant that doubles cannot hold and that leads to halves. */
  private Quotient operand(Scope scope) {
    List<String> columns =
        scope.names().stream()
            .filter(name -> name.domain() == Domain.INTEGER || name.domain() == Domain.DECIMAL)
            .map(Scope.Name::sql)
            .filter(sql -> sql.matches("[\\w.]+"))
            .toList();
    String constant = dice.pick("0.1", "0.3", "1.15", "2.01", "4.35", "0.07", "2", "100", "(-0.4)");
    String sql = columns.isEmpty() || dice.percent(40) ? constant : dice.pick(columns);
    return new Quotient(sql, "CAST(%s * %s AS HUGEINT)".formatted(sql, UNIT), UNIT + "::HUGEINT");
  }

  private String rounded(Quotient value, int places) {
    String function = dice.pick("round", "trunc", "floor", "ceil", "");
    String top =
        "(%s * sign(%s) * %s)".formatted(value.top(), value.bottom(), "1" + "0".repeat(places));
    String units =
        switch (function) {
          case "trunc" -> "(%1$s // %2$s)";
          case "floor" -> "(%1$s // %2$s - CAST(%1$s %% %2$s < 0 AS INTEGER))";
          case "ceil" -> "(%1$s // %2$s + CAST(%1$s %% %2$s > 0 AS INTEGER))";
          default -> "(sign(%1$s) * ((2 * abs(%1$s) + %2$s) // (2 * %2$s)))";
        };
    String exact =
        "CAST(%s AS DECIMAL(20,0)) * %s"
            .formatted(
                units.formatted(top, "abs(" + value.bottom() + ")"),
                List.of("1", "0.1", "0.01").get(places));
    String sql =
        function.isEmpty() ? value.sql() : "%s(%s, %d)".formatted(function, value.sql(), places);
    return "CAST(%s AS %s)"
        .formatted(
            FuzzQuery.either(sql, exact), places == 0 ? "INTEGER" : "DECIMAL(20," + places + ")");
  }

  private static String product(String left, String right) {
    return "(" + left + " * " + right + ")";
  }
}
