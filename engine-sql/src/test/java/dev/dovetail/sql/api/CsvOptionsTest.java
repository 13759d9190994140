package dev.dovetail.sql.api;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import org.junit.jupiter.api.Test;

class CsvOptionsTest extends FileFixture {
  private static final String DIRTY =
      "id,n,s\n1,5,a\n2,6\n3,\"7\"x,\"b\nb\"\nid,n,s\n4,,d\n5,9,e,f\n";

  private List<String> warnings(String sql) {
    try (Result result = start(sql)) {
      return result.warnings().stream().map(text -> text.replace(folder + "/", "")).toList();
    }
  }

  @Test
  void namesAndTypesOverrideTheFile() throws IOException {
    write("f.csv", "zip,x,day\n01234,1.005,20260304\n,2,\n");
    String byName =
        "SELECT * FROM read_csv('@f.csv', names = ['code'], types = {'CODE': 'int', x: NUMERIC(5, 2), 'day': 'DATE'})";
    assertThat(columns(byName)).isEqualTo("code INTEGER, x DECIMAL(5,2), day DATE");
    assertThat(rows(byName)).containsExactly("1234|1.01|2026-03-04", "NULL|2.00|NULL");
    assertThat(
            columns(
                "SELECT * FROM read_csv('@f.csv', types = ['TEXT', 'DOUBLE'], all_varchar = true)"))
        .isEqualTo("zip VARCHAR, x DOUBLE, day VARCHAR");
    assertThat(error("SELECT * FROM read_csv('@f.csv', types = {x: INT})"))
        .contains("line 2, column \"x\": '1.005' is not a valid INTEGER");
    assertThat(error("SELECT * FROM read_csv('@f.csv', types = {y: INT})"))
        .contains("names 'y', but the columns are zip, x, day");
    assertThat(error("SELECT * FROM read_csv('@f.csv', types = ['INTT'])")).contains("INTT");
    assertThat(error("SELECT * FROM read_csv('@f.csv', names = [a, b, c, d])"))
        .contains("lists 4 columns, but the file has 3");
  }

  @Test
  void commentsMayStandAnywhereButInsideQuotes() throws IOException {
    write("f.csv", "# one,\"open\r\n".repeat(500) + "a;b\r\n1;\"x\n#y\"\r\n#;\"\r\n2;#z\r\n# end");
    assertThat(rows("SELECT a, b FROM read_csv('@f.csv', comment = '#')"))
        .containsExactly("1|x\n#y", "2|#z");
    write("f.csv", "a,b\n1,2\n# note\n3,4\n");
    assertThat(error("SELECT * FROM '@f.csv'")).contains("line 3", "add the option COMMENT '#'");
    write("f.csv", "# exported by a logger\n# device 7\na;b\n1;3\n6;7\n");
    assertThat(rows("SELECT a, b FROM '@f.csv'")).containsExactly("1|3", "6|7");
  }

  @Test
  void ignoreErrorsDropsTheSameRowsWhicheverColumnsAreRead() throws IOException {
    write("f.csv", DIRTY + "6,1,g\n".repeat(100_000) + "7,x,h\n");
    String file = " FROM read_csv('@f.csv', ignore_errors = true, types = {n: INT})";
    assertThat(rows("SELECT count(*)" + file)).containsExactly("100002");
    assertThat(rows("SELECT sum(id), sum(n), max(s)" + file)).containsExactly("600005|100005|g");
    assertThat(warnings("SELECT s" + file))
        .singleElement()
        .asString()
        .startsWith(
            "IGNORE_ERRORS dropped 5 rows; the first is in file 'f.csv', line 3: expected 3 fields");
    write("f.csv", "a,b\n1,2\n");
    assertThat(warnings("SELECT * FROM read_csv('@f.csv', ignore_errors = true)")).isEmpty();
  }

  @Test
  void copyReportsWhatItDropsThroughJdbc() throws IOException, SQLException {
    write("f.csv", DIRTY);
    try (Connection connection = DriverManager.getConnection("jdbc:dovetail:");
        Statement statement = connection.createStatement()) {
      statement.execute("CREATE TABLE t (id INT, n INT NOT NULL, s TEXT)");
      assertThat(statement.executeUpdate(expand("COPY t FROM '@f.csv' (IGNORE_ERRORS)")))
          .isEqualTo(1);
      assertThat(statement.getWarnings().getMessage()).contains("dropped 5 rows");
      statement.execute("SELECT 1");
      assertThat((Object) statement.getWarnings()).isNull();
    }
  }

  @Test
  void aRememberedFirstPassHoldsOnlyForTheSameFileAndOptions()
      throws IOException, InterruptedException {
    Path file = Files.writeString(folder.resolve("f.csv"), "n\n" + "10\n".repeat(400_000));
    // A file is remembered only once it has been left alone for two seconds.
    Thread.sleep(2100);
    for (int run = 0; run < 2; run++) {
      assertThat(rows("SELECT count(*), sum(n) FROM '@f.csv'")).containsExactly("400000|4000000");
      assertThat(columns("SELECT n FROM read_csv('@f.csv', types = [DOUBLE])"))
          .isEqualTo("n DOUBLE");
    }
    assertThat(error("SELECT n FROM read_csv('@f.csv', typo = 1)")).contains("no option");
    FileTime modified = Files.getLastModifiedTime(file);
    Files.setLastModifiedTime(Files.writeString(file, "n\n" + "x\n".repeat(600_000)), modified);
    assertThat(rows("SELECT count(*), max(n) FROM '@f.csv'")).containsExactly("600000|x");
  }

  @Test
  void anAmbiguousValueIsNoBadRow() throws IOException {
    write("f.csv", "a,d\n1,03/04/2026\n");
    assertThat(error("SELECT a FROM read_csv('@f.csv', ignore_errors = true, types = {d: DATE})"))
        .contains("DATEFORMAT");
  }
}
