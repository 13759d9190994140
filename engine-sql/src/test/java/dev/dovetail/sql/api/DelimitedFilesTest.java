package dev.dovetail.sql.api;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.StandardOpenOption;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;

class DelimitedFilesTest extends FileFixture {
  private static final String CLEAN =
      """
      id,name,amount,day,zip
      1,Zoë €,1234.50,2026-03-04,01234
      2,"a, ""b""\",-7.25,2026-11-25,99501
      """;
  private static final List<String> ROWS =
      List.of("1|Zoë €|1234.50|2026-03-04|01234", "2|a, \"b\"|-7.25|2026-11-25|99501");
  private static final String GERMAN =
      "id;name;amount;day;zip\r\n1;Zoë €;1.234,50;04.03.2026;01234\r\n2;\"a, \"\"b\"\"\";-7,25;25.11.2026;99501\r\n";

  private void assertReadsAsClean(byte[] file) throws IOException {
    Files.write(folder.resolve("f.csv"), file);
    String text = new String(file, StandardCharsets.UTF_8);
    assertThat(columns("SELECT * FROM '@f.csv'"))
        .as(text)
        .isEqualTo("id BIGINT, name VARCHAR, amount DECIMAL(18,2), day DATE, zip VARCHAR");
    assertThat(rows("SELECT * FROM '@f.csv'")).as(text).isEqualTo(ROWS);
    assertThat(
            rows(
                """
                CREATE OR REPLACE TABLE t (id INT NOT NULL, name VARCHAR, amount DECIMAL(9,2), day DATE, zip VARCHAR);
                COPY t FROM '@f.csv'; SELECT * FROM t\
                """))
        .as(text)
        .isEqualTo(ROWS);
  }

  private static byte[] gzip(byte[] bytes) throws IOException {
    ByteArrayOutputStream packed = new ByteArrayOutputStream();
    try (GZIPOutputStream out = new GZIPOutputStream(packed)) {
      out.write(bytes);
    }
    return packed.toByteArray();
  }

  @Test
  void filesAsPeopleSaveThemGiveTheCleanFilesResult() throws IOException {
    for (String text :
        List.of(
            CLEAN,
            CLEAN.strip(),
            "\uFEFF" + CLEAN,
            CLEAN.replace("\n", "\r\n"),
            CLEAN.replace("\n", "\r"),
            CLEAN.replace("\n", "\n\n  \n"),
            CLEAN.replace("\n", "\n,,,,\n"),
            CLEAN.replace("\n", ",\n"),
            "Sales by \"day\n\n" + CLEAN,
            "Sales,,,,\n,,,,\n" + CLEAN,
            "Exported,2026-01-01\nBy,me\n" + CLEAN,
            CLEAN.replace("id,name,amount", " id ,name\u00A0, amount"),
            CLEAN.replaceAll(",(?! )", ", "),
            CLEAN.replaceAll(",(?! )", "\t"),
            CLEAN.replaceAll(",(?! )", "|"),
            CLEAN.replaceAll(",(?! )", ";"),
            CLEAN.replace("1234.50", "\"1,234.50\""),
            CLEAN.replace("-7.25", "(7.25)"),
            CLEAN.replace("-7.25", "\u22127.25"),
            CLEAN.replace("2026-03-04", "3/4/2026").replace("2026-11-25", "11/25/2026"),
            CLEAN.replace("2026-03-04", "04/03/26").replace("2026-11-25", "25/11/26"),
            CLEAN.replace("2026-03-04", "4-Mar-26").replace("2026-11-25", "\"November 25, 2026\""),
            CLEAN.replace("2026-03-04", "2026/3/4"),
            GERMAN,
            "sep=;\r\n" + GERMAN,
            GERMAN.replace("1.234", "1\u00A0234"),
            "Umsatz;;;;\r\n" + GERMAN + ";;;;\r\n")) {
      assertReadsAsClean(text.getBytes(StandardCharsets.UTF_8));
    }
    for (String encoding :
        List.of(
            "UTF-16", "x-UTF-16LE-BOM", "UTF-16LE", "UTF-16BE", "X-UTF-32LE-BOM", "windows-1252")) {
      assertReadsAsClean(GERMAN.getBytes(Charset.forName(encoding)));
      assertReadsAsClean(gzip(CLEAN.getBytes(Charset.forName(encoding))));
    }
  }

  @Test
  void whatIsAmbiguousNamesItsOptionAndFailsOnlyIfRead() throws IOException {
    write("f.csv", "id;day;amount\n1;01/01/2026;5\n2;03/04/2026;1.234\n");
    assertThat(rows("SELECT id FROM (SELECT * FROM '@f.csv')")).containsExactly("1", "2");
    assertThat(error("SELECT day FROM '@f.csv'"))
        .contains("line 3, column \"day\": '03/04/2026' is ambiguous", "DATEFORMAT");
    assertThat(error("SELECT amount FROM '@f.csv'"))
        .contains("line 3, column \"amount\": '1.234' is ambiguous", "DECIMAL_SEPARATOR");
    assertThat(
            rows(
                "SELECT * FROM read_csv('@f.csv', dateformat = '%m/%d/%Y', decimal_separator = ',') WHERE id = 2"))
        .containsExactly("2|2026-03-04|1234");
    assertThat(error("CREATE TABLE t (id INT, day DATE, amount DOUBLE); COPY t FROM '@f.csv'"))
        .contains("'03/04/2026' is ambiguous");
    assertThat(
            rows(
                "COPY t FROM '@f.csv' (DATEFORMAT 'DMY', DECIMAL_SEPARATOR '.'); SELECT * FROM t WHERE id = 2"))
        .containsExactly("2|2026-04-03|1.234");
    write("g.csv", "a;b;c;d\n03/04/2026;13/04/2026;1.234;2,5\n");
    assertThat(rows("SELECT * FROM '@g.csv'")).containsExactly("2026-04-03|2026-04-13|1234|2.5");
  }

  @Test
  void typesComeFromTheWholeFile() throws IOException {
    write(
        "f.csv",
        "a,b,c,d,e,f\n"
            + "1,1,1,2026-01-02,01/02/2026,1\n".repeat(140_000)
            + "1.5,x,007,2026-01-02 03:04:05,01/13/2026,1e3\n");
    assertThat(columns("SELECT * FROM '@f.csv'"))
        .isEqualTo("a DECIMAL(18,1), b VARCHAR, c VARCHAR, d TIMESTAMP, e DATE, f DOUBLE");
    assertThat(rows("SELECT count(*), sum(a), min(c), min(e) FROM '@f.csv'"))
        .containsExactly("140001|140001.5|007|2026-01-02");
    assertThat(rows("SELECT count(*) FROM '@f.csv'")).containsExactly("140001");
    write(
        "g.csv",
        """
        ip,version,phone,big,huge,measured,nan,flag,none,at
        192.168.100.200,1.2.10,+4930123456,9223372036854775807,9223372036854775808,0.30000000000000004,NaN,TRUE,,2026-01-02T03:04:05.5+02:00
        """);
    assertThat(columns("SELECT * FROM '@g.csv'"))
        .isEqualTo(
            "ip VARCHAR, version VARCHAR, phone VARCHAR, big BIGINT, huge DECIMAL(38,0), measured DOUBLE, nan VARCHAR, flag BOOLEAN, none VARCHAR, at TIMESTAMP");
    assertThat(rows("SELECT huge, measured, \"at\" FROM '@g.csv'"))
        .containsExactly("9223372036854775808|0.30000000000000004|2026-01-02T01:04:05.500");
  }

  @Test
  void theFirstBadRowIsReportedAndTheTableStaysAsItWas() throws IOException {
    values(
        "CREATE TABLE t (a SMALLINT NOT NULL, b VARCHAR, c DATE); INSERT INTO t VALUES (7, 'kept', NULL)");
    String good = "1,\"two\nlines\",2026-01-02\n".repeat(70_000);
    Map<String, String> problems =
        Map.of(
            "1,x,2026-02-30", ", column \"c\": '2026-02-30' is not a valid DATE",
            "40000,x,", ", column \"a\": '40000' is out of range for SMALLINT",
            "1.5,x,", ", column \"a\": '1.5' is not a valid SMALLINT",
            "\u001B[2J,x,", ", column \"a\": '\\x1B[2J' is not a valid SMALLINT",
            ",x,", ", column \"a\": the value is missing",
            "1,x", ": expected 3 fields separated by ',', but found 2 in '1,x'",
            "1,\"x\"y,", ": field 2 goes on after the quote");
    for (Map.Entry<String, String> problem : problems.entrySet()) {
      write("f.csv", good + problem.getKey() + "\nbad,x,\n" + good + "bad");
      assertThat(error("COPY t FROM '@f.csv'"))
          .startsWith("file 'f.csv', line 140001" + problem.getValue());
    }
    write("f.csv", "1,x,\n2,\"open,\n3,y,\n");
    assertThat(error("COPY t FROM '@f.csv'")).contains("line 2: a quote is never closed");
    write("f.csv", "one,two,three\n1,x,\n");
    assertThat(error("COPY t FROM '@f.csv'"))
        .contains("line 1, column \"a\"", "add the option HEADER");
    assertThat(rows("SELECT * FROM t")).containsExactly("7|kept|NULL");
  }

  @Test
  void dbgenFilesLoadWithOrWithoutTheLastBarAndKeepTheirSpaces() throws IOException {
    write("a.tbl", "1| x, y |17|\n2|5\" pipe|0.1|\n");
    write("b.tbl", "3| z|1.005\n4||\n");
    assertThat(
            rows(
                "CREATE TABLE t (k INT, c VARCHAR, m DECIMAL(15,2)); COPY t FROM '@*.tbl' (DELIMITER '|', HEADER false); SELECT * FROM t"))
        .containsExactly("1| x, y |17.00", "2|5\" pipe|0.10", "3| z|1.01", "4|NULL|NULL");
    assertThat(columns("SELECT * FROM '@a.tbl'"))
        .isEqualTo("column0 BIGINT, column1 VARCHAR, column2 DECIMAL(18,1)");
  }

  @Test
  void aRowWithAnExtraDelimiterIsAnErrorWhereverItIs() throws IOException {
    values("CREATE TABLE t (name VARCHAR, city VARCHAR, note VARCHAR)");
    for (int above : List.of(0, 1, 500, 70_000)) {
      write(
          "f.csv",
          "name,city,note\n" + "Ann,Oslo,x\n".repeat(above) + "Smith, Bob,Rome,\nCy,Bern,\n");
      for (String sql :
          List.of(
              "SELECT * FROM '@f.csv' LIMIT 1",
              "SELECT * FROM read_csv('@f.csv', all_varchar = true)",
              "COPY t FROM '@f.csv'")) {
        assertThat(error(sql))
            .startsWith("file 'f.csv', line " + (above + 2) + ": expected 3 fields")
            .contains("needs quotes");
      }
    }
  }

  @Test
  void aSpareDelimiterMustEndEveryRowOrNone() throws IOException {
    write("f.csv", "a,b\n1,x,\n2,,\nthe,end\nfor,now\n");
    assertThat(rows("SELECT * FROM read_csv('@f.csv', skip_footer = 2)"))
        .containsExactly("1|x", "2|NULL");
    write("f.csv", "a,b,\n1,x\n2,\n");
    assertThat(rows("SELECT * FROM '@f.csv'")).containsExactly("1|x", "2|NULL");
    // The last row lacks its second value, so its third would be taken for that.
    write("f.tbl", "1|x|y|\n".repeat(1000) + "2|y|\n");
    assertThat(error("SELECT * FROM '@f.tbl'"))
        .contains("line 1001: expected 3 fields separated by '|' and an empty one after them");
  }

  @Test
  void wildcardsPassOverHiddenFilesAndFolders() throws IOException {
    Map<String, Integer> files =
        Map.of(
            "d/a.csv",
            1,
            "d/e/b.csv",
            2,
            "d/.c.csv",
            4,
            "d/.saved/a.csv",
            8,
            "d/e/.saved/b.csv",
            16,
            "d/.saved/.d.csv",
            32,
            "d/.saved/e/b.csv",
            64,
            "d/.store",
            128);
    for (Map.Entry<String, Integer> file : files.entrySet()) {
      Files.createDirectories(folder.resolve(file.getKey()).getParent());
      write(file.getKey(), "n\n" + file.getValue() + "\n");
    }
    Map.of(
            "d/**/*.csv",
            3,
            "d/**",
            3,
            "d/*/*.csv",
            2,
            "d/*.*",
            1,
            "d/?*.csv",
            1,
            "d/.*.csv",
            4,
            "d/.saved/**/*.csv",
            72,
            "d/**/.saved/*.csv",
            24,
            "d/.*/*.csv",
            8,
            "d/{.saved,e}/*.csv",
            10)
        .forEach((glob, sum) ->
            assertThat(rows("SELECT sum(n) FROM '@" + glob + "'"))
                .as(glob)
                .containsExactly("" + sum));
  }

  @Test
  void noRowIsTakenForATitleOrAHeaderWithoutEvidence() throws IOException {
    write("f.csv", "1,,,\n2,b,c,d\n");
    assertThat(rows("SELECT count(*) FROM '@f.csv'")).containsExactly("2");
    write("f.csv", "a,b\n1,2,3\n4,5,6\n");
    assertThat(error("SELECT * FROM '@f.csv'")).contains("line 2: expected 2 fields");
    write("f.csv", "name\nSmith; John\nDoe; Jane\nRoe; Ann\n");
    assertThat(rows("SELECT name FROM '@f.csv'"))
        .containsExactly("Smith; John", "Doe; Jane", "Roe; Ann");
    write("f.csv", ",x,X,x\n0,1,2,3\n");
    assertThat(columns("SELECT * FROM '@f.csv'"))
        .isEqualTo("column0 BIGINT, x BIGINT, X_1 BIGINT, x_2 BIGINT");
  }

  @Test
  void optionsSettleWhatCannotBeSeen() throws IOException {
    write("f.txt", "x:y:z\n'a\\'b':NA:\n");
    assertThat(
            rows(
                "SELECT * FROM read_csv('@f.txt', delim = ':', quote = '''', escape = '\\', nullstr = 'NA', skip = 1, header = false)"))
        .containsExactly("a'b|NULL|");
    assertThat(error("SELECT * FROM read_csv('@f.txt', delimter = ':')"))
        .contains("did you mean \"delimiter\"");
    assertThat(error("SELECT * FROM read_csv('@f.txt', delimiter = '::')"))
        .contains("one ASCII character");
    Files.write(folder.resolve("f.csv"), "n\nЖук\n".getBytes(Charset.forName("KOI8-R")));
    assertThat(rows("SELECT * FROM read_csv('@f.csv', encoding = 'koi8-r')"))
        .containsExactly("Жук");
    assertThat(error("SELECT * FROM read_csv('@f.csv', encoding = 'utf-8')"))
        .contains("line 2: this line is not valid UTF-8");
  }

  @Test
  void globsMatchColumnsByName() throws IOException {
    Files.createDirectories(folder.resolve("d [1]/deep"));
    write("d [1]/1.csv", "a,b\n1,x\n");
    write("d [1]/deep/2.csv", "B;A\ny;2.5\n");
    write("empty.csv", "");
    assertThat(rows("SELECT * FROM '@**/*.csv'")).containsExactly("1.0|x", "2.5|y");
    assertThat(rows("SELECT * FROM '@d [1]/1.csv'")).containsExactly("1|x");
    write("other.csv", "a,c\n1,x\n");
    assertThat(error("SELECT * FROM '@**/*.csv'"))
        .contains("file 'other.csv' has 2 columns (a, c)");
    assertThat(error("SELECT * FROM '@*.tsv'")).contains("no file matches");
    assertThat(error("SELECT * FROM '@none.csv'"))
        .isEqualTo("cannot read 'none.csv': no such file or folder");
    assertThat(error("SELECT * FROM '@empty.csv'")).contains("is empty");
  }

  @Test
  void damagedFilesAreErrors() throws IOException {
    byte[] packed = gzip(CLEAN.repeat(50).getBytes(StandardCharsets.UTF_8));
    Files.write(folder.resolve("f.csv.gz"), Arrays.copyOf(packed, packed.length - 12));
    assertThat(error("SELECT * FROM '@f.csv.gz'")).contains("truncated or corrupt");
    byte[] mixed = CLEAN.getBytes(StandardCharsets.UTF_8);
    mixed[mixed.length - 3] = (byte) 0xE9;
    Files.write(folder.resolve("f.csv"), mixed);
    assertThat(error("SELECT * FROM '@f.csv'"))
        .contains("line 3: this line is not valid UTF-8, though others are");
    for (String utf8 : List.of("Zoë\n", "Łukasz\n", "東京\n")) {
      Files.writeString(folder.resolve("g.csv"), "n\nZo\u00EB\n", StandardCharsets.ISO_8859_1);
      Files.writeString(folder.resolve("g.csv"), utf8, StandardOpenOption.APPEND);
      assertThat(error("SELECT * FROM '@g.csv'"))
          .contains("line 2: this line is not valid UTF-8, though others are");
    }
  }

  @Test
  void windows1252MayLookLikeUtf8ByChance() throws IOException {
    for (String names :
        List.of("NESTLÉ®\nZoë\nRené", "Conceição\n“IRMÃ”", "Zoë\nRené\nJoão\nNESTLÉ®\nJOSÉ’S")) {
      Files.writeString(folder.resolve("f.csv"), "n\n" + names, Charset.forName("windows-1252"));
      assertThat(rows("SELECT * FROM '@f.csv'")).containsExactly(names.split("\n"));
    }
  }
}
