package dev.dovetail.bench;

import dev.dovetail.core.catalog.TableSchema;
import dev.dovetail.core.type.SqlType;
import dev.dovetail.exec.vector.Rows;
import dev.dovetail.exec.vector.StringPool;
import dev.dovetail.exec.vector.Vector;
import dev.dovetail.sql.session.SqlSession;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.LongFunction;
import java.util.function.LongSupplier;

/**
 * Queries that each spend their time in one operator, over seeded random rows. Each ends in a small
 * result that depends on all the operator's output, so that fetching costs nothing and neither
 * optimizer can drop the work.
 */
final class OperatorWorkload {
  private static final int BATCH_ROWS = 8192;

  /** A generated column; text is made from the numbers. */
  record Generated(String name, SqlType type, LongSupplier values, LongFunction<String> text) {
    Generated(String name, SqlType type, LongSupplier values) {
      this(name, type, values, value -> "item-" + Long.toHexString(value * 0x9E3779B97F4A7C15L));
    }
  }

  private OperatorWorkload() {}

  static List<Task> create(SqlSession session, int rows) {
    SplittableRandom random = new SplittableRandom(1);
    int keys = Math.max(1, rows / 10);
    createTable(
        session,
        "facts",
        rows,
        List.of(
            new Generated("g10", SqlType.INTEGER, () -> random.nextInt(10)),
            new Generated("g1k", SqlType.INTEGER, () -> random.nextInt(1000)),
            new Generated("g100k", SqlType.INTEGER, () -> random.nextInt(100_000)),
            new Generated("k", SqlType.INTEGER, () -> random.nextInt(keys)),
            // A few values repeat, or the optimizer would know that grouping by it changes nothing.
            new Generated(
                "wide",
                SqlType.BIGINT,
                () -> new SplittableRandom(random.nextLong(100L * rows)).nextLong(1L << 60)),
            new Generated("v", SqlType.INTEGER, () -> random.nextInt(1000)),
            new Generated("s1k", SqlType.VARCHAR, () -> random.nextInt(1000)),
            new Generated("s", SqlType.VARCHAR, () -> random.nextInt(keys))));
    createTable(
        session,
        "others",
        4 * keys,
        List.of(
            new Generated("k", SqlType.INTEGER, () -> keys / 2 + random.nextInt(keys)),
            new Generated("w", SqlType.INTEGER, () -> random.nextInt(1000))));
    createTable(
        session,
        "readings",
        rows,
        List.of(
            new Generated("g1k", SqlType.INTEGER, () -> random.nextInt(1000)),
            new Generated(
                "x", SqlType.DOUBLE, () -> Double.doubleToLongBits(random.nextGaussian(20, 5))),
            new Generated(
                "y", SqlType.DOUBLE, () -> Double.doubleToLongBits(random.nextExponential()))));
    // Each node hangs from a random earlier one, which makes about 40 levels of 10 million nodes.
    long[] last = {0, 0};
    createTable(
        session,
        "tree",
        rows,
        List.of(
            new Generated("id", SqlType.BIGINT, () -> ++last[0]),
            new Generated(
                "parent", SqlType.BIGINT, () -> ++last[1] == 1 ? 0 : random.nextLong(1, last[1]))));
    String join = "SELECT count(*), sum(v), sum(w) FROM facts %s JOIN others ON facts.k = others.k";
    return List.of(
        grouping("group-10", "g10"),
        grouping("group-1k", "g1k"),
        grouping("group-100k", "g100k"),
        grouping("group-1m", "k"),
        grouping("group-10m", "wide"),
        grouping("group-two-keys", "g1k, g100k"),
        grouping("group-text-1k", "s1k"),
        grouping("group-text-1m", "s"),
        new Task("count-distinct", "SELECT count(DISTINCT wide) FROM facts"),
        new Task(
            "count-distinct-by",
            "SELECT g10, count(DISTINCT k) FROM facts GROUP BY g10 ORDER BY g10"),
        new Task(
            "percentile", "SELECT quantile_cont(x, 0.5), quantile_disc(y, 0.99) FROM readings"),
        new Task("percentile-by", "SELECT g1k, quantile_cont(x, 0.9) FROM readings GROUP BY g1k"),
        new Task("corr", "SELECT corr(y, x) FROM readings"),
        new Task("corr-by", "SELECT g1k, corr(y, x) FROM readings GROUP BY g1k"),
        new Task("join-many-to-many", join.formatted("INNER")),
        new Task("join-left", join.formatted("LEFT")),
        new Task("join-full", join.formatted("FULL")),
        new Task(
            "sort", "SELECT wide, v FROM facts ORDER BY wide OFFSET " + Math.max(0, rows - 10)),
        new Task(
            "sort-text", "SELECT s, v FROM facts ORDER BY s, v OFFSET " + Math.max(0, rows - 10)),
        new Task(
            "recursion-tree",
            "WITH RECURSIVE r(id, depth) AS (SELECT 1::BIGINT, 0 UNION ALL SELECT tree.id, depth + 1 FROM r JOIN tree ON parent = r.id) SELECT count(*), sum(depth) FROM r"),
        new Task(
            "recursion-graph",
            "WITH RECURSIVE r(node) AS (SELECT 1 UNION SELECT k FROM r JOIN facts ON g100k = node) SELECT count(*), sum(node) FROM r"),
        new Task(
            "recursion-wide",
            "WITH RECURSIVE r(n, total) AS (SELECT 1, i FROM range(%d) t(i) UNION ALL SELECT n + 1, total + n FROM r WHERE n < 100) SELECT count(*), sum(total) FROM r"
                .formatted(rows / 100)),
        new Task(
            "recursion-deep",
            "WITH RECURSIVE r(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM r WHERE n < %d) SELECT count(*), sum(n) FROM r"
                .formatted(rows / 100)),
        new Task(
            "window-rank",
            "SELECT sum(r * v) FROM (SELECT v, rank() OVER (PARTITION BY g1k ORDER BY wide) AS r FROM facts) t"),
        new Task(
            "window-moving-sum",
            "SELECT sum(m) FROM (SELECT sum(v) OVER (PARTITION BY g1k ORDER BY wide, v ROWS 100 PRECEDING) AS m FROM facts) t"));
  }

  private static Task grouping(String name, String keys) {
    return new Task(
        name,
        "SELECT count(*), max(total), max(n) FROM (SELECT sum(v) AS total, count(*) AS n FROM facts GROUP BY "
            + keys
            + ") t");
  }

  static void createTable(SqlSession session, String name, int rows, List<Generated> columns) {
    List<TableSchema.Field> fields =
        columns.stream()
            .map(column -> new TableSchema.Field(column.name(), column.type(), true))
            .toList();
    session.createTable(
        new TableSchema(name, fields, List.of()),
        into -> {
          for (int done = 0; done < rows; done += BATCH_ROWS) {
            int count = Math.min(BATCH_ROWS, rows - done);
            into.accept(
                new Rows(columns.stream().map(column -> generate(column, count)).toList(), count));
          }
        });
  }

  private static Vector generate(Generated column, int count) {
    Vector vector = new Vector();
    long[] values = vector.reset(count);
    StringPool strings = column.type().isText() ? vector.resetStrings() : null;
    for (int row = 0; row < count; row++) {
      long value = column.values().getAsLong();
      values[row] = strings == null ? value : strings.add(column.text().apply(value));
    }
    return vector;
  }
}
