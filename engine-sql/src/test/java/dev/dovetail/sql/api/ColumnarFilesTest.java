package dev.dovetail.sql.api;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.flatbuffers.FlatBufferBuilder;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.arrow.flatbuf.Endianness;
import org.apache.arrow.flatbuf.Footer;
import org.apache.arrow.flatbuf.Message;
import org.apache.arrow.flatbuf.MessageHeader;
import org.apache.arrow.flatbuf.MetadataVersion;
import org.apache.arrow.flatbuf.Schema;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.IntVector;
import org.apache.arrow.vector.VarCharVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.dictionary.Dictionary;
import org.apache.arrow.vector.dictionary.DictionaryProvider;
import org.apache.arrow.vector.ipc.ArrowStreamWriter;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.DictionaryEncoding;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.FieldType;
import org.junit.jupiter.api.Test;

/** What is particular to reading Parquet and Arrow. */
class ColumnarFilesTest extends FileFixture {
  @Test
  void aParquetColumnIsFoundByPositionWhateverItsName() throws IOException, SQLException {
    for (String name :
        List.of("nested_same_name", "list_element_name", "duplicate_name", "dotted_name")) {
      unpack(name + ".parquet");
    }
    assertThat(rows("SELECT id, name FROM '@nested_same_name.parquet'"))
        .containsExactly("1|order-a", "2|order-b");
    assertThat(rows("SELECT element FROM '@list_element_name.parquet'")).containsExactly("1", "2");
    assertThat(rows("SELECT * FROM '@duplicate_name.parquet'")).containsExactly("1|7", "2|8");
    assertThat(rows("SELECT * FROM '@dotted_name.parquet'")).containsExactly("5.1|a", "4.9|b");
    assertThat(
            rows(
                "CREATE TABLE t (a INT, b INT); COPY t FROM '@duplicate_name.parquet'; SELECT * FROM t"))
        .containsExactly("1|7", "2|8");
    writeWithDuckDb(
        "COPY (SELECT {'b': 1} AS a, MAP {2: 3} AS m, 4 AS \"a.b\", 5 AS key, 6 AS b) TO '@f.parquet'");
    assertThat(rows("SELECT \"a.b\", key, b FROM '@f.parquet' WHERE b = 6 AND key = 5"))
        .containsExactly("4|5|6");
  }

  @Test
  void listsMapsAndStructsArriveAsJson() throws IOException {
    for (String name : List.of("nested.parquet", "nested.arrows")) {
      unpack(name);
      assertThat(rows("SELECT * FROM '@" + name + "'"))
          .containsExactly(
              "[[1,null],[],null]|{\"t\":\"a\\\"b\",\"d\":1.50}|{\"1\":[0.5],\"2\":null}",
              "NULL|{\"t\":null,\"d\":null}|{}",
              "[]|NULL|NULL");
    }
  }

  @Test
  void arrowMayHaveNarrowDecimalsAndDeltaDictionaries() throws IOException {
    unpack("dec64.arrow");
    unpack("delta_dict.arrow");
    assertThat(rows("SELECT * FROM '@dec64.arrow'")).containsExactly("0|1.25", "1|NULL", "2|-3.50");
    assertThat(rows("SELECT * FROM '@delta_dict.arrow'")).containsExactly("a", "b", "c", "a");
  }

  @Test
  void batchesMaySpanPagesAndStartWithinThem() throws IOException {
    for (String name : List.of("small_pages_1.parquet", "small_pages_2.parquet")) {
      unpack(name);
      for (int first : List.of(0, 5000)) {
        assertThat(rows("SELECT s, m, b, l FROM '@%s' WHERE i >= %d".formatted(name, first)))
            .isEqualTo(
                IntStream.range(first, 6000)
                    .mapToObj(i ->
                        String.join(
                            "|",
                            i % 7 == 0 ? "NULL" : "text " + i / 10,
                            i % 5 == 0 ? "NULL" : i < 20 ? "0" : i / 20 + "0".repeat(20),
                            i % 11 == 0 ? "NULL" : "" + (i % 3 == 0),
                            Collections.nCopies(i % 3, i % 2).toString().replace(" ", "")))
                    .toList());
      }
    }
  }

  @Test
  void everyEncodingSkipsToTheRowsThatAreWanted() throws SQLException {
    String source =
        """
        SELECT i, if(i % 9 = 0, NULL, i * 7919) AS n, if(i % 5 = 0, NULL, 'é' || i) AS s, i / 3 AS d, i % 3 = 0 AS b,
          if(i % 7 = 0, NULL, 'k' || i // 4000) AS k, (i % 1000)::INT AS few FROM range(30000) r(i)\
        """;
    String wanted = " WHERE i % 9001 = 9000";
    writeWithDuckDb("COPY (SELECT * FROM (" + source + ")" + wanted + ") TO '@wanted.parquet'");
    for (String version : List.of("V1", "V2")) {
      writeWithDuckDb(
          "COPY ("
              + source
              + ") TO '@f.parquet' (ROW_GROUP_SIZE 20000, PARQUET_VERSION "
              + version
              + ")");
      assertThat(rows("SELECT * FROM '@f.parquet'" + wanted))
          .hasSize(3)
          .isEqualTo(rows("SELECT * FROM '@wanted.parquet'"));
      assertThat(
              rows(
                  "SELECT k, count(*) FROM '@f.parquet' WHERE k > 'k5' OR k IS NULL GROUP BY k ORDER BY k"))
          .containsExactly("k6|3429", "k7|1714", "NULL|4286");
    }
  }

  @Test
  void longValuesComeInSmallBatches() throws SQLException {
    writeWithDuckDb(
        "COPY (SELECT repeat('x', 16000) || i % 3 AS s FROM range(6000) r(i)) TO '@f.parquet'");
    assertThat(rows("SET memory_limit = '20MB'; SELECT sum(length(s || 'y')) FROM '@f.parquet'"))
        .containsExactly("96012000");
  }

  @Test
  void anEncryptedFileIsNotCalledCorrupt() throws IOException {
    write("f.parquet", "PARE" + "\1".repeat(20) + "\4\0\0\0PARE");
    assertThat(error("SELECT * FROM '@f.parquet'"))
        .contains("is encrypted")
        .doesNotContain("corrupt");
  }

  @Test
  void anUnsupportedCodecIsNotCalledCorrupt() throws IOException {
    values("COPY (SELECT 1 AS a) TO '@f.parquet' (COMPRESSION gzip)");
    String bytes = Files.readString(folder.resolve("f.parquet"), StandardCharsets.ISO_8859_1);
    // In the footer, the codec follows the column's path. GZIP is 2 and LZO is 3, stored doubled.
    assertThat(bytes).containsOnlyOnce("a\u0015\u0004");
    Files.writeString(
        folder.resolve("f.parquet"),
        bytes.replace("a\u0015\u0004", "a\u0015\u0006"),
        StandardCharsets.ISO_8859_1);
    assertThat(error("SELECT * FROM '@f.parquet'"))
        .isEqualTo(
            "file 'f.parquet' uses a feature of PARQUET that is not supported (compression with LZO)");
  }

  @Test
  void aPageTooLargeForTheMemoryLimitIsNotCalledCorrupt() throws SQLException {
    writeWithDuckDb("COPY (SELECT repeat('x', 12000000) AS a) TO '@f.parquet'");
    assertThat(error("SET memory_limit = '8MB'; SELECT length(a) FROM '@f.parquet'"))
        .contains("memory_limit", "f.parquet")
        .doesNotContain("corrupt");
  }

  @Test
  void aFileThatIsReplacedWhileItIsReadIsNotCalledCorrupt() throws SQLException, IOException {
    writeWithDuckDb("COPY (SELECT i FROM range(2500000) r(i)) TO '@f.parquet'");
    try (Result unread = start("SET threads = 1; SELECT * FROM '@f.parquet'")) {
      write("f.parquet", "x".repeat((int) Files.size(folder.resolve("f.parquet")) + 1));
      assertThatThrownBy(unread::toList).hasMessageContaining("changed while it was being read");
    }
  }

  @Test
  void infiniteDatesAreRefusedByName() throws SQLException {
    writeWithDuckDb(
        "COPY (SELECT 1 AS i, 'infinity'::DATE AS d, '-infinity'::TIMESTAMP AS t, 'infinity'::TIMESTAMP_NS AS ns) TO '@f.parquet'");
    for (String column : List.of("d", "t", "ns")) {
      assertThat(error("SELECT " + column + " FROM '@f.parquet'"))
          .contains("column \"" + column + "\" holds an infinite");
    }
    assertThat(rows("SELECT i FROM '@f.parquet'")).containsExactly("1");
  }

  @Test
  void statisticsNeverRuleOutARowThatPasses() throws SQLException {
    writeWithDuckDb(
        """
        COPY (SELECT i, (i * 700000)::UINTEGER AS u, if(i = 10, 'nan'::DOUBLE, i) AS d, if(i < 2048, NULL, i) AS late, -i::DECIMAL(9,2) AS m,
          (TIMESTAMP '2026-01-01' + to_seconds(i))::TIMESTAMP_MS AS ms FROM range(6000) r(i)) TO '@f.parquet' (ROW_GROUP_SIZE 2048);
        COPY (SELECT * REPLACE (m::DECIMAL(12,4) AS m) FROM '@f.parquet') TO '@g.parquet'\
        """);
    Map.of(
            "u > 4000000000",
            285,
            "d > 1e9",
            1,
            "late IS NULL",
            2048,
            "late < 2050",
            2,
            "m <= -5990",
            10,
            "ms = TIMESTAMP '2026-01-01 01:00:00'",
            1,
            "late >= i",
            3952)
        .forEach((condition, count) -> {
          assertThat(rows("SELECT count(*) FROM '@f.parquet' WHERE " + condition))
              .as(condition)
              .containsExactly("" + count);
          assertThat(rows("SELECT count(*) FROM '@*.parquet' WHERE " + condition))
              .as(condition)
              .containsExactly("" + 2 * count);
        });
  }

  @Test
  void aValueOutsideItsStatisticsIsAnError() throws SQLException, IOException {
    writeWithDuckDb(
        "COPY (SELECT * FROM (VALUES (1), (1953719668), (2000000000)) v(x)) TO '@f.parquet' (COMPRESSION uncompressed)");
    // Those digits are the bytes of "test", and the new ones are a larger number than the maximum.
    Path file = folder.resolve("f.parquet");
    Files.writeString(
        file,
        Files.readString(file, StandardCharsets.ISO_8859_1).replace("test", "~~~~"),
        StandardCharsets.ISO_8859_1);
    assertThat(error("SELECT x FROM '@f.parquet' GROUP BY x"))
        .contains("outside the bounds that the file's statistics give");
  }

  @Test
  void bigEndianArrowIsRefused() throws IOException {
    FlatBufferBuilder stream = new FlatBufferBuilder();
    stream.finish(
        Message.createMessage(
            stream, MetadataVersion.V5, MessageHeader.Schema, bigEndianSchema(stream), 0, 0));
    byte[] message = stream.sizedByteArray();
    Files.write(
        folder.resolve("f.arrows"),
        bytes(8 + message.length).putInt(-1).putInt(message.length).put(message).array());

    FlatBufferBuilder file = new FlatBufferBuilder();
    file.finish(Footer.createFooter(file, MetadataVersion.V5, bigEndianSchema(file), 0, 0, 0));
    byte[] footer = file.sizedByteArray();
    byte[] magic = "ARROW1".getBytes(StandardCharsets.US_ASCII);
    Files.write(
        folder.resolve("f.arrow"),
        bytes(18 + footer.length)
            .put(magic)
            .putShort((short) 0)
            .put(footer)
            .putInt(footer.length)
            .put(magic)
            .array());

    values("CREATE TABLE t (x INTEGER)");
    for (String name : List.of("f.arrows", "f.arrow")) {
      assertThat(error("SELECT * FROM '@" + name + "'"))
          .startsWith("file '" + name + "' is big-endian");
      assertThat(error("COPY t FROM '@" + name + "'")).contains("is big-endian");
    }
  }

  private static int bigEndianSchema(FlatBufferBuilder builder) {
    int field = Field.nullable("x", new ArrowType.Int(32, true)).getField(builder);
    return Schema.createSchema(
        builder, Endianness.Big, Schema.createFieldsVector(builder, new int[] {field}), 0, 0);
  }

  private static ByteBuffer bytes(int length) {
    return ByteBuffer.allocate(length).order(ByteOrder.LITTLE_ENDIAN);
  }

  @Test
  void eachThreadSeesTheDictionaryThatAStreamHasAtItsBatch() throws IOException {
    DictionaryEncoding encoding = new DictionaryEncoding(0, false, null);
    try (BufferAllocator allocator = new RootAllocator();
        VarCharVector words = new VarCharVector("words", allocator);
        IntVector codes =
            new IntVector(
                "word", new FieldType(true, encoding.getIndexType(), encoding), allocator);
        VectorSchemaRoot root = VectorSchemaRoot.of(codes);
        ArrowStreamWriter writer =
            new ArrowStreamWriter(
                root,
                new DictionaryProvider.MapDictionaryProvider(new Dictionary(words, encoding)),
                Files.newOutputStream(folder.resolve("f.arrows")))) {
      for (int batch = 0; batch < 9; batch++) {
        words.reset();
        words.setSafe(0, ("w" + batch / 3).getBytes(StandardCharsets.UTF_8));
        words.setValueCount(1);
        IntStream.range(0, 40_000).forEach(row -> codes.setSafe(row, 0));
        root.setRowCount(40_000);
        writer.writeBatch();
      }
    }
    assertThat(
            rows(
                "SET threads = 4; SELECT word, count(*) FROM '@f.arrows' GROUP BY word ORDER BY word"))
        .containsExactly("w0|120000", "w1|120000", "w2|120000");
  }
}
