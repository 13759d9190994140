package dev.dovetail.sql.unparse;

import dev.dovetail.core.expr.Column;
import dev.dovetail.core.expr.Expr;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;

/** What follows FROM: one source, or a tree of joins. */
sealed interface From {
  /** The leaves, from left to right. */
  List<Source> sources();

  /**
   * A table, or anything in parentheses that stands for one.
   *
   * @param alias differs from every other in the statement, except those of the sources within it
   * @param allNames of all its columns, also those that the plan does not read
   * @param listsNames whether those names must follow the alias, as they must after VALUES
   * @param text writes it without its alias
   */
  record Source(
      String alias,
      Map<Column, String> names,
      List<String> allNames,
      boolean listsNames,
      Function<Scope, String> text)
      implements From {
    Source(
        String alias,
        Map<Column, String> names,
        List<String> allNames,
        Function<Scope, String> text) {
      this(alias, names, allNames, false, text);
    }

    @Override
    public List<Source> sources() {
      return List.of(this);
    }
  }

  /** A join. Its keyword is all that stands between its inputs. */
  record Joined(From left, String keyword, From right, List<Expr> conditions) implements From {
    @Override
    public List<Source> sources() {
      return Stream.concat(left.sources().stream(), right.sources().stream()).toList();
    }
  }
}
