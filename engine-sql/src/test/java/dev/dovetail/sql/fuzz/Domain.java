package dev.dovetail.sql.fuzz;

import java.util.List;

/** Values that can be compared with each other. Each has few, so that joins and groups meet. */
enum Domain {
  INTEGER("0", "1", "2", "3", "1", "2", "-1", "7"),
  /** Too far apart for a table indexed by value. */
  SPARSE("0", "1", "2", "5000000000", "-7000000000", "9000000000000000000"),
  DECIMAL("0.0", "1.0", "2.0", "1.5", "-0.5", "3.0"),
  /** Quarters, whose sums are exact in any order. */
  DOUBLE("0e0", "1e0", "2e0", "1.5e0", "-0.25e0"),
  TEXT("''", "'a'", "'b'", "'ab'", "'é'", "'a rather long string'", "'a rather long strinG'"),
  DATE("DATE '2024-02-28'", "DATE '2024-02-29'", "DATE '2024-03-01'", "DATE '1969-12-31'"),
  BOOLEAN("TRUE", "FALSE");

  private final List<String> literals;

  Domain(String... literals) {
    this.literals = List.of(literals);
  }

  static Domain random(Dice dice) {
    return dice.percent(45) ? INTEGER : dice.pick(List.of(values()));
  }

  String literal(Dice dice) {
    return dice.pick(literals);
  }

  /** This domain or, now and then, another kind of number. */
  Domain comparable(Dice dice) {
    List<Domain> numbers = List.of(INTEGER, DECIMAL, this == DOUBLE ? DOUBLE : SPARSE);
    return numbers.contains(this) && dice.percent(25) ? dice.pick(numbers) : this;
  }
}
