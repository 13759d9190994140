package dev.dovetail.sql.fuzz;

/** Expressions without subqueries. None can fail, so that plans may evaluate them in any order. */
final class RandomExpressions {
  private final Dice dice;

  RandomExpressions(Dice dice) {
    this.dice = dice;
  }

  String operator() {
    return dice.pick("=", "=", "<>", "<", "<=", ">", ">=");
  }

  String value(Domain domain, Scope scope, int depth) {
    if (depth == 0 || dice.percent(55)) {
      return dice.percent(8) ? domain.literal(dice) : scope.pick(domain, dice);
    }
    String inner = value(domain, scope, depth - 1);
    return switch (dice.below(7)) {
      case 0 ->
          "COALESCE(%s, %s)"
              .formatted(
                  inner, dice.percent(50) ? domain.literal(dice) : value(domain, scope, depth - 1));
      case 1 -> "NULLIF(%s, %s)".formatted(inner, domain.literal(dice));
      case 2 ->
          "CASE WHEN %s THEN %s%s END"
              .formatted(
                  condition(scope, depth - 1),
                  inner,
                  dice.maybe(70, () -> " ELSE " + value(domain, scope, depth - 1)));
      case 3 -> cast(domain, scope, depth - 1);
      default -> function(domain, inner, scope, depth - 1);
    };
  }

  private String cast(Domain domain, Scope scope, int depth) {
    String integer = value(Domain.INTEGER, scope, depth);
    return switch (domain) {
      case INTEGER ->
          "CAST(%s AS INTEGER)"
              .formatted(dice.percent(50) ? integer : value(Domain.BOOLEAN, scope, depth));
      case SPARSE -> "CAST(" + integer + " AS BIGINT)";
      case DECIMAL ->
          "CAST(%s AS DECIMAL(%s))"
              .formatted(
                  dice.percent(50) ? integer : value(domain, scope, depth),
                  dice.pick("26,0", "26,2", "30,4"));
      case DOUBLE -> "CAST(" + integer + " AS DOUBLE)";
      case TEXT -> "CAST(" + integer + " AS VARCHAR)";
      case DATE ->
          "CAST(CAST("
              + value(domain, scope, depth)
              + " AS TIMESTAMP) + INTERVAL '13' HOUR AS DATE)";
      case BOOLEAN ->
          "(CAST(%s AS DOUBLE) %s %s)".formatted(integer, operator(), Domain.DOUBLE.literal(dice));
    };
  }

  private String function(Domain domain, String inner, Scope scope, int depth) {
    return switch (domain) {
      case INTEGER ->
          switch (dice.below(4)) {
            case 0 -> "(%s %s 2)".formatted(inner, dice.pick("*", "/", "%"));
            case 1 ->
                dice.percent(50)
                    ? "abs(" + inner + ")"
                    : "length(" + value(Domain.TEXT, scope, depth) + ")";
            default ->
                "(%s %s %s)".formatted(inner, dice.pick("+", "-"), value(domain, scope, depth));
          };
      case SPARSE -> "(- " + inner + ")";
      case DECIMAL, DOUBLE ->
          "(%s %s %s)"
              .formatted(
                  inner,
                  dice.pick("+", "-"),
                  value(dice.percent(50) ? domain : Domain.INTEGER, scope, depth));
      case TEXT ->
          dice.percent(50)
              ? "(%s || %s)".formatted(inner, value(domain, scope, depth))
              : dice.pick("lower(%s)", "substring(%s, 1, 1)").formatted(inner);
      case DATE -> "(%s + %d)".formatted(inner, dice.between(1, 2));
      case BOOLEAN -> "(" + condition(scope, depth) + ")";
    };
  }

  String condition(Scope scope, int depth) {
    if (depth > 0 && dice.percent(30)) {
      String inner = condition(scope, depth - 1);
      if (dice.percent(15)) {
        return "((%s AND %s) OR (%s AND %s))"
            .formatted(
                inner,
                condition(scope, 0),
                condition(scope, 0),
                dice.percent(60) ? inner : condition(scope, 0));
      }
      return dice.percent(70)
          ? "(%s %s %s)".formatted(inner, dice.pick("AND", "OR", "OR"), condition(scope, depth - 1))
          : dice.pick("NOT (%s)", "(%s) IS NOT TRUE", "(%s) IS NOT FALSE", "(%s) IS NULL")
              .formatted(inner);
    }
    Domain domain = scope.anyDomain(dice);
    String left = value(domain, scope, depth);
    String not = dice.maybe(50, () -> "NOT ");
    return switch (dice.below(10)) {
      case 0, 1 -> left + " IS " + not + "NULL";
      case 2 ->
          "%s %sIN (%s%s)"
              .formatted(
                  left,
                  not,
                  dice.commaList(1, 4, () -> domain.literal(dice)),
                  dice.maybe(15, () -> ", NULL"));
      case 3 ->
          domain == Domain.TEXT
              ? left + " " + not + "LIKE " + dice.pick("'a%'", "'%g'", "'_'", "'%a%n%'")
              : "%s %sBETWEEN %s AND %s"
                  .formatted(left, not, domain.literal(dice), value(domain, scope, 0));
      case 4 -> "(%s IS %sDISTINCT FROM %s)".formatted(left, not, value(domain, scope, 0));
      case 5, 6 -> left + " " + operator() + " " + value(domain.comparable(dice), scope, depth);
      default -> left + " " + operator() + " " + domain.literal(dice);
    };
  }

  /** A condition that usually, but not always, relates the two sides. */
  String joinCondition(Scope left, Scope right) {
    if (dice.percent(15)) {
      return searchedCondition(left, right);
    }
    String first = dice.percent(70) ? keyMatch(left, right) : joinTerm(left, right);
    return switch (dice.below(10)) {
      case 0 -> first + " AND " + keyMatch(left, right);
      case 1, 2 -> first + " AND " + joinTerm(left, right);
      case 3 -> "(" + first + " OR " + joinTerm(left, right) + ")";
      default -> first;
    };
  }

  /** A condition that a join searches by sorting, or by hashing more than once. */
  private String searchedCondition(Scope left, Scope right) {
    Domain domain = left.anyDomain(dice);
    String a = left.pick(domain, dice);
    String b = right.pick(domain, dice);
    return switch (dice.below(6)) {
      case 0 -> inequality(left, right);
      case 1 -> inequality(left, right) + " AND " + inequality(right, left);
      case 2 -> a + " BETWEEN " + b + " AND " + right.pick(domain, dice);
      case 3 -> keyMatch(left, right) + " AND " + inequality(left, right);
      case 4 -> "(%s = %s OR (%1$s IS NULL AND %2$s IS NULL))".formatted(a, b);
      default -> "(" + keyMatch(left, right) + " OR " + keyMatch(right, left) + ")";
    };
  }

  private String inequality(Scope left, Scope right) {
    Domain domain = left.anyDomain(dice);
    return left.pick(domain, dice)
        + dice.pick(" < ", " <= ", " > ", " >= ")
        + right.pick(domain.comparable(dice), dice);
  }

  private String keyMatch(Scope left, Scope right) {
    Domain domain = left.anyDomain(dice);
    return dice.percent(85)
        ? left.pick(domain, dice) + " = " + right.pick(domain.comparable(dice), dice)
        : "(%s IS NOT DISTINCT FROM %s)"
            .formatted(left.pick(domain, dice), right.pick(domain.comparable(dice), dice));
  }

  private String joinTerm(Scope left, Scope right) {
    Domain domain = left.anyDomain(dice);
    return switch (dice.below(12)) {
      case 0, 1 -> condition(left, 1);
      case 2, 3 -> condition(right, 1);
      case 4 -> condition(left.plus(right), 2);
      case 5 -> dice.pick("TRUE", "FALSE", "1 = 1", "NULL = 1");
      case 6 ->
          "COALESCE(%s, %s) = %s"
              .formatted(left.pick(domain, dice), value(domain, left, 0), right.pick(domain, dice));
      case 7 ->
          "%s = COALESCE(%s, %s)"
              .formatted(left.pick(domain, dice), right.pick(domain, dice), domain.literal(dice));
      case 8 ->
          "(%s OR %s IS NULL)"
              .formatted(
                  keyMatch(left, right), (dice.percent(50) ? left : right).pick(domain, dice));
      default -> value(domain, left, 1) + " " + operator() + " " + value(domain, right, 1);
    };
  }
}
