package dev.dovetail.core.plan;

import dev.dovetail.core.catalog.ColumnStatistics;
import dev.dovetail.core.catalog.Table;
import dev.dovetail.core.expr.Column;
import java.util.List;

/** Reads a table. Column {@code output.get(i)} is the table's column {@code ordinals.get(i)}. */
public record Scan(Table table, String alias, List<Column> output, List<Integer> ordinals)
    implements Plan {
  public Scan {
    output = List.copyOf(output);
    ordinals = List.copyOf(ordinals);
  }

  public int ordinalOf(Column column) {
    return ordinals.get(output.indexOf(column));
  }

  public ColumnStatistics statisticsOf(Column column) {
    return table.statistics(ordinalOf(column));
  }

  public double distinctCountOf(Column column) {
    return table.distinctCount(List.of(ordinalOf(column)));
  }

  @Override
  public List<Plan> inputs() {
    return List.of();
  }

  @Override
  public Plan withInputs(List<Plan> inputs) {
    return this;
  }
}
