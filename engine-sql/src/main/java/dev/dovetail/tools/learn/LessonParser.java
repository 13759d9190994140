package dev.dovetail.tools.learn;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Reads the subset of Markdown in which lessons are written. */
final class LessonParser {
  private static final String FENCE = "```";
  private static final Pattern RUN =
      Pattern.compile("(sql|plan|timed|answers|measure)(?: +(\\w+))?");
  private static final Pattern PLOT =
      Pattern.compile("plot +(\\w+) +(\\S+) +for +(\\w+) +in +(\\S.*)");

  private final String name;
  private final List<String> lines;
  private final List<Lesson.Step> steps = new ArrayList<>();
  private int next;

  LessonParser(String name, String text) {
    this.name = name;
    this.lines = text.lines().map(String::stripTrailing).toList();
  }

  Lesson parse() {
    take(String::isEmpty);
    if (next == lines.size() || !lines.get(next).startsWith("# ")) {
      throw Lesson.mistake(
          name, next + 1, "a lesson starts with its title, as in '# Bags and sets'");
    }
    String title = lines.get(next++).substring(2).strip();
    for (take(String::isEmpty); next < lines.size(); take(String::isEmpty)) {
      readStep();
    }
    return new Lesson(name, title, List.copyOf(steps));
  }

  private void readStep() {
    int line = next + 1;
    String first = lines.get(next);
    if (first.startsWith(FENCE)) {
      readBlock(line, lines.get(next++).substring(FENCE.length()).strip());
    } else if (first.startsWith("#")) {
      steps.add(new Lesson.Heading(line, lines.get(next++).replaceFirst("#+ *", "")));
    } else if (first.startsWith(">")) {
      steps.add(
          new Lesson.Prediction(
              line,
              take(text -> text.startsWith(">")).stream()
                  .map(text -> text.substring(1))
                  .collect(Collectors.joining(" "))));
    } else if (first.startsWith("|")) {
      steps.add(
          new Lesson.Grid(
              line,
              take(text -> text.startsWith("|")).stream()
                  .filter(text -> !text.matches("[-|: ]+"))
                  .map(text ->
                      Stream.of(text.replaceAll("^\\||\\|$", "").split("\\|", -1))
                          .map(String::strip)
                          .toList())
                  .toList()));
    } else {
      steps.add(
          new Lesson.Paragraph(
              line, String.join(" ", take(text -> !text.isEmpty() && !text.startsWith(FENCE)))));
    }
  }

  private void readBlock(int line, String header) {
    List<String> body = take(text -> !text.startsWith(FENCE));
    if (next == lines.size() || !lines.get(next++).equals(FENCE)) {
      throw Lesson.mistake(name, line, "this block is not closed by " + FENCE);
    }
    String sql = String.join("\n", body);
    Matcher run = RUN.matcher(header);
    Matcher plot = PLOT.matcher(header);
    if (run.matches()) {
      steps.add(
          new Lesson.Run(
              line,
              Lesson.Display.valueOf(run.group(1).toUpperCase(Locale.ROOT)),
              Objects.requireNonNullElse(run.group(2), ""),
              sql));
    } else if (plot.matches()) {
      steps.add(
          new Lesson.Plot(
              line,
              plot.group(1),
              plot.group(2),
              plot.group(3),
              List.of(plot.group(4).split(" +", -1)),
              sql));
    } else if (header.equals("setup")) {
      steps.add(new Lesson.Setup(line, sql));
    } else if (header.equals("operators")) {
      steps.add(new Lesson.OperatorTable(line));
    } else if (header.equals("check")) {
      for (int i = 0; i < body.size(); i++) {
        if (!body.get(i).isEmpty()) {
          steps.add(new Lesson.Claim(line + 1 + i, body.get(i)));
        }
      }
    } else {
      throw Lesson.mistake(
          name,
          line,
          "a block is setup, sql NAME, plan NAME, answers NAME, measure NAME, "
              + "plot NAME MEASURE for VARIABLE in VALUES, operators or check, not '"
              + header
              + "'");
    }
  }

  private List<String> take(Predicate<String> belongs) {
    int from = next;
    while (next < lines.size() && belongs.test(lines.get(next))) {
      next++;
    }
    return lines.subList(from, next);
  }
}
