package dev.dovetail.tools.learn;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.dovetail.core.error.SqlException;
import dev.dovetail.sql.session.Engine;
import dev.dovetail.sql.session.Outcome;
import dev.dovetail.sql.session.SqlSession;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;

class LessonsTest {
  /** Keeps what a lesson shows, and always predicts the same. */
  private static final class Transcript implements Reader {
    final List<String> lines = new ArrayList<>();
    List<String> falseClaims = List.of();

    @Override
    public int width() {
      return 100;
    }

    @Override
    public void show(String line) {
      lines.add(line);
    }

    @Override
    public void show(Outcome rows) {
      lines.add("rows of " + rows.names());
    }

    @Override
    public String predict() {
      return "my guess";
    }
  }

  @Test
  void thereAreFifteen() {
    assertThat(Lessons.builtIn()).hasSize(15);
  }

  @TestFactory
  Stream<DynamicTest> everyLessonAsksRunsAndIsRight() {
    return Lessons.builtIn().stream()
        .map(lesson ->
            DynamicTest.dynamicTest(
                lesson.name(),
                () -> {
                  assertThat(lesson.steps())
                      .anyMatch(Lesson.Prediction.class::isInstance)
                      .anyMatch(Lesson.Run.class::isInstance)
                      .anyMatch(Lesson.Claim.class::isInstance);
                  Transcript transcript = take(lesson);
                  assertThat(transcript.falseClaims).isEmpty();
                  assertThat(transcript.lines)
                      .contains("You predicted: my guess")
                      .noneMatch(line -> line.matches(".*\\{\\w+\\.\\w.*"));
                }));
  }

  @Test
  void aFalseOrUnknownClaimIsReportedWithItsMeasurements() {
    Transcript transcript =
        take(
            """
            # Mine
            ```sql q
            SELECT 6 * 7, 'it''s'
            ```
            It gave {q.value} in {q.rows} row.

            ```check
            {q.value} = 42 AND {q.result} = '42 it''s'
            {q.rows} > 1
            {q.rows} = NULL
            ```
            """);
    assertThat(transcript.lines).contains("It gave 42 in 1 row.");
    assertThat(transcript.falseClaims)
        .containsExactly(
            "mine.md, line 9: the claim {q.rows} > 1 does not hold, as it reads 1 > 1",
            "mine.md, line 10: the claim {q.rows} = NULL does not hold, as it reads 1 = NULL");
  }

  @Test
  void mistakesInAFileNameTheirLine() {
    Map.of(
            "", "line 1: a lesson starts with its title",
            "# T\n\n```sql q\nSELECT 1", "line 3: this block is not closed",
            "# T\n```python\n```", "line 2: a block is setup",
            "# T\n```sql q\n```", "line 2: this block has no query",
            "# T\n```sql q\nSELECT nothing\n```", "line 2: ",
            "# T\nSee {q.rows}.", "line 2: there is no run \"q\"",
            "# T\n```sql q\nSELECT 1\n```\n{q.rowz}",
                "line 5: there is no measurement \"rowz\"; there are",
            "# T\n```sql q\nSELECT 1\n```\n{q.Sort.rows}",
                "line 5: there is no operator or table \"Sort\"")
        .forEach((text, message) ->
            assertThatThrownBy(() -> take(text))
                .isInstanceOf(SqlException.class)
                .hasMessageStartingWith("mine.md, " + message));
  }

  private static Transcript take(String text) {
    return take(Lesson.parse("mine.md", text));
  }

  private static Transcript take(Lesson lesson) {
    try (Engine engine = Engine.open()) {
      SqlSession session = engine.connect();
      session.set("threads", "1");
      Transcript transcript = new Transcript();
      transcript.falseClaims = LessonRun.run(lesson, session, transcript);
      return transcript;
    }
  }
}
