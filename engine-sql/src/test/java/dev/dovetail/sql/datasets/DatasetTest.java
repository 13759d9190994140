package dev.dovetail.sql.datasets;

import static java.nio.file.attribute.PosixFilePermission.OWNER_WRITE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.withinPercentage;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.dovetail.core.catalog.TableSchema;
import dev.dovetail.core.error.Cancellation;
import dev.dovetail.exec.memory.MemoryPool;
import dev.dovetail.exec.storage.Chunk;
import dev.dovetail.exec.storage.Progress;
import dev.dovetail.exec.storage.Storage;
import dev.dovetail.exec.storage.StoredTable;
import dev.dovetail.exec.task.Workers;
import dev.dovetail.exec.vector.Boxing;
import dev.dovetail.exec.vector.Vector;
import io.trino.tpcds.Results;
import io.trino.tpcds.Session;
import io.trino.tpcds.Table;
import io.trino.tpch.TpchTable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DatasetTest {
  private final MemoryPool pool = new MemoryPool(1L << 30);
  private final Storage storage = new Storage(pool);
  private final Workers workers = new Workers(3, new Cancellation());
  private final AtomicInteger generations = new AtomicInteger();

  @AfterEach
  void nothingLeaks() {
    storage.close();
    assertThat(pool.used()).isZero();
  }

  /** The rows as dbgen prints them, but for NULL and the last bar. */
  private static List<String> lines(StoredTable table) {
    List<String> lines = new ArrayList<>();
    Vector values = new Vector();
    for (Chunk chunk : table.chunks()) {
      List<StringBuilder> rows =
          Stream.generate(StringBuilder::new).limit(chunk.rowCount()).toList();
      for (int i = 0; i < table.schema().fields().size(); i++) {
        chunk.column(i).read(0, chunk.rowCount(), values);
        for (int row = 0; row < rows.size(); row++) {
          rows.get(row)
              .append(i == 0 ? "" : "|")
              .append(Boxing.get(values, row, table.shape(i).type()));
        }
      }
      rows.forEach(row -> lines.add(row.toString()));
    }
    return lines;
  }

  private int tinyTpchHash(Path cache) {
    List<StoredTable> tables =
        Dataset.TPCH.load(
            0.001,
            cache,
            storage,
            workers,
            (task, done, total) -> generations.addAndGet(done == total ? 1 : 0));
    int hash = tables.stream().map(DatasetTest::lines).toList().hashCode();
    tables.forEach(StoredTable::close);
    return hash;
  }

  @Test
  void tpchMadeInPartsEqualsTheLibrarysSerialRows() {
    List<StoredTable> tables = Dataset.TPCH.load(0.011, null, storage, workers, Progress.NONE);
    for (StoredTable table : tables) {
      List<String> expected = new ArrayList<>();
      TpchTable.getTable(table.schema().name())
          .createGenerator(0.011, 1, 1)
          .forEach(row -> expected.add(row.toLine().replace(".00|", "|")));
      assertThat(
              lines(table).stream()
                  .map(line -> (line + "|").replace(".00|", "|"))
                  .toList()
                  .equals(expected))
          .as(table.toString())
          .isTrue();
    }
    StoredTable partsupp = tables.get(5);
    StoredTable lineitem = tables.get(7);
    assertThat(lineitem.chunks()).hasSize(2);
    assertThat(partsupp.distinctCount(List.of(0, 1))).isCloseTo(8800, withinPercentage(3));
    assertThat(lineitem.distinctCount(List.of(1, 2))).isCloseTo(8800, withinPercentage(3));
    tables.forEach(StoredTable::close);
  }

  @Test
  void tpcdsSalesAndReturnsMadeInPartsEqualTheLibrarysSerialRows() {
    List<StoredTable> tables = Dataset.TPCDS.load(0.01, storage, workers, Progress.NONE);
    assertThat(tables.stream().map(StoredTable::schema))
        .containsExactlyElementsOf(Dataset.TPCDS.schemas())
        .hasSize(24);
    for (Table sales : List.of(Table.CATALOG_SALES, Table.STORE_SALES)) {
      List<List<String>> expected = List.of(new ArrayList<>(), new ArrayList<>());
      for (List<List<String>> family :
          Results.constructResults(sales, Session.getDefaultSession().withScale(0.01))) {
        for (int i = 0; i < family.size(); i++) {
          expected.get(i).add(String.join("|", family.get(i)));
        }
      }
      int index = tables.stream().map(StoredTable::toString).toList().indexOf(sales.getName());
      assertThat(tables.get(index).chunks()).hasSize(2);
      assertThat(lines(tables.get(index)).equals(expected.get(0))).as(sales.getName()).isTrue();
      assertThat(lines(tables.get(index + 1)).equals(expected.get(1)))
          .as(sales.getChild().getName())
          .isTrue();
    }
    tables.forEach(StoredTable::close);
  }

  @Test
  void tpcdsColumnsAreThoseOfTheSpecification() throws IOException {
    Path folder = Path.of(System.getProperty("dovetail.shared", ""), "tpcds", "schema");
    assumeTrue(Files.isDirectory(folder));
    Pattern column = Pattern.compile("(\\w+)\\s+(integer|date\\b|varchar|decimal\\(\\d+,\\d+\\))");
    for (TableSchema schema : Dataset.TPCDS.schemas()) {
      assertThat(
              schema.fields().stream()
                  .map(field ->
                      field.name() + " " + field.type().toString().toLowerCase(Locale.ROOT)))
          .containsExactlyElementsOf(
              column
                  .matcher(Files.readString(folder.resolve(schema.name() + ".sql")))
                  .results()
                  .map(match -> match.group(1) + " " + match.group(2))
                  .toList());
    }
  }

  @Test
  void damageIsFoundInAVerifiedFileThatKeepsItsTime(@TempDir Path cache) throws IOException {
    int expected = tinyTpchHash(cache);
    Path file = cache.resolve("tpch-sf0.001/orders.arrow");
    assertThat(file.resolveSibling("orders.arrow.verified")).exists();
    java.nio.file.attribute.FileTime time = Files.getLastModifiedTime(file);
    byte[] bytes = Files.readAllBytes(file);
    bytes[bytes.length / 2] ^= 1;
    file.toFile().setWritable(true);
    Files.write(file, bytes);
    Files.setLastModifiedTime(file, time);
    file.toFile().setReadOnly();
    assertThat(tinyTpchHash(cache)).isEqualTo(expected);
    assertThat(generations).hasValue(2);
  }

  @Test
  void aDamagedCacheIsRebuilt(@TempDir Path cache) throws IOException {
    int expected = tinyTpchHash(cache);
    assertThat(tinyTpchHash(cache)).isEqualTo(expected);
    assertThat(generations).hasValue(1);
    List<UnaryOperator<byte[]>> damages =
        List.of(
            bytes -> new byte[0],
            bytes -> Arrays.copyOf(bytes, bytes.length / 2),
            bytes -> {
              bytes[bytes.length / 2] ^= 1;
              return bytes;
            });
    for (String name : List.of("orders.arrow", "orders.stats")) {
      for (UnaryOperator<byte[]> damage : damages) {
        Path file = cache.resolve("tpch-sf0.001").resolve(name);
        assertThat(Files.getPosixFilePermissions(file)).doesNotContain(OWNER_WRITE);
        file.toFile().setWritable(true);
        Files.write(file, damage.apply(Files.readAllBytes(file)));
        generations.set(0);
        assertThat(List.of(tinyTpchHash(cache), tinyTpchHash(cache))).containsOnly(expected);
        assertThat(generations).hasValue(1);
      }
    }
  }

  @Test
  void twoLoadsMayRaceAndAnUnwritableFolderOnlyCostsTheCaching(@TempDir Path cache)
      throws IOException {
    CompletableFuture<Integer> other =
        CompletableFuture.supplyAsync(
            () -> tinyTpchHash(cache), task -> Thread.ofPlatform().start(task));
    int expected = tinyTpchHash(cache);
    assertThat(other.join()).isEqualTo(expected);
    generations.set(0);
    assertThat(tinyTpchHash(cache)).isEqualTo(expected);
    assertThat(generations).hasValue(0);
    assertThat(tinyTpchHash(Files.createFile(cache.resolve("not a folder")))).isEqualTo(expected);
  }

  @Test
  void impossibleScalesAreRefusedBeforeAnyWork() {
    Progress counting = (task, done, total) -> generations.incrementAndGet();
    assertThatThrownBy(() -> Dataset.TPCH.load(100, storage, workers, counting))
        .hasMessageContaining("needs about 65.0 GB");
    for (double scale : new double[] {-1, Double.NaN, 1e-9, Double.POSITIVE_INFINITY}) {
      assertThatThrownBy(() -> Dataset.TPCDS.load(scale, storage, workers, counting))
          .hasMessageContaining("must be from 0.001");
    }
    assertThat(generations).hasValue(0);
  }

  @Test
  void eachQueryIsOneStatementInStandardSql() {
    for (int number = 1; number <= TpchQueries.COUNT; number++) {
      assertThat(TpchQueries.text(number))
          .startsWith(number == 15 ? "WITH revenue AS (" : "SELECT")
          .doesNotContain(";", "decimal '", "date(");
    }
    assertThatThrownBy(() -> TpchQueries.text(23)).hasMessageContaining("1 to 22");
  }
}
