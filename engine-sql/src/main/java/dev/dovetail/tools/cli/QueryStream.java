package dev.dovetail.tools.cli;

import dev.dovetail.exec.vector.Rows;
import dev.dovetail.sql.session.Outcome;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.Random;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.stream.Stream;

/** Queries that one client runs in turn, with their times. */
final class QueryStream {
  /** A time covers parsing, planning and fetching all the rows. */
  static final class Query {
    final int stream;
    final int number;
    final String sql;
    final List<Long> nanos = new ArrayList<>();
    long rows;

    Query(int stream, int number, String sql) {
      this.stream = stream;
      this.number = number;
      this.sql = sql;
    }

    String name() {
      return "Q" + number;
    }

    long bestNanos() {
      return Collections.min(nanos);
    }
  }

  private final List<Query> queries;

  /** The first stream keeps the given order. The others shuffle it, to meet different queries. */
  QueryStream(List<Query> queries) {
    this.queries = new ArrayList<>(queries);
    if (queries.getFirst().stream > 1) {
      Collections.shuffle(this.queries, new Random(queries.getFirst().stream));
    }
  }

  /** In the order in which they run. */
  List<Query> queries() {
    return queries;
  }

  /** Runs each query once, and hands over its rows after the clock has stopped. */
  void run(Function<String, Outcome> engine, BiConsumer<Query, Outcome> afterEach) {
    for (Query query : queries) {
      long start = System.nanoTime();
      Outcome outcome = engine.apply(query.sql);
      List<Rows> batches = Stream.generate(outcome::next).takeWhile(Objects::nonNull).toList();
      query.nanos.add(System.nanoTime() - start);
      query.rows = batches.stream().mapToLong(Rows::rowCount).sum();
      afterEach.accept(
          query, Outcome.ofBatches(outcome.tag(), outcome.names(), outcome.types(), batches));
    }
  }
}
