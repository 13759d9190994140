package dev.dovetail.tools.cli;

import dev.dovetail.tools.spark.SparkHome;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;
import picocli.CommandLine.ScopeType;

/** {@code --on spark} and what goes with it. */
final class SparkOptions {
  /** What runs the queries. */
  enum Runner {
    DOVETAIL,
    SPARK
  }

  @Option(
      names = "--on",
      paramLabel = "ENGINE",
      scope = ScopeType.INHERIT,
      description = "dovetail (the default), or spark: run our plans on the Spark in SPARK_HOME.")
  private @Nullable Runner runner;

  @Option(
      names = "--master",
      paramLabel = "URL",
      scope = ScopeType.INHERIT,
      description =
          "Spark's master, such as spark://host:7077; by default, as Spark is configured.")
  private @Nullable String master;

  private final Map<String, String> settings = new LinkedHashMap<>();

  @Option(
      names = "--spark-conf",
      paramLabel = "NAME=VALUE",
      scope = ScopeType.INHERIT,
      description = "Change a setting of Spark. May be repeated.")
  void addSettings(Map<String, String> given) {
    settings.putAll(given);
  }

  boolean isOn() {
    return runner == Runner.SPARK;
  }

  void refuseFor(String what) {
    if (isOn()) {
      throw new UsageException(what + " does not go with --on spark");
    }
  }

  /** The installation to use, or null if the queries are not to run on Spark. */
  @Nullable SparkHome home() {
    if (!isOn() && (master != null || !settings.isEmpty())) {
      throw new UsageException("--master and --spark-conf need --on spark");
    }
    return isOn() ? SparkHome.of(System.getenv("SPARK_HOME")) : null;
  }

  Map<String, String> settings() {
    Map<String, String> all = new LinkedHashMap<>(settings);
    if (master != null) {
      all.put("spark.master", master);
    }
    return all;
  }
}
