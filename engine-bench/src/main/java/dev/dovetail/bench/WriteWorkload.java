package dev.dovetail.bench;

import static dev.dovetail.bench.OperatorWorkload.createTable;

import dev.dovetail.bench.OperatorWorkload.Generated;
import dev.dovetail.core.type.SqlType;
import dev.dovetail.sql.session.SqlSession;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.atomic.AtomicLong;

/**
 * Statements that write the table {@code written}, from seeded random sales and their customers.
 * The text has from ten values to one for each row. Each table is checked by an untimed query.
 */
final class WriteWorkload {
  private static final String DROP = "DROP TABLE IF EXISTS written";
  private static final String JOIN = " FROM sales JOIN customers ON customer = customers.id";

  private WriteWorkload() {}

  static List<Task> create(SqlSession session, int rows) {
    createTables(session, rows);
    String mixed = "SELECT sales.id, amount, channel, city, name" + JOIN;
    String mixedText = "channel || city || name";
    String copy = DROP + "; CREATE TABLE written AS SELECT id, amount, channel, product FROM sales";
    return List.of(
        createAs(
            "numbers", "SELECT sales.id, amount, customer" + JOIN, "CAST(customer AS VARCHAR)"),
        createAs("few-values", "SELECT sales.id, amount, channel, city" + JOIN, "channel || city"),
        createAs("50k-values", "SELECT sales.id, amount, product, city" + JOIN, "product || city"),
        createAs("1m-values", mixed, mixedText),
        createAs("unique-text", "SELECT sales.id, amount, receipt, city" + JOIN, "receipt || city"),
        createAs("one-in-ten", mixed + " WHERE amount < 100", mixedText),
        new Task(
            "insert",
            "INSERT INTO written " + mixed,
            DROP + "; CREATE TABLE written AS " + mixed + " WHERE sales.id < 1000",
            check(mixedText)),
        new Task(
            "update",
            "UPDATE written SET amount = amount + 1, channel = 'other' WHERE amount % 2 = 0",
            copy,
            check("channel || product")),
        new Task(
            "delete",
            "DELETE FROM written WHERE amount % 2 = 0",
            copy,
            check("channel || product")));
  }

  private static Task createAs(String name, String query, String text) {
    return new Task(name, "CREATE TABLE written AS " + query, DROP, check(text));
  }

  /** Looks at the text of one row in a hundred, which keeps the check short. */
  private static String check(String text) {
    return ("SELECT amount, count(*), sum(id), min(%s), max(%<s) FROM written"
            + " WHERE id %% 100 = 7 GROUP BY amount")
        .formatted(text);
  }

  private static void createTables(SqlSession session, int rows) {
    SplittableRandom random = new SplittableRandom(1);
    int customers = Math.max(1, rows / 10);
    createTable(
        session,
        "sales",
        rows,
        List.of(
            new Generated("id", SqlType.BIGINT, new AtomicLong()::getAndIncrement),
            new Generated("customer", SqlType.INTEGER, () -> random.nextInt(customers)),
            new Generated("amount", SqlType.INTEGER, () -> random.nextInt(1000)),
            new Generated("channel", SqlType.VARCHAR, () -> random.nextInt(10)),
            new Generated("product", SqlType.VARCHAR, () -> random.nextInt(50_000)),
            new Generated("receipt", SqlType.VARCHAR, new AtomicLong()::getAndIncrement)));
    createTable(
        session,
        "customers",
        customers,
        List.of(
            new Generated("id", SqlType.INTEGER, new AtomicLong()::getAndIncrement),
            new Generated("city", SqlType.VARCHAR, () -> random.nextInt(1000)),
            new Generated("name", SqlType.VARCHAR, new AtomicLong()::getAndIncrement)));
  }
}
