package dev.dovetail.bench;

import dev.dovetail.core.catalog.TableSchema;
import dev.dovetail.sql.datasets.Dataset;
import java.io.File;
import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParentCommand;

/** Times whole processes, as a user starts them, in turn with DuckDB's command line. */
@Command(
    name = "cold",
    sortOptions = false,
    description =
        "Whole processes beside DuckDB's command line. -q chooses among select, csv, tpch, tpcds, embedded and generate.")
final class ColdStart implements Callable<Integer> {
  private static final List<String> CASES =
      List.of("select", "csv", "tpch", "tpcds", "embedded", "generate");
  private static final int CSV_ROWS = 20_000;

  @ParentCommand private Bench bench = new Bench();

  @Option(names = "--duckdb", description = "DuckDB's command line; by default that on the PATH.")
  private String duckDb = "duckdb";

  @Option(names = "--launcher", description = "The launcher to time; by default this checkout's.")
  private Path launcher = Path.of(System.getProperty("dovetail.root", "."), "dovetail");

  @Option(names = "--beside", description = "Another launcher to time, such as a release's.")
  private @Nullable Path beside;

  /** What each launcher runs, and what DuckDB runs if it has a counterpart. */
  private record Case(Function<Path, List<String>> ours, @Nullable List<String> duckDb) {}

  @Override
  public Integer call() throws Exception {
    List<Path> launchers = beside == null ? List.of(launcher) : List.of(launcher, beside);
    System.out.printf(
        "Whole processes at scale %s; the median of %d, in ms%n%n",
        bench.options.scaleText(), rounds());
    List<List<String>> table = new ArrayList<>();
    table.add(List.of("Case", "Dovetail", "DuckDB", "Speed-up", "Other launcher", "Speed-up"));
    for (String name : CASES) {
      if (bench.options.selects(new Task(name, ""))) {
        Case commands = prepare(name);
        List<@Nullable List<String>> contenders = new ArrayList<>();
        launchers.forEach(each -> contenders.add(commands.ours().apply(each.toAbsolutePath())));
        contenders.add(1, commands.duckDb());
        table.add(row(name, medians(contenders, name.equals("generate"))));
      }
    }
    table.set(0, table.getFirst().subList(0, 2 + 2 * launchers.size()));
    System.out.print(Report.layOut(table));
    return 0;
  }

  private int rounds() {
    return Math.max(1, bench.options.rounds);
  }

  private Case prepare(String name) throws Exception {
    String scale = bench.options.scaleText();
    return switch (name) {
      case "select" -> statement("SELECT 1");
      case "csv" ->
          statement(
              "SELECT city, count(*), sum(amount), max(sold) FROM %s GROUP BY city ORDER BY city"
                  .formatted(DuckDb.quote(salesFile())));
      case "tpch" ->
          new Case(launch("tpch", "--sf", scale), duckDbOn(Dataset.TPCH, Workloads.tpch()));
      case "tpcds" ->
          new Case(
              launch("--tpcds", scale, "-f", script(Dataset.TPCDS, Workloads.tpcds())),
              duckDbOn(Dataset.TPCDS, Workloads.tpcds()));
      case "embedded" -> {
        String script = script(Dataset.TPCH, Workloads.tpch());
        yield new Case(
            each -> embedding(each, scale, script), duckDbOn(Dataset.TPCH, Workloads.tpch()));
      }
      default -> new Case(launch("tpch", "--sf", scale), null);
    };
  }

  private Case statement(String sql) {
    return new Case(launch("-c", sql), List.of(duckDb, "-c", sql));
  }

  private static Function<Path, List<String>> launch(String... arguments) {
    return each -> Stream.concat(Stream.of(each.toString()), Stream.of(arguments)).toList();
  }

  /** Runs {@link EmbeddingProgram} on the launcher's jar, with the one option that Arrow needs. */
  private static List<String> embedding(Path launcher, String scale, String script) {
    Path packaged = launcher.resolveSibling("dovetail.jar");
    Path jar =
        Files.exists(packaged)
            ? packaged
            : launcher.resolveSibling("engine-sql/target/dovetail.jar");
    String program =
        EmbeddingProgram.class.getProtectionDomain().getCodeSource().getLocation().getPath();
    return List.of(
        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
        "--add-opens=java.base/java.nio=ALL-UNNAMED",
        "-cp",
        jar + File.pathSeparator + program,
        EmbeddingProgram.class.getName(),
        scale,
        script);
  }

  private List<String> duckDbOn(Dataset dataset, List<Task> queries) throws Exception {
    return List.of(
        duckDb, "-readonly", databaseFile(dataset).toString(), "-f", script(dataset, queries));
  }

  private static String script(Dataset dataset, List<Task> queries) throws IOException {
    String text =
        queries.stream()
            .map(query -> query.sql().strip().replaceAll(";$", "") + "\n;\n")
            .collect(Collectors.joining());
    return Files.writeString(Testbed.cacheFolder().resolve(dataset.title() + ".sql"), text)
        .toString();
  }

  /** The command line writes its own file, since it may not read that of the JDBC driver. */
  private Path databaseFile(Dataset dataset) throws Exception {
    String name = dataset.title() + "-" + bench.options.scaleText() + "-cli.duckdb";
    Path file = Testbed.cacheFolder().resolve(name);
    if (!Files.exists(file)) {
      Path folder = Files.createTempDirectory(Testbed.cacheFolder(), "load");
      try (Testbed testbed = new Testbed(bench.options)) {
        testbed.generate(dataset);
        String rows = DuckDb.quote(folder.resolve("rows.csv"));
        for (TableSchema table : dataset.schemas()) {
          testbed.session().execute("COPY %s TO %s (HEADER)".formatted(table.name(), rows));
          String load =
              "CREATE TABLE %s %s; COPY %1$s FROM %s (HEADER, AUTO_DETECT false)"
                  .formatted(table.name(), DuckDb.columns(table), rows);
          millis(new ProcessBuilder(duckDb, folder.resolve(name).toString(), "-c", load));
        }
        Files.move(folder.resolve(name), file, StandardCopyOption.ATOMIC_MOVE);
      } finally {
        delete(folder);
      }
    }
    return file;
  }

  private static Path salesFile() throws IOException {
    Random random = new Random(1);
    StringBuilder text = new StringBuilder("id,city,sold,amount\n");
    for (int id = 0; id < CSV_ROWS; id++) {
      text.append(
          String.format(
              Locale.ROOT,
              "%d,City %d,2024-%02d-%02d,%.2f\n",
              id,
              random.nextInt(30),
              random.nextInt(1, 13),
              random.nextInt(1, 29),
              random.nextDouble(1000)));
    }
    return Files.writeString(Testbed.cacheFolder().resolve("sales.csv"), text);
  }

  /** Who goes first rotates. Unless the caches are to be empty, an untimed round fills them. */
  private double[] medians(List<@Nullable List<String>> commands, boolean emptyCaches)
      throws IOException, InterruptedException {
    double[][] times = new double[commands.size()][rounds()];
    for (int round = emptyCaches ? 0 : -1; round < rounds(); round++) {
      for (int turn = 0; turn < commands.size(); turn++) {
        int contender = Math.floorMod(round + turn, commands.size());
        List<String> command = commands.get(contender);
        times[contender][Math.max(0, round)] =
            command == null ? Double.NaN : millis(command, emptyCaches);
      }
    }
    return Arrays.stream(times).mapToDouble(Race::median).toArray();
  }

  private static double millis(List<String> command, boolean emptyCaches)
      throws IOException, InterruptedException {
    ProcessBuilder process = new ProcessBuilder(command);
    if (!emptyCaches) {
      return millis(process);
    }
    Path cache = Files.createTempDirectory(Testbed.cacheFolder(), "empty");
    try {
      process.environment().put("DOVETAIL_CACHE", cache.toString());
      return millis(process);
    } finally {
      delete(cache);
    }
  }

  private static double millis(ProcessBuilder command) throws IOException, InterruptedException {
    long start = System.nanoTime();
    Process process = command.redirectOutput(Redirect.DISCARD).start();
    String errors = process.errorReader().readAllAsString();
    if (process.waitFor() != 0) {
      throw new IOException(command.command() + " failed: " + errors);
    }
    return (System.nanoTime() - start) / 1e6;
  }

  private static List<String> row(String name, double[] millis) {
    List<String> cells = new ArrayList<>(List.of(name));
    for (int i = 0; i < millis.length; i++) {
      boolean ran = !Double.isNaN(millis[i]);
      cells.add(ran ? String.format(Locale.ROOT, "%.0f", millis[i]) : "");
      if (i > 0) {
        cells.add(ran ? String.format(Locale.ROOT, "%.2fx", millis[i] / millis[0]) : "");
      }
    }
    return cells;
  }

  private static void delete(Path folder) throws IOException {
    try (Stream<Path> paths = Files.walk(folder)) {
      for (Path path : paths.sorted(Comparator.reverseOrder()).toList()) {
        Files.delete(path);
      }
    }
  }
}
