package dev.dovetail.tools.learn;

import dev.dovetail.core.error.ErrorCode;
import dev.dovetail.core.error.SqlException;
import java.util.List;

/**
 * A lesson as its file gives it.
 *
 * @param name the file's name or path, for messages
 */
public record Lesson(String name, String title, List<Step> steps) {
  /** How much of a query's run the reader sees, after its text. */
  enum Display {
    /** Its rows. */
    SQL,
    /** Its plan, with estimates, counts and memory. */
    PLAN,
    /** Its plan, from the fastest of several runs, so that its time means something. */
    TIMED,
    /** Its plan, and each operator's five answers. */
    ANSWERS,
    /** Nothing: the text quotes its measurements. */
    MEASURE
  }

  /** A paragraph or a fenced block. */
  public sealed interface Step {
    /** Where it starts in the file, from 1. */
    int line();
  }

  record Heading(int line, String text) implements Step {}

  record Paragraph(int line, String text) implements Step {}

  /** Rows of cells, the first of which is the header. */
  record Grid(int line, List<List<String>> rows) implements Step {}

  /** A question that the reader answers before the lesson goes on. */
  record Prediction(int line, String question) implements Step {}

  /** Statements that run unseen. */
  record Setup(int line, String sql) implements Step {}

  /** Statements of which the last is a query, whose measurements are kept under {@code name}. */
  record Run(int line, Display display, String name, String sql) implements Step {}

  /**
   * A query run once for each value of a variable, as name1, name2 and so on, and a bar for each.
   */
  record Plot(
      int line, String name, String measure, String variable, List<String> values, String sql)
      implements Step {}

  /** What each operator declares of its state and blocking. */
  record OperatorTable(int line) implements Step {}

  /** An SQL condition on measurements, which must be true. */
  record Claim(int line, String condition) implements Step {}

  public static Lesson parse(String name, String text) {
    return new LessonParser(name, text).parse();
  }

  static SqlException mistake(String name, int line, String problem) {
    return new SqlException(ErrorCode.INVALID_ARGUMENT, name + ", line " + line + ": " + problem);
  }
}
