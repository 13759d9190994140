package dev.dovetail.sql.cli;

import dev.dovetail.core.error.Cancellation;
import dev.dovetail.sql.bind.BoundStatement.Explain;
import dev.dovetail.sql.explain.CostAnswers;
import dev.dovetail.sql.explain.Explanation;
import dev.dovetail.sql.parse.ScriptSplitter;
import dev.dovetail.sql.parse.StatementText;
import dev.dovetail.sql.report.HtmlReport;
import dev.dovetail.sql.report.ProfiledRun;
import dev.dovetail.sql.report.TextReport;
import dev.dovetail.sql.session.Outcome;
import dev.dovetail.sql.session.Prepared;
import dev.dovetail.sql.session.SqlSession;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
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
  private static final int DEFAULT_WIDTH = 120;
  private static final int NARROWEST = 60;

  @ParentCommand private @Nullable Main main;

  @Parameters(paramLabel = "N", arity = "0..1", description = "The number of a TPC-H query.")
  private @Nullable Integer number;

  @Option(
      names = {"-c", "--command"},
      paramLabel = "SQL",
      description = "A query, after any statements that prepare for it.")
  private @Nullable String command;

  @Option(
      names = {"-f", "--file"},
      paramLabel = "FILE",
      description = "The same, from a file.")
  private @Nullable Path file;

  @Option(
      names = "--sf",
      paramLabel = "SF",
      description = "The TPC-H scale factor; with N, 1 by default.")
  private @Nullable Double scale;

  @Option(
      names = "--costs",
      description =
          "Add each operator's five answers: multiplicity, state, requires, provides, NULLs.")
  private boolean costs;

  @Option(names = "--passes", description = "Add the plan after each optimizer pass.")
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
    List<StatementText> statements = ScriptSplitter.split(script());
    if (statements.isEmpty()) {
      throw new UsageException("there is no query to explain");
    }
    if (runs != null && runs < 1) {
      throw new UsageException("--runs must be at least 1");
    }
    CommonOptions options = parent.options();
    if (options.format() != OutputFormat.TABLE && options.format() != OutputFormat.JSON) {
      throw new UsageException("explain has the formats table and json");
    }
    html.check();
    if (scale != null) {
      options.tpchScale = scale;
    } else if (number != null && options.tpchScale == null) {
      options.tpchScale = 1.0;
    }
    try (Workbench workbench = parent.open()) {
      SqlSession session = workbench.session();
      for (StatementText statement : statements.subList(0, statements.size() - 1)) {
        try (Outcome outcome =
            session.execute(Prepared.of(statement), List.of(), new Cancellation())) {
          Stream.generate(outcome::next).takeWhile(Objects::nonNull).forEach(_ -> {});
        } finally {
          workbench.progress().clear();
        }
      }
      String sql = statements.getLast().text();
      ProfiledRun run =
          runs == null ? ProfiledRun.warm(session, sql) : ProfiledRun.repeat(session, sql, runs);
      String title = number == null ? "Query" : "TPC-H Q" + number;
      print(title, run, workbench);
      if (html.isWanted()) {
        html.write(HtmlReport.of(title, sql, run), workbench.console());
      }
    }
    return 0;
  }

  private String script() {
    if (Stream.of(number, command, file).filter(Objects::nonNull).count() != 1) {
      throw new UsageException(
          "name one query: a TPC-H number, as in 'explain 5', or -c SQL, or -f FILE");
    }
    if (number != null) {
      return TpchCommand.queryText(number);
    }
    return file != null ? Main.readScript(file) : Objects.requireNonNull(command);
  }

  private void print(String title, ProfiledRun run, Workbench workbench) {
    Console console = workbench.console();
    Set<Explain.Option> shown = EnumSet.of(Explain.Option.ANALYZE, Explain.Option.JSON);
    if (costs) {
      shown.add(Explain.Option.COSTS);
    }
    if (passes) {
      shown.add(Explain.Option.PASSES);
    }
    Explanation explanation = new Explanation(run.query(), run.profile(), run.timings(), shown);
    if (workbench.options().format() == OutputFormat.JSON) {
      explanation.rows().forEach(console::println);
      return;
    }
    int width = console.columns() == 0 ? DEFAULT_WIDTH : Math.max(NARROWEST, console.columns());
    for (String line : new TextReport(run).lines(title, width)) {
      console.println(TerminalText.truncate(TerminalText.escape(line), width));
    }
    List<String> more = new ArrayList<>();
    if (costs) {
      more.addAll(new CostAnswers(run.profile(), true).lines(width));
    }
    if (passes) {
      more.addAll(explanation.passLines());
    }
    more.forEach(line -> console.println(TerminalText.escape(line)));
  }
}
