package dev.dovetail.sql.api;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Whatever COPY TO writes reads back the same, however much it invites a guess. */
class CsvRoundTripTest extends FileFixture {
  /** The values of one column, between tildes. */
  private record Kind(String type, String values) {}

  private static final List<Kind> KINDS =
      List.of(
          new Kind("INTEGER", "1~2~3~0~-5"),
          new Kind("INTEGER", "2025~2026~46085"),
          new Kind("BIGINT", "46085~46351"),
          new Kind("DECIMAL(9,3)", "1.234~2.500~-12.345"),
          new Kind("DECIMAL(18,8)", "123456789.12345678~987654321.98765432"),
          new Kind("DOUBLE", "1.234~1e20~0.30000000000000004~1e-7~100000"),
          new Kind("BOOLEAN", "true~false"),
          new Kind("DATE", "2026-03-04~1900-01-01"),
          new Kind("TIMESTAMP", "2026-03-04 13:05:00~2026-03-04 00:00:00.25"),
          new Kind("VARCHAR", "1~2~12~007~ 3~\u00A04~"),
          new Kind("VARCHAR", "1,234~1,5~1.234,5~1E5~1e5~NaN~(7.25)"),
          new Kind("VARCHAR", "2026-03-04~03/04/2026~4 Mar 2026"),
          new Kind("VARCHAR", "true~FALSE"),
          new Kind("VARCHAR", "Total~x~Source: me~kg~[m]~1"),
          new Kind("VARCHAR", "zip~city~Our list~5~n/a~NULL"),
          new Kind("VARCHAR", "~ ~ a~a;b~a|b~a\tb~a, b~\"~a\r\nb~\n~é~#"));
  private static final List<String> NAMES =
      List.of(
          "a",
          "foo",
          "name",
          "date",
          "2025",
          "2026",
          "1",
          "true",
          "Staff list",
          "Exported:",
          "#x",
          "count(*)",
          "round(x, 2)",
          "a;b",
          "ö",
          "2026-01-01",
          "a|b");
  private static final List<String> FILES = List.of("f.csv", "f.csv", "f.tsv", "f.csv.gz");
  private static final List<String> DELIMITERS = List.of("", "", "", ";", "|");

  private final Random random = new Random(Long.getLong("dovetail.seed", 1));

  private <T> T pick(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }

  private String randomRow(List<Kind> kinds) {
    boolean allNull = random.nextInt(8) == 0;
    return kinds.stream()
        .map(kind ->
            allNull || random.nextInt(6) == 0
                ? "NULL"
                : "CAST('%s' AS %s)"
                    .formatted(pick(List.of(kind.values().split("~", -1))), kind.type()))
        .collect(Collectors.joining(", ", "(", ")"));
  }

  /** A file does not say how wide its numbers were, so they are compared by value. */
  private List<List<Object>> byValue(String sql) {
    return values(sql).stream()
        .map(row ->
            row.stream()
                .map(value ->
                    value instanceof Number
                        ? new BigDecimal(value.toString()).stripTrailingZeros()
                        : value)
                .toList())
        .toList();
  }

  @Test
  void randomTablesReadBackWithFromAndWithCopy() {
    for (int trial = 0; trial < Integer.getInteger("dovetail.trials", 120); trial++) {
      List<Kind> kinds =
          IntStream.range(0, random.nextInt(1, 4)).mapToObj(_ -> pick(KINDS)).toList();
      List<String> names = new ArrayList<>(NAMES);
      Collections.shuffle(names, random);
      String columns =
          IntStream.range(0, kinds.size())
              .mapToObj(i -> "\"" + names.get(i) + "\" " + kinds.get(i).type())
              .collect(Collectors.joining(", ", "(", ")"));
      String fill = "CREATE OR REPLACE TABLE t " + columns;
      for (int rows = random.nextInt(6); rows > 0; rows--) {
        fill += "; INSERT INTO t VALUES " + randomRow(kinds);
      }
      String file = "'@" + pick(FILES) + "'";
      String delimiter = file.contains("tsv") ? "" : pick(DELIMITERS);
      String options = delimiter.isEmpty() ? "" : " (DELIMITER '" + delimiter + "')";
      String story = fill + "; COPY t TO " + file + options;
      values(story);
      // Names that look like values are told from a row only by a row that is quoted otherwise.
      boolean undecidable =
          names.subList(0, kinds.size()).stream().anyMatch(name -> name.matches("[-\\d]+|true"))
              && (kinds.stream().anyMatch(kind -> kind.type().equals("VARCHAR"))
                  || values("SELECT * FROM t").stream()
                      .flatMap(List::stream)
                      .allMatch(Objects::isNull));
      String from =
          "SELECT * FROM " + (undecidable ? "read_csv(" + file + ", header = true)" : file);
      assertThat(error(from)).as(story).startsWith("no error");
      assertThat(byValue(from)).as(story).isEqualTo(byValue("SELECT * FROM t"));
      assertThat(rows("DESCRIBE " + from).stream().map(row -> row.replaceFirst("\\|[A-Z].*", "")))
          .as(story)
          .containsExactlyElementsOf(names.subList(0, kinds.size()));

      String copy = "CREATE OR REPLACE TABLE back " + columns + "; COPY back FROM ";
      String headless = "'@g.csv' (HEADER false, DELIMITER ',')";
      values("COPY t TO '@g.tbl'; COPY t TO " + headless);
      for (String source : List.of(file, file + options, "'@g.tbl'", headless)) {
        assertThat(error(copy + source)).as(story + " / " + source).startsWith("no error");
        assertThat(values("SELECT * FROM back"))
            .as(story + " / " + source)
            .isEqualTo(values("SELECT * FROM t"));
      }
    }
  }

  private String written(String query) throws IOException {
    values("COPY (" + query + ") TO '@f.csv'");
    assertThat(folder.toFile().list()).containsExactly("f.csv");
    return Files.readString(folder.resolve("f.csv"));
  }

  @Test
  void onlyAFileThatWouldBeMisreadHasTheMark() throws IOException {
    assertThat(written("SELECT 1 AS id, 'Ann' AS name, '01234' AS zip"))
        .isEqualTo("id,name,zip\n1,Ann,01234\n");
    assertThat(written("SELECT 1 AS id, '12' AS code")).isEqualTo("\"id\",code\n1,\"12\"\n");
    assertThat(written("SELECT NULL AS a, NULL AS b")).isEqualTo("\"a\",b\n,\n");
    assertThat(written("SELECT * FROM (VALUES ('x', 1), ('y', 2), ('Total', 3)) v (a, b)"))
        .isEqualTo("\"a\",b\nx,1\ny,2\nTotal,3\n");
    assertThat(rows("SELECT sum(b) FROM '@f.csv'")).containsExactly("6");
  }

  @Test
  void aFileTooLargeToHoldBackIsMarkedBeforeItsLastRowIsKnown() {
    values(
        "COPY (SELECT repeat('x', 17000000) AS a, 1 AS b UNION ALL SELECT NULL, NULL) TO '@f.csv'");
    assertThat(rows("SELECT length(a), b FROM '@f.csv'"))
        .containsExactly("17000000|1", "NULL|NULL");
  }
}
