package dev.dovetail.sql.eval;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;

/**
 * Writes random SQL expressions over the table of {@link RandomExpressionsTest}. It keeps to what
 * PostgreSQL and DuckDB agree on, and guards every operation that could fail. Decimals stay short
 * of 38 digits, where DuckDB gives up decimal places.
 */
final class RandomExpressions {
  /** In a form, {@code #} and a letter stand for an expression of the kind with that letter. */
  private record Kind(List<String> leaves, List<String> forms) {}

  private static final String KINDS = "BINFTDC";
  private static final List<String> OPERATORS =
      List.of("=", "<>", "<", "<=", ">", ">=", "IS DISTINCT FROM", "IS NOT DISTINCT FROM");

  private static final Map<Character, Kind> GRAMMAR =
      Map.of(
          'B',
          new Kind(
              List.of("flag", "flag", "(i > 0)", "(tag = 'ab')", "TRUE", "CAST(NULL AS BOOLEAN)"),
              List.of(
                  "#B AND #B",
                  "#B OR #B",
                  "#B AND #B AND #B",
                  "#B OR #B OR #B",
                  "NOT #B",
                  "#B IS TRUE",
                  "#B IS NOT FALSE",
                  "#I IS NULL",
                  "#T IS NOT NULL",
                  "#I #= #I",
                  "#I #= #N",
                  "#N #= #N",
                  "#F #= #F",
                  "#T #= #T",
                  "#D #= #D",
                  "#B #= #B",
                  "wide #= #N",
                  "#I BETWEEN #I AND #I",
                  "#I IN (0, 2, -3)",
                  "#I NOT IN (1, NULL)",
                  "#I IN (1, 5000000000)",
                  "#I IN (-70, -4, -2, 0, 1, 3, 5, 8, 63, 64, 200)",
                  "#I IN (-4, -2, 0, 1, 3, 5, 8, 63, 64, 200, 5000000000)",
                  "#T IN ('a', 'ab', 'a longer text')",
                  "#N IN (0, 1.5)",
                  "#T IN ('a', 'ab', '', 'é')",
                  "#T NOT IN ('b', NULL)",
                  "i = 1 OR i = 2 OR #B",
                  "#T LIKE '%ab%'",
                  "#T NOT LIKE 'a%'",
                  "#T LIKE '%a_b%1'",
                  "#T ILIKE '%É%b%'",
                  "#T LIKE #T",
                  "starts_with(#T, #T)",
                  "regexp_matches(#T, '^(a|é)+b')",
                  "#T ~ '^(a|é).*$'",
                  "#T !~ '^.*b$'",
                  "#C #= #C",
                  "#I & 3 = #I | 1",
                  "#D + INTERVAL '1' MONTH #= #D",
                  "#D - INTERVAL '36' HOUR #= #D")),
          'I',
          new Kind(
              List.of(
                  "i", "i", "big", "CAST(id AS BIGINT)", "0", "2", "(-3)", "CAST(NULL AS BIGINT)"),
              List.of(
                  "#I + #I",
                  "#I - #I",
                  "(#I % 1000) * (#I % 1000)",
                  "#I / NULLIF(#I, 0)",
                  "#I / 2",
                  "- #I",
                  "#I & #I",
                  "#I | #I",
                  "xor(#I, #I)",
                  "~ #I",
                  "#I >> 2",
                  "(abs(#I) % 1000) << 3",
                  "#I // 7",
                  "extract(MINUTE FROM #C)",
                  "date_diff('hour', #C, #C)",
                  "abs(#I)",
                  "CASE WHEN i <> 0 THEN #I % i ELSE #I END",
                  "length(#T)",
                  "strpos(#T, #T)",
                  "year(#D)",
                  "extract(MONTH FROM #D)",
                  "day(#D)",
                  "quarter(#D)",
                  "dayofweek(#D)",
                  "#D - #D",
                  "date_diff('month', #D, #D)",
                  "CAST(#N AS BIGINT)",
                  "CAST(#B AS INTEGER)",
                  "CAST(TRY_CAST(#I AS SMALLINT) AS BIGINT)",
                  "CAST(CAST(#I AS VARCHAR) AS BIGINT)")),
          'N',
          new Kind(
              List.of("price", "price", "rate", "1.5", "0.05", "CAST(NULL AS DECIMAL(4,1))"),
              List.of(
                  "#N + #N",
                  "#N - #I",
                  "CAST(#N * rate AS DECIMAL(30,3))",
                  "CAST(#N AS DECIMAL(30,1))",
                  "- #N",
                  "abs(#N)",
                  "round(#N, 1)",
                  "round(#N)",
                  "floor(#N)",
                  "ceil(#N)",
                  "trunc(#N)",
                  "#N % 1.5",
                  "wide % 1000 + #N",
                  "(wide + #N) - wide",
                  "CAST((wide * 3) % 7.5 AS DECIMAL(9,2))")),
          'F',
          new Kind(
              List.of("f", "f", "CAST(0.5 AS DOUBLE)", "CAST(i AS DOUBLE)"),
              List.of(
                  "#F + #F",
                  "#F - #I",
                  "#F * #F",
                  "#F / NULLIF(#F, 0)",
                  "- #F",
                  "abs(#F)",
                  "floor(#F)",
                  "round(#F)",
                  "sqrt(abs(#F))",
                  "floor(#F % 100) ^ 2",
                  "CAST(price AS DOUBLE)")),
          'T',
          new Kind(
              List.of("tag", "tag", "note", "note", "'a'", "'é'", "''", "CAST(NULL AS VARCHAR)"),
              List.of(
                  "#T || #T",
                  "concat(#T, #I)",
                  "upper(#T)",
                  "lower(#T)",
                  "substring(#T, 2, 2)",
                  "substring(#T, abs(i) + 1)",
                  "left(#T, i)",
                  "right(#T, i)",
                  "trim(#T)",
                  "rtrim(#T, 'bé')",
                  "replace(#T, 'a', #T)",
                  "lpad(#T, 4, 'xé')",
                  "reverse(#T)",
                  "CAST(#I AS VARCHAR)",
                  "CAST(#D AS VARCHAR)",
                  "CAST(#C AS VARCHAR)",
                  "CAST(#D + #C AS VARCHAR)",
                  "#T || E'\\t'",
                  "format('{}: {:>6}', #T, #I)",
                  "printf('%05d %.1f', #I, CAST(price AS DOUBLE))",
                  "regexp_replace(#T, 'a(.)', '\\1', 'g')")),
          'D',
          new Kind(
              List.of("born", "born", "DATE '2000-02-29'", "CAST(NULL AS DATE)"),
              List.of(
                  "#D + CAST(#I % 1000 AS INTEGER)",
                  "#D - 31",
                  "CAST(#D + INTERVAL '13' MONTH AS DATE)",
                  "CAST(date_trunc('month', #D) AS DATE)",
                  "last_day(#D)",
                  "time_bucket(INTERVAL '2 weeks', #D)",
                  "time_bucket(INTERVAL '5 months', #D, DATE '1990-03-01')",
                  "CAST(date_add(#D, INTERVAL '45' DAY) AS DATE)")),
          'C',
          new Kind(
              List.of("TIME '23:59:59.5'", "make_time(id % 24, abs(i), 7)", "CAST(NULL AS TIME)"),
              List.of(
                  "#C + INTERVAL '7' MINUTE * (#I % 1000)",
                  "#C - INTERVAL '30' HOUR",
                  "CAST(#D + #C AS TIME)",
                  "CAST(CAST(#C AS VARCHAR) AS TIME)")));

  /** Forms that every kind has, where {@code #?} is the kind itself. */
  private static final List<String> CHOICES =
      List.of(
          "CASE WHEN #B THEN #? ELSE #? END",
          "CASE WHEN #B THEN #? WHEN #B THEN #? END",
          "CASE #I WHEN 0 THEN #? WHEN 2 THEN #? ELSE #? END",
          "COALESCE(#?, #?)",
          "COALESCE(#?, #?, #?)",
          "NULLIF(#?, #?)",
          "greatest(#?, #?)",
          "least(#?, #?)");

  private final Random random;
  private final Map<Character, String> latest = new HashMap<>();

  RandomExpressions(Random random) {
    this.random = random;
  }

  String value() {
    latest.clear();
    return expression(KINDS.charAt(random.nextInt(KINDS.length())), 1 + random.nextInt(4));
  }

  String condition() {
    latest.clear();
    return expression('B', 1 + random.nextInt(4));
  }

  private String expression(char letter, int depth) {
    Kind kind = GRAMMAR.get(letter);
    if (latest.containsKey(letter) && random.nextInt(10) == 0) {
      return latest.get(letter);
    }
    if (depth <= 0) {
      return pick(kind.leaves());
    }
    String form =
        pick(random.nextInt(4) == 0 ? CHOICES : kind.forms())
            .replace("#?", "#" + letter)
            .replace("#=", pick(OPERATORS));
    String[] pieces = form.split("#");
    StringBuilder sql = new StringBuilder("(").append(pieces[0]);
    for (int i = 1; i < pieces.length; i++) {
      sql.append(expression(pieces[i].charAt(0), depth - 1 - random.nextInt(2)))
          .append(pieces[i].substring(1));
    }
    latest.put(letter, sql.append(")").toString());
    return latest.get(letter);
  }

  private String pick(List<String> options) {
    return options.get(random.nextInt(options.size()));
  }
}
