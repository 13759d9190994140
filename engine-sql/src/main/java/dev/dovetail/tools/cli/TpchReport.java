package dev.dovetail.tools.cli;

import com.sun.management.OperatingSystemMXBean;
import dev.dovetail.core.type.SqlType;
import dev.dovetail.exec.format.json.Json;
import dev.dovetail.sql.explain.Prose;
import dev.dovetail.sql.explain.Timings;
import dev.dovetail.sql.session.Outcome;
import dev.dovetail.sql.session.Version;
import dev.dovetail.tools.spark.Spark;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/**
 * The times of {@code dovetail tpch}, for people or as a document.
 *
 * @param queries those of every stream
 * @param runNanos for each run, the time from its start until its last stream ended
 */
record TpchReport(Workbench workbench, List<QueryStream.Query> queries, List<Long> runNanos) {
  private static final SqlType MILLISECONDS = SqlType.decimal(9, 1);
  private static final String NOTICE =
      "Derived from TPC-H, and not comparable to official results.";
  private static final double NANOS_PER_HOUR = 3600e9;

  /** A line for each query, on standard error. */
  void printNotes() {
    for (QueryStream.Query query : queries) {
      workbench
          .console()
          .note(
              query.name()
                  + (streams() > 1 ? " in stream " + query.stream : "")
                  + ": "
                  + Timings.describe(query.nanos.getFirst())
                  + (runs() > 1 ? ", at best " + Timings.describe(query.bestNanos()) : ""));
    }
  }

  /** The table goes to standard error, unless a format was asked for. */
  void printTable() {
    List<String> names = List.of("query", "rows", "ms", "best_ms", "stream");
    List<SqlType> types =
        List.of(SqlType.VARCHAR, SqlType.BIGINT, MILLISECONDS, MILLISECONDS, SqlType.BIGINT);
    List<List<Object>> rows = new ArrayList<>();
    for (QueryStream.Query query : queries) {
      rows.add(
          shown(
              List.of(
                  query.name(),
                  query.rows,
                  tenths(query.nanos.getFirst()),
                  tenths(query.bestNanos()),
                  (long) query.stream)));
    }
    Console console = workbench.console();
    CommonOptions options = workbench.options();
    options
        .format()
        .print(
            Outcome.of("SELECT", shown(names), shown(types), rows),
            options.format == null ? console.toStandardError() : console,
            options);
    console.flush();
    console.note(
        (streams() > 1 ? throughput() : total())
            + (runs() > 1
                ? ""
                : " for a first run, compiler warm-up included (--runs 5 shows warm times)")
            + (workbench.spark() instanceof Spark spark
                ? "; on " + spark.description()
                : "; threads = " + workbench.session().settings().threads())
            + ".\n"
            + NOTICE);
  }

  /** Every sample, with what is needed to repeat it. {@code options} adds the command's own. */
  void printDocument(Map<String, Object> options) {
    Map<String, Object> document =
        Json.object("benchmark", "TPC-H", "notice", NOTICE, "version", Version.TEXT);
    document.putAll(options);
    document.putAll(
        Json.object(
            "threads", workbench.session().settings().threads(),
            "streams", streams(),
            "runs", runs(),
            "settings", workbench.session().settingsAsText(),
            "machine", machine(),
            "elapsed_ms", milliseconds(runNanos),
            "queries", queries.stream().map(TpchReport::describe).toList()));
    workbench.console().println(Json.of(document));
  }

  private static Map<String, Object> describe(QueryStream.Query query) {
    return Json.object(
        "query", query.name(),
        "stream", query.stream,
        "rows", query.rows,
        "ms", milliseconds(query.nanos),
        "sql", query.sql);
  }

  private static Map<String, Object> machine() {
    return Json.object(
        "processor", processor(),
        "cores", Runtime.getRuntime().availableProcessors(),
        "memory_bytes",
            ((OperatingSystemMXBean) ManagementFactory.getOperatingSystemMXBean())
                .getTotalMemorySize(),
        "os", System.getProperty("os.name") + " " + System.getProperty("os.version"),
        "java", System.getProperty("java.vm.name") + " " + Runtime.version());
  }

  /** Java knows only the architecture. Linux also tells the model. */
  private static String processor() {
    String architecture = System.getProperty("os.arch");
    try {
      return Files.readAllLines(Path.of("/proc/cpuinfo")).stream()
          .filter(line -> line.startsWith("model name"))
          .map(line -> line.substring(line.indexOf(':') + 1).strip() + ", " + architecture)
          .findFirst()
          .orElse(architecture);
    } catch (IOException e) {
      return architecture;
    }
  }

  private String total() {
    long first = queries.stream().mapToLong(query -> query.nanos.getFirst()).sum();
    long best = queries.stream().mapToLong(QueryStream.Query::bestNanos).sum();
    return "Total "
        + Timings.describe(first)
        + (runs() > 1 ? ", at best " + Timings.describe(best) : "");
  }

  private String throughput() {
    long best = Collections.min(runNanos);
    return "%d streams took %s%s, or %s queries an hour"
        .formatted(
            streams(),
            runs() > 1 ? "at best " : "",
            Timings.describe(best),
            Prose.count(queries.size() * NANOS_PER_HOUR / best));
  }

  /** Of a row's five cells, those that say something. */
  private <T> List<T> shown(List<T> cells) {
    return IntStream.range(0, cells.size())
        .filter(column -> column < 3 || (column == 3 ? runs() : streams()) > 1)
        .mapToObj(cells::get)
        .toList();
  }

  private int runs() {
    return runNanos.size();
  }

  private int streams() {
    return queries.getLast().stream;
  }

  private static List<BigDecimal> milliseconds(List<Long> nanos) {
    return nanos.stream().map(each -> BigDecimal.valueOf(each / 1000, 3)).toList();
  }

  private static BigDecimal tenths(long nanos) {
    return BigDecimal.valueOf(nanos / 100_000, 1);
  }
}
