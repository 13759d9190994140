package dev.dovetail.core.settings;

import com.sun.management.OperatingSystemMXBean;
import dev.dovetail.core.error.ErrorCode;
import dev.dovetail.core.error.SqlException;
import dev.dovetail.core.error.Suggestions;
import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** An immutable choice of a value for every setting. */
public final class Settings {
  private static final Pattern BYTE_SIZE =
      Pattern.compile("(\\d+(?:\\.\\d+)?) *(?:([kmgt])(i?))?b?");

  private record Setting<T>(String name, String defaultText, Function<String, T> parser) {}

  private static final Setting<JoinOrder> JOIN_ORDER =
      new Setting<>("join_order", "auto", text -> choice(text, JoinOrder.values()));
  private static final Setting<Boolean> CONFLICT_DETECTOR =
      new Setting<>("conflict_detector", "true", Settings::truth);
  private static final Setting<Boolean> LEFT_DEEP_ONLY =
      new Setting<>("left_deep_only", "false", Settings::truth);
  private static final Setting<Boolean> TRUE_CARDINALITIES =
      new Setting<>("true_cardinalities", "false", Settings::truth);
  private static final Setting<Double> COST_BUILD =
      new Setting<>("cost_build", "3", Settings::weight);
  private static final Setting<Double> COST_PROBE =
      new Setting<>("cost_probe", "1.25", Settings::weight);
  private static final Setting<Double> COST_OUTPUT =
      new Setting<>("cost_output", "1", Settings::weight);
  private static final Setting<JoinFilters> JOIN_FILTERS =
      new Setting<>("join_filters", "auto", text -> choice(text, JoinFilters.values()));
  private static final Setting<Double> BLOOM_FALSE_POSITIVE_RATE =
      new Setting<>("bloom_false_positive_rate", "0.01", Settings::rate);
  private static final Setting<Integer> THREADS =
      new Setting<>(
          "threads",
          String.valueOf(Runtime.getRuntime().availableProcessors()),
          text -> wholeNumber(text, 1024));
  private static final Setting<Long> MEMORY_LIMIT =
      new Setting<>("memory_limit", "80%", Settings::byteSize);
  private static final Setting<Integer> BATCH_SIZE =
      new Setting<>("batch_size", "2048", text -> wholeNumber(text, 65_536));
  private static final Setting<Set<String>> DISABLED_REWRITES =
      new Setting<>("disabled_rewrites", "", Settings::names);
  private static final Setting<Boolean> FAST_PATHS =
      new Setting<>("fast_paths", "true", Settings::truth);

  private static final Setting<String> ALLOWED_FOLDERS =
      new Setting<>("allowed_folders", "", text -> text);
  private static final Setting<Boolean> FILE_ACCESS =
      new Setting<>("file_access", "true", Settings::truth);
  private static final Setting<Boolean> INTEGER_DIVISION =
      new Setting<>("integer_division", "true", Settings::truth);

  private static final Setting<Duration> LOCK_TIMEOUT =
      new Setting<>("lock_timeout", "10s", Settings::duration);
  private static final List<Setting<?>> ALL =
      List.of(
          JOIN_ORDER,
          CONFLICT_DETECTOR,
          JOIN_FILTERS,
          BLOOM_FALSE_POSITIVE_RATE,
          THREADS,
          MEMORY_LIMIT,
          ALLOWED_FOLDERS,
          FILE_ACCESS,
          BATCH_SIZE,
          DISABLED_REWRITES,
          FAST_PATHS,
          LOCK_TIMEOUT,
          LEFT_DEEP_ONLY,
          TRUE_CARDINALITIES,
          COST_BUILD,
          COST_PROBE,
          COST_OUTPUT,
          INTEGER_DIVISION);

  public static final Settings DEFAULT = defaults();

  private final Map<String, String> texts;
  private final Map<String, Object> values;

  private Settings(Map<String, String> texts, Map<String, Object> values) {
    this.texts = texts;
    this.values = values;
  }

  private static Settings defaults() {
    Settings settings = new Settings(Map.of(), Map.of());
    for (Setting<?> setting : ALL) {
      settings = settings.with(setting.name(), setting.defaultText());
    }
    return settings;
  }

  /** These settings with one changed, given as SET or {@code --set} spell it. */
  public Settings with(String name, String text) {
    Setting<?> setting = find(name);
    Map<String, String> newTexts = new LinkedHashMap<>(texts);
    Map<String, Object> newValues = new HashMap<>(values);
    try {
      newValues.put(setting.name(), setting.parser().apply(text.strip().toLowerCase(Locale.ROOT)));
    } catch (IllegalArgumentException e) {
      throw new SqlException(
          ErrorCode.INVALID_ARGUMENT,
          "%s cannot be '%s': expected %s".formatted(setting.name(), text, e.getMessage()),
          e);
    }
    newTexts.put(setting.name(), text.strip());
    return new Settings(newTexts, newValues);
  }

  /** These settings with one back at its default. */
  public Settings reset(String name) {
    return with(name, find(name).defaultText());
  }

  /** Every setting's name and current value. */
  public Map<String, String> asText() {
    return Collections.unmodifiableMap(texts);
  }

  /** A setting's value as it was written. */
  public String text(String name) {
    return Objects.requireNonNull(texts.get(name));
  }

  public JoinOrder joinOrder() {
    return get(JOIN_ORDER);
  }

  public boolean conflictDetector() {
    return get(CONFLICT_DETECTOR);
  }

  /** Whether every join must build its hash table on a single relation. */
  public boolean leftDeepOnly() {
    return get(LEFT_DEEP_ONLY);
  }

  /** Whether the join search counts the rows of each set of relations, in place of estimating. */
  public boolean trueCardinalities() {
    return get(TRUE_CARDINALITIES);
  }

  /** The cost of putting one row in a hash table. */
  public double costBuild() {
    return get(COST_BUILD);
  }

  /** The cost of looking one row up in a hash table. */
  public double costProbe() {
    return get(COST_PROBE);
  }

  /** The cost of one row that a join outputs. */
  public double costOutput() {
    return get(COST_OUTPUT);
  }

  public JoinFilters joinFilters() {
    return get(JOIN_FILTERS);
  }

  public double bloomFalsePositiveRate() {
    return get(BLOOM_FALSE_POSITIVE_RATE);
  }

  public int threads() {
    return get(THREADS);
  }

  /** In bytes. */
  public long memoryLimit() {
    return get(MEMORY_LIMIT);
  }

  public boolean fileAccess() {
    return get(FILE_ACCESS);
  }

  /** The folders that stay open while {@link #fileAccess} is off. */
  public List<String> allowedFolders() {
    return Arrays.stream(text(ALLOWED_FOLDERS.name()).split(","))
        .map(String::strip)
        .filter(name -> !name.isEmpty())
        .toList();
  }

  public int batchSize() {
    return get(BATCH_SIZE);
  }

  /** The names of the optimizer passes that are switched off. */
  public Set<String> disabledRewrites() {
    return get(DISABLED_REWRITES);
  }

  /** Whether {@code 7 / 2} is 3 rather than 3.5. */
  public boolean integerDivision() {
    return get(INTEGER_DIVISION);
  }

  /** How long a change waits for another session's transaction. Zero means without a limit. */
  public Duration lockTimeout() {
    return get(LOCK_TIMEOUT);
  }

  /** False makes the executor take its general paths, with which tests compare the fast ones. */
  public boolean fastPaths() {
    return get(FAST_PATHS);
  }

  @SuppressWarnings("unchecked") // with() stores under a setting's name only what its parser gave.
  private <T> T get(Setting<T> setting) {
    return (T) Objects.requireNonNull(values.get(setting.name()));
  }

  private static Setting<?> find(String name) {
    for (Setting<?> setting : ALL) {
      if (setting.name().equalsIgnoreCase(name)) {
        return setting;
      }
    }
    throw new SqlException(
        ErrorCode.INVALID_ARGUMENT,
        "there is no setting \""
            + name
            + "\""
            + Suggestions.didYouMean(name, ALL.stream().map(Setting::name).toList()));
  }

  private static <E extends Enum<E>> E choice(String text, E[] choices) {
    for (E choice : choices) {
      if (choice.name().equalsIgnoreCase(text)) {
        return choice;
      }
    }
    throw new IllegalArgumentException(
        "one of " + Arrays.toString(choices).toLowerCase(Locale.ROOT));
  }

  private static boolean truth(String text) {
    return switch (text) {
      case "true", "on", "1" -> true;
      case "false", "off", "0" -> false;
      default -> throw new IllegalArgumentException("true or false");
    };
  }

  private static int wholeNumber(String text, int most) {
    int number = text.matches("\\d{1,9}") ? Integer.parseInt(text) : 0;
    if (number < 1 || number > most) {
      throw new IllegalArgumentException("a whole number from 1 to " + most);
    }
    return number;
  }

  private static Duration duration(String text) {
    Matcher time = Pattern.compile("(\\d{1,7}) *(ms|s|min|)").matcher(text);
    if (!time.matches()) {
      throw new IllegalArgumentException(
          "a time such as '500ms', '10s' or '2min', or 0 for no limit");
    }
    long amount = Long.parseLong(time.group(1));
    return switch (time.group(2)) {
      case "min" -> Duration.ofMinutes(amount);
      case "s" -> Duration.ofSeconds(amount);
      default -> Duration.ofMillis(amount);
    };
  }

  private static double rate(String text) {
    double rate = text.matches("(\\d*\\.)?\\d+(e-\\d+)?") ? Double.parseDouble(text) : 0;
    if (rate < 0.0001 || rate > 0.5) {
      throw new IllegalArgumentException("a number from 0.0001 to 0.5");
    }
    return rate;
  }

  private static double weight(String text) {
    if (!text.matches("\\d{1,6}(\\.\\d*)?|\\.\\d+")) {
      throw new IllegalArgumentException("a number from 0 to 999999");
    }
    return Double.parseDouble(text);
  }

  private static Set<String> names(String text) {
    return Arrays.stream(text.split("[, ]+"))
        .filter(name -> !name.isEmpty())
        .collect(Collectors.toUnmodifiableSet());
  }

  private static long byteSize(String text) {
    if (text.matches("100%|[1-9]\\d?%")) {
      long machine =
          ((OperatingSystemMXBean) ManagementFactory.getOperatingSystemMXBean())
              .getTotalMemorySize();
      return machine / 100 * Integer.parseInt(text.replace("%", ""));
    }
    Matcher size = BYTE_SIZE.matcher(text);
    if (!size.matches() || Double.parseDouble(size.group(1)) == 0) {
      throw new IllegalArgumentException("a size such as '2GB', '512MiB' or '50%'");
    }
    int power = size.group(2) == null ? 0 : "kmgt".indexOf(size.group(2)) + 1;
    return (long)
        (Double.parseDouble(size.group(1))
            * Math.pow("i".equals(size.group(3)) ? 1024 : 1000, power));
  }
}
