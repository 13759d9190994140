package dev.dovetail.bench;

import java.math.BigDecimal;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;
import picocli.CommandLine.ScopeType;

/** The options of every suite. */
final class BenchOptions {
  /** Which engines take part. */
  enum Engines {
    BOTH,
    DOVETAIL
  }

  @Option(
      names = {"--sf", "--scale"},
      scope = ScopeType.INHERIT,
      description = "The scale factor; 1 by default.")
  double scale = 1;

  @Option(
      names = "--threads",
      scope = ScopeType.INHERIT,
      description = "For each engine; all cores by default.")
  int threads = Runtime.getRuntime().availableProcessors();

  @Option(
      names = "--rounds",
      scope = ScopeType.INHERIT,
      description = "Timed passes, whose median is the warm time; 7 by default.")
  int rounds = 7;

  @Option(
      names = "--warmup",
      scope = ScopeType.INHERIT,
      description = "Passes between the first and the timed ones; 3 by default.")
  int warmup = 3;

  @Option(
      names = {"-q", "--queries"},
      split = ",",
      paramLabel = "NAME",
      scope = ScopeType.INHERIT,
      description = "Only these, such as 1,6,18.")
  List<String> queries = new ArrayList<>();

  @Option(
      names = "--set",
      paramLabel = "NAME=VALUE",
      scope = ScopeType.INHERIT,
      description = "A setting for Dovetail.")
  Map<String, String> settings = new LinkedHashMap<>();

  @Option(
      names = "--engine",
      scope = ScopeType.INHERIT,
      description = "both, or dovetail alone, for profiling.")
  Engines engines = Engines.BOTH;

  @Option(
      names = "--chart",
      paramLabel = "FILE",
      scope = ScopeType.INHERIT,
      description = "Also draw the warm times as an SVG chart.")
  @Nullable Path chart;

  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      scope = ScopeType.INHERIT,
      description = "Show this help.")
  boolean help;

  boolean selects(Task task) {
    return queries.isEmpty()
        || queries.stream()
            .anyMatch(name -> task.name().equalsIgnoreCase(name) || task.name().equals("Q" + name));
  }

  String scaleText() {
    return BigDecimal.valueOf(scale).stripTrailingZeros().toPlainString();
  }
}
