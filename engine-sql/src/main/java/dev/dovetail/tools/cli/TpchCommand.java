package dev.dovetail.tools.cli;

import dev.dovetail.core.error.Cancellation;
import dev.dovetail.exec.format.json.Json;
import dev.dovetail.exec.task.Workers;
import dev.dovetail.sql.datasets.DataFolder;
import dev.dovetail.sql.datasets.TpchFiles;
import dev.dovetail.sql.datasets.TpchParameters;
import dev.dovetail.sql.datasets.TpchQueries;
import dev.dovetail.sql.datasets.TpchValidation;
import dev.dovetail.sql.datasets.Workload;
import dev.dovetail.sql.session.Outcome;
import dev.dovetail.sql.session.RowCursor;
import dev.dovetail.tools.spark.Spark;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.BiConsumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.ParentCommand;

/** {@code dovetail tpch}. Exits with 1 if it validates an answer that is wrong. */
@Command(
    name = "tpch",
    sortOptions = false,
    description = "Generate the TPC-H data, run the 22 queries and print their times.")
final class TpchCommand implements Callable<Integer> {
  private static final int QUERIES = TpchQueries.COUNT;
  private static final int MOST_STREAMS = 256;
  private static final double SUPPLIERS_PER_SCALE = 10_000;

  @ParentCommand @Nullable Main main;

  @Option(names = "--sf", paramLabel = "SF", description = "The scale factor; 1 by default.")
  private @Nullable Double scale;

  @Option(
      names = "--runs",
      paramLabel = "COUNT",
      description = "Run all the queries this often, and show the best time too.")
  private int runs = 1;

  @Option(names = "--validate", description = "Check the answers, at scale 0.01 or 1.")
  private boolean validate;

  @Option(
      names = "--seed",
      paramLabel = "N",
      description = "Draw other parameters, by the specification's rules.")
  private @Nullable Long seed;

  @Option(
      names = "--streams",
      paramLabel = "COUNT",
      description = "Run the queries in this many streams at once.")
  private int streamCount = 1;

  @Option(names = "--show", description = "Print the queries, and run nothing.")
  private boolean show;

  @Option(
      names = "--json",
      description = "Print one JSON document with every time, the settings and the machine.")
  private boolean json;

  @Option(
      names = "--write",
      paramLabel = "DIR",
      description = "Write the tables as Parquet files, and run nothing.")
  private @Nullable Path write;

  @Option(
      names = "--part",
      paramLabel = "K/N",
      description = "With --write: write only the Kth of N shares of each table.")
  private @Nullable String part;

  @Parameters(paramLabel = "N", description = "Run only these queries, and print their rows.")
  private List<Integer> numbers = new ArrayList<>();

  /** What is wrong with each answer that failed validation, by its query's number. */
  private final Map<Integer, String> wrongAnswers = new TreeMap<>();

  private long queriesDone;

  @Override
  public Integer call() {
    Main parent = Objects.requireNonNull(main);
    CommonOptions options = parent.options();
    checkNumbers();
    checkCombination(options);
    double factor = scale != null ? scale : Objects.requireNonNullElse(options.tpchScale, 1.0);
    checkScale(factor);
    if (show) {
      streams(factor)
          .forEach(stream -> stream.queries().forEach(query -> show(query, parent.console())));
      return 0;
    }
    options.workload = null;
    DataFolder.Part share = share();
    options.tpchScale = write == null && options.data == null ? factor : null;
    try (Workbench workbench = parent.open()) {
      if (write != null) {
        Workers workers = new Workers(workbench.session().settings().threads(), new Cancellation());
        TpchFiles.write(write, factor, share, workbench.storage(), workers);
        return 0;
      }
      return run(workbench, options.data == null ? factor : scaleOfFiles(workbench));
    }
  }

  private void checkNumbers() {
    if (runs < 1) {
      throw new UsageException("--runs must be at least 1");
    }
    if (streamCount < 1 || streamCount > MOST_STREAMS) {
      throw new UsageException("--streams must be from 1 to " + MOST_STREAMS);
    }
    for (int number : numbers) {
      if (number < 1 || number > QUERIES) {
        throw new UsageException("TPC-H has queries 1 to " + QUERIES + ", not " + number);
      }
    }
  }

  private DataFolder.Part share() {
    if (part == null) {
      return DataFolder.Part.WHOLE;
    }
    Matcher given = Pattern.compile("([1-9]\\d{0,5})/([1-9]\\d{0,5})").matcher(part);
    if (write == null
        || !given.matches()
        || Integer.parseInt(given.group(1)) > Integer.parseInt(given.group(2))) {
      throw new UsageException(
          "--part goes with --write, and is K/N with K from 1 to N, such as 3/8");
    }
    return new DataFolder.Part(Integer.parseInt(given.group(1)), Integer.parseInt(given.group(2)));
  }

  private void checkCombination(CommonOptions options) {
    Path data = options.data;
    if (write != null || streamCount > 1) {
      options.spark.refuseFor(write != null ? "--write" : "--streams");
    }
    if (options.workload() != Workload.TPCH) {
      throw new UsageException("tpch runs only TPC-H; try 'compare --workload skew'");
    }
    if (data != null && (write != null || scale != null || options.tpchScale != null)) {
      throw new UsageException(
          "--data takes the files as they are, without a scale factor or --write");
    }
    if (write != null
        && (!numbers.isEmpty() || validate || seed != null || streamCount > 1 || show || json)) {
      throw new UsageException(
          "--write takes a scale factor above 0, and no queries or options for running them");
    }
    if (show && (validate || json || data != null)) {
      throw new UsageException(
          "--show runs nothing, so it does not go with --validate, --json or --data");
    }
    if (validate && seed != null) {
      throw new UsageException(
          "--validate does not go with --seed: answers are published only for the default parameters");
    }
    if (json && options.format != null && options.format != OutputFormat.JSON) {
      throw new UsageException("--json does not go with another --format");
    }
  }

  private void checkScale(double factor) {
    if (!(factor > 0) || Double.isInfinite(factor)) {
      throw new UsageException("a scale factor is a number above 0, not " + factor);
    }
    if (validate && !TpchValidation.covers(factor)) {
      throw new UsageException("--validate has the answers at scale 0.01 and 1, not " + factor);
    }
  }

  private void show(QueryStream.Query query, Console console) {
    String stream = streamCount > 1 ? " in stream " + query.stream : "";
    console.println("-- " + query.name() + stream + "\n" + query.sql + ";\n");
  }

  /** Returns the files' scale factor, if an option needs it. The suppliers tell it. */
  private double scaleOfFiles(Workbench workbench) {
    if (!validate && !json && seed == null) {
      return Double.NaN;
    }
    String suppliers =
        textOf(workbench.session().execute("SELECT count(*) FROM supplier")).getFirst().getFirst();
    double factor = Long.parseLong(suppliers) / SUPPLIERS_PER_SCALE;
    checkScale(factor);
    return factor;
  }

  /** As in the specification, each stream's seed is one above that of the stream before it. */
  private List<QueryStream> streams(double factor) {
    List<Integer> chosen =
        numbers.isEmpty() ? IntStream.rangeClosed(1, QUERIES).boxed().toList() : numbers;
    List<QueryStream> streams = new ArrayList<>();
    for (int stream = 0; stream < streamCount; stream++) {
      List<QueryStream.Query> queries = new ArrayList<>();
      for (int number : chosen) {
        String sql =
            seed == null
                ? TpchQueries.text(number)
                : TpchParameters.text(number, seed + stream, factor);
        queries.add(new QueryStream.Query(stream + 1, number, sql));
      }
      streams.add(new QueryStream(queries));
    }
    return streams;
  }

  private int run(Workbench workbench, double factor) {
    List<QueryStream> streams = streams(factor);
    List<QueryStream.Query> queries =
        streams.stream().flatMap(stream -> stream.queries().stream()).toList();
    // Spark starts now, so that this is no part of the first query's time.
    Spark spark = workbench.spark();
    List<Long> runNanos = new ArrayList<>();
    for (int run = 0; run < runs; run++) {
      long start = System.nanoTime();
      runAtOnce(workbench, streams, (query, rows) -> afterQuery(workbench, factor, query, rows));
      runNanos.add(System.nanoTime() - start);
    }
    workbench.progress().clear();
    TpchReport report = new TpchReport(workbench, queries, runNanos);
    if (json) {
      report.printDocument(optionsForDocument(factor, workbench.options(), spark));
    } else if (numbers.isEmpty()) {
      report.printTable();
    } else {
      report.printNotes();
    }
    return validate ? reportValidation(workbench.console()) : 0;
  }

  private static void runAtOnce(
      Workbench workbench,
      List<QueryStream> streams,
      BiConsumer<QueryStream.Query, Outcome> afterEach) {
    if (streams.size() == 1) {
      streams.getFirst().run(workbench::execute, afterEach);
      return;
    }
    try (ExecutorService threads = Executors.newFixedThreadPool(streams.size())) {
      streams.stream()
          .map(stream ->
              CompletableFuture.runAsync(() -> stream.run(workbench::execute, afterEach), threads))
          .toList()
          .forEach(CompletableFuture::join);
    } catch (CompletionException e) {
      throw e.getCause() instanceof RuntimeException cause ? cause : e;
    }
  }

  private synchronized void afterQuery(
      Workbench workbench, double factor, QueryStream.Query query, Outcome rows) {
    if (validate) {
      TpchValidation.difference(factor, query.number, textOf(rows))
          .ifPresent(difference -> wrongAnswers.put(query.number, difference));
    } else if (!numbers.isEmpty() && !json && query.stream == 1 && query.nanos.size() == 1) {
      workbench.progress().clear();
      workbench.print(rows);
    }
    long total = (long) runs * streamCount * (numbers.isEmpty() ? QUERIES : numbers.size());
    workbench.progress().update("Running the queries", ++queriesDone, total);
  }

  private Map<String, Object> optionsForDocument(
      double factor, CommonOptions common, @Nullable Spark spark) {
    Map<String, Object> options =
        Json.object("scale", factor, "storage", common.data == null ? "memory" : "parquet");
    if (spark != null) {
      options.put("on", spark.description());
    }
    if (seed != null) {
      options.put("seed", seed);
    }
    if (validate) {
      options.put(
          "wrong_answers", wrongAnswers.keySet().stream().map(number -> "Q" + number).toList());
    }
    return options;
  }

  private int reportValidation(Console console) {
    console.flush();
    wrongAnswers.forEach((number, difference) ->
        console.note("Error: Q" + number + " is not the published answer: " + difference + "."));
    if (!wrongAnswers.isEmpty()) {
      return Main.FAILED;
    }
    console.note("Validated: every answer equals the published one.");
    return 0;
  }

  private static List<List<String>> textOf(Outcome outcome) {
    List<List<String>> rows = new ArrayList<>();
    RowCursor row = new RowCursor(outcome);
    while (row.next()) {
      rows.add(
          IntStream.range(0, outcome.names().size())
              .mapToObj(column -> String.valueOf(row.getString(column)))
              .toList());
    }
    return rows;
  }
}
