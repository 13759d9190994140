package dev.dovetail.tools.cli;

import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;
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

  OutputFormat format() {
    return format == null ? OutputFormat.TABLE : format;
  }
}
