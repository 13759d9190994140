package dev.dovetail.core.plan;

import dev.dovetail.core.expr.Column;
import java.util.List;

/** A plan with the columns to return, in order. One column may be returned under two names. */
public record Query(Plan plan, List<Column> columns, List<String> names) {
  public Query {
    columns = List.copyOf(columns);
    names = List.copyOf(names);
  }

  public Query withPlan(Plan changed) {
    return new Query(changed, columns, names);
  }
}
