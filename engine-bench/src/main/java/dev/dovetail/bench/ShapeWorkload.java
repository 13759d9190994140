package dev.dovetail.bench;

import static dev.dovetail.bench.OperatorWorkload.createTable;

import dev.dovetail.bench.OperatorWorkload.Generated;
import dev.dovetail.core.type.SqlType;
import dev.dovetail.sql.session.SqlSession;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Everyday statements that a simple engine runs in quadratic time, or in time that grows with the
 * table: joins that are not on equalities, and changes to single rows. The rows are seeded and
 * random.
 */
final class ShapeWorkload {
  private static final int STATEMENTS_PER_TASK = 20;

  private ShapeWorkload() {}

  static List<Task> create(SqlSession session, int rows) {
    createTables(session, rows);
    String pairs = "SELECT count(*), sum(v.amount) FROM visits v ";
    String latest = "SELECT price FROM quotes q WHERE q.ts <= v.ts ORDER BY q.ts DESC LIMIT 1";
    return List.of(
        new Task("between", pairs + "JOIN blocks ON ip BETWEEN low AND high"),
        new Task("between-left", pairs + "LEFT JOIN blocks ON ip BETWEEN low AND high"),
        new Task("band", pairs + "JOIN quotes q ON q.ts BETWEEN v.ts - 50 AND v.ts + 50"),
        new Task(
            "overlap",
            "SELECT count(*) FROM stays a JOIN stays b ON a.arrival < b.departure AND b.arrival < a.departure"),
        new Task(
            "overlap-by-key",
            "SELECT count(*) FROM stays a JOIN stays b ON a.room = b.room AND a.arrival < b.departure AND b.arrival < a.departure"),
        new Task(
            "null-safe",
            pairs
                + "JOIN stays s ON nullif(v.id, 7) = nullif(s.id, 9) OR (nullif(v.id, 7) IS NULL AND nullif(s.id, 9) IS NULL)"),
        new Task(
            "greater-than-all",
            "SELECT count(*) FROM events WHERE ts > ALL (SELECT arrival - 9000 FROM stays)"),
        new Task(
            "either-key",
            pairs
                + "JOIN (SELECT * FROM stays WHERE id < 500) s ON v.id = s.id OR v.ts = s.arrival"),
        new Task("latest-before", "SELECT sum((" + latest + ")) FROM visits v WHERE id < 300"),
        new Task(
            "asof",
            "SELECT count(*), sum(price) FROM events e ASOF JOIN quotes q ON e.kind = q.kind AND e.ts >= q.ts"),
        new Task(
            "lag",
            "SELECT sum(ts - earlier) FROM (SELECT ts, lag(ts) OVER (PARTITION BY visitor ORDER BY ts) AS earlier FROM events) t"),
        new Task(
            "self-join",
            "SELECT count(*), sum(b.amount) FROM events a JOIN events b ON a.part = b.part AND a.shipped = b.shipped"),
        repeated("update-row", "UPDATE ledger SET amount = amount + 1 WHERE id = %d", rows),
        repeated("delete-row", "DELETE FROM ledger WHERE id = %d", rows),
        repeated("insert-text-key", "INSERT INTO accounts VALUES ('new-%d', 1)", rows),
        repeated(
            "insert-and-query",
            "INSERT INTO ledger VALUES (-%d, 1, 1); SELECT count(*) FROM ledger WHERE visitor = 1",
            rows));
  }

  /** A script of single-row statements. Each run starts from new copies of the tables. */
  private static Task repeated(String name, String statement, int rows) {
    String script =
        IntStream.rangeClosed(1, STATEMENTS_PER_TASK)
            .mapToObj(i -> statement.formatted(i * (rows / STATEMENTS_PER_TASK) - 1))
            .collect(Collectors.joining("; "));
    return statement.contains("accounts")
        ? new Task(
            name,
            script,
            "CREATE OR REPLACE TABLE accounts (name VARCHAR PRIMARY KEY, amount INTEGER);"
                + " INSERT INTO accounts SELECT 'user-' || CAST(id AS VARCHAR), amount FROM visits",
            "SELECT count(*), sum(amount), min(name) FROM accounts")
        : new Task(
            name,
            script,
            "CREATE OR REPLACE TABLE ledger AS SELECT id, visitor, amount FROM events",
            "SELECT count(*), sum(id), sum(amount) FROM ledger");
  }

  private static void createTables(SqlSession session, int rows) {
    SplittableRandom random = new SplittableRandom(1);
    int tenth = Math.max(1, rows / 10);
    int blocks = Math.max(1, rows / 150);
    long span = 10L * rows;
    createTable(
        session,
        "events",
        rows,
        List.of(
            new Generated("id", SqlType.BIGINT, new AtomicLong()::getAndIncrement),
            new Generated(
                "visitor",
                SqlType.BIGINT,
                () -> new SplittableRandom(random.nextInt(rows / 8 + 1)).nextLong()),
            new Generated("ts", SqlType.BIGINT, () -> random.nextLong(span)),
            new Generated("kind", SqlType.INTEGER, () -> random.nextInt(100)),
            new Generated("part", SqlType.INTEGER, () -> random.nextInt(rows / 30 + 1)),
            new Generated("shipped", SqlType.INTEGER, () -> random.nextInt(2500)),
            new Generated("amount", SqlType.INTEGER, () -> random.nextInt(1000))));
    createTable(
        session,
        "visits",
        tenth,
        List.of(
            new Generated("id", SqlType.BIGINT, new AtomicLong()::getAndIncrement),
            new Generated("ip", SqlType.BIGINT, () -> random.nextLong(1000L * blocks)),
            new Generated("ts", SqlType.BIGINT, () -> random.nextLong(span)),
            new Generated("amount", SqlType.INTEGER, () -> random.nextInt(1000))));
    AtomicLong clock = new AtomicLong();
    createTable(
        session,
        "quotes",
        tenth,
        List.of(
            new Generated("ts", SqlType.BIGINT, () -> clock.addAndGet(random.nextInt(1, 200))),
            new Generated("kind", SqlType.INTEGER, () -> random.nextInt(100)),
            new Generated("price", SqlType.INTEGER, () -> random.nextInt(1000))));
    session.execute(
        """
        CREATE TABLE blocks AS SELECT id * 1000 AS low, id * 1000 + amount AS high FROM visits WHERE id < %d;
        CREATE TABLE stays AS SELECT id, ip %% 1000 AS room, ts AS arrival, ts + amount AS departure FROM visits
        """
            .formatted(blocks));
  }
}
