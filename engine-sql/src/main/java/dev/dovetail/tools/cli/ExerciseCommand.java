package dev.dovetail.tools.cli;

import dev.dovetail.sql.datasets.Workload;
import dev.dovetail.tools.course.Exercise;
import dev.dovetail.tools.course.PlanCheck;
import dev.dovetail.tools.course.StudentContender;
import dev.dovetail.tools.course.StudentOptimizer;
import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.ParentCommand;

/** {@code dovetail exercise}. Exits with 1 if a solution does not meet its goal. */
@Command(name = "exercise", description = "List the exercises, start one, or check a solution.")
final class ExerciseCommand implements Callable<Integer> {
  private static final Duration TIME_LIMIT = Duration.ofSeconds(10);

  @ParentCommand private @Nullable Main main;

  @Parameters(
      index = "0",
      paramLabel = "N",
      arity = "0..1",
      description = "An exercise's number. Alone, it writes the starter file to this folder.")
  private @Nullable Integer number;

  @Parameters(
      index = "1",
      paramLabel = "FILE",
      arity = "0..1",
      description = "A solution to check.")
  private @Nullable Path solution;

  @Override
  public Integer call() {
    Main parent = Objects.requireNonNull(main);
    Console console = parent.console();
    List<Exercise> exercises = List.of(Exercise.values());
    if (number == null) {
      exercises.forEach(each -> console.println(exercises.indexOf(each) + 1 + "  " + each.title()));
      console.println("");
      console.println("Start one with 'dovetail exercise 1'.");
      return 0;
    }
    if (number < 1 || number > exercises.size()) {
      throw new UsageException("the exercises are numbered from 1 to " + exercises.size());
    }
    Exercise exercise = exercises.get(number - 1);
    if (solution != null) {
      return check(exercise, compile(solution), parent);
    }
    String command = "'dovetail exercise " + number + " " + exercise.fileName() + "'";
    try {
      Files.writeString(
          Path.of(exercise.fileName()), exercise.starter(), StandardOpenOption.CREATE_NEW);
    } catch (FileAlreadyExistsException e) {
      throw new UsageException(
          exercise.fileName() + " exists, and was left as it is. Check it with " + command);
    } catch (IOException e) {
      throw new UsageException("cannot write " + exercise.fileName() + " to this folder");
    }
    console.println(
        "Wrote " + exercise.fileName() + ", which sets the task. Check it with " + command + ".");
    return 0;
  }

  static StudentOptimizer compile(Path file) {
    return StudentOptimizer.compile(file.toString(), Main.readScript(file));
  }

  /** Checks the student's plan for each query, and prints a line about it. */
  static List<PlanCheck> checkPlans(
      Workbench workbench,
      StudentOptimizer student,
      Map<String, String> queries,
      Duration timeLimit) {
    List<PlanCheck> checks = new ArrayList<>();
    String filters = workbench.session().settings().joinFilters().name().toLowerCase(Locale.ROOT);
    try {
      queries.forEach((name, sql) -> {
        workbench.progress().update("Checking " + name, checks.size(), queries.size());
        checks.add(
            PlanCheck.of(
                name, sql, StudentContender.of(student, workbench.session(), filters), timeLimit));
      });
    } finally {
      workbench.progress().clear();
    }
    // Standard output holds nothing but the table in a format for programs.
    Console console = workbench.console();
    Consumer<String> print =
        workbench.options().format() == OutputFormat.TABLE ? console::println : console::note;
    PlanCheck.report(checks).forEach(line -> print.accept(TerminalText.escape(line)));
    print.accept("");
    return checks;
  }

  private static int check(Exercise exercise, StudentOptimizer student, Main parent) {
    exercise.requireKindOf(student);
    parent.options().spark.refuseFor("exercise");
    try (Workbench workbench = parent.open()) {
      workbench.session().execute("CALL skewgen(sf = " + Exercise.SCALE + ")");
      Map<String, String> queries = new LinkedHashMap<>();
      Workload.SKEW.queries().forEach(sql -> queries.put("Q" + (queries.size() + 1), sql));
      List<String> shortcomings =
          exercise.shortcomings(checkPlans(workbench, student, queries, TIME_LIMIT));
      workbench
          .console()
          .println(
              shortcomings.isEmpty()
                  ? "Passed."
                  : "Not yet: " + String.join("; ", shortcomings) + ".");
      return shortcomings.isEmpty() ? 0 : Main.FAILED;
    }
  }
}
