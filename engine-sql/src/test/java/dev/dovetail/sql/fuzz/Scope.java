package dev.dovetail.sql.fuzz;

import java.util.List;
import java.util.stream.Stream;

/** The columns that an expression may name. */
record Scope(List<Name> names) {
  static final Scope EMPTY = new Scope(List.of());

  /** A qualified column, or any expression that stands for one. */
  record Name(String sql, Domain domain) {}

  Scope plus(Scope other) {
    return new Scope(Stream.concat(names.stream(), other.names.stream()).toList());
  }

  /** A column of the domain, or a literal if there is none. */
  String pick(Domain domain, Dice dice) {
    List<Name> fitting = names.stream().filter(name -> name.domain() == domain).toList();
    return fitting.isEmpty() ? domain.literal(dice) : dice.pick(fitting).sql();
  }

  /** The domain of a random column, integers being the likeliest. */
  Domain anyDomain(Dice dice) {
    Domain wanted = Domain.random(dice);
    return names.isEmpty() || names.stream().anyMatch(name -> name.domain() == wanted)
        ? wanted
        : dice.pick(names).domain();
  }
}
