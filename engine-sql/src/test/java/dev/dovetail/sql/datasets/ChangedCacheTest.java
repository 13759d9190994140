package dev.dovetail.sql.datasets;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.dovetail.sql.api.Database;
import dev.dovetail.sql.api.Result;
import dev.dovetail.sql.api.Session;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Changes a cache file while a database has it mapped. No other test uses this scale factor. */
class ChangedCacheTest {
  private static final String LOAD = "CALL dbgen(sf = 0.00123)";
  private static final String SUM = "SELECT sum(o_totalprice), max(o_comment) FROM orders";

  private final Path file = Dataset.cacheFolder().resolve("tpch-sf0.00123/orders.arrow");
  private final Database database = Database.open();
  private final Session session = database.connect();
  private List<List<Object>> expected;

  @BeforeEach
  void mapTheCache() {
    try (Database generating = Database.open()) {
      expected = generating.connect().execute(LOAD + ";" + SUM).toList();
    }
    session.execute(LOAD);
    file.toFile().setWritable(true);
  }

  @AfterEach
  void close() {
    database.close();
  }

  @ParameterizedTest
  @ValueSource(strings = {"overwritten", "truncated", "overwritten and deleted"})
  void aChangedFileIsAnErrorUntilTheDataIsGeneratedAgain(String damage) throws IOException {
    session.execute("INSERT INTO orders SELECT * FROM orders LIMIT 0");
    damage(damage);
    for (String sql :
        List.of(SUM, "DELETE FROM orders", "INSERT INTO orders SELECT * FROM orders")) {
      assertThatThrownBy(() -> session.execute(sql))
          .hasMessageContainingAll("orders.arrow' was changed while in use", "repeat the CALL");
    }
    assertThat(session.execute("SELECT * FROM region").toList()).hasSize(5);

    Dataset.TPCH.schemas().forEach(table -> session.execute("DROP TABLE " + table.name()));
    assertThat(session.execute(LOAD + ";" + SUM).toList()).isEqualTo(expected);
  }

  @Test
  void aChangeAfterTheStatementBeganGivesNoWrongRows() throws IOException {
    Result result = session.execute("SELECT sum(o_totalprice) FROM orders");
    damage("overwritten");
    assertThatThrownBy(result::toList).hasMessageContaining("was changed while in use");
  }

  @Test
  void touchingOrDeletingTheFileDoesNoHarm() throws IOException {
    Files.setLastModifiedTime(file, FileTime.fromMillis(0));
    assertThat(session.execute(SUM).toList()).isEqualTo(expected);
    Files.delete(file);
    assertThat(session.execute(SUM).toList()).isEqualTo(expected);
  }

  private void damage(String how) throws IOException {
    try (RandomAccessFile open = new RandomAccessFile(file.toFile(), "rw")) {
      if (how.equals("truncated")) {
        open.setLength(100);
      } else {
        open.seek(open.length() / 4);
        open.write(new byte[1000]);
      }
    }
    if (how.endsWith("deleted")) {
      Files.delete(file);
    }
  }
}
