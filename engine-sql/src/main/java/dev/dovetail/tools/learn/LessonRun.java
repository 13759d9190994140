package dev.dovetail.tools.learn;

import dev.dovetail.core.error.Cancellation;
import dev.dovetail.core.error.ErrorCode;
import dev.dovetail.core.error.SqlException;
import dev.dovetail.exec.profile.CostProfiles;
import dev.dovetail.sql.explain.CostAnswers;
import dev.dovetail.sql.explain.Prose;
import dev.dovetail.sql.parse.ScriptSplitter;
import dev.dovetail.sql.parse.StatementText;
import dev.dovetail.sql.session.Outcome;
import dev.dovetail.sql.session.Prepared;
import dev.dovetail.sql.session.RowCursor;
import dev.dovetail.sql.session.RunningQuery;
import dev.dovetail.sql.session.SqlSession;
import dev.dovetail.tools.report.ProfiledRun;
import dev.dovetail.tools.report.TextReport;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Takes a reader through one lesson, on a database that the lesson may fill as it likes. */
public final class LessonRun {
  private static final Pattern QUOTE = Pattern.compile("\\{(\\w+)\\.([\\w.]+)}");
  private static final String INDENT = "    ";
  private static final int LONGEST_BAR = 50;
  private static final int MOST_ROWS_KEPT = 40;

  private final SqlSession session;
  private final Reader reader;
  private final CountingFunctions functions;
  private final Map<String, Measurements> runs = new LinkedHashMap<>();
  private final List<String> falseClaims = new ArrayList<>();
  private String prediction = "";
  private boolean ranSincePrediction;

  private LessonRun(SqlSession session, Reader reader) {
    this.session = session;
    this.reader = reader;
    this.functions = new CountingFunctions(session.engine().functions());
  }

  /** Returns a message for each claim that the measurements contradict. */
  public static List<String> run(Lesson lesson, SqlSession session, Reader reader) {
    LessonRun run = new LessonRun(session, reader);
    reader.show(lesson.title());
    reader.show("=".repeat(lesson.title().length()));
    for (Lesson.Step step : lesson.steps()) {
      try {
        run.take(lesson, step);
      } catch (SqlException e) {
        throw Lesson.mistake(lesson.name(), step.line(), e.describe());
      }
    }
    return run.falseClaims;
  }

  private void take(Lesson lesson, Lesson.Step step) {
    switch (step) {
      case Lesson.Heading heading ->
          show(List.of(heading.text(), "-".repeat(heading.text().length())));
      case Lesson.Paragraph paragraph -> {
        recallPrediction();
        show(Prose.wrap("", filledIn(paragraph.text()), reader.width()));
      }
      case Lesson.Grid grid ->
          showGrid(
              grid.rows().stream().map(row -> row.stream().map(this::filledIn).toList()).toList());
      case Lesson.Prediction question -> {
        show(Prose.wrap("Predict: ", filledIn(question.question()), reader.width()));
        prediction = reader.predict();
        ranSincePrediction = false;
      }
      case Lesson.Setup setup -> ScriptSplitter.split(setup.sql()).forEach(this::execute);
      case Lesson.Run run -> showRun(run);
      case Lesson.Plot plot -> showPlot(plot);
      case Lesson.OperatorTable _ ->
          showGrid(
              Stream.concat(
                      Stream.of(List.of("Operator", "State", "First row leaves")),
                      CostProfiles.all().stream()
                          .map(cost ->
                              List.of(cost.title(), cost.sizedBy(), cost.blocking().label())))
                  .toList());
      case Lesson.Claim claim -> check(lesson, claim);
    }
  }

  /** Puts the reader's prediction just before the explanation of what happened. */
  private void recallPrediction() {
    if (ranSincePrediction && !prediction.isBlank()) {
      show(Prose.wrap("You predicted: ", prediction, reader.width()));
      prediction = "";
    }
  }

  private void showRun(Lesson.Run step) {
    showIndented(step.sql().lines().toList());
    Finished finished = measure(step.name(), step.sql(), step.display() == Lesson.Display.TIMED);
    if (step.display() == Lesson.Display.SQL) {
      reader.show("");
      reader.show(finished.firstRows().get());
      long rows = finished.run().profile().root().counters().rowsOut.sum();
      if (rows > MOST_ROWS_KEPT) {
        reader.show("These are the first of " + Prose.count(rows, "row") + ".");
      }
    } else if (step.display() != Lesson.Display.MEASURE) {
      reader.show("");
      new TextReport(finished.run()).plan(false).forEach(line -> reader.showCut(INDENT + line));
    }
    if (step.display() == Lesson.Display.ANSWERS) {
      new CostAnswers(finished.run().profile(), true).lines(reader.width()).forEach(reader::show);
    }
  }

  private void showPlot(Lesson.Plot plot) {
    showIndented(plot.sql().lines().toList());
    List<Measurements.Value> values = new ArrayList<>();
    for (String value : plot.values()) {
      String sql = plot.sql().replace("{" + plot.variable() + "}", value);
      values.add(
          measure(plot.name() + (values.size() + 1), sql, false)
              .measurements()
              .get(plot.measure()));
    }
    double largest = values.stream().mapToDouble(Measurements.Value::size).max().orElseThrow();
    List<List<String>> rows = new ArrayList<>();
    rows.add(List.of(plot.variable(), plot.measure(), ""));
    for (int i = 0; i < values.size(); i++) {
      int length =
          largest <= 0 ? 0 : (int) Math.round(LONGEST_BAR * values.get(i).size() / largest);
      rows.add(
          List.of(
              plot.values().get(i), values.get(i).text(), length > 0 ? "█".repeat(length) : "▏"));
    }
    showGrid(rows);
  }

  private record Finished(
      ProfiledRun run, Supplier<Outcome> firstRows, Measurements measurements) {}

  private Finished measure(String name, String script, boolean warm) {
    List<StatementText> statements = ScriptSplitter.split(script);
    if (statements.isEmpty()) {
      throw new SqlException(ErrorCode.INVALID_ARGUMENT, "this block has no query");
    }
    statements.subList(0, statements.size() - 1).forEach(this::execute);
    functions.reset();
    ranSincePrediction = true;
    try (RunningQuery query = session.plan(statements.getLast().text(), true, new Cancellation())) {
      List<List<@Nullable Object>> kept = new ArrayList<>();
      RowCursor row = new RowCursor(query.names(), query.types(), query::next);
      boolean more = row.next();
      for (; more && kept.size() < MOST_ROWS_KEPT; more = row.next()) {
        List<@Nullable Object> values = new ArrayList<>();
        for (int column = 0; column < query.names().size(); column++) {
          values.add(row.getBoxed(column));
        }
        kept.add(values);
      }
      if (more) {
        query.drain();
      }
      Supplier<Outcome> firstRows = () -> Outcome.of("SELECT", query.names(), query.types(), kept);
      ProfiledRun run =
          warm
              ? ProfiledRun.warm(session, statements.getLast().text())
              : ProfiledRun.of(query, session.settings(), 1);
      Measurements measurements = new Measurements(run, firstRows.get(), functions);
      if (!name.isEmpty()) {
        runs.put(name, measurements);
      }
      return new Finished(run, firstRows, measurements);
    }
  }

  private void execute(StatementText statement) {
    session.execute(Prepared.of(statement), List.of(), new Cancellation()).close();
  }

  /** The engine itself evaluates a claim, once the measurements stand in it as literals. */
  private void check(Lesson lesson, Lesson.Claim claim) {
    String condition = quoting(claim.condition(), Measurements.Value::sql);
    try (Outcome outcome = session.execute("SELECT 1 WHERE " + condition)) {
      if (outcome.next() == null) {
        falseClaims.add(
            "%s, line %d: the claim %s does not hold, as it reads %s"
                .formatted(lesson.name(), claim.line(), claim.condition(), condition));
      }
    }
  }

  private String filledIn(String text) {
    return quoting(text.replace("`", ""), Measurements.Value::text);
  }

  private String quoting(String text, Function<Measurements.Value, String> form) {
    return QUOTE
        .matcher(text)
        .replaceAll(quote ->
            Matcher.quoteReplacement(
                form.apply(Measurements.find(runs, quote.group(1), "run").get(quote.group(2)))));
  }

  private void showGrid(List<List<String>> rows) {
    Map<Integer, Integer> widths = new HashMap<>();
    for (List<String> row : rows) {
      for (int column = 0; column < row.size(); column++) {
        widths.merge(column, row.get(column).length(), Math::max);
      }
    }
    List<String> lines = new ArrayList<>();
    for (List<String> row : rows) {
      StringBuilder line = new StringBuilder();
      for (int column = 0; column < row.size(); column++) {
        line.append(row.get(column))
            .repeat(' ', widths.getOrDefault(column, 0) - row.get(column).length() + 3);
      }
      lines.add(line.toString());
    }
    showIndented(lines);
  }

  private void showIndented(List<String> lines) {
    show(lines.stream().map(line -> (INDENT + line).stripTrailing()).toList());
  }

  private void show(List<String> lines) {
    reader.show("");
    lines.forEach(reader::show);
  }
}
