package dev.dovetail.tools.cli;

import dev.dovetail.sql.bind.BoundStatement.Explain;
import dev.dovetail.sql.explain.CostAnswers;
import dev.dovetail.sql.explain.Explanation;
import dev.dovetail.sql.session.SqlSession;
import dev.dovetail.tools.report.HtmlReport;
import dev.dovetail.tools.report.OperatorRows;
import dev.dovetail.tools.report.ProfiledRun;
import dev.dovetail.tools.report.TextReport;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.ParentCommand;

/** {@code dovetail explain}. */
@Command(
    name = "explain",
    sortOptions = false,
    description = "Run a query and show what each operator cost.")
final class ExplainCommand implements Callable<Integer> {
  @ParentCommand private @Nullable Main main;

  @Parameters(
      paramLabel = "N",
      arity = "0..1",
      description = "The number of a query of TPC-H, or of --workload.")
  private @Nullable Integer number;

  @Mixin private final QueryOptions query = new QueryOptions();

  @Option(
      names = "--costs",
      description =
          "Add each operator's five answers: multiplicity, state, requires, provides, NULLs.")
  private boolean costs;

  @Option(
      names = "--passes",
      description = "Add the plan after each optimizer pass, in the format table or json.")
  private boolean passes;

  @Option(
      names = "--runs",
      paramLabel = "COUNT",
      description =
          "Run this often and show the fastest; by default up to 10 times within a second.")
  private @Nullable Integer runs;

  @Mixin private final HtmlOption html = new HtmlOption();

  @Override
  public Integer call() {
    Main parent = Objects.requireNonNull(main);
    checkOptions(parent.options().format());
    parent.options().spark.refuseFor("explain");
    QueryOptions.Script script =
        number == null
            ? query.script("explain")
            : new QueryOptions.Script(
                List.of(), parent.options().queries(List.of(number)).values().iterator().next());
    html.check(query);
    try (Workbench workbench = query.open(parent)) {
      workbench.session().engine().listen(html);
      script.prepare(workbench);
      SqlSession session = workbench.session();
      String sql = script.query();
      ProfiledRun run =
          runs == null ? ProfiledRun.warm(session, sql) : ProfiledRun.repeat(session, sql, runs);
      String title =
          number == null ? "Query" : parent.options().workload().dataset().title() + " Q" + number;
      print(title, run, workbench);
      if (html.isWanted()) {
        html.write(HtmlReport.of(workbench.setting(), title, sql, run), workbench.console());
      }
    }
    return 0;
  }

  private void checkOptions(OutputFormat format) {
    if (query.scriptCount() + (number == null ? 0 : 1) != 1) {
      throw new UsageException(
          "name one query: a TPC-H number, as in 'explain 5', or -c SQL, or -f FILE");
    }
    if (runs != null && runs < 1) {
      throw new UsageException("--runs must be at least 1");
    }
    if (passes && (format == OutputFormat.CSV || format == OutputFormat.MARKDOWN)) {
      throw new UsageException(
          "--passes needs the format table or json, as csv and markdown have a row for each operator");
    }
  }

  private void print(String title, ProfiledRun run, Workbench workbench) {
    switch (workbench.options().format()) {
      case TABLE -> printForPeople(title, run, workbench.console());
      case JSON -> explanation(run).rows().forEach(workbench.console()::println);
      case CSV, MARKDOWN -> workbench.print(OperatorRows.of(run, costs));
    }
  }

  /** The plan's lines are cut, to keep it on one screen. What an option asks for is kept whole. */
  private void printForPeople(String title, ProfiledRun run, Console console) {
    int width = TerminalText.screenWidth(console);
    for (String line : new TextReport(run).lines(title, width)) {
      console.println(TerminalText.truncate(TerminalText.escape(line), width));
    }
    List<String> more = new ArrayList<>();
    if (costs) {
      more.addAll(new CostAnswers(run.profile(), true).lines(width));
    }
    if (passes) {
      more.addAll(explanation(run).passLines());
    }
    more.forEach(
        line -> TerminalText.fold(TerminalText.escape(line), width).forEach(console::println));
  }

  private Explanation explanation(ProfiledRun run) {
    Set<Explain.Option> shown = EnumSet.of(Explain.Option.ANALYZE, Explain.Option.JSON);
    if (costs) {
      shown.add(Explain.Option.COSTS);
    }
    if (passes) {
      shown.add(Explain.Option.PASSES);
    }
    return new Explanation(run.query(), run.profile(), run.timings(), shown);
  }
}
