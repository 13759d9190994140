package dev.dovetail.exec.operator.window;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dovetail.core.expr.Column;
import dev.dovetail.core.plan.AggregateFunction;
import dev.dovetail.core.plan.SortKey;
import dev.dovetail.core.plan.WindowCall;
import dev.dovetail.core.plan.WindowFrame;
import dev.dovetail.core.type.SqlType;
import dev.dovetail.exec.accumulate.ReferenceAggregates;
import dev.dovetail.exec.order.RandomRows;
import dev.dovetail.exec.pipeline.OperatorContext;
import dev.dovetail.exec.vector.Boxing;
import dev.dovetail.exec.vector.Layout;
import dev.dovetail.exec.vector.Rows;
import dev.dovetail.exec.vector.Vector;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class WindowSinkTest {
  /** A partition key, an order key, a RANGE's two limits, a separator, and then arguments. */
  private static final List<SqlType> TYPES =
      Stream.concat(
              Stream.of(
                  SqlType.BOOLEAN,
                  SqlType.INTEGER,
                  SqlType.INTEGER,
                  SqlType.INTEGER,
                  SqlType.VARCHAR),
              RandomRows.TYPES.stream())
          .toList();

  private static final Layout LAYOUT = RandomRows.layout(TYPES);
  private static final int FIRST_ARGUMENT = 5;

  /** The limits are random, so frames jump both ways, as no sliding method expects. */
  @Test
  void aggregatesEqualTheirDefinitionsOverAnyFrame() {
    for (int seed = 0; seed < 120; seed++) {
      Random random = new Random(seed);
      Rows rows = rows(random);
      SortKey order = new SortKey(column(1), random.nextBoolean(), random.nextBoolean());
      WindowFrame frame =
          new WindowFrame(
              WindowFrame.Unit.values()[random.nextInt(2)],
              bound(random, 0, column(2)),
              bound(random, 1, column(3)));
      List<WindowCall> calls = calls(frame);
      OperatorContext context =
          RandomRows.context(1 + random.nextInt(3), 1 + random.nextInt(3), true);
      WindowSink sink = new WindowSink(LAYOUT, List.of(column(0)), List.of(order), calls, context);

      List<List<Object>> output =
          RandomRows.through(sink, rows, WindowSink.outputLayout(LAYOUT, calls).types(), context);
      assertThat(output).hasSize(rows.rowCount());
      for (int row = 0; row < output.size(); row++) {
        List<List<Object>> inFrame = frameOf(output, row, frame, order);
        for (int index = 0; index < calls.size(); index++) {
          WindowCall call = calls.get(index);
          int argument = LAYOUT.indexOf(call.arguments().getFirst());
          ReferenceAggregates.check(
              call.aggregate(),
              inFrame.stream().map(values -> values.get(argument)).toList(),
              output.get(row).get(TYPES.size() + index),
              call.aggregate() + ", seed " + seed);
        }
      }
    }
  }

  private static List<List<Object>> frameOf(
      List<List<Object>> rows, int current, WindowFrame frame, SortKey order) {
    return IntStream.range(0, rows.size())
        .filter(row -> Objects.equals(rows.get(row).getFirst(), rows.get(current).getFirst()))
        .filter(row -> side(rows, row, current, frame.unit(), frame.start(), order) >= 0)
        .filter(row -> side(rows, row, current, frame.unit(), frame.end(), order) <= 0)
        .mapToObj(rows::get)
        .toList();
  }

  /** Negative if the row lies before the bound, and positive if after. */
  private static long side(
      List<List<Object>> rows,
      int row,
      int current,
      WindowFrame.Unit unit,
      WindowFrame.Bound bound,
      SortKey order) {
    WindowFrame.Edge edge = bound.edge();
    if (edge == WindowFrame.Edge.UNBOUNDED_PRECEDING
        || edge == WindowFrame.Edge.UNBOUNDED_FOLLOWING) {
      return edge == WindowFrame.Edge.UNBOUNDED_PRECEDING ? 1 : -1;
    }
    if (unit == WindowFrame.Unit.ROWS) {
      return row
          - current
          - bound.rows() * Integer.signum(edge.compareTo(WindowFrame.Edge.CURRENT_ROW));
    }
    Object limit =
        rows.get(current)
            .get(edge == WindowFrame.Edge.CURRENT_ROW ? 1 : LAYOUT.indexOf(bound.value()));
    return RandomRows.comparator(List.of(order), LAYOUT)
        .compare(rows.get(row), Arrays.asList(null, limit));
  }

  private static WindowFrame.Bound bound(Random random, int firstEdge, Column limit) {
    return new WindowFrame.Bound(
        WindowFrame.Edge.values()[firstEdge + random.nextInt(4)], random.nextInt(6), limit);
  }

  private static List<WindowCall> calls(WindowFrame frame) {
    List<WindowCall> calls = new ArrayList<>();
    for (AggregateFunction function : AggregateFunction.values()) {
      for (Column argument : LAYOUT.columns().subList(FIRST_ARGUMENT, TYPES.size())) {
        if (function != AggregateFunction.COUNT_ROWS
            && ReferenceAggregates.accepts(function, argument.type())) {
          Column result =
              new Column(100 + calls.size(), "", "result", function.resultType(argument.type()));
          calls.add(
              new WindowCall(
                  result,
                  WindowCall.Kind.AGGREGATE,
                  function,
                  function == AggregateFunction.STRING_AGG
                      ? List.of(argument, column(4))
                      : List.of(argument),
                  frame));
        }
      }
    }
    return calls;
  }

  private static Rows rows(Random random) {
    int count = random.nextInt(70);
    List<Vector> columns = new ArrayList<>(RandomRows.rows(TYPES, count, random).columns());
    columns.set(4, new Vector());
    Boxing.fill(columns.get(4), Collections.nCopies(count, ","), SqlType.VARCHAR);
    return new Rows(columns, count);
  }

  private static Column column(int index) {
    return LAYOUT.columns().get(index);
  }
}
