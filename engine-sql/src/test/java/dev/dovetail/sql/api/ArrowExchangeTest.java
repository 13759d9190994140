package dev.dovetail.sql.api;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.dovetail.core.type.SqlType;
import dev.dovetail.exec.function.UserFunction;
import java.io.IOException;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.BigIntVector;
import org.apache.arrow.vector.IntVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.junit.jupiter.api.Test;

class ArrowExchangeTest {
  @Test
  void everyTypeSurvivesTheWayOutAndBackIn() throws IOException {
    String query =
        """
        SELECT * FROM (VALUES
          (true, 1, 10000000000, 1.25, 123456789012345678901234567890.5, 0.5e0, 'é', DATE '2020-02-29', TIMESTAMP '1960-01-02 03:04:05.678', INTERVAL '3' MONTH),
          (NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL)) t(a, b, c, d, e, f, g, h, i, j)\
        """;
    try (RootAllocator allocator = new RootAllocator();
        Database database = Database.open();
        Session session = database.connect()) {
      try (ArrowReader reader = session.execute(query).toArrow(allocator)) {
        assertThat(database.createTable("copied", reader)).isEqualTo(2);
      }
      assertThat(session.execute("SELECT * FROM copied").toList())
          .isEqualTo(session.execute(query).toList());
    }
  }

  @Test
  void aTableIsACopyOfTheCallersVectors() {
    try (RootAllocator allocator = new RootAllocator();
        Database database = Database.open()) {
      try (IntVector numbers = new IntVector("n", allocator)) {
        IntStream.range(0, 20_000).forEach(i -> numbers.setSafe(i, i));
        numbers.setValueCount(20_000);
        database.createTable("t", VectorSchemaRoot.of(numbers));
        assertThatThrownBy(() -> database.createTable("T", VectorSchemaRoot.of(numbers)))
            .hasMessageContaining("already exists");
        assertThatThrownBy(() -> database.createTable("u", VectorSchemaRoot.of(numbers, numbers)))
            .hasMessageContaining("different names");
      }
      assertThat(database.connect().execute("SELECT count(*), max(n) FROM t").toList())
          .containsExactly(List.of(20_000L, 19_999));
    }
  }

  @Test
  void aRegisteredFunctionServesEverySession() {
    try (Database database = Database.open()) {
      Session earlier = database.connect();
      database.register(
          UserFunction.ofDeterministic(
              "twice",
              List.of(SqlType.BIGINT),
              SqlType.BIGINT,
              (arguments, rowCount, allocator) -> {
                BigIntVector in = (BigIntVector) arguments.getFirst();
                BigIntVector out = new BigIntVector("twice", allocator);
                out.setValueCount(rowCount);
                IntStream.range(0, rowCount)
                    .filter(row -> !in.isNull(row))
                    .forEach(row -> out.set(row, 2 * in.get(row)));
                return out;
              }));
      assertThat(
              earlier
                  .execute("SELECT max(twice(x)), count(twice(x)) FROM (VALUES (21), (NULL)) t(x)")
                  .toList())
          .containsExactly(List.of(42L, 1L));
    }
  }

  @Test
  void aRegisteredFunctionHidesAnAggregateOfItsName() {
    try (Database database = Database.open()) {
      database.register(
          UserFunction.ofDeterministic(
              "corr",
              List.of(SqlType.BIGINT),
              SqlType.BIGINT,
              (arguments, rowCount, allocator) -> {
                BigIntVector out = new BigIntVector("corr", allocator);
                out.setValueCount(rowCount);
                IntStream.range(0, rowCount)
                    .forEach(row -> out.copyFrom(row, row, arguments.getFirst()));
                return out;
              }));
      assertThat(database.connect().execute("SELECT corr(x) FROM (VALUES (1), (2)) t(x)").toList())
          .containsExactly(List.of(1L), List.of(2L));
    }
  }
}
