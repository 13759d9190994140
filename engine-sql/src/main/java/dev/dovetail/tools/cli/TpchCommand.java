package dev.dovetail.tools.cli;

import dev.dovetail.core.error.Cancellation;
import dev.dovetail.core.type.SqlType;
import dev.dovetail.exec.task.Workers;
import dev.dovetail.exec.vector.Rows;
import dev.dovetail.sql.datasets.TpchFiles;
import dev.dovetail.sql.datasets.TpchQueries;
import dev.dovetail.sql.datasets.Workload;
import dev.dovetail.sql.explain.Timings;
import dev.dovetail.sql.session.Outcome;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.ParentCommand;

/** {@code dovetail tpch}. A query's time covers parsing, planning and fetching all its rows. */
@Command(
    name = "tpch",
    sortOptions = false,
    description = "Generate the TPC-H data, run the 22 queries and print their times.")
final class TpchCommand implements Callable<Integer> {
  private static final int QUERIES = TpchQueries.COUNT;
  private static final SqlType MILLISECONDS = SqlType.decimal(9, 1);

  @ParentCommand private @Nullable Main main;

  @Option(names = "--sf", paramLabel = "SF", description = "The scale factor; 1 by default.")
  private @Nullable Double scale;

  @Option(
      names = "--runs",
      paramLabel = "COUNT",
      description = "Run all the queries this often, and show the best time too.")
  private int runs = 1;

  @Option(
      names = "--write",
      paramLabel = "DIR",
      description = "Write the tables as Parquet files, and run nothing.")
  private @Nullable Path write;

  @Option(names = "--data", paramLabel = "DIR", description = "Run the queries on such files.")
  private @Nullable Path data;

  @Parameters(paramLabel = "N", description = "Run only these queries, and print their rows.")
  private List<Integer> numbers = new ArrayList<>();

  /** The text of a query that the user named by its number. */
  private static String queryText(int number) {
    if (number < 1 || number > QUERIES) {
      throw new UsageException("TPC-H has queries 1 to " + QUERIES + ", not " + number);
    }
    return TpchQueries.text(number);
  }

  @Override
  public Integer call() {
    Main parent = Objects.requireNonNull(main);
    if (runs < 1) {
      throw new UsageException("--runs must be at least 1");
    }
    List<Integer> chosen =
        numbers.isEmpty() ? IntStream.rangeClosed(1, QUERIES).boxed().toList() : numbers;
    List<String> texts = chosen.stream().map(TpchCommand::queryText).toList();
    CommonOptions options = parent.options();
    if (options.workload() != Workload.TPCH) {
      throw new UsageException("tpch runs only TPC-H; try 'compare --workload skew'");
    }
    options.workload = null;
    if (data != null && (write != null || scale != null || options.tpchScale != null)) {
      throw new UsageException(
          "--data takes the files as they are, without a scale factor or --write");
    }
    double factor = scale != null ? scale : Objects.requireNonNullElse(options.tpchScale, 1.0);
    options.tpchScale = write == null && data == null ? factor : null;
    try (Workbench workbench = parent.open()) {
      if (write != null) {
        if (!(factor > 0) || !numbers.isEmpty()) {
          throw new UsageException("--write takes a scale factor above 0, and no queries");
        }
        Workers workers = new Workers(workbench.session().settings().threads(), new Cancellation());
        TpchFiles.write(write, factor, workbench.storage(), workers);
        return 0;
      }
      if (data != null) {
        TpchFiles.views(data).forEach(workbench.session()::execute);
      }
      long[] rows = new long[chosen.size()];
      long[] first = new long[chosen.size()];
      long[] best = new long[chosen.size()];
      for (int run = 0; run < runs; run++) {
        for (int i = 0; i < chosen.size(); i++) {
          workbench
              .progress()
              .update(
                  "Q" + chosen.get(i), (long) run * chosen.size() + i, (long) runs * chosen.size());
          long start = System.nanoTime();
          Outcome outcome = workbench.session().execute(texts.get(i));
          List<Rows> batches = Stream.generate(outcome::next).takeWhile(Objects::nonNull).toList();
          long nanos = System.nanoTime() - start;
          best[i] = run == 0 ? nanos : Math.min(best[i], nanos);
          if (run == 0) {
            first[i] = nanos;
            rows[i] = batches.stream().mapToLong(Rows::rowCount).sum();
            printRows(workbench, outcome, batches);
          }
        }
      }
      workbench.progress().clear();
      printTimes(workbench, chosen, rows, first, best);
    }
    return 0;
  }

  private void printRows(Workbench workbench, Outcome outcome, List<Rows> batches) {
    if (!numbers.isEmpty()) {
      workbench.progress().clear();
      workbench.print(Outcome.ofBatches(outcome.tag(), outcome.names(), outcome.types(), batches));
    }
  }

  /** Times go to standard error, unless they are all there is and a format was asked for. */
  private void printTimes(
      Workbench workbench, List<Integer> chosen, long[] rows, long[] first, long[] best) {
    Console console = workbench.console();
    if (!numbers.isEmpty()) {
      for (int i = 0; i < rows.length; i++) {
        console.note(
            "Q"
                + chosen.get(i)
                + ": "
                + Timings.describe(first[i])
                + (runs > 1 ? ", at best " + Timings.describe(best[i]) : ""));
      }
      return;
    }
    List<List<Object>> table = new ArrayList<>();
    for (int i = 0; i < rows.length; i++) {
      table.add(
          List.of("Q" + chosen.get(i), rows[i], milliseconds(first[i]), milliseconds(best[i])));
    }
    int width = runs > 1 ? 4 : 3;
    Outcome times =
        Outcome.of(
            "SELECT",
            List.of("query", "rows", "ms", "best_ms").subList(0, width),
            List.of(SqlType.VARCHAR, SqlType.BIGINT, MILLISECONDS, MILLISECONDS).subList(0, width),
            table);
    workbench
        .options()
        .format()
        .print(
            times,
            workbench.options().format == null ? console.toStandardError() : console,
            workbench.options());
    console.flush();
    console.note(
        "Total "
            + Timings.describe(LongStream.of(first).sum())
            + (runs > 1
                ? ", at best " + Timings.describe(LongStream.of(best).sum())
                : " for a first run, compiler warm-up included (--runs 5 shows warm times)")
            + "; threads = "
            + workbench.session().settings().threads()
            + ".\nDerived from TPC-H, and not comparable to official results.");
  }

  private static BigDecimal milliseconds(long nanos) {
    return BigDecimal.valueOf(nanos / 100_000, 1);
  }
}
