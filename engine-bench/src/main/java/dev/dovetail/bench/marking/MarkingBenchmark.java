package dev.dovetail.bench.marking;

import dev.dovetail.core.expr.Literal;
import dev.dovetail.core.plan.JoinKind;
import dev.dovetail.core.settings.Settings;
import dev.dovetail.exec.hash.ChainIndex;
import dev.dovetail.exec.hash.KeyCodes;
import dev.dovetail.exec.operator.join.ExistenceJoin;
import dev.dovetail.exec.operator.join.JoinTable;
import dev.dovetail.exec.operator.join.MarkingJoin;
import dev.dovetail.exec.operator.join.Matching;
import dev.dovetail.exec.pipeline.Driver;
import dev.dovetail.exec.pipeline.OperatorContext;
import dev.dovetail.exec.vector.Batch;
import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.Warmup;

/**
 * Times semi joins on one thread, up to the listing of their result rows. Marking while probing and
 * the list-then-mark baseline are timed on a finished index; right and left semi joins are timed
 * whole, with its building.
 */
@State(Scope.Benchmark)
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.MILLISECONDS)
@Warmup(iterations = 3, time = 400, timeUnit = TimeUnit.MILLISECONDS)
@Measurement(iterations = 5, time = 300, timeUnit = TimeUnit.MILLISECONDS)
@Fork(1)
@SuppressWarnings("NullAway.Init") // JMH calls setUp first.
public class MarkingBenchmark {
  @Param({"8", "32"})
  public int duplicates;

  @Param({"false", "true"})
  public boolean residual;

  private final OperatorContext context =
      OperatorContext.standalone(Settings.DEFAULT.with("threads", "1"));
  private SemiJoinInput input;
  private JoinTable table;
  private ChainIndex index;
  private int resultRows;

  @Setup
  public void setUp() {
    input = SemiJoinInput.of(duplicates, residual);
    table = buildTable();
    index =
        ChainIndex.build(
            KeyCodes.measure(
                input.build().column(0).values(), null, SemiJoinInput.ROWS, context.workers()),
            true,
            context.workers(),
            context.memory());
    if (markWhileProbing() != listThenMark()) {
      throw new IllegalStateException("the two right semi joins disagree");
    }
  }

  private JoinTable buildTable() {
    return new JoinTable(input.build(), SemiJoinInput.BUILD, SemiJoinInput.KEYS, null, context);
  }

  @Benchmark
  public int markWhileProbing() {
    return rightSemi(table);
  }

  @Benchmark
  public int wholeRightSemi() {
    return rightSemi(buildTable());
  }

  private int rightSemi(JoinTable built) {
    MarkingJoin join =
        new MarkingJoin(
            JoinKind.SEMI,
            Matching.of(
                built, SemiJoinInput.PROBE, SemiJoinInput.BUILD, input.residual(), context));
    input.probe(join.open(new Driver()), context);
    join.finish();
    resultRows = 0;
    SemiJoinInput.read(join.result(), this::count);
    return resultRows;
  }

  @Benchmark
  public int listThenMark() {
    ListThenMark baseline = new ListThenMark(input, index);
    input.probe(baseline, context);
    return baseline.flaggedRows();
  }

  @Benchmark
  public int wholeLeftSemi() {
    ExistenceJoin join =
        new ExistenceJoin(
            JoinKind.SEMI,
            input.residual(),
            Literal.TRUE,
            null,
            buildTable(),
            SemiJoinInput.PROBE,
            SemiJoinInput.BUILD,
            context);
    resultRows = 0;
    input.probe(join.open(new Driver(), this::count), context);
    return resultRows;
  }

  private boolean count(Batch batch) {
    resultRows += batch.rowCount();
    return true;
  }
}
