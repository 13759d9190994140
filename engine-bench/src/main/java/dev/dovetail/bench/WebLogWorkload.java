package dev.dovetail.bench;

import dev.dovetail.bench.OperatorWorkload.Generated;
import dev.dovetail.core.type.SqlType;
import dev.dovetail.sql.session.SqlSession;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.LongFunction;
import java.util.function.LongSupplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * One wide table of page views, and the questions that people ask of such logs. Unlike TPC-H's
 * columns, its ids are hashes, its text is long and varied, and a few values are very frequent.
 */
final class WebLogWorkload {
  private static final long JULY_2024_IN_SECONDS = 1_719_792_000;
  private static final List<String> WORDS =
      List.of(
          ("news sport weather video market travel recipe music garden school football holiday"
                  + " cheap review forum photo caf\u00e9 \u043f\u043e\u0433\u043e\u0434\u0430 map search"
                  + " cinema health bank rent jobs games books phone tickets shoes radio science")
              .split(" ", -1));

  private static final String QUERIES =
      """
      count: SELECT count(*) FROM views
      count-where: SELECT count(*) FROM views WHERE campaign <> 0
      sums: SELECT sum(campaign), count(*), avg(width) FROM views
      avg-id: SELECT avg(visitor) FROM views
      min-max: SELECT min(seen), max(seen), min(width), max(visitor) FROM views
      distinct-id: SELECT count(DISTINCT visitor) FROM views
      distinct-phrase: SELECT count(DISTINCT phrase) FROM views
      distinct-url: SELECT count(DISTINCT url) FROM views
      by-campaign: SELECT campaign, count(*) FROM views WHERE campaign <> 0 GROUP BY 1 ORDER BY 2 DESC, 1
      region-visitors: SELECT region, count(DISTINCT visitor) FROM views GROUP BY 1 ORDER BY 2 DESC, 1 LIMIT 10
      region-mixed: SELECT region, count(*), sum(campaign), avg(width), count(DISTINCT visitor) FROM views GROUP BY 1 ORDER BY 2 DESC, 1 LIMIT 10
      device-visitors: SELECT device, count(DISTINCT visitor) FROM views WHERE device <> '' GROUP BY 1 ORDER BY 2 DESC, 1 LIMIT 10
      by-phrase: SELECT phrase, count(*) FROM views WHERE phrase <> '' GROUP BY 1 ORDER BY 2 DESC, 1 LIMIT 10
      phrase-visitors: SELECT phrase, count(DISTINCT visitor) FROM views WHERE phrase <> '' GROUP BY 1 ORDER BY 2 DESC, 1 LIMIT 10
      by-visitor: SELECT visitor, count(*) FROM views GROUP BY 1 ORDER BY 2 DESC, 1 LIMIT 10
      by-visitor-phrase: SELECT visitor, phrase, count(*) FROM views GROUP BY 1, 2 ORDER BY 3 DESC, 1, 2 LIMIT 10
      by-visitor-minute: SELECT visitor, extract(minute FROM seen), phrase, count(*) FROM views GROUP BY 1, 2, 3 ORDER BY 4 DESC, 1, 2, 3 LIMIT 10
      by-id-address: SELECT id, address, count(*), avg(width) FROM views GROUP BY 1, 2 ORDER BY 3 DESC, 1, 2 LIMIT 10
      by-address: SELECT address, address - 1, address - 2, count(*) FROM views GROUP BY 1, 2, 3 ORDER BY 4 DESC, 1 LIMIT 10
      by-url: SELECT url, count(*) FROM views GROUP BY 1 ORDER BY 2 DESC, 1 LIMIT 10
      by-title: SELECT title, count(*) FROM views WHERE campaign = 0 AND title <> '' GROUP BY 1 ORDER BY 2 DESC, 1 LIMIT 10
      by-source-target: SELECT CASE WHEN campaign = 0 THEN referrer ELSE '' END, url, count(*) FROM views WHERE site = 1 GROUP BY 1, 2 ORDER BY 3 DESC, 1, 2 LIMIT 10
      by-minute: SELECT date_trunc('minute', seen), count(*) FROM views WHERE site = 1 GROUP BY 1 ORDER BY 1 LIMIT 10 OFFSET 100
      one-visitor: SELECT count(*) FROM views WHERE visitor = 4354685564936845354
      like: SELECT count(*) FROM views WHERE url LIKE '%garden/rent%'
      like-min: SELECT phrase, min(url), min(title), count(*) FROM views WHERE title LIKE '%bank%' AND url NOT LIKE '%.org/%' AND phrase <> '' GROUP BY 1 ORDER BY 4 DESC, 1 LIMIT 10
      latest-rows: SELECT * FROM views WHERE url LIKE '%garden%' ORDER BY seen DESC, id LIMIT 10
      widest-rows: SELECT url, title, referrer FROM views ORDER BY address, id LIMIT 10
      first-phrases: SELECT phrase FROM views WHERE phrase <> '' ORDER BY phrase LIMIT 10
      length: SELECT site, avg(length(url)), count(*) FROM views WHERE url <> '' GROUP BY 1 ORDER BY 3 DESC, 1 LIMIT 25
      regexp-replace: SELECT regexp_replace(referrer, '^https?://(?:www\\.)?([^/]+)/.*$', '\\1'), avg(length(referrer)), count(*), min(referrer) FROM views WHERE referrer <> '' GROUP BY 1 ORDER BY 3 DESC, 1 LIMIT 25
      regexp-matches: SELECT count(*) FROM views WHERE regexp_matches(url, 'video/[a-z]+/.*id=[0-9]*7&')
      regexp-extract: SELECT regexp_extract(url, 'from=([a-z]+)', 1), count(*) FROM views GROUP BY 1 ORDER BY 2 DESC, 1 LIMIT 10
      replace: SELECT max(replace(url, 'https://', '') || '#' || device) FROM views
      strftime: SELECT strftime(seen, '%Y-%m-%d %H'), count(*) FROM views GROUP BY 1 ORDER BY 2 DESC, 1 LIMIT 10
      """;

  private WebLogWorkload() {}

  static List<Task> create(SqlSession session, int rows) {
    OperatorWorkload.createTable(session, "views", rows, columns(rows));
    List<Task> tasks = new ArrayList<>();
    QUERIES
        .lines()
        .map(line -> line.split(": ", 2))
        .forEach(parts -> tasks.add(new Task(parts[0], parts[1])));
    String sums =
        IntStream.range(0, 90)
            .mapToObj(i -> "sum(width + " + i + ")")
            .collect(Collectors.joining(", "));
    tasks.add(new Task("many-sums", "SELECT " + sums + " FROM views"));
    return tasks;
  }

  private static List<Generated> columns(int rows) {
    SplittableRandom random = new SplittableRandom(1);
    LongSupplier page = () -> skewed(random, rows / 2);
    long[] row = {0};
    return List.of(
        new Generated("id", SqlType.BIGINT, () -> scrambled(random.nextLong(100L * rows))),
        new Generated(
            "seen",
            SqlType.TIMESTAMP,
            () ->
                1_000_000
                    * (JULY_2024_IN_SECONDS + row[0]++ * 30 * 86_400 / rows + random.nextInt(600))),
        new Generated("visitor", SqlType.BIGINT, () -> scrambled(skewed(random, rows / 4))),
        new Generated("address", SqlType.INTEGER, () -> scrambled(skewed(random, rows / 5)) >> 33),
        new Generated("site", SqlType.INTEGER, () -> skewed(random, 2000)),
        new Generated("region", SqlType.INTEGER, () -> skewed(random, 5000)),
        new Generated(
            "campaign", SqlType.SMALLINT, () -> random.nextInt(50) > 0 ? 0 : skewed(random, 20)),
        new Generated("width", SqlType.SMALLINT, () -> 320 + 16 * skewed(random, 140)),
        text("device", () -> skewed(random, 150), 92, random, n -> words(n, 1, "") + " " + n),
        text("phrase", () -> skewed(random, rows / 5), 87, random, n -> words(n, 5, " ")),
        text("url", page, 0, random, WebLogWorkload::url),
        text("referrer", page, 20, random, WebLogWorkload::url),
        text("title", () -> skewed(random, rows / 8), 10, random, n -> words(n, 8, " ")));
  }

  private static Generated text(
      String name,
      LongSupplier numbers,
      int percentEmpty,
      SplittableRandom random,
      LongFunction<String> spelling) {
    return new Generated(
        name,
        SqlType.VARCHAR,
        numbers,
        n -> random.nextInt(100) < percentEmpty ? "" : spelling.apply(n));
  }

  /** From 1 to about {@code most}; a tenth of the draws fall on the first thousandth. */
  private static long skewed(SplittableRandom random, int most) {
    double uniform = random.nextDouble();
    return 1 + (long) (most * uniform * uniform * uniform);
  }

  private static long scrambled(long number) {
    return new SplittableRandom(number).nextLong() >>> 1;
  }

  private static String url(long page) {
    long host = skewed(new SplittableRandom(page), 3000);
    return (host % 3 == 0 ? "http://" : "https://www.")
        + words(host, 2, "-")
        + (host % 4 == 0 ? ".org/" : ".example/")
        + words(page, 4, "/")
        + ("?id=" + page + "&from=" + words(-page, 1, ""));
  }

  private static String words(long seed, int count, String separator) {
    return new SplittableRandom(seed)
        .ints(count, 0, WORDS.size())
        .mapToObj(WORDS::get)
        .collect(Collectors.joining(separator));
  }
}
