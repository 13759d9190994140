package dev.dovetail.tools.cli;

import dev.dovetail.core.error.Cancellation;
import dev.dovetail.sql.datasets.TpchFiles;
import dev.dovetail.tools.compare.ComparisonReport;
import dev.dovetail.tools.compare.Contender;
import dev.dovetail.tools.compare.OrderComparison;
import dev.dovetail.tools.compare.OrderRace;
import dev.dovetail.tools.compare.SessionContender;
import dev.dovetail.tools.compare.VerdictReport;
import dev.dovetail.tools.course.PlanCheck;
import dev.dovetail.tools.course.StudentContender;
import dev.dovetail.tools.course.StudentOptimizer;
import dev.dovetail.tools.report.ComparisonPage;
import dev.dovetail.tools.report.HtmlReport;
import dev.dovetail.tools.spark.Spark;
import dev.dovetail.tools.spark.SparkContender;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.ParentCommand;

/** {@code dovetail compare}. Exits with 1 if two orders return different rows. */
@Command(
    name = "compare",
    sortOptions = false,
    description =
        "Run queries in the written, greedy and DPsub join orders, and say which is faster.")
final class CompareCommand implements Callable<Integer> {
  private static final double LONGEST_LIMIT_SECONDS = 1e6;
  private static final int MOST_ORDERS = 1000;

  @ParentCommand private @Nullable Main main;

  @Parameters(paramLabel = "N", description = "Queries of TPC-H, or of --workload; all by default.")
  private List<Integer> numbers = new ArrayList<>();

  @Mixin private final QueryOptions query = new QueryOptions();

  @Option(names = "--full", description = "Also print the table of all measurements.")
  private boolean full;

  @Option(
      names = "--detector",
      description = "Add a contender: DPsub with the conflict detector off.")
  private boolean detector;

  @Option(
      names = "--student",
      paramLabel = "FILE",
      description = "Add a contender: the enumerator or cost model in this Java source file.")
  private @Nullable Path studentFile;

  @Option(
      names = "--budget",
      paramLabel = "SECONDS",
      description =
          "Time each query until its ratios are tight, or for about this long; 3 by default.")
  private double budget = 3;

  @Option(
      names = "--runs",
      paramLabel = "COUNT",
      description = "In place of that, time each order this often, after three untimed runs.")
  private @Nullable Integer runs;

  @Option(
      names = "--time-limit",
      paramLabel = "SECONDS",
      description = "Stop a run after this long; 5 by default, and 300 on Spark.")
  private @Nullable Double timeLimit;

  @Option(names = "--show", description = "Print the queries, and run nothing.")
  private boolean show;

  @Option(
      names = "--write",
      paramLabel = "DIR",
      description = "Write the workload's tables as Parquet files, and run nothing.")
  private @Nullable Path write;

  @Mixin private final HtmlOption html = new HtmlOption();

  @Option(
      names = "--orders",
      paramLabel = "COUNT",
      description = "Random orders to time for the page's plot; 16 for one query, else 6.")
  private @Nullable Integer orders;

  @Override
  public Integer call() {
    Main parent = Objects.requireNonNull(main);
    checkOptions();
    if (write != null || detector || html.isWanted()) {
      parent
          .options()
          .spark
          .refuseFor(write != null ? "--write" : detector ? "--detector" : "--html");
    }
    html.check(query);
    QueryOptions.Script script = query.scriptCount() == 0 ? null : query.script("compare");
    Map<String, String> queries =
        script == null ? parent.options().queries(numbers) : Map.of("query", script.query());
    if (show) {
      queries.values().forEach(sql -> parent.console().println(sql + ";\n"));
      return 0;
    }
    StudentOptimizer student = studentFile == null ? null : ExerciseCommand.compile(studentFile);
    try (Workbench workbench = query.open(parent)) {
      if (write != null) {
        TpchFiles.copies(parent.options().workload().dataset(), write)
            .forEach(workbench.session()::execute);
        return 0;
      }
      if (student != null) {
        parent.options().spark.refuseFor("an optimizer of your own");
      }
      workbench.session().engine().listen(html);
      if (script != null) {
        script.prepare(workbench);
      }
      List<Contender> contenders = new ArrayList<>(contenders(workbench, queries));
      if (student != null) {
        if (ExerciseCommand.checkPlans(workbench, student, queries, effort(false).timeLimit())
            .stream()
            .anyMatch(PlanCheck.Wrong.class::isInstance)) {
          workbench
              .console()
              .note(
                  "Error: nothing was timed, since "
                      + student.name()
                      + " has no right plan for some query.");
          return Main.FAILED;
        }
        for (String filters : contenders.stream().map(Contender::filters).distinct().toList()) {
          contenders.add(StudentContender.of(student, workbench.session(), filters));
        }
      }
      List<OrderComparison> comparisons = measure(workbench, queries, contenders);
      print(workbench, comparisons);
      if (html.isWanted()) {
        writePage(workbench, comparisons);
      }
      return reportAgreement(workbench.console(), comparisons);
    }
  }

  private void checkOptions() {
    if (runs != null && runs < 1) {
      throw new UsageException("--runs must be at least 1");
    }
    if (timeLimit != null && !(timeLimit >= 0.001 && timeLimit <= LONGEST_LIMIT_SECONDS)) {
      throw new UsageException("--time-limit must be from 0.001 to 1000000 seconds");
    }
    if (orders != null && (orders < 0 || orders > MOST_ORDERS || !html.isWanted())) {
      throw new UsageException("--orders goes with --html, and must be from 0 to " + MOST_ORDERS);
    }
    if (!(budget >= 0.001 && budget <= LONGEST_LIMIT_SECONDS)) {
      throw new UsageException("--budget must be from 0.001 to 1000000 seconds");
    }
    if (query.scriptCount() + (numbers.isEmpty() ? 0 : 1) > 1) {
      throw new UsageException("give only one of query numbers, -c and -f");
    }
    if ((show || write != null) && (query.scriptCount() > 0 || html.isWanted())) {
      throw new UsageException("--show and --write are for a workload, without -c, -f or --html");
    }
    if (write != null && (show || !numbers.isEmpty())) {
      throw new UsageException("--write writes all the tables, and takes no queries or --show");
    }
  }

  private List<Contender> contenders(Workbench workbench, Map<String, String> queries) {
    if (!(workbench.spark() instanceof Spark spark)) {
      return SessionContender.orders(workbench.session(), detector);
    }
    List<Contender> contenders = SparkContender.orders(spark, workbench.session());
    // Spark gathers a table's statistics when it first meets it, which no time limit should count.
    workbench.console().note("Spark is gathering statistics for its own order.");
    queries.values().forEach(sql -> contenders.forEach(each -> each.plan(sql, new Cancellation())));
    return contenders;
  }

  private List<OrderComparison> measure(
      Workbench workbench, Map<String, String> queries, List<Contender> contenders) {
    List<OrderComparison> comparisons = new ArrayList<>();
    try (OrderRace race = new OrderRace(effort(workbench.options().spark.isOn()))) {
      queries.forEach((name, sql) -> {
        workbench.progress().update(name, comparisons.size(), queries.size());
        comparisons.add(race.compare(name, sql, contenders));
      });
      if (full || html.isWanted() || workbench.options().format() != OutputFormat.TABLE) {
        comparisons.replaceAll(race::timePlanning);
      }
    } finally {
      workbench.progress().clear();
    }
    return comparisons;
  }

  private OrderRace.Effort effort(boolean onSpark) {
    double limit = timeLimit != null ? timeLimit : onSpark ? 300 : 5;
    return new OrderRace.Effort(
        runs,
        Duration.ofMillis(Math.round(budget * 1000)),
        Duration.ofMillis(Math.round(limit * 1000)));
  }

  private void print(Workbench workbench, List<OrderComparison> comparisons) {
    boolean forPeople = workbench.options().format() == OutputFormat.TABLE;
    if (full || !forPeople) {
      workbench.print(ComparisonReport.table(comparisons, !forPeople));
    }
    if (forPeople) {
      List<String> lines = new ArrayList<>(new VerdictReport(comparisons).lines());
      if (comparisons.size() == 1) {
        lines.addAll(ComparisonReport.trees(comparisons.getFirst()));
        lines.addAll(SparkContender.executedTrees(comparisons.getFirst()));
      }
      lines.forEach(line -> workbench.console().println(TerminalText.escape(line)));
      workbench.console().flush();
    }
  }

  private void writePage(Workbench workbench, List<OrderComparison> comparisons) {
    int sampled = Objects.requireNonNullElse(orders, comparisons.size() == 1 ? 16 : 6);
    ComparisonPage page =
        new ComparisonPage(sampled, effort(false).timeLimit(), workbench.progress());
    HtmlReport report = page.of(workbench.setting(), comparisons);
    workbench.progress().clear();
    html.write(report, workbench.console());
  }

  private static int reportAgreement(Console console, List<OrderComparison> comparisons) {
    List<String> differing =
        comparisons.stream()
            .filter(each -> !each.resultsAgree())
            .map(OrderComparison::name)
            .toList();
    if (differing.isEmpty()) {
      return 0;
    }
    console.note(
        "Error: the orders returned different rows for "
            + String.join(", ", differing)
            + ". Unless the query leaves its result open, as random() or a LIMIT among ties does, this is a bug in Dovetail.");
    return Main.FAILED;
  }
}
