package dev.dovetail.core.estimate;

import dev.dovetail.core.catalog.ColumnStatistics;
import dev.dovetail.core.catalog.Table;
import dev.dovetail.core.catalog.TableSchema;
import dev.dovetail.core.expr.IdAllocator;
import dev.dovetail.core.plan.Scan;
import dev.dovetail.core.type.SqlType;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/** A table of INTEGER columns that has statistics but no rows. */
public final class DescribedTable implements Table {
  private final String name;
  private final long rows;
  private final List<TableSchema.Field> fields = new ArrayList<>();
  private final List<ColumnStatistics> statistics = new ArrayList<>();
  private double combinations = Double.POSITIVE_INFINITY;

  public DescribedTable(String name, long rows) {
    this.name = name;
    this.rows = rows;
  }

  /** Adds a column that holds the numbers from 1 to {@code distinct}. */
  public DescribedTable column(String column, long distinct) {
    return column(column, 1, distinct);
  }

  public DescribedTable column(String column, long min, long max) {
    fields.add(new TableSchema.Field(column, SqlType.INTEGER, false));
    long distinct = max - min + 1;
    statistics.add(
        new ColumnStatistics(
            0, distinct, new ColumnStatistics.Range(min, max), distinct == rows, false));
    return this;
  }

  /** Caps the distinct combinations of any several columns. */
  public DescribedTable combinations(double most) {
    combinations = most;
    return this;
  }

  public Scan scan(IdAllocator ids) {
    return new Scan(
        this,
        name,
        fields.stream().map(field -> ids.newColumn(name, field.name(), field.type())).toList(),
        IntStream.range(0, fields.size()).boxed().toList());
  }

  @Override
  public TableSchema schema() {
    return new TableSchema(name, fields, List.of());
  }

  @Override
  public long rowCount() {
    return rows;
  }

  @Override
  public ColumnStatistics statistics(int ordinal) {
    return statistics.get(ordinal);
  }

  @Override
  public double distinctCount(List<Integer> ordinals) {
    double product = 1;
    for (int ordinal : ordinals) {
      product *= statistics(ordinal).distinctCount();
    }
    return Math.min(product, ordinals.size() > 1 ? Math.min(rows, combinations) : rows);
  }
}
