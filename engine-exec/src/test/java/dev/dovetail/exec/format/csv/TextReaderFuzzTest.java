package dev.dovetail.exec.format.csv;

import static dev.dovetail.exec.storage.TestTables.rowsOf;
import static dev.dovetail.exec.storage.TestTables.workers;
import static org.assertj.core.api.Assertions.assertThat;

import de.siegmar.fastcsv.writer.CsvWriter;
import de.siegmar.fastcsv.writer.LineDelimiter;
import de.siegmar.fastcsv.writer.QuoteStrategies;
import dev.dovetail.core.catalog.TableSchema;
import dev.dovetail.core.error.ErrorCode;
import dev.dovetail.core.error.SqlException;
import dev.dovetail.core.type.SqlType;
import dev.dovetail.exec.file.FileExport;
import dev.dovetail.exec.file.FileImport;
import dev.dovetail.exec.file.UserPath;
import dev.dovetail.exec.format.FileOptions;
import dev.dovetail.exec.format.FileTable;
import dev.dovetail.exec.memory.MemoryPool;
import dev.dovetail.exec.scan.Splits;
import dev.dovetail.exec.storage.Storage;
import dev.dovetail.exec.storage.StoredTable;
import dev.dovetail.exec.storage.TableBuilder;
import dev.dovetail.exec.storage.TestTables;
import dev.dovetail.exec.vector.Rows;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TextReaderFuzzTest {
  private static final int TRIALS = Integer.getInteger("dovetail.trials", 1500);
  private static final List<String> PIECES =
      List.of(
          ",",
          ",",
          ";",
          "|",
          "\t",
          "\n",
          "\n",
          "\r",
          "\r\n",
          "\"",
          "\"\"",
          "\\",
          " ",
          "1",
          "23",
          "000",
          ".",
          "-",
          "+",
          "(",
          ")",
          "e",
          "E9",
          "é",
          "\u00A0",
          "😀",
          "\0",
          "/",
          "2026",
          "03/04/",
          "Mar",
          "2026-01-02",
          " 25:00",
          "T01:02:03",
          "+19:00",
          "true",
          "NaN",
          "99999999999999999999",
          "c0",
          "sep=");

  private final MemoryPool pool = new MemoryPool(1L << 30);
  private final Storage storage = new Storage(pool);
  private final SplittableRandom random = new SplittableRandom(Long.getLong("dovetail.seed", 1));
  @TempDir private Path folder;

  @AfterEach
  void nothingLeaks() {
    storage.close();
    assertThat(pool.used()).isZero();
  }

  private String noise(int maxPieces) {
    return random
        .ints(random.nextInt(maxPieces), 0, PIECES.size())
        .mapToObj(PIECES::get)
        .collect(Collectors.joining());
  }

  private List<List<Object>> copy(Path file, TableSchema schema, Map<String, String> options) {
    try (TableBuilder builder = storage.newTable(schema, workers(3))) {
      FileImport.copy(UserPath.trusted(file), new FileOptions(options), builder, workers(3));
      try (StoredTable table = builder.finish()) {
        return rowsOf(table);
      }
    }
  }

  @Test
  void whatAnotherWriterQuotesReadsBackAcrossBlocks() throws IOException {
    Path file = folder.resolve("f.csv");
    for (LineDelimiter lineEnd : List.of(LineDelimiter.LF, LineDelimiter.CRLF, LineDelimiter.CR)) {
      List<List<Object>> rows =
          IntStream.range(0, 70_000)
              .mapToObj(i -> TestTables.row(noise(5), "" + i, i % 11 == 0 ? null : noise(9)))
              .toList();
      try (CsvWriter writer =
          CsvWriter.builder()
              .lineDelimiter(lineEnd)
              .quoteStrategy(QuoteStrategies.EMPTY)
              .build(file)) {
        rows.forEach(row -> writer.writeRecord(row.toArray(String[]::new)));
      }
      TableSchema schema =
          TestTables.schema(List.of(), SqlType.VARCHAR, SqlType.VARCHAR, SqlType.VARCHAR);
      assertThat(copy(file, schema, Map.of("delimiter", ",", "header", "false")).equals(rows))
          .as(lineEnd.name())
          .isTrue();
    }
  }

  @Test
  void everyTypeIsWrittenAndReadExactly() {
    TableSchema schema = TestTables.everyType();
    List<List<Object>> rows = TestTables.randomRows(3000, 5);
    Path file = folder.resolve("f.csv");
    Iterator<Rows> batches = List.of(TestTables.batch(schema, rows)).iterator();
    new FileExport(UserPath.trusted(file), Map.of())
        .write(
            schema.fields().stream().map(TableSchema.Field::name).toList(),
            schema.fields().stream().map(TableSchema.Field::type).toList(),
            () -> batches.hasNext() ? batches.next() : null,
            storage,
            workers(2));
    assertThat(copy(file, schema, Map.of())).containsExactlyElementsOf(rows);
  }

  @Test
  void plainFormsAgreeWithTheJdk() throws IOException {
    List<List<Object>> rows = new ArrayList<>();
    StringBuilder text = new StringBuilder();
    for (int i = 0; i < 20_000; i++) {
      BigDecimal number =
          BigDecimal.valueOf(random.nextLong() >> random.nextInt(64), random.nextInt(7));
      LocalDateTime time =
          LocalDate.ofEpochDay(random.nextInt(-719_162, 2_932_896))
              .atTime(random.nextInt(24), random.nextInt(60), random.nextInt(1, 60));
      rows.add(
          TestTables.row(
              number.setScale(3, RoundingMode.HALF_UP),
              Double.parseDouble(number.toPlainString()),
              time.toLocalDate(),
              time));
      text.append(
          String.join(
              ",",
              number.toPlainString(),
              number.toPlainString(),
              time.toLocalDate().toString(),
              time + "\n"));
    }
    TableSchema schema =
        TestTables.schema(
            List.of(), SqlType.decimal(30, 3), SqlType.DOUBLE, SqlType.DATE, SqlType.TIMESTAMP);
    assertThat(
            copy(Files.writeString(folder.resolve("f.csv"), text), schema, Map.of()).equals(rows))
        .isTrue();
  }

  /** Only a SqlException may escape, and a value never fails the type that was inferred for it. */
  @Test
  void noiseIsReadOrRefused() throws IOException {
    Path file = folder.resolve("f.csv");
    List<TableSchema.Field> fields = TestTables.everyType().fields();
    List<Map<String, String>> options =
        List.of(
            Map.of(),
            Map.of(),
            Map.of("escape", "\\"),
            Map.of("quote", ""),
            Map.of("delimiter", " "),
            Map.of("header", "true", "skip", "1"),
            Map.of("decimal_separator", ",", "dateformat", "YMD"));
    int read = 0;
    for (int trial = 0; trial < TRIALS; trial++) {
      String text = trial % 2 == 0 ? noise(30) : "c0\n" + noise(6);
      byte[] bytes =
          text.getBytes(trial % 7 == 0 ? StandardCharsets.UTF_16 : StandardCharsets.UTF_8);
      if (trial % 5 == 0 && bytes.length > 0) {
        bytes[random.nextInt(bytes.length)] = (byte) random.nextInt();
      }
      Files.write(file, bytes);
      Map<String, String> chosen = options.get(random.nextInt(options.size()));
      try (FileTable table =
          FileImport.open(
              UserPath.trusted(file), new FileOptions(chosen), false, pool, workers(1))) {
        Splits splits = table.splits(1);
        for (int split = 0; split < splits.count(); split++) {
          splits.read(
              split,
              morsel -> {
                IntStream.range(0, table.schema().fields().size()).forEach(morsel::column);
                return true;
              });
        }
        read++;
      } catch (SqlException e) {
        assertThat(e.code())
            .as("%s in %s", e.getMessage(), text)
            .isIn(ErrorCode.BAD_FILE, ErrorCode.IO);
      }
      try {
        copy(
            file,
            TestTables.schema(List.of(), fields.get(random.nextInt(fields.size())).type()),
            chosen);
      } catch (SqlException e) {
        assertThat(e.getMessage()).contains("f.csv");
      }
    }
    assertThat(read).isGreaterThan(TRIALS / 4);
  }
}
