package dev.dovetail.sql.fuzz;

import static dev.dovetail.sql.fuzz.FuzzQuery.either;

import java.util.List;
import java.util.regex.Pattern;

/** Calls of functions that DuckDB lacks or defines otherwise. It gets each in other words. */
final class RandomFunctions {
  /** Finds these functions in a query, whose printed plan DuckDB then cannot check. */
  static final Pattern FOREIGN_TO_DUCKDB =
      Pattern.compile(
          "to_char|to_date|overlay|width_bucket|approx_count_distinct|INTERVAL '1 day|TIMESTAMP\\(|corr\\(|regr_(slope|intercept|r2)");

  /** A part of a template of {@code to_char}, and the same for {@code strftime}. */
  private record Field(String template, String format) {}

  private static final List<Field> YEARS =
      List.of(new Field("YYYY", "%Y"), new Field("yyyy", "%Y"));
  private static final List<Field> MONTHS =
      List.of(
          new Field("MM", "%m"),
          new Field("FMMM", "%-m"),
          new Field("Mon", "%b"),
          new Field("FMMonth", "%B"));
  private static final List<Field> DAYS = List.of(new Field("DD", "%d"), new Field("FMDD", "%-d"));
  private static final List<Field> OTHERS =
      List.of(
          new Field("YY", "%y"),
          new Field("DDD", "%j"),
          new Field("IYYY-IW-ID", "%G-%V-%u"),
          new Field("Dy", "%a"),
          new Field("FMDay", "%A"),
          new Field("HH24:MI:SS.US", "%H:%M:%S.%f"),
          new Field("HH12 AM", "%I %p"),
          new Field("MS", "%g"),
          new Field("\"Day\"", "Day"));

  private final Dice dice;
  private final RandomExpressions expressions;
  private final RandomCalls calls;
  private final Scope scope = RandomTables.scope("t");

  RandomFunctions(Dice dice) {
    this.dice = dice;
    this.expressions = new RandomExpressions(dice);
    this.calls = new RandomCalls(dice);
  }

  String query() {
    String from =
        " FROM %s t%s"
            .formatted(
                RandomTables.anyTable(dice),
                dice.maybe(30, () -> " WHERE " + (dice.percent(50) ? match() : condition())));
    return switch (dice.below(6)) {
      case 0, 1 -> "SELECT t.id, " + dice.commaList(1, 3, this::scalar) + from;
      case 2 -> "SELECT " + dice.commaList(1, 3, () -> aggregate("")) + from;
      case 3, 4 -> "SELECT %s, %s%s GROUP BY 1".formatted(scalar(), aggregate(""), from);
      default -> "SELECT t.id, " + aggregate(calls.overFrame(scope, List.of("t.id"))) + from;
    };
  }

  /** A query that divides integers, after a statement that sets what that means. */
  String division() {
    String operands = dice.pick("%s %s NULLIF(%s, 0)", "sum(%s) %s NULLIF(count(%s), 0)");
    String operator = operands.startsWith("sum") ? "//" : dice.pick("/", "/", "//");
    return "SET integer_division = %s%sSELECT t.id, %s, count(*) / 2 FROM %s t WHERE t.b / 2 %s 1 GROUP BY t.id, t.a, t.b"
        .formatted(
            dice.percent(30),
            FuzzQuery.THEN,
            operands.formatted(
                scope.pick(Domain.INTEGER, dice), operator, scope.pick(Domain.INTEGER, dice)),
            RandomTables.anyTable(dice),
            expressions.operator());
  }

  private String scalar() {
    return switch (dice.below(8)) {
      case 0 -> timeAsText();
      case 1 -> numberAsText();
      case 2 -> dateFromText();
      case 3 -> overlay();
      case 4 -> bucket();
      case 5 -> roundedTimestamp();
      case 6 -> match();
      default -> {
        String text = Domain.TEXT.literal(dice);
        yield "(%s || %s)".formatted(value(Domain.TEXT), either("N" + text, text));
      }
    };
  }

  private String timeAsText() {
    Field template =
        joined(
            dice.several(
                1, 4, () -> dice.pick(dice.pick(List.of(YEARS, MONTHS, DAYS, OTHERS, OTHERS)))));
    String time = dice.percent(30) ? value(Domain.DATE) : timestamp();
    return either("to_char(%1$s, '%2$s')", "strftime(%1$s, '%3$s')")
        .formatted(time, template.template(), template.format());
  }

  /** Eighths have ties in the second place, which an exact quotient rounds away from zero. */
  private String numberAsText() {
    return either(
            "to_char(%1$s / 8.0, 'FM9999990.00')",
            "CAST(CAST(%1$s * 0.125 AS DECIMAL(30,2)) AS VARCHAR)")
        .formatted(value(dice.pick(List.of(Domain.INTEGER, Domain.DECIMAL))));
  }

  private String dateFromText() {
    Field template =
        joined(dice.shuffled(List.of(dice.pick(YEARS), dice.pick(MONTHS), dice.pick(DAYS))));
    return either(
            "to_date(strftime(%1$s, '%3$s'), '%2$s')",
            "CAST(strptime(strftime(%1$s, '%3$s'), '%3$s') AS DATE)")
        .formatted(value(Domain.DATE), template.template(), template.format());
  }

  private Field joined(List<Field> fields) {
    String separator = dice.pick("-", "/", " ", ", ");
    return new Field(
        String.join(separator, fields.stream().map(Field::template).toList()),
        String.join(separator, fields.stream().map(Field::format).toList()));
  }

  private String overlay() {
    String replacement = value(Domain.TEXT);
    String length = dice.maybe(60, () -> "abs(" + value(Domain.INTEGER) + ")");
    return either(
            "overlay(%1$s PLACING %2$s FROM %3$s%4$s)",
            "(substring(%1$s, 1, %3$s - 1) || %2$s || substring(%1$s, %3$s + %5$s))")
        .formatted(
            value(Domain.TEXT),
            replacement,
            "(abs(" + value(Domain.INTEGER) + ") + 1)",
            length.isEmpty() ? "" : " FOR " + length,
            length.isEmpty() ? "length(" + replacement + ")" : length);
  }

  private String bucket() {
    int low = dice.between(-2, 3);
    int high = low + dice.between(1, 6) * (dice.percent(25) ? -1 : 1);
    return either(
            "width_bucket(%1$s, %2$d, %3$d, %4$d)",
            "CASE WHEN %1$s IS NOT NULL THEN least(%4$d + 1, greatest(0, floor(CAST(%1$s - (%2$d) AS DOUBLE) * %4$d / (%3$d - (%2$d))) + 1)) END")
        .formatted(
            value(dice.pick(List.of(Domain.INTEGER, Domain.DECIMAL, Domain.DOUBLE))),
            low,
            high,
            dice.between(1, 12));
  }

  /** As in PostgreSQL, halves go away from the year 2000. */
  private String roundedTimestamp() {
    int places = dice.below(7);
    return either(
            "CAST(CAST(%1$s AS TIMESTAMP(%2$d)) AS VARCHAR)",
            "CAST(TIMESTAMP '2000-01-01' + to_microseconds(CAST(round(CAST(epoch_us(%1$s) - 946684800000000 AS DECIMAL(30,0)), %2$d - 6) AS BIGINT)) AS VARCHAR)")
        .formatted(timestamp(), places);
  }

  /** DuckDB's {@code ~} must match the whole text. */
  private String match() {
    String not = dice.maybe(30, () -> "!");
    boolean ignoresCase = dice.percent(60);
    return either("(%1$s %3$s '%2$s')", "(%4$sregexp_matches(%1$s, '%2$s', '%5$s'))")
        .formatted(
            value(Domain.TEXT),
            dice.pick("^A", "G$", "É", "a.*ng", "^(a|B)+$", "[b-z] L", ""),
            not + (ignoresCase ? "~*" : "~"),
            not.isEmpty() ? "" : "NOT ",
            ignoresCase ? "i" : "c");
  }

  private String aggregate(String over) {
    String suffix = dice.maybe(20, () -> " FILTER (WHERE " + condition() + ")") + over;
    return switch (dice.below(4)) {
      case 0 ->
          either("approx_count_distinct(%1$s)%2$s", "count(DISTINCT %1$s)%2$s")
              .formatted(value(scope.anyDomain(dice)), suffix);
      case 1 ->
          either(
                  "round(extract(epoch FROM %1$s(%2$s * INTERVAL '1 day 90 minutes')%3$s), 3)",
                  "round(%1$s(%2$s)%3$s * 91800, 3)")
              .formatted(dice.pick("sum", "sum", "avg"), value(Domain.INTEGER), suffix);
      // Where an argument never varies, DuckDB gives NaN for PostgreSQL's NULL.
      default ->
          either("%1$s", "NULLIF(%1$s, 'NaN')")
              .formatted(
                  "%s(%s, %s)%s"
                      .formatted(
                          dice.pick("corr", "regr_slope", "regr_intercept", "regr_r2"),
                          value(Domain.DOUBLE),
                          value(Domain.INTEGER),
                          suffix));
    };
  }

  private String timestamp() {
    return "(%s + INTERVAL '%s')"
        .formatted(
            value(Domain.DATE),
            dice.pick(
                "00:00:00", "00:30:07.5", "12:05:00.125", "23:59:59.999995", "09:00:01.04445"));
  }

  private String value(Domain domain) {
    return expressions.value(domain, scope, 1);
  }

  private String condition() {
    return expressions.condition(scope, 1);
  }
}
