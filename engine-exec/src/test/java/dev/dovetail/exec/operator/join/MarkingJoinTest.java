package dev.dovetail.exec.operator.join;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dovetail.core.expr.Column;
import dev.dovetail.core.expr.Comparison;
import dev.dovetail.core.expr.Expr;
import dev.dovetail.core.plan.JoinKind;
import dev.dovetail.core.settings.Settings;
import dev.dovetail.core.type.SqlType;
import dev.dovetail.exec.physical.JoinKey;
import dev.dovetail.exec.pipeline.Driver;
import dev.dovetail.exec.pipeline.OperatorContext;
import dev.dovetail.exec.pipeline.RowCollector;
import dev.dovetail.exec.pipeline.RowsSource;
import dev.dovetail.exec.pipeline.Sink;
import dev.dovetail.exec.pipeline.Source;
import dev.dovetail.exec.vector.Layout;
import dev.dovetail.exec.vector.Rows;
import dev.dovetail.exec.vector.Vector;
import java.util.List;
import java.util.function.IntConsumer;
import java.util.stream.LongStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MarkingJoinTest {
  private static final int ROWS = 1 << 16;
  private static final Column PROBE_KEY = new Column(0, "", "k", SqlType.BIGINT);
  private static final Column PROBE_VALUE = new Column(1, "", "v", SqlType.BIGINT);
  private static final Column BUILD_KEY = new Column(2, "", "k", SqlType.BIGINT);
  private static final Column BUILD_VALUE = new Column(3, "", "v", SqlType.BIGINT);

  /** Runs of equal keys, whose values alternate between 0 and 1. */
  private static Rows input(int duplicates, long firstKey) {
    return new Rows(
        List.of(
            new Vector(
                LongStream.range(0, ROWS).map(row -> firstKey + row / duplicates).toArray(),
                null,
                null,
                null),
            new Vector(
                LongStream.range(0, ROWS).map(row -> Long.bitCount(row) % 2).toArray(),
                null,
                null,
                null)),
        ROWS);
  }

  /** Listing every match would take {@code duplicates} steps per row. */
  @ParameterizedTest
  @CsvSource({"8,false,1", "32,false,1", "4096,false,1", "32,true,4", "4096,true,4"})
  void workIsLinearInTheInputs(int duplicates, boolean withResidual, int mostStepsPerRow) {
    OperatorContext context = OperatorContext.standalone(Settings.DEFAULT.with("threads", "4"));
    Layout probe = Layout.ofTypes(List.of(PROBE_KEY, PROBE_VALUE));
    Layout build = Layout.ofTypes(List.of(BUILD_KEY, BUILD_VALUE));
    JoinTable table =
        new JoinTable(
            input(duplicates, 0),
            build,
            List.of(new JoinKey(PROBE_KEY, BUILD_KEY, JoinKey.Nulls.NEVER_MATCH)),
            null,
            context);
    List<Expr> residual =
        withResidual ? List.of(Comparison.equal(PROBE_VALUE, BUILD_VALUE)) : List.of();
    MarkingJoin join =
        new MarkingJoin(JoinKind.SEMI, Matching.of(table, probe, build, residual, context));

    // The probe lacks the first key.
    drain(new RowsSource(input(duplicates, 1), context), join, context);
    RowCollector result = new RowCollector(build.types(), context);
    drain(join.result(), result, context);

    assertThat(result.rows().rowCount()).isEqualTo(ROWS - duplicates);
    assertThat(result.rows().column(0).values()[0]).isEqualTo(1);
    assertThat(context.counters().chainSteps.sum())
        .isBetween((long) ROWS, 2L * ROWS * mostStepsPerRow);
  }

  private static void drain(Source source, Sink sink, OperatorContext context) {
    context
        .workers()
        .forEach(
            source.morselCount(),
            _ -> {
              Driver driver = new Driver();
              IntConsumer reader = source.open(driver, sink.open(driver));
              return morsel -> driver.run(reader, morsel, morsel);
            },
            sink::isSatisfied);
    sink.finish();
  }
}
