package dev.dovetail.sql.fuzz;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;

/**
 * Changes that join, upsert or return rows, on a table with a key and defaults. The table may have
 * been altered first, and another change rolled back.
 */
final class RandomChanges {
  private static final String COLUMNS = "id, a, b, g, d, e, f, s, u, w, p";

  private final Dice dice;
  private final RandomExpressions expressions;
  private final Function<Scope, String> condition;
  private final Scope target = RandomTables.scope("target");

  RandomChanges(Dice dice, Function<Scope, String> condition) {
    this.dice = dice;
    this.expressions = new RandomExpressions(dice);
    this.condition = condition;
  }

  String script() {
    List<String> statements = new ArrayList<>();
    statements.add("DROP TABLE IF EXISTS target");
    statements.add(
        "CREATE TABLE target (id INTEGER %s CHECK (id >= 0), %s, n INTEGER DEFAULT 7)"
            .formatted(dice.pick("PRIMARY KEY", "UNIQUE"), RandomTables.definitions()));
    statements.add(
        "INSERT INTO target (%s) SELECT * FROM %s".formatted(COLUMNS, RandomTables.anyTable(dice)));
    if (dice.percent(30)) {
      statements.add(
          "ALTER TABLE target "
              + dice.pick(
                  "ADD COLUMN z VARCHAR DEFAULT 'z'", "RENAME COLUMN n TO m", "DROP COLUMN n"));
    }
    if (dice.percent(20)) {
      statements.addAll(
          List.of("BEGIN", "DELETE FROM target WHERE id % 2 = 0", dice.pick("COMMIT", "ROLLBACK")));
    }
    String rows =
        "SELECT * FROM %s y WHERE %s"
            .formatted(RandomTables.anyTable(dice), condition.apply(RandomTables.scope("y")));
    String with = dice.maybe(40, () -> "WITH source AS (" + rows + ") ");
    String source =
        (with.isEmpty() ? dice.pick("(" + rows + ")", RandomTables.anyTable(dice)) : "source")
            + " x";
    String change =
        with
            + switch (dice.below(3)) {
              case 0 -> update(source);
              case 1 ->
                  "DELETE FROM target USING %s WHERE %s"
                      .formatted(
                          source, expressions.joinCondition(target, RandomTables.scope("x")));
              default -> upsert(source);
            };
    statements.addAll(
        dice.percent(35)
            ? List.of(change + " RETURNING target.id, target.b, target.s || '!', target.p")
            : List.of(change, "SELECT * FROM target"));
    return String.join(FuzzQuery.THEN, statements);
  }

  /**
   * The new values read the source only if a row has at most one match, or they would be any
   * match's.
   */
  private String update(String source) {
    Scope both = target.plus(RandomTables.scope("x"));
    return dice.percent(50)
        ? "UPDATE target SET %s FROM %s WHERE target.id = x.id%s"
            .formatted(
                assignments(both), source, dice.maybe(50, () -> " AND " + condition.apply(both)))
        : "UPDATE target SET %s FROM %s WHERE %s"
            .formatted(
                assignments(target),
                source,
                expressions.joinCondition(target, RandomTables.scope("x")));
  }

  private String upsert(String source) {
    Scope both = target.plus(RandomTables.scope("excluded"));
    return "INSERT INTO target (%s) SELECT id + %d%s FROM %s WHERE true ON CONFLICT (id) DO %s"
        .formatted(
            COLUMNS,
            dice.below(6),
            COLUMNS.substring("id".length()),
            source,
            dice.percent(35)
                ? "NOTHING"
                : "UPDATE SET "
                    + assignments(both)
                    + dice.maybe(50, () -> " WHERE " + expressions.condition(both, 1)));
  }

  private String assignments(Scope scope) {
    return "b = %s, s = %s%s"
        .formatted(
            expressions.value(Domain.INTEGER, scope, 1),
            expressions.value(Domain.TEXT, scope, 1),
            dice.maybe(30, () -> ", p = DEFAULT"));
  }
}
