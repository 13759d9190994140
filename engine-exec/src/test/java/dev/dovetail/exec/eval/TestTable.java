package dev.dovetail.exec.eval;

import dev.dovetail.core.catalog.ColumnStatistics.Range;
import dev.dovetail.core.expr.Column;
import dev.dovetail.core.expr.Expr;
import dev.dovetail.core.settings.Settings;
import dev.dovetail.core.type.SqlType;
import dev.dovetail.exec.vector.Boxing;
import dev.dovetail.exec.vector.ColumnShape;
import dev.dovetail.exec.vector.Layout;
import dev.dovetail.exec.vector.Rows;
import dev.dovetail.exec.vector.Selection;
import dev.dovetail.exec.vector.Vector;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/** Columns of given values with exact shapes, and with garbage in their NULL slots. */
public final class TestTable {
  private final List<Column> columns = new ArrayList<>();
  private final List<ColumnShape> shapes = new ArrayList<>();
  private final List<Vector> vectors = new ArrayList<>();
  private int rowCount;

  public Column add(SqlType type, Object... values) {
    return add(type, false, values);
  }

  /** The texts must be distinct. */
  public Column addDictionary(Object... values) {
    return add(SqlType.VARCHAR, true, values);
  }

  private Column add(SqlType type, boolean dictionary, Object... values) {
    Vector vector = new Vector();
    Boxing.fill(vector, Arrays.asList(values), type);
    rowCount = values.length;
    long[] known =
        IntStream.range(0, rowCount)
            .filter(i -> values[i] != null)
            .mapToLong(i -> vector.values()[i])
            .sorted()
            .toArray();
    boolean bounded =
        (type.isExact() || dictionary || type.equals(SqlType.DATE))
            && vector.high() == null
            && known.length > 0;
    Range range =
        bounded ? new Range(known[0], known[known.length - 1]) : ColumnShape.of(type).range();
    IntStream.range(0, rowCount)
        .filter(vector::isNull)
        .forEach(i -> vector.values()[i] = i % 2 == 0 ? Long.MIN_VALUE + 77 : 0);
    vectors.add(vector);
    shapes.add(
        new ColumnShape(
            type,
            known.length < rowCount,
            range,
            dictionary ? vector.strings().freezeAsDictionary() : null));
    columns.add(new Column(columns.size(), "", "c" + columns.size(), type));
    return columns.getLast();
  }

  public Rows rows() {
    return new Rows(vectors, rowCount);
  }

  public ExprCompiler compiler(boolean fastPaths) {
    return new ExprCompiler(
        new Layout(columns, shapes),
        Settings.DEFAULT.with("fast_paths", "" + fastPaths),
        EvalContext.unlimited());
  }

  /** The expression's values, each of which is checked against the shape inferred for it. */
  public List<Object> evaluate(Expr expr, boolean fastPaths) {
    CompiledExpr compiled = compiler(fastPaths).compile(expr);
    Vector result = compiled.newEvaluator(EvalContext.unlimited()).evaluate(rows());
    ColumnShape shape = compiled.shape();
    List<Object> values = new ArrayList<>();
    for (int i = 0; i < rowCount; i++) {
      values.add(Boxing.get(result, i, expr.type()));
      long slot = result.values()[i];
      Range range = shape.range();
      boolean inRange =
          range == null
              || (range.min() <= slot && slot <= range.max() && result.highAt(i) == slot >> 63);
      if (result.isNull(i)
          ? !shape.nullable()
          : !inRange || (shape.dictionary() != null && shape.dictionary() != result.strings())) {
        throw new AssertionError(expr.toSql() + " gave " + values.getLast() + ", outside " + shape);
      }
    }
    return values;
  }

  public int[] select(boolean fastPaths, Expr... conditions) {
    Selection selection =
        compiler(fastPaths).compileFilter(List.of(conditions)).newSelector().select(rows());
    return Arrays.copyOf(selection.rows(), selection.count());
  }
}
