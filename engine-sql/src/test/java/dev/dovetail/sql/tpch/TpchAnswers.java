package dev.dovetail.sql.tpch;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import dev.dovetail.sql.datasets.TpchQueries;
import dev.dovetail.sql.datasets.TpchValidation;
import dev.dovetail.sql.session.Engine;
import dev.dovetail.sql.session.Outcome;
import dev.dovetail.sql.session.RowCursor;
import dev.dovetail.sql.session.SqlSession;
import java.io.IOException;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;

/** Compares the 22 queries with published answers, whose numbers are rounded and text padded. */
final class TpchAnswers {
  /** Gives a query's answer file: a header line, then rows with | between values. */
  interface Source {
    String text(int query) throws IOException;
  }

  private TpchAnswers() {}

  /** A test for each query, each of the settings in turn; then one that no memory has leaked. */
  static Stream<DynamicTest> tests(double scale, Source answers, List<String> settings) {
    Engine engine = Engine.open();
    engine.connect().execute("CALL dbgen(sf = " + scale + ")");
    long tableBytes = engine.memory().used();
    Stream<DynamicTest> queries =
        IntStream.rangeClosed(1, 22)
            .mapToObj(query ->
                dynamicTest(
                    "Q" + query,
                    () -> {
                      for (String setting : settings) {
                        try (SqlSession session = engine.connect()) {
                          session.execute(setting);
                          // The official Q17 at scale 1 was rounded on the way, and is off by about
                          // 0.03.
                          check(
                              session.execute(TpchQueries.text(query)),
                              answers.text(query),
                              query == 17 ? 0.05 : 0,
                              "Q" + query + " after " + setting);
                        }
                      }
                    }));
    return Stream.concat(
        queries,
        Stream.of(
            dynamicTest("digests", () -> checkDigests(scale, answers, engine.connect())),
            dynamicTest(
                "memory",
                () -> {
                  engine.close();
                  assertThat(tableBytes).isBetween(1L, 700_000_000L);
                  assertThat(engine.memory().used()).isZero();
                })));
  }

  /** The digests that {@code tpch --validate} relies on fit the published answers, and ours. */
  private static void checkDigests(double scale, Source answers, SqlSession session)
      throws IOException {
    for (int query = 1; query <= 22; query++) {
      List<List<String>> rows =
          answers
              .text(query)
              .lines()
              .skip(1)
              .filter(line -> !line.isBlank())
              .map(line -> List.of(line.split("\\|")))
              .toList();
      assertThat(TpchValidation.difference(scale, query, rows)).as("Q" + query).isEmpty();
      Outcome outcome = session.execute(TpchQueries.text(query));
      List<List<String>> ours = new ArrayList<>();
      RowCursor row = new RowCursor(outcome);
      while (row.next()) {
        ours.add(
            IntStream.range(0, outcome.names().size())
                .mapToObj(i -> String.valueOf(row.getString(i)))
                .toList());
      }
      assertThat(TpchValidation.difference(scale, query, ours)).as("our Q" + query).isEmpty();
    }
  }

  private static void check(Outcome outcome, String answer, double slack, String label) {
    RowCursor row = new RowCursor(outcome);
    for (String line : answer.lines().skip(1).filter(text -> !text.isBlank()).toList()) {
      assertThat(row.next()).as("%s lacks the row %s", label, line).isTrue();
      String[] values = line.split("\\|");
      assertThat(values).as(label).hasSameSizeAs(outcome.types());
      for (int column = 0; column < values.length; column++) {
        String expected = values[column].strip();
        if (outcome.types().get(column).isNumeric() && !row.isNull(column)) {
          BigDecimal number = new BigDecimal(expected);
          BigDecimal rounding =
              BigDecimal.valueOf(501, Math.max(2, number.scale()) + 3)
                  .max(BigDecimal.valueOf(slack));
          assertThat(row.getDecimal(column))
              .as("%s in %s", label, line)
              .isCloseTo(number, within(rounding));
        } else {
          assertThat(String.valueOf(row.getString(column)).strip())
              .as("%s in %s", label, line)
              .isEqualTo(expected);
        }
      }
    }
    assertThat(row.next()).as("%s has extra rows", label).isFalse();
  }
}
