package dev.dovetail.tools.cli;

import dev.dovetail.sql.datasets.Workload;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.ScopeType;

/** The options of every subcommand, which may stand before or after its name. */
final class CommonOptions {
  @Option(
      names = "--tpch",
      paramLabel = "SF",
      scope = ScopeType.INHERIT,
      description = "Load the TPC-H tables at this scale factor.")
  @Nullable Double tpchScale;

  @Option(
      names = "--tpcds",
      paramLabel = "SF",
      scope = ScopeType.INHERIT,
      description = "Load the TPC-DS tables at this scale factor.")
  @Nullable Double tpcdsScale;

  @Option(
      names = "--skew",
      paramLabel = "SF",
      scope = ScopeType.INHERIT,
      description = "Load the skew workload's tables at this scale factor.")
  @Nullable Double skewScale;

  @Option(
      names = "--workload",
      paramLabel = "NAME",
      scope = ScopeType.INHERIT,
      description = "tpch or skew: load its tables, and let a number name one of its queries.")
  @Nullable Workload workload;

  @Option(
      names = "--data",
      paramLabel = "DIR",
      scope = ScopeType.INHERIT,
      description = "In place of loading tables, query this folder's Parquet files where they lie.")
  @Nullable Path data;

  @Mixin final SparkOptions spark = new SparkOptions();

  final Map<String, String> settings = new LinkedHashMap<>();

  @Option(
      names = "--format",
      paramLabel = "FORMAT",
      scope = ScopeType.INHERIT,
      description = "table (the default), csv, json or markdown.")
  @Nullable OutputFormat format;

  @Option(
      names = "--escape-formulas",
      scope = ScopeType.INHERIT,
      description = "In CSV, put ' before text that a spreadsheet would run as a formula.")
  boolean escapeFormulas;

  @Option(
      names = "--timer",
      scope = ScopeType.INHERIT,
      description = "Print each statement's time.")
  boolean timer;

  /** The most rows that a table shows. Only the shell sets it. */
  long maxRows = Long.MAX_VALUE;

  /** A method, so that settings before a subcommand add to those after it. */
  @Option(
      names = "--set",
      paramLabel = "NAME=VALUE",
      scope = ScopeType.INHERIT,
      description = "Change a setting, as SET does. May be repeated.")
  void addSettings(Map<String, String> given) {
    settings.putAll(given);
  }

  /** The workload whose queries a number names. */
  Workload workload() {
    if (workload != null) {
      return workload;
    }
    return skewScale != null && tpchScale == null ? Workload.SKEW : Workload.TPCH;
  }

  /** Has the tables of {@link #workload()} loaded: at this scale, at one given before, or at 1. */
  void loadWorkload(@Nullable Double scale) {
    workload = workload();
    if (scale != null && workload == Workload.SKEW) {
      skewScale = scale;
    } else if (scale != null) {
      tpchScale = scale;
    }
  }

  /** Null if the workload's tables are not to be loaded. */
  @Nullable Double scaleOf(Workload candidate) {
    Double given = candidate == Workload.SKEW ? skewScale : tpchScale;
    return given == null && candidate == workload && data == null ? Double.valueOf(1) : given;
  }

  /** Fails if tables are to be loaded, although they are to be read from files. */
  void checkTables() {
    boolean loads =
        tpcdsScale != null || Stream.of(Workload.values()).anyMatch(each -> scaleOf(each) != null);
    if (loads && data != null) {
      throw new UsageException("--data takes the files as they are, without a scale factor");
    }
    if (loads && spark.isOn()) {
      throw new UsageException(
          "--on spark reads Parquet files: make them with --write DIR, and name them with --data DIR");
    }
  }

  /** The workload's queries with these numbers, or all of them, by their names. */
  Map<String, String> queries(List<Integer> numbers) {
    List<String> all = workload().queries();
    Map<String, String> chosen = new LinkedHashMap<>();
    for (int number :
        numbers.isEmpty() ? IntStream.rangeClosed(1, all.size()).boxed().toList() : numbers) {
      if (number < 1 || number > all.size()) {
        throw new UsageException(
            "%s has queries 1 to %d, not %d"
                .formatted(workload().dataset().title(), all.size(), number));
      }
      chosen.put("Q" + number, all.get(number - 1));
    }
    return chosen;
  }

  OutputFormat format() {
    return format == null ? OutputFormat.TABLE : format;
  }
}
