package dev.dovetail.sql.script;

import dev.dovetail.core.error.ErrorCode;
import dev.dovetail.core.error.SqlException;
import dev.dovetail.sql.session.Engine;
import dev.dovetail.sql.session.Outcome;
import dev.dovetail.sql.session.SqlSession;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * One run of a script on a new database, which must hold no memory afterwards.
 *
 * @param wrong the records that gave a wrong result, hit a bug, or failed to fail
 * @param refused the records that ended in an ordinary error where none was expected
 */
public record ScriptRun(int count, List<String> wrong, List<String> refused) {
  /** Settings to run under. Scripts can name one in {@code skipif} and {@code onlyif}. */
  public record Variant(String name, Map<String, String> settings) {
    public static final Variant DEFAULT = new Variant("default", Map.of());
    public static final Variant TINY_BATCHES =
        new Variant("tiny_batches", Map.of("batch_size", "3", "threads", "4"));
    public static final Variant GENERAL_PATHS =
        new Variant("general_paths", Map.of("fast_paths", "false"));

    static Variant of(String setting, String value) {
      return new Variant(setting + "=" + value, Map.of(setting, value));
    }
  }

  /** In the script's SQL, {@code __TMP__} stands for {@code scratch}. */
  public static ScriptRun of(SqlScript script, ResultStyle style, Variant variant, Path scratch) {
    List<String> wrong = new ArrayList<>();
    List<String> refused = new ArrayList<>();
    Set<String> names = Set.of("dovetail", "postgresql", variant.name());
    List<SqlScript.Step> steps =
        script.steps().stream().filter(step -> step.appliesTo(names)).toList();
    Engine engine = Engine.open();
    try (engine;
        SqlSession session = engine.connect()) {
      variant.settings().forEach(session::set);
      for (SqlScript.Step step : steps) {
        String place =
            "%s:%d [%s]\n%s\n".formatted(script.name(), step.line(), variant.name(), step.sql());
        try (Outcome outcome = session.execute(step.sql().replace("__TMP__", scratch.toString()))) {
          String difference = check(step, style, outcome);
          if (difference != null) {
            wrong.add(place + difference);
          }
        } catch (SqlException e) {
          String error = e.code().sqlState() + " " + e.describe();
          if (e.code() == ErrorCode.INTERNAL
              || (step.error() != null && !error.contains(step.error()))) {
            wrong.add(place + "unexpected error: " + error);
          } else if (step.error() == null) {
            refused.add(place + error);
          }
        }
      }
    }
    if (engine.memory().used() != 0) {
      wrong.add(script.name() + " leaked " + engine.memory().used() + " bytes");
    }
    return new ScriptRun(steps.size(), wrong, refused);
  }

  private static String check(SqlScript.Step step, ResultStyle style, Outcome outcome) {
    if (step.types().isEmpty()) {
      Stream.generate(outcome::next).takeWhile(Objects::nonNull).forEach(_ -> {});
      return step.error() == null ? null : "expected an error: " + step.error();
    }
    if (outcome.types().size() != step.types().length()) {
      return "expected " + step.types().length() + " columns, but got " + outcome.names();
    }
    return style.difference(step, outcome);
  }

  /** Fails if anything was wrong, or if more than the given share was refused. */
  public void assertPassed(double refusedShare) {
    if (!wrong.isEmpty() || refused.size() > refusedShare * count) {
      throw new AssertionError(
          "%d wrong and %d refused of %d\n%s"
              .formatted(
                  wrong.size(),
                  refused.size(),
                  count,
                  Stream.concat(wrong.stream().limit(5), refused.stream().limit(5))
                      .collect(Collectors.joining("\n\n"))));
    }
  }
}
