package dev.dovetail.tools.report;

import static java.util.Map.entry;
import static org.assertj.core.api.Assertions.assertThat;

import dev.dovetail.exec.profile.CostProfile;
import dev.dovetail.exec.profile.CostProfile.Growth;
import dev.dovetail.exec.profile.CostProfiles;
import dev.dovetail.exec.profile.Counters;
import dev.dovetail.exec.profile.OperatorKind;
import dev.dovetail.exec.profile.OperatorProfile;
import dev.dovetail.sql.session.Engine;
import dev.dovetail.sql.session.SqlSession;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;

/** Holds what each operator declares against what it is measured to do. */
class CostProfilesTest {
  private static final int BATCH = 2048;
  private static final int LARGEST_MORSEL = 65_536;

  /** The input's rows, its distinct keys, the small table's rows, LIMIT, and a frame's rows. */
  private record Sizes(int input, int keys, int build, int limit, int frame) {}

  private static final Sizes BASE = new Sizes(80_000, 4000, 2500, 2500, 2500);

  /**
   * Four times the input, which is linear in memory; or 16 times a size that hash tables follow in
   * steps.
   */
  private static final Map<Growth, Sizes> GROWN =
      Map.of(
          Growth.INPUT_ROWS, new Sizes(320_000, 4000, 2500, 2500, 2500),
          Growth.DISTINCT_KEYS, new Sizes(80_000, 64_000, 2500, 2500, 2500),
          Growth.BUILD_ROWS, new Sizes(80_000, 4000, 40_000, 2500, 2500),
          Growth.LIMIT, new Sizes(80_000, 4000, 2500, 40_000, 2500),
          Growth.FRAME_WIDTH, new Sizes(80_000, 4000, 2500, 2500, 40_000));

  /** A query for each profile, on a large table $p and a small one $b. */
  private static final Map<String, String> QUERIES =
      Map.ofEntries(
          entry("Scan", "SELECT k FROM $p WHERE id % 3 = 0"),
          entry("Values", "SELECT * FROM (VALUES (1), (2)) t(x)"),
          entry("Filter", "SELECT k FROM $p WHERE random() < 0.5"),
          entry("Project", "SELECT k + id FROM $p"),
          entry("HashJoin inner", "SELECT p.id, b.id FROM $p p JOIN $b b ON p.k = b.k"),
          entry("HashJoin left outer", "SELECT p.id, b.id FROM $p p LEFT JOIN $b b ON p.k = b.k"),
          entry("HashJoin right outer", "SELECT p.id, b.id FROM $b b LEFT JOIN $p p ON p.k = b.k"),
          entry("HashJoin full outer", "SELECT p.id, b.id FROM $p p FULL JOIN $b b ON p.k = b.k"),
          entry(
              "HashJoin single",
              "SELECT (SELECT b.id FROM $b b WHERE b.k + 0 * b.id = p.k) FROM $p p"),
          entry("HashJoin left semi", "SELECT id FROM $p p SEMI JOIN $b b ON p.k = b.k"),
          entry("HashJoin left anti", "SELECT id FROM $p p ANTI JOIN $b b ON p.k = b.k"),
          entry(
              "HashJoin null-aware anti",
              "SELECT id FROM $p WHERE maybe NOT IN (SELECT k FROM $b)"),
          entry(
              "HashJoin left mark", "SELECT EXISTS (SELECT * FROM $b b WHERE b.k = p.k) FROM $p p"),
          entry("HashJoin null-aware mark", "SELECT maybe IN (SELECT k FROM $b) FROM $p"),
          entry("HashJoin right semi", "SELECT id FROM $b b SEMI JOIN $p p ON p.k = b.k"),
          entry("HashJoin right anti", "SELECT id FROM $b b ANTI JOIN $p p ON p.k = b.k"),
          entry(
              "HashJoin right mark",
              "SELECT EXISTS (SELECT * FROM $p p WHERE b.k = p.k) FROM $b b"),
          entry("RangeJoin inner", "SELECT p.id FROM $p p JOIN $b b ON p.k >= b.k AND p.k <= b.k"),
          entry(
              "MultiHashJoin inner", "SELECT p.id FROM $p p JOIN $b b ON p.k = b.k OR p.id = b.id"),
          entry(
              "NestedLoopJoin inner",
              "SELECT p.id FROM $p p JOIN (SELECT k FROM $b WHERE id % 1000 = 0) b ON p.id + b.k < 5"),
          entry("HashAggregate", "SELECT k, sum(id) FROM $p GROUP BY k"),
          entry("StreamingAggregate", "SELECT pair, sum(id) FROM $p GROUP BY pair"),
          entry("Aggregate", "SELECT sum(id + k) FROM $p"),
          entry("Distinct", "SELECT DISTINCT k FROM $p"),
          entry("MarkDistinct", "SELECT count(DISTINCT k), sum(id) FROM $p"),
          entry(
              "Window",
              "SELECT sum(id) OVER w, max(id) OVER w, median(id) OVER w FROM $p WINDOW w AS (ORDER BY k ROWS $f PRECEDING)"),
          entry(
              "Window with partial totals",
              "SELECT sum(CAST(id AS DOUBLE)) OVER (ORDER BY k ROWS $f PRECEDING) FROM $p"),
          entry(
              "HashAggregate holistic",
              "SELECT k, string_agg(repeat('x', 60) || CAST(id AS VARCHAR), ',') FROM $p GROUP BY k"),
          entry("Aggregate holistic", "SELECT median(id) FROM $p"),
          entry("Sort", "SELECT id FROM $p ORDER BY k"),
          entry("TopN", "SELECT id FROM $p ORDER BY k LIMIT $k"),
          entry("Limit", "SELECT id FROM $p LIMIT $k"),
          entry("Series", "SELECT i FROM $p, generate_series(id, id + 1) t(i)"),
          entry(
              "RecursiveUnion all",
              "WITH RECURSIVE r(n) AS (SELECT id FROM $p UNION ALL SELECT n - 1 FROM r WHERE n = 1) SELECT n FROM r"),
          entry(
              "RecursiveUnion distinct",
              "WITH RECURSIVE r(n) AS (SELECT k FROM $p UNION SELECT n / 2 FROM r WHERE n < 9) SELECT n FROM r"),
          entry(
              "WorkingTableScan",
              "WITH RECURSIVE r(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM r WHERE n < 9) SELECT n FROM r WHERE n > 1"),
          entry("UnionAll", "SELECT k FROM $p UNION ALL SELECT k FROM $b"),
          entry(
              "Share",
              "WITH s AS (SELECT k * random() AS k FROM $b) SELECT k FROM s UNION ALL SELECT k FROM s UNION ALL SELECT k FROM $p"),
          entry(
              "SharedScan",
              "WITH s AS (SELECT k * random() AS k FROM $p) SELECT k FROM s UNION ALL SELECT k FROM s"));

  private static Engine engine;
  private static SqlSession session;

  @BeforeAll
  static void createTables() {
    engine = Engine.open();
    session = engine.connect();
    session.execute(
        """
        SET threads = 1; SET join_filters = 'off';
        CREATE TABLE d AS SELECT * FROM (VALUES (0), (1), (2), (3), (4), (5), (6), (7), (8), (9)) t(x);
        CREATE TABLE h AS SELECT a.x + 10 * b.x AS x FROM d a, d b;
        CREATE TABLE numbers AS SELECT CAST(a.x + 100 * b.x + 10000 * c.x AS BIGINT) AS n
          FROM h a, h b, h c WHERE c.x < 32 ORDER BY n
        """);
    // Keys lie far apart, so that no bitmap or array stands in for a table.
    for (Sizes sizes : GROWN.values()) {
      session.execute(
          """
          CREATE TABLE IF NOT EXISTS p_%1$d_%2$d AS
            SELECT n AS id, n / 2 AS pair, n %% %2$d * 1000000007 AS k, nullif(n %% %2$d, 1) * 1000000007 AS maybe
            FROM numbers WHERE n < %1$d;
          CREATE TABLE IF NOT EXISTS b_%3$d AS SELECT n AS id, 3 * n * 1000000007 AS k FROM numbers WHERE n < %3$d
          """
              .formatted(sizes.input(), sizes.keys(), sizes.build()));
    }
  }

  @AfterAll
  static void close() {
    engine.close();
  }

  @Test
  void everyOperatorHasAProfileAndAQueryHere() {
    assertThat(CostProfiles.all().stream().map(CostProfile::kind).distinct())
        .containsExactlyInAnyOrder(OperatorKind.values());
    assertThat(CostProfiles.all().stream().map(CostProfile::title))
        .containsExactlyInAnyOrderElementsOf(QUERIES.keySet());
  }

  @TestFactory
  Stream<DynamicTest> stateGrowsWithWhatIsDeclaredAndWithNothingElse() {
    return forEachProfile(declared -> {
      long base = measure(declared, BASE).peakMemoryBytes();
      assertThat(base == 0)
          .as("%s holds nothing (%d bytes)", declared.title(), base)
          .isEqualTo(declared.growth() == Growth.NONE);
      GROWN.forEach((quantity, sizes) -> {
        long grown = measure(declared, sizes).peakMemoryBytes();
        if (quantity == variedAs(declared.growth())) {
          assertThat(grown)
              .as("%s with more %s", declared.title(), quantity)
              .isBetween(base * 7 / 2, base * (quantity == Growth.INPUT_ROWS ? 5 : 24));
        } else if (quantity == declared.lesserGrowth()) {
          // Such a quantity grows by at least 37,500, and each one more takes a word at least.
          assertThat(grown - base)
              .as("%s with more %s", declared.title(), quantity)
              .isGreaterThanOrEqualTo(37_500L * Long.BYTES);
        } else {
          assertThat(grown)
              .as("%s with more %s", declared.title(), quantity)
              .isLessThanOrEqualTo(quantity == Growth.FRAME_WIDTH ? base : base * 5 / 4);
        }
      });
    });
  }

  /** The small table is a join's build side, and also the subquery that is shared. */
  private static Growth variedAs(Growth declared) {
    return switch (declared) {
      case SHARED_ROWS -> Growth.BUILD_ROWS;
      case ROUND_ROWS -> Growth.INPUT_ROWS;
      default -> declared;
    };
  }

  @TestFactory
  Stream<DynamicTest> theFirstRowLeavesWhenDeclared() {
    return forEachProfile(declared -> {
      OperatorProfile operator = measure(declared, BASE);
      Counters counters = operator.counters();
      if (operator.children().isEmpty()) {
        // A source consumes nothing, so it shows that it streams by stopping early.
        assertThat(declared.blocking()).isEqualTo(CostProfile.Blocking.STREAMS);
        String first = "SELECT * FROM (" + QUERIES.get(declared.title()) + ") q LIMIT 1";
        assertThat(
                operators(first, BASE)
                    .filter(each -> each.kind() == declared.kind())
                    .mapToLong(each -> each.counters().rowsOut.sum())
                    .sum())
            .as(declared.title())
            .isBetween(1L, (long) BATCH);
        return;
      }
      long built = counters.rowsBuilt.sum();
      long[] range =
          switch (declared.blocking()) {
            case STREAMS -> new long[] {1, BATCH};
            case MORSEL -> new long[] {BATCH + 1, LARGEST_MORSEL};
            case LIMIT -> new long[] {BASE.limit(), BASE.limit() + BATCH};
            case BUILD, SUBQUERY -> new long[] {built + 1, built + BATCH};
            case ALL, FIRST_ROUND -> new long[] {built + BASE.input(), built + BASE.input()};
          };
      assertThat(built > 0)
          .as(declared.title())
          .isEqualTo(variedAs(declared.growth()) == Growth.BUILD_ROWS);
      assertThat(counters.rowsBeforeFirstOutput.get())
          .as(declared.title())
          .isBetween(range[0], range[1]);
    });
  }

  @TestFactory
  Stream<DynamicTest> nullKeysAreCountedOnce() {
    long nulls = BASE.input() / BASE.keys();
    return Stream.of(
            "SELECT maybe, sum(id) FROM $p GROUP BY maybe",
            "SELECT DISTINCT maybe FROM $p",
            "SELECT count(DISTINCT maybe), sum(id) FROM $p",
            "SELECT rank() OVER (PARTITION BY maybe ORDER BY id) FROM $p",
            "SELECT p.id, b.id FROM $p p JOIN $b b ON p.maybe = b.k",
            "SELECT p.id, b.id FROM $p p LEFT JOIN $b b ON p.maybe = b.k",
            "SELECT id FROM $b b ANTI JOIN $p p ON p.maybe = b.k",
            "SELECT p.id FROM $p p JOIN $b b ON p.maybe = b.k AND p.maybe + 1 = b.id",
            "SELECT p.id FROM numbers JOIN $p p ON n = maybe",
            "SELECT p.id, n FROM numbers FULL JOIN $p p ON n = maybe",
            "SELECT id FROM $p p ANTI JOIN numbers ON n = maybe")
        .map(sql ->
            DynamicTest.dynamicTest(
                sql,
                () ->
                    assertThat(
                            operators(sql, BASE)
                                .mapToLong(each -> each.counters().nullKeys.sum())
                                .sum())
                        .as(sql)
                        .isEqualTo(nulls)));
  }

  @Test
  void aNarrowRangeOfKeysSizesAGroupingAsDeclared() {
    int range = 200_000;
    OperatorProfile grouping =
        operators("SELECT id % 2 * " + range + ", count(*) FROM $p GROUP BY 1", BASE)
            .filter(each -> each.kind() == OperatorKind.HASH_AGGREGATE)
            .findFirst()
            .orElseThrow();
    assertThat(grouping.counters().entries.sum()).isEqualTo(2);
    assertThat(grouping.peakMemoryBytes()).isGreaterThan((long) range * Integer.BYTES);
    assertThat(CostProfiles.of(grouping.node()).state()).contains("a slot for each possible one");
  }

  @Test
  void aJoinThatMatchesNullsSaysSo() {
    OperatorProfile join =
        operators("SELECT p.id FROM $p p JOIN $p q ON p.maybe IS NOT DISTINCT FROM q.maybe", BASE)
            .filter(each -> each.kind().isJoin())
            .findFirst()
            .orElseThrow();
    assertThat(CostProfiles.of(join.node()).nulls()).contains("NULL matches NULL");
  }

  @Test
  void aMarkThatCanBeUnknownSaysSo() {
    for (String subquery : List.of("SELECT k FROM $b", "SELECT k FROM $b b WHERE b.id = p.id")) {
      assertThat(
              operators("SELECT maybe + 1 < ANY (" + subquery + ") FROM $p p WHERE id < 10", BASE)
                  .filter(each -> each.detail().contains("mark")))
          .isNotEmpty()
          .allMatch(join -> CostProfiles.of(join.node()).nulls().contains("the mark is UNKNOWN"));
    }
  }

  @Test
  void onlyJoinsSpeakOfBuildingAndProbing() {
    for (CostProfile declared : CostProfiles.all()) {
      if (!declared.kind().isJoin()) {
        assertThat(declared + declared.sizedBy() + declared.blocking().sentence())
            .doesNotContainIgnoringCase("build", "probe");
      }
    }
  }

  @Test
  void aWindowShowsTheFrameThatSizesIt() {
    assertThat(operators(QUERIES.get("Window with partial totals"), BASE))
        .anyMatch(each -> each.detail().contains("rows 2500 preceding to current row"));
  }

  @Test
  void theTableInTheDocsIsCurrent() throws IOException {
    Path page = Path.of(System.getProperty("dovetail.root"), "docs", "cost-profiles.md");
    String text = Files.readString(page);
    String expected = text.substring(0, text.indexOf("## Rows, state and blocking")) + tables();
    if (Boolean.getBoolean("dovetail.updateDocs")) {
      Files.writeString(page, expected);
    }
    assertThat(Files.readString(page))
        .as("run this test with -Ddovetail.updateDocs=true")
        .isEqualTo(expected);
  }

  private static String tables() {
    return table(
            "Rows, state and blocking",
            "1. Multiplicity | 2. State | Sized by | First row leaves",
            cost ->
                List.of(cost.multiplicity(), cost.state(), cost.sizedBy(), cost.blocking().label()))
        + "\n"
        + table(
            "Properties and NULLs",
            "3. Requires | 4. Provides or destroys | 5. Equality and NULLs",
            cost -> List.of(cost.requires(), cost.provides(), cost.nulls()));
  }

  private static String table(
      String title, String header, Function<CostProfile, List<String>> cells) {
    return "## %s\n\n| Operator | %s |\n|---|%s\n"
            .formatted(title, header, "---|".repeat(header.split("\\|", -1).length))
        + CostProfiles.all().stream()
            .map(cost ->
                "| " + cost.title() + " | " + String.join(" | ", cells.apply(cost)) + " |\n")
            .collect(Collectors.joining());
  }

  private static Stream<DynamicTest> forEachProfile(Consumer<CostProfile> test) {
    return CostProfiles.all().stream()
        .map(declared -> DynamicTest.dynamicTest(declared.title(), () -> test.accept(declared)));
  }

  private static OperatorProfile measure(CostProfile declared, Sizes sizes) {
    List<OperatorProfile> plan = operators(QUERIES.get(declared.title()), sizes).toList();
    return plan.stream()
        .filter(each -> CostProfiles.of(each.node()).equals(declared))
        .findFirst()
        .orElseThrow(() ->
            new AssertionError(
                "no "
                    + declared.title()
                    + " in "
                    + plan.stream().map(each -> each.name() + " " + each.detail()).toList()));
  }

  private static Stream<OperatorProfile> operators(String template, Sizes sizes) {
    String sql =
        template
            .replace("$p", "p_" + sizes.input() + "_" + sizes.keys())
            .replace("$b", "b_" + sizes.build())
            .replace("$f", String.valueOf(sizes.frame()))
            .replace("$k", String.valueOf(sizes.limit()));
    return ProfiledRun.repeat(session, sql, 1).profile().operators().stream();
  }
}
