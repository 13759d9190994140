package dev.dovetail.bench;

import dev.dovetail.bench.marking.MarkingRace;
import dev.dovetail.sql.datasets.Dataset;
import dev.dovetail.sql.datasets.Workload;
import java.io.IOException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import org.openjdk.jmh.runner.RunnerException;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The suites. Each exits with 1 if a query failed or two results differ. */
@Command(
    name = "./dev bench",
    sortOptions = false,
    subcommands = ColdStart.class,
    description = "Times Dovetail beside DuckDB. The default suite is tpch.")
public final class Bench implements Callable<Integer> {
  private static final String SHUFFLE = "Store every table's rows in a random order.";

  @Mixin final BenchOptions options = new BenchOptions();

  @Option(names = "--shuffle", description = SHUFFLE)
  private boolean shuffleByDefault;

  public static void main(String[] arguments) {
    System.exit(run(arguments));
  }

  static int run(String... arguments) {
    return new CommandLine(new Bench())
        .setCaseInsensitiveEnumValuesAllowed(true)
        .execute(arguments);
  }

  @Override
  public Integer call() throws IOException, SQLException {
    return tpch(false);
  }

  @Command(description = "The 22 TPC-H queries.")
  int tpch(@Option(names = "--shuffle", description = SHUFFLE) boolean shuffle)
      throws IOException, SQLException {
    try (Testbed testbed = new Testbed(options)) {
      testbed.generate(Dataset.TPCH);
      boolean shuffled = shuffle || shuffleByDefault;
      if (shuffled) {
        testbed.shuffle();
      }
      return testbed.race(
          "TPC-H" + (shuffled ? " shuffled" : ""),
          Workloads.tpch(),
          testbed.bothEngines(shuffled ? null : "tpch"));
    }
  }

  @Command(description = "The 99 TPC-DS queries, which are read from the shared folder.")
  int tpcds() throws IOException, SQLException {
    List<Task> tasks = Workloads.tpcds();
    try (Testbed testbed = new Testbed(options)) {
      testbed.generate(Dataset.TPCDS);
      return testbed.race("TPC-DS", tasks, testbed.bothEngines("tpcds"));
    }
  }

  @Command(description = "The skew workload: many-to-many joins, correlated filters and cycles.")
  int skew() throws IOException, SQLException {
    try (Testbed testbed = new Testbed(options)) {
      testbed.generate(Dataset.SKEW);
      return testbed.race("Skew", Workloads.of(Workload.SKEW), testbed.bothEngines(null));
    }
  }

  @Command(description = "Single operators, on 10 million rows times the scale.")
  int operators() throws IOException, SQLException {
    try (Testbed testbed = new Testbed(options)) {
      List<Task> tasks =
          OperatorWorkload.create(testbed.session(), (int) (10_000_000 * options.scale));
      return testbed.race("Single operators", tasks, testbed.bothEngines(null));
    }
  }

  @Command(
      description =
          "CREATE TABLE AS, INSERT, UPDATE and DELETE of 10 million rows times the scale.")
  int writes() throws IOException, SQLException {
    try (Testbed testbed = new Testbed(options)) {
      List<Task> tasks =
          WriteWorkload.create(testbed.session(), (int) (10_000_000 * options.scale));
      List<Contender> contenders = testbed.bothEngines(null);
      if (contenders.size() > 1) {
        DuckDb.decompress(contenders.getLast());
      }
      return testbed.race("Writing tables", tasks, contenders);
    }
  }

  @Command(description = "Web logs: long text and hashed ids, in 5 million rows times the scale.")
  int text() throws IOException, SQLException {
    try (Testbed testbed = new Testbed(options)) {
      List<Task> tasks =
          WebLogWorkload.create(testbed.session(), (int) (5_000_000 * options.scale));
      return testbed.race("Web logs", tasks, testbed.bothEngines(null));
    }
  }

  @Command(
      description =
          "Range, OR and ASOF joins and single-row changes, on 3 million rows times the scale.")
  int shapes() throws IOException, SQLException {
    try (Testbed testbed = new Testbed(options)) {
      List<Task> tasks = ShapeWorkload.create(testbed.session(), (int) (3_000_000 * options.scale));
      return testbed.race("Everyday shapes", tasks, testbed.bothEngines(null));
    }
  }

  @Command(
      description = "Adding a million rows times the scale from Java, beside DuckDB's appender.")
  int append() throws IOException, SQLException {
    try (Testbed testbed = new Testbed(options)) {
      return AppendRace.report(
          testbed.dovetail("Dovetail", Map.of()), testbed.duckDb(null), options);
    }
  }

  @Command(description = "COPY of TPC-H's .tbl files.")
  int copy() throws IOException, SQLException {
    List<Task> tasks = CopyWorkload.create(options.scale);
    try (Testbed testbed = new Testbed(options)) {
      return testbed.race("COPY of .tbl files", tasks, testbed.bothEngines(null));
    }
  }

  @Command(description = "TPC-H on Parquet files, lookups, loading and writing; CSV and JSON.")
  int files() throws IOException, SQLException {
    try (Testbed testbed = new Testbed(options)) {
      List<Contender> contenders = testbed.bothEngines(null);
      List<Task> tasks = new ArrayList<>(ParquetWorkload.create(options, contenders));
      tasks.addAll(TextFileWorkload.create(options, contenders.getLast()));
      return testbed.race("Files", tasks, contenders);
    }
  }

  @Command(description = "TPC-H on all threads beside one thread, and each query's serial share.")
  int threads() throws SQLException {
    try (Testbed testbed = new Testbed(options)) {
      testbed.generate(Dataset.TPCH);
      return ThreadScaling.report(testbed.session(), options);
    }
  }

  @Command(description = "16 streams of TPC-H at once beside in turn.")
  int concurrent() throws SQLException, InterruptedException, ExecutionException {
    try (Testbed testbed = new Testbed(options)) {
      testbed.generate(Dataset.TPCH);
      return ConcurrentQueries.report(testbed, options);
    }
  }

  @Command(description = "TPC-H under each value of join_filters.")
  int filters() throws IOException, SQLException {
    return settings("join_filters", List.of("auto", "off", "runtime", "double_scan"));
  }

  @Command(
      description =
          "TPC-H under several values of any setting, such as: settings batch_size 2048 1024")
  int settings(
      @CommandLine.Parameters(paramLabel = "NAME") String name,
      @CommandLine.Parameters(paramLabel = "VALUE", arity = "1..*") List<String> values)
      throws IOException, SQLException {
    try (Testbed testbed = new Testbed(options)) {
      testbed.generate(Dataset.TPCH);
      List<Contender> contenders = new ArrayList<>();
      for (String value : values) {
        contenders.add(testbed.dovetail(value, Map.of(name, value)));
      }
      return testbed.race("TPC-H by " + name, Workloads.tpch(), contenders);
    }
  }

  @Command(
      description = "TPC-H with every operator timed, as EXPLAIN ANALYZE does, beside plain runs.")
  int profiling() throws SQLException {
    try (Testbed testbed = new Testbed(options)) {
      testbed.generate(Dataset.TPCH);
      return ProfilingOverhead.report(testbed.session(), options);
    }
  }

  @Command(description = "The scans of TPC-H Q1 and Q6 as a share of the memory bandwidth.")
  int bandwidth() throws SQLException {
    try (Testbed testbed = new Testbed(options)) {
      testbed.generate(Dataset.TPCH);
      return Bandwidth.report(testbed, options);
    }
  }

  @Command(description = "The error of the estimates of TPC-H's joins, with join filters off.")
  int estimates(@Option(names = "--tpcds", description = "Those of TPC-DS instead.") boolean tpcds)
      throws IOException, SQLException {
    List<Task> queries = tpcds ? Workloads.tpcds() : Workloads.tpch();
    try (Testbed testbed = new Testbed(options)) {
      testbed.generate(tpcds ? Dataset.TPCDS : Dataset.TPCH);
      return EstimateAccuracy.report(
          testbed.session(), queries.stream().filter(options::selects).toList());
    }
  }

  @Command(description = "EXPLAIN of the Join Order Benchmark's 113 queries, on small tables.")
  int job() throws IOException, SQLException {
    List<Task> queries = JobPlanning.queries();
    try (Testbed testbed = new Testbed(options)) {
      JobPlanning.createTables(testbed.session(), queries);
      List<Task> chosen = queries.stream().filter(options::selects).toList();
      return JobPlanning.report(testbed.session(), chosen, testbed.bothEngines(null), options);
    }
  }

  @Command(description = "DPsub, DPhyp and greedy on chains, cycles, stars and cliques, under JMH.")
  int enumerators(
      @Option(
              names = "--up-to",
              defaultValue = "20",
              description = "The most relations; 20 by default.")
          int relations)
      throws RunnerException {
    return EnumeratorBenchmark.report(relations);
  }

  @Command(name = "marking", description = "Right semi joins beside a list-then-mark baseline.")
  int marking() {
    MarkingRace.report();
    return 0;
  }
}
