package dev.dovetail.bench;

import dev.dovetail.sql.api.Appender;
import dev.dovetail.sql.api.Session;
import java.math.BigDecimal;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.time.LocalDate;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.duckdb.DuckDBAppender;
import org.duckdb.DuckDBConnection;

/** Adds rows from Java through each engine's appender, and through our JDBC batch. */
final class AppendRace {
  private static final String CREATE =
      "CREATE OR REPLACE TABLE appended (id BIGINT, city VARCHAR, receipt VARCHAR, weight DOUBLE,"
          + " price DECIMAL(9, 2), sold DATE)";
  private static final String CHECK =
      "SELECT city, count(*), sum(id), max(receipt), max(weight), sum(price), min(sold)"
          + " FROM appended GROUP BY city";

  /** The values are made beforehand, so that only adding them is timed. */
  private record Sale(
      long id, String city, String receipt, double weight, BigDecimal price, LocalDate sold) {}

  private interface Loader {
    void load(Connection connection, List<Sale> sales) throws SQLException;
  }

  private record Way(String name, Contender contender, Loader loader) {}

  private AppendRace() {}

  static int report(Contender ours, Contender duckDb, BenchOptions options) throws SQLException {
    List<Sale> sales =
        IntStream.range(0, (int) (1_000_000 * options.scale))
            .mapToObj(i ->
                new Sale(
                    i,
                    "city " + i % 100,
                    "receipt " + i * 7919L,
                    i / 8.0,
                    BigDecimal.valueOf(i % 99_991, 2),
                    LocalDate.ofEpochDay(i % 20_000)))
            .toList();
    List<Way> ways =
        List.of(
            new Way("Appender", ours, AppendRace::appendToDovetail),
            new Way("DuckDB's appender", duckDb, AppendRace::appendToDuckDb),
            new Way("JDBC batch", ours, AppendRace::insertInOneBatch));
    int passes = 1 + options.warmup + options.rounds;
    double[][] millis = new double[ways.size()][passes];
    List<Object[]> expected = null;
    for (int pass = 0; pass < passes; pass++) {
      for (int turn = 0; turn < ways.size(); turn++) {
        int index = (turn + pass) % ways.size();
        Way way = ways.get(index);
        way.contender().execute(CREATE);
        long start = System.nanoTime();
        way.loader().load(way.contender().connection(), sales);
        millis[index][pass] = (System.nanoTime() - start) / 1e6;
        List<Object[]> stored = way.contender().fetch(CHECK);
        expected = expected == null ? stored : expected;
        String difference = Results.difference(expected, stored);
        if (difference != null) {
          System.out.println("WRONG: " + way.name() + ": " + difference);
          return 1;
        }
      }
    }
    Race.Standing standing =
        new Race.Standing(
            sales.size() + " rows",
            Arrays.stream(millis).mapToDouble(times -> times[0]).toArray(),
            Arrays.stream(millis)
                .mapToDouble(times ->
                    Race.median(
                        Arrays.copyOfRange(times, passes - Math.max(1, options.rounds), passes)))
                .toArray(),
            null);
    System.out.print(Report.of(ways.stream().map(Way::name).toList(), List.of(standing)));
    return 0;
  }

  private static void appendToDovetail(Connection connection, List<Sale> sales)
      throws SQLException {
    try (Appender rows = connection.unwrap(Session.class).appender("appended")) {
      for (Sale sale : sales) {
        rows.append(sale.id()).append(sale.city()).append(sale.receipt());
        rows.append(sale.weight()).append(sale.price()).append(sale.sold()).endRow();
      }
    }
  }

  private static void appendToDuckDb(Connection connection, List<Sale> sales) throws SQLException {
    try (DuckDBAppender rows =
        connection.unwrap(DuckDBConnection.class).createAppender("appended")) {
      for (Sale sale : sales) {
        rows.beginRow().append(sale.id()).append(sale.city()).append(sale.receipt());
        rows.append(sale.weight()).append(sale.price()).append(sale.sold()).endRow();
      }
    }
  }

  private static void insertInOneBatch(Connection connection, List<Sale> sales)
      throws SQLException {
    try (PreparedStatement insert =
        connection.prepareStatement("INSERT INTO appended VALUES (?, ?, ?, ?, ?, ?)")) {
      for (Sale sale : sales) {
        insert.setLong(1, sale.id());
        insert.setString(2, sale.city());
        insert.setString(3, sale.receipt());
        insert.setDouble(4, sale.weight());
        insert.setBigDecimal(5, sale.price());
        insert.setObject(6, sale.sold());
        insert.addBatch();
      }
      insert.executeBatch();
    }
  }
}
