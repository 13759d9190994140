package dev.dovetail.bench;

import dev.dovetail.core.error.Cancellation;
import dev.dovetail.core.estimate.CardinalityEstimator;
import dev.dovetail.core.estimate.FilterSampler;
import dev.dovetail.core.expr.Column;
import dev.dovetail.core.expr.Comparison;
import dev.dovetail.core.expr.Expr;
import dev.dovetail.core.expr.IdAllocator;
import dev.dovetail.core.expr.Literal;
import dev.dovetail.core.joinorder.Guidance;
import dev.dovetail.core.joinorder.JoinReorderer;
import dev.dovetail.core.joinorder.JoinSearch;
import dev.dovetail.core.joinorder.JoinTree;
import dev.dovetail.core.plan.Join;
import dev.dovetail.core.plan.JoinKind;
import dev.dovetail.core.plan.Plan;
import dev.dovetail.core.plan.Values;
import dev.dovetail.core.plan.properties.PlanProperties;
import dev.dovetail.core.settings.Settings;
import dev.dovetail.core.type.SqlType;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Random;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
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
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.RunnerException;
import org.openjdk.jmh.runner.options.OptionsBuilder;
import org.openjdk.jmh.runner.options.VerboseMode;

/** One search of a join graph that is already built, the estimation of each set's rows included. */
@State(Scope.Thread)
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.MICROSECONDS)
@Warmup(iterations = 2, time = 200, timeUnit = TimeUnit.MILLISECONDS)
@Measurement(iterations = 3, time = 150, timeUnit = TimeUnit.MILLISECONDS)
@Fork(1)
public class EnumeratorBenchmark {
  private static final List<Integer> SIZES = List.of(4, 8, 12, 16, 20);
  private static final List<JoinSearch.Algorithm> ALGORITHMS =
      List.of(JoinSearch.Algorithm.DPSUB, JoinSearch.Algorithm.DPHYP, JoinSearch.Algorithm.GREEDY);

  /** Which relations have a condition between them. */
  public enum Graph {
    CHAIN,
    CYCLE,
    STAR,
    CLIQUE;

    boolean connects(int earlier, int later, int relations) {
      return switch (this) {
        case CHAIN -> later == earlier + 1;
        case CYCLE -> later == earlier + 1 || later - earlier == relations - 1;
        case STAR -> earlier == 0;
        case CLIQUE -> true;
      };
    }
  }

  @Param public Graph graph = Graph.CHAIN;

  @Param({"4", "8", "12", "16"})
  public int relations;

  @Param({"DPSUB", "DPHYP", "GREEDY"})
  public JoinSearch.Algorithm algorithm = JoinSearch.Algorithm.DPSUB;

  private final Cancellation never = new Cancellation();
  private @Nullable JoinSearch search;

  /**
   * Each pair of relations is joined on columns of its own, so that no condition implies another.
   */
  @Setup
  public void buildGraph() {
    IdAllocator ids = new IdAllocator();
    Random random = new Random(relations);
    List<Plan> tables = new ArrayList<>();
    Plan plan = Values.singleRow();
    for (int later = 0; later < relations; later++) {
      List<Column> columns =
          Stream.generate(() -> ids.newColumn("key", SqlType.INTEGER)).limit(relations).toList();
      List<Expr> row = Collections.nCopies(relations, Literal.integer(0));
      Plan table = new Values(columns, Collections.nCopies(random.nextInt(10, 10_000), row));
      List<Expr> conditions = new ArrayList<>();
      for (int earlier = 0; earlier < later; earlier++) {
        if (graph.connects(earlier, later, relations)) {
          conditions.add(
              Comparison.equal(tables.get(earlier).output().get(later), columns.get(earlier)));
        }
      }
      tables.add(table);
      plan = later == 0 ? table : new Join(JoinKind.INNER, plan, table, conditions);
    }
    JoinReorderer reorderer =
        new JoinReorderer(
            Settings.DEFAULT.with("join_order", "written"),
            Guidance.NONE,
            new CardinalityEstimator(FilterSampler.NONE, new PlanProperties()),
            never);
    reorderer.reorder(plan);
    search = reorderer.searches().getFirst();
  }

  @Benchmark
  public JoinTree search() {
    return Objects.requireNonNull(search).searchAgain(algorithm, never);
  }

  /** Prints a table of all the cases. They share one JVM, as the queries of a session would. */
  static int report(int mostRelations) throws RunnerException {
    System.out.printf(
        "Microseconds per search; - where it would look at over a billion splits%n%n%-7s %9s",
        "graph", "relations");
    ALGORITHMS.forEach(algorithm -> System.out.printf(" %12s", algorithm.title()));
    for (Graph graph : Graph.values()) {
      for (int relations : SIZES.stream().filter(size -> size <= mostRelations).toList()) {
        System.out.printf("%n%-7s %9d", graph.name().toLowerCase(Locale.ROOT), relations);
        for (JoinSearch.Algorithm algorithm : ALGORITHMS) {
          boolean outOfReach =
              relations > 16
                  && ((graph == Graph.CLIQUE && algorithm.isExact())
                      || (graph == Graph.STAR && algorithm == JoinSearch.Algorithm.DPSUB));
          System.out.printf(
              " %12s",
              outOfReach
                  ? "-"
                  : String.format(Locale.ROOT, "%,.1f", time(graph, relations, algorithm)));
        }
      }
    }
    System.out.println();
    return 0;
  }

  private static double time(Graph graph, int relations, JoinSearch.Algorithm algorithm)
      throws RunnerException {
    return new Runner(
            new OptionsBuilder()
                .include(EnumeratorBenchmark.class.getName())
                .param("graph", graph.name())
                .param("relations", String.valueOf(relations))
                .param("algorithm", algorithm.name())
                .forks(0)
                .shouldFailOnError(true)
                .verbosity(VerboseMode.SILENT)
                .build())
        .runSingle()
        .getPrimaryResult()
        .getScore();
  }
}
