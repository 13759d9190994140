package dev.dovetail.tools.cli;

import dev.dovetail.sql.session.Outcome;
import dev.dovetail.tools.learn.Lesson;
import dev.dovetail.tools.learn.LessonRun;
import dev.dovetail.tools.learn.Lessons;
import dev.dovetail.tools.learn.Reader;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.ParentCommand;

/** {@code dovetail learn}. Exits with 1 if the measurements contradict a lesson's claim. */
@Command(name = "learn", sortOptions = false, description = "List the lessons, or take one.")
final class LearnCommand implements Callable<Integer> {
  private static final int WIDEST_TEXT = 100;
  private static final int NARROWEST_TEXT = 40;

  @ParentCommand private @Nullable Main main;

  @Parameters(
      paramLabel = "LESSON",
      arity = "0..1",
      description = "A lesson's number, a part of its name, or the path of a lesson file.")
  private @Nullable String choice;

  @Option(names = "--no-pause", description = "Do not wait for predictions.")
  private boolean noPause;

  @Override
  public Integer call() {
    Main parent = Objects.requireNonNull(main);
    Console console = parent.console();
    if (choice == null) {
      list(console);
      return 0;
    }
    Lesson lesson = find(choice);
    // One thread makes every count the same on every machine.
    parent.options().settings.putIfAbsent("threads", "1");
    parent.options().spark.refuseFor("learn");
    try (Workbench workbench = parent.open()) {
      List<String> falseClaims =
          LessonRun.run(
              lesson,
              workbench.session(),
              new Terminal(workbench, console.isInteractive() && !noPause));
      console.flush();
      falseClaims.forEach(claim -> console.note("Error: " + claim));
      return falseClaims.isEmpty() ? 0 : Main.FAILED;
    }
  }

  private static void list(Console console) {
    List<Lesson> lessons = Lessons.builtIn();
    int width = lessons.stream().mapToInt(lesson -> lesson.name().length()).max().orElse(0);
    for (Lesson lesson : lessons) {
      console.println(TerminalText.pad(lesson.name(), width + 2, false) + lesson.title());
    }
    console.println("");
    console.println(
        "Take one with 'dovetail learn 1'. To write your own, copy a file from data/lessons and give its path.");
  }

  private static Lesson find(String choice) {
    if (choice.contains("/") || choice.endsWith(".md") || Files.isRegularFile(Path.of(choice))) {
      return Lesson.parse(choice, Main.readScript(Path.of(choice)));
    }
    List<Lesson> found =
        Lessons.builtIn().stream()
            .filter(lesson ->
                choice.matches("\\d+")
                    ? lesson.name().matches("0*" + choice + "-.*")
                    : lesson.name().contains(choice.toLowerCase(Locale.ROOT)))
            .toList();
    if (found.size() == 1) {
      return found.getFirst();
    }
    throw new UsageException(
        found.isEmpty()
            ? "there is no lesson '" + choice + "'; 'dovetail learn' lists them"
            : "'"
                + choice
                + "' could be "
                + found.stream().map(Lesson::name).collect(Collectors.joining(" or ")));
  }

  /** The reader at the console. */
  private static final class Terminal implements Reader {
    private final Workbench workbench;
    private final Console console;
    private final @Nullable BufferedReader keyboard;

    Terminal(Workbench workbench, boolean pauses) {
      this.workbench = workbench;
      this.console = workbench.console();
      this.keyboard =
          pauses
              ? new BufferedReader(new InputStreamReader(console.in(), StandardCharsets.UTF_8))
              : null;
    }

    @Override
    public int width() {
      return console.columns() == 0
          ? WIDEST_TEXT
          : Math.clamp(console.columns(), NARROWEST_TEXT, WIDEST_TEXT);
    }

    @Override
    public void show(String line) {
      workbench.progress().clear();
      console.println(TerminalText.escape(line.replace("\t", "    ")));
      console.flush();
    }

    @Override
    public void showCut(String line) {
      show(TerminalText.truncate(TerminalText.escape(line), TerminalText.screenWidth(console)));
    }

    @Override
    public void show(Outcome rows) {
      workbench.print(rows);
    }

    @Override
    public String predict() {
      if (keyboard == null) {
        return "";
      }
      console.err().print("Your prediction, then Enter: ");
      console.err().flush();
      try {
        return Objects.requireNonNullElse(keyboard.readLine(), "");
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
  }
}
