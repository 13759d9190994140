package dev.dovetail.exec.vector;

import dev.dovetail.core.expr.Column;
import dev.dovetail.core.type.SqlType;
import java.util.List;
import java.util.stream.Stream;

/** Which plan column each position of a batch holds, and its shape. */
public record Layout(List<Column> columns, List<ColumnShape> shapes) {
  public static final Layout EMPTY = new Layout(List.of(), List.of());

  public Layout {
    columns = List.copyOf(columns);
    shapes = List.copyOf(shapes);
  }

  /** A layout about which nothing is known but its types. */
  public static Layout ofTypes(List<Column> columns) {
    return new Layout(
        columns, columns.stream().map(column -> ColumnShape.of(column.type())).toList());
  }

  /** This layout with one more column. */
  public Layout with(Column column, ColumnShape shape) {
    return concat(new Layout(List.of(column), List.of(shape)));
  }

  public int size() {
    return columns.size();
  }

  public int indexOf(Column column) {
    int index = columns.indexOf(column);
    if (index < 0) {
      throw new IllegalArgumentException(column + " is not among " + columns);
    }
    return index;
  }

  public int[] indexesOf(List<Column> wanted) {
    return wanted.stream().mapToInt(this::indexOf).toArray();
  }

  public ColumnShape shapeOf(Column column) {
    return shapes.get(indexOf(column));
  }

  public List<SqlType> types() {
    return ColumnShape.typesOf(shapes);
  }

  /** Just the given columns, in their order. */
  public Layout keep(List<Column> kept) {
    return new Layout(kept, kept.stream().map(this::shapeOf).toList());
  }

  public Layout concat(Layout other) {
    return new Layout(
        Stream.concat(columns.stream(), other.columns.stream()).toList(),
        Stream.concat(shapes.stream(), other.shapes.stream()).toList());
  }

  /** This layout once an outer join may have padded it. */
  public Layout nullable() {
    return new Layout(columns, shapes.stream().map(shape -> shape.withNullable(true)).toList());
  }
}
