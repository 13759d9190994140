package dev.dovetail.sql.api;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.List;
import org.assertj.core.api.SoftAssertions;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** Each guess about a file's layout: where it must hold, where it must ask, and its near misses. */
class CsvLayoutTest extends FileFixture {
  private static final String ALL = "SELECT * FROM '@f.csv'";

  private final SoftAssertions softly = new SoftAssertions();

  @AfterEach
  void reportAll() {
    softly.assertAll();
  }

  /** The names and then the rows, with slashes between; or the error. */
  private String outcome(String text, String sql) throws IOException {
    write("f.csv", text);
    String error = error(sql);
    return error.startsWith("no error")
        ? columns(sql).replaceAll(" [A-Z]+(\\(.*?\\))?(, |$)", "|").replaceFirst("\\|$", " / ")
            + String.join(" / ", rows(sql))
        : error;
  }

  private void reads(String text, String expected) throws IOException {
    softly.assertThat(outcome(text, ALL)).as(text).isEqualTo(expected);
  }

  private void reads(String text, String options, String expected) throws IOException {
    softly
        .assertThat(outcome(text, "SELECT * FROM read_csv('@f.csv', " + options + ")"))
        .as(text)
        .isEqualTo(expected);
  }

  private void asks(String text, String... words) throws IOException {
    softly.assertThat(outcome(text, ALL)).as(text).contains(words);
  }

  private String copied(String table, String text, String options) throws IOException {
    return outcome(
        text,
        "CREATE OR REPLACE TABLE t (%s); COPY t FROM '@f.csv' %s; SELECT * FROM t"
            .formatted(table, options));
  }

  private void copies(String table, String text, String options, String expected)
      throws IOException {
    softly.assertThat(copied(table, text, options)).as(text).isEqualTo(expected);
  }

  private void copyAsks(String table, String text, String... words) throws IOException {
    softly.assertThat(copied(table, text, "")).as(text).contains(words);
  }

  @Test
  void titlesAndExportDetailsAreDropped() throws IOException {
    for (String title :
        List.of(
            "Staff list\n",
            "Staff list,,\n",
            "Staff list,,\n,,\n",
            "Staff, by city\n",
            "Staff, by city, with ages\n",
            "Staff, by city, with ages, and more\n\n",
            "\"Staff, by city\"\n",
            "Staff,2026,\n",
            "Staff list,Draft,\n\n",
            "People,,Places\n",
            "# Exported: 2026-01-01\n# Source: HR\n",
            "Report,Staff\nExported,2026-01-01\nBy,me\nPages,1\nShop,North\n",
            "Report:,Staff,\nExported:,2026-01-01,\n,,\n",
            "Exported,2026-01-01,10:00\n",
            "Acme Ltd,Staff list,March 2026\n\n")) {
      String typed = title + "name,city,age\nAnn,Paris,30\nBob,Rome,41\n";
      String text = title + "name,city,role\nAnn,Paris,cook\nBob,Rome,pilot\n";
      reads(typed, "name|city|age / Ann|Paris|30 / Bob|Rome|41");
      reads(text, "name|city|role / Ann|Paris|cook / Bob|Rome|pilot");
      copies(
          "name TEXT, city TEXT, role TEXT",
          text,
          "",
          "name|city|role / Ann|Paris|cook / Bob|Rome|pilot");
    }
    for (String title :
        List.of(
            "Sales list\n",
            "Sales list,\n",
            "Sales, 2026\n",
            "Sales, north, 2026\n",
            "Report,Sales\nExported,2026-01-01\n",
            "Report,Sales\nYear,2026\nBy,me\n\n")) {
      reads(title + "name,amount\nAnn,5\nBob,7\n", "name|amount / Ann|5 / Bob|7");
      reads(title + "name,city\nAnn,Paris\n", "name|city / Ann|Paris");
    }
    reads("Staff list\nfoo,bar\nx,y\n", "foo|bar / x|y");
    reads("Staff list,,\nfoo,bar,baz\nx,y,z\n", "foo|bar|baz / x|y|z");
    reads("Umsatz, 2026\nVon, mir\nfoo;bar\nx;1,5\ny;2,5\n", "foo|bar / x|1.5 / y|2.5");
    reads("Prices, 2026\n\nprice\n1.5\n2.5\n", "price / 1.5 / 2.5");
    reads("Price list\n\nprice\n1.5\n2.5\n", "price / 1.5 / 2.5");
    reads("Sales\n\nname,2025,2026\nAnn,1,2\n", "name|2025|2026 / Ann|1|2");
  }

  @Test
  void whatMayBeATitleOrDataIsAskedAbout() throws IOException {
    String text = "Staff,,\nfoo,bar,baz\nx,y,z\n";
    asks(text, "line 2: 'foo, bar, baz' may be the header", "SKIP 1", "SKIP 0");
    reads(text, "skip = 1", "foo|bar|baz / x|y|z");
    reads(text, "skip = 0", "Staff|column1|column2 / foo|bar|baz / x|y|z");
    asks("North,5\nSouth,7\n\nname,amount\nAnn,1\n", "line 4", "SKIP 3");
  }

  @Test
  void rowsThatOnlyResembleTitlesStay() throws IOException {
    reads("Ann,5\nBob,absent\nCy,7\n", "column0|column1 / Ann|5 / Bob|absent / Cy|7");
    reads("foo,bar\nx,absent\ny,1\n", "foo|bar / x|absent / y|1");
    reads("foo, bar\nx,absent\ny,1\n", "foo|bar / x|absent / y|1");
    reads("Source,Target\nA,absent\nB,1\n", "Source|Target / A|absent / B|1");
    reads("#foo,bar\nx,y\nz,w\n", "#foo|bar / x|y / z|w");
    reads("foo,bar\n\nx,y\nz,w\n", "foo|bar / x|y / z|w");
    reads("foo,bar\nname,type\nage,size\n", "foo|bar / name|type / age|size");
    reads("name,,\nAnn,x,y\n", "name|column1|column2 / Ann|x|y");
    reads("foo,bar,\nAnn,x,y\n", "foo|bar|column2 / Ann|x|y");
    reads(",foo\nA,x\nB,y\n", "column0|foo / A|x / B|y");
    reads("foo\nabsent\n1\n2\n", "foo / absent / 1 / 2");
    reads("Full name\nSmith; John\nDoe; Jane\n", "Full name / Smith; John / Doe; Jane");
    reads("Colours\nred;blue\ngreen;red\n", "Colours / red;blue / green;red");
  }

  @Test
  void aHeaderMayNamePeriods() throws IOException {
    reads("name,2025,2026\nAnn,10,20\n", "name|2025|2026 / Ann|10|20");
    reads("foo,2025,2026\nAnn,10,20\n", "foo|2025|2026 / Ann|10|20");
    reads("name,2025,2026\nAnn,2010,1999\n", "name|2025|2026 / Ann|2010|1999");
    reads(",2010,2015,2020\nAnn,1,2,3\n", "column0|2010|2015|2020 / Ann|1|2|3");
    reads("2025,2026\n1.5,2.5\n", "2025|2026 / 1.5|2.5");
    reads("country,2026\nPeru,5\n", "country|2026 / Peru|5");
    reads("foo,2026-01-01,2026-02-01\nAnn,1,2\n", "foo|2026-01-01|2026-02-01 / Ann|1|2");
    reads("region,1,2,3\nNorth,7,8,9\n", "region|1|2|3 / North|7|8|9");
    asks("foo,2026\nAnn,5\n", "may be a header that names years", "HEADER true or HEADER false");
    reads("foo,2026\nAnn,5\n", "header = true", "foo|2026 / Ann|5");
    copyAsks("who TEXT, a INT, b INT", "name,2025,2026\nAnn,10,20\n", "line 1", "HEADER true");

    reads(
        "Ann,2025,2026\nBob,2019,2020\n",
        "column0|column1|column2 / Ann|2025|2026 / Bob|2019|2020");
    reads("Ann,2000\nBob,1500\n", "column0|column1 / Ann|2000 / Bob|1500");
    reads("1,2,3\n4,5,6\n", "column0|column1|column2 / 1|2|3 / 4|5|6");
  }

  @Test
  void aHeaderMayHaveNumbersForNames() throws IOException {
    reads("id,10,20,50\n1,3,4,5\n", "id|10|20|50 / 1|3|4|5");
    reads("foo,0,1\n1,80,136\n", "foo|0|1 / 1|80|136");
    reads(",0\na,5\nb,7\n", "column0|0 / a|5 / b|7");
    reads(",0,1\n0,4,9\n1,3,2\n", "column0|0|1 / 0|4|9 / 1|3|2");
    reads("0,1,2\n0.5,0.2,1.5\n", "0|1|2 / 0.5|0.2|1.5");
    asks("foo,400,410,420\na,0.1,0.2,0.3\nb,0.2,0.3,0.4\n", "numbers for names");
    reads("\"1\",\"2\"\n3,4\n", "1|2 / 3|4");
    reads("foo,False,True\na,1,2\n", "foo|False|True / a|1|2");
    for (String text :
        List.of("name,5,8\na,1,2\nb,3,4\n", "foo,5,8\n1,1,2\n2,3,4\n", "0,1\n0.1,0.9\n0.2,0.8\n")) {
      asks(text, "line 1", "numbers for names", "HEADER true or HEADER false");
    }
    copyAsks("i INT, a INT, b INT", ",0,1\n0,4,9\n1,3,2\n", "looks like a header");

    reads("0,1,2\n3,4,5\n", "column0|column1|column2 / 0|1|2 / 3|4|5");
    reads("\"1\",\"2\"\n\"3\",\"4\"\n", "column0|column1 / 1|2 / 3|4");
    reads("Ann,true\nBob,false\n", "column0|column1 / Ann|true / Bob|false");
  }

  @Test
  void aSparseFirstRowIsData() throws IOException {
    reads("Ann,\nBob,5\nCy,7\n", "column0|column1 / Ann|NULL / Bob|5 / Cy|7");
    reads("foo,NA\nBob,5\n", "foo|NA / Bob|5");
    reads("name,\nBob,5\n", "name|column1 / Bob|5");
    reads(",foo\n0,x\n1,y\n", "column0|foo / 0|x / 1|y");
    copies(
        "a TEXT, b TEXT, c TEXT",
        "Ann,,\nBob,Rome,cook\nCy,Oslo,pilot\n",
        "",
        "a|b|c / Ann|NULL|NULL / Bob|Rome|cook / Cy|Oslo|pilot");
  }

  @Test
  void aFullHeaderIsNotDroppedForARowOfUsualNames() throws IOException {
    String settings = "setting,val\nuser,name\nretries,5\n";
    asks(settings, "line 2", "SKIP 1", "SKIP 0");
    reads(settings, "header = true", "setting|val / user|name / retries|5");
    asks("From,To\ncity,country\na,b\n", "line 2", "SKIP 1", "SKIP 0");
    copyAsks("word TEXT", "apple\nword\nfig\n", "line 2", "SKIP 1", "SKIP 0");
  }

  @Test
  void copyWithHeaderAndDelimiterLosesNothing() throws IOException {
    String table = "a TEXT, b TEXT";
    String commas = "(HEADER, DELIMITER ',')";
    copies(table, "From,To\ncity,country\nx,y\n", commas, "a|b / city|country / x|y");
    copies(table, "a, b\nx, y\n", commas, "a|b / x| y");
    copies(table, "Our list,\n,\na,b\nx,y\n,\n", commas, "a|b / x|y");
    for (String text : List.of(",\ncity,zip\nx,y\n", "Our list,\ncity,zip\nx,y\n")) {
      softly.assertThat(copied(table, text, commas)).contains("line 2", "SKIP 1 and HEADER false");
      copies(table, text, "(HEADER, SKIP 1)", "a|b / x|y");
      copies(table, text, "(HEADER false, SKIP 1)", "a|b / city|zip / x|y");
    }
    String crlf = "a,b\r\n,\r\nx,y\r\n";
    softly.assertThat(copied(table, crlf, commas)).contains("line 2", "SKIP_EMPTY_ROWS");
    softly
        .assertThat(copied(table, "a;b\n;\nx;y\n", "(HEADER, DELIMITER ';')"))
        .contains("line 2", "SKIP_EMPTY_ROWS");
    copies(table, crlf, "(HEADER, DELIMITER ',', SKIP_EMPTY_ROWS false)", "a|b / NULL|NULL / x|y");
    copies(table, "a,b\r\n\r\nx,y\r\n", commas, "a|b / x|y");
  }

  @Test
  void decimalCommasDoNotPartColumns() throws IOException {
    reads("Ware;Preis, netto\nTee;1,5\nMilch;2,5\n", "Ware|Preis, netto / Tee|1.5 / Milch|2.5");
    reads("Ware;Preis,EUR;Menge,kg\nTee;1,5;2,5\n", "Ware|Preis,EUR|Menge,kg / Tee|1.5|2.5");
    reads("Tee, grün;1,5\nMilch, roh;2,5\n", "column0|column1 / Tee, grün|1.5 / Milch, roh|2.5");
    reads("1,5;2,5\n3,5;4,5\n", "column0|column1 / 1.5|2.5 / 3.5|4.5");
    reads("Name, Vorname;Ort\nRoe, Ann;Bonn\n", "Name, Vorname|Ort / Roe, Ann|Bonn");
    reads("Preis\n1,5\n3\n1.234,25\n", "Preis / 1.50 / 3.00 / 1234.25");
    reads("Preise 2026\n\nPreis\n1,5\n2,5\n", "Preis / 1.5 / 2.5");
    copies("p DECIMAL(9,2)", "p\n1,5\n2,25\n", "", "p / 1.50 / 2.25");
    copies("p DECIMAL(9,2)", "1,5\n2,25\n", "", "p / 1.50 / 2.25");
    asks("price\n1,234\n2,345\n", "'1,234' is ambiguous", "DECIMAL_SEPARATOR");
    asks("a,b;c\nd,e;f\n", "splits as well at ',' as at ';'", "DELIMITER");

    reads("id,tags\n1,2;3\n4,5;6\n", "id|tags / 1|2;3 / 4|5;6");
    reads("1,a;b\n2,c;d\n", "column0|column1 / 1|a;b / 2|c;d");
    reads("x,y\n1,5\n2,25\n", "x|y / 1|5 / 2|25");
  }

  @Test
  void copyAsksAboutAHeaderWithOtherNames() throws IOException {
    String table = "who TEXT, home_town TEXT";
    for (String header :
        List.of("name,city", "Name,Wohnort", "Person,Home Town", "foo,bar", "PERS,TOWN")) {
      String text = header + "\nAnn,Paris\nBob,Rome\n";
      copyAsks(table, text, "line 1", "looks like a header", "HEADER true or HEADER false");
      copies(table, text, "(HEADER)", "who|home_town / Ann|Paris / Bob|Rome");
    }
    copyAsks(table, "Foo,Plz\nAnn,01234\nBob,99501\n", "looks like a header");
    copies(
        table, "name,city\nAnn,Rome\n", "(HEADER false)", "who|home_town / name|city / Ann|Rome");

    copies(table, "Ann,Paris\nBob,Rome\n", "", "who|home_town / Ann|Paris / Bob|Rome");
    copies(table, "Ann,Kansas City\nBob,Rome\n", "", "who|home_town / Ann|Kansas City / Bob|Rome");
    copies(table, "x,y\nz,w\nu,v\n", "", "who|home_town / x|y / z|w / u|v");
    copies("who TEXT, n INT", "\"Ann\",5\n\"Bob\",6\n", "", "who|n / Ann|5 / Bob|6");
  }

  @Test
  void codesAreNotNumbers() throws IOException {
    reads("a,b,c\n1E5,12e3,100\n12E3,7e1,2E4\n", "a|b|c / 1E5|12e3|100 / 12E3|7e1|2E4");
    reads(
        "a,b,c,d\n1e5,1E+05,1.5E3,1E2\n2,2,2,0.5\n",
        "a|b|c|d / 100000.0|100000.0|1500.0|100.0 / 2.0|2.0|2.0|0.5");
    reads("a,b\n\"1,234\",x\n999,y\n", "a|b / 1234|x / 999|y");
    reads("\"a\",\"b\"\n\"1\",\"2026-01-02\"\n", "a|b / 1|2026-01-02");
    assertThat(columns(ALL)).isEqualTo("a BIGINT, b DATE");
    copies("a DOUBLE", "a\n1E5\n", "", "a / 100000.0");
    reads("a\n987654321.98765432\n", "a / 987654321.98765432");
  }

  @Test
  void totalsAndNotesAreAskedAbout() throws IOException {
    String table = "name,city,amount\nAnn,Paris,1.25\nBob,Rome,2.50\n";
    String clean = "name|city|amount / Ann|Paris|1.25 / Bob|Rome|2.50";
    String columns = "name TEXT, city TEXT, amount DECIMAL(9,2)";
    for (String footer :
        List.of(
            "Total,,3.75\n",
            ",,\nGrand total:,all,3.75\n,,\n",
            ",Summe,3.76\n",
            ",,3.75\n",
            "TOTAL,,99\n",
            "Source: own figures,,\n")) {
      asks(table + footer, "looks like", "SKIP_FOOTER 1", "SKIP_FOOTER 0");
      reads(table + footer, "skip_footer = 1", clean);
      copies(columns, table + footer, "(SKIP_FOOTER 1)", clean);
      copyAsks(columns, table + footer, "SKIP_FOOTER 1");
    }
    asks(table + "Total,,3.75\nAverage,,1.88\n", "line 4: 'Total, 3.75'", "SKIP_FOOTER 2");
    asks("a;b\nx;1,5\ny;1.000,5\nGesamt;1.002,0\n", "a row of totals");
    asks("a,b\n" + "x,1\n".repeat(70_000) + "Total,70000\n", "line 70002", "a row of totals");
    asks(table + "(2 rows)\n", "line 4: expected 3 fields", "SKIP_FOOTER");
    reads(table + "(2 rows)\n", "skip_footer = 1", clean);
    reads(table + "Total,,3.75\n", "skip_footer = 0", clean + " / Total|NULL|3.75");
    copyAsks("id INT, n INT", "id,n\n1,5\n2,6\nTotal,11\n", "line 4", "SKIP_FOOTER 1");

    reads(table + "Total,Paris,9.00\n", clean + " / Total|Paris|9.00");
    reads(table + "Cy,Oslo,3.75\n", clean + " / Cy|Oslo|3.75");
    reads(table + ",,9.00\n", clean + " / NULL|NULL|9.00");
    reads(table + "Cy,,\n", clean + " / Cy|NULL|NULL");
    reads("firm,n\nShell,5\nBP,7\nTotal,9\n", "firm|n / Shell|5 / BP|7 / Total|9");
    reads("a,b,c\nShell,1,9\nBP,2,8\nTotal,3,7\n", "a|b|c / Shell|1|9 / BP|2|8 / Total|3|7");
    reads(table + "All About Eve,,9.00\n", clean + " / All About Eve|NULL|9.00");
    asks(table + "All cities,,3.75\n", "a row of totals");
    reads(table + "Source Code,,\n", clean + " / Source Code|NULL|NULL");
    reads("a,b\n1,1\n2,2\n3,3\n", "a|b / 1|1 / 2|2 / 3|3");
  }

  @Test
  void aRowOfUnitsIsAskedAbout() throws IOException {
    for (String units : List.of(",kg,€", "Unit,[t],(EUR)", "-,m/s,-", ",°C,%")) {
      String text = "name,a,b\n" + units + "\nAnn,1,2\n";
      asks(text, "line 2", "a row of units", "SKIP_UNITS");
      reads(text, "skip_units = true", "name|a|b / Ann|1|2");
      copyAsks("name TEXT, a INT, b INT", text, "SKIP_UNITS");
      copies("name TEXT, a INT, b INT", text, "(SKIP_UNITS)", "name|a|b / Ann|1|2");
    }
    reads("a,b\n,kg\nx,1\n", "skip_units = false", "a|b / NULL|kg / x|1");

    reads("name,size\nAnn,M\nBob,42\n", "name|size / Ann|M / Bob|42");
    reads("a,b\nn/a,-\n1,2\n", "a|b / n/a|- / 1|2");
  }

  @Test
  void serialDatesAreAskedAbout() throws IOException {
    String text = "order_date,created_at,amount\n46085,46085.5451388889,46085\n";
    String dates = "order_date|created_at|amount / 2026-03-04|2026-03-04T13:05|46085";
    String columns = "order_date DATE, created_at TIMESTAMP, amount INT";
    asks(text, "column \"order_date\": '46085' may be a date", "SERIAL_DATES");
    reads(text, "serial_dates = true", dates);
    reads("date\n46085\n", "serial_dates = false", "date / 46085");
    copyAsks(columns, text, "'46085' is not a valid DATE", "SERIAL_DATES");
    copies(columns, text, "(SERIAL_DATES)", dates);

    reads("sales_to_date,date_id\n46085,46085\n", "sales_to_date|date_id / 46085|46085");
    reads("per_day,day,date_sk\n46085,4,2451911\n", "per_day|day|date_sk / 46085|4|2451911");
  }

  @Test
  void noBreakSpacesAroundValuesAreSpaces() throws IOException {
    String text = "a,b,c\n\u00A01.5\u00A0,4\u00A0Mar\u00A02026\u00A0,\u00A0x \n";
    reads(text, "a|b|c / 1.5|2026-03-04|\u00A0x ");
    reads(text, "trim = true", "a|b|c / 1.5|2026-03-04|x");
  }

  @Test
  void emptyRowsAreToldFromRowsOfNulls() throws IOException {
    String table = "a INT, b TEXT";
    reads("a,b\n1,x\n,\n2,y\n,\n,\n", "a|b / 1|x / 2|y");
    reads("a\n1\n\n2\n\n", "a / 1 / 2");
    reads("\"a\",\"b\"\n1,x\n,\n", "a|b / 1|x");
    reads("\"a\",b\n1,x\n,\n", "a|b / 1|x / NULL|NULL");
    copies(table, "a,b\r\n1,x\r\n,\r\n2,y", "", "a|b / 1|x / 2|y");
    copies(table, "Our list,\na,b\n1,x\n,\n", "", "a|b / 1|x");
    copies(table, "a,b\n1,x\n,\n", "", "a|b / 1|x / NULL|NULL");
    copyAsks(table, "a,b\n1,x\n,\n,\n", "either empty or all NULL", "SKIP_EMPTY_ROWS");
    copies(table, "a,b\n1,x\n,\n,\n", "(SKIP_EMPTY_ROWS)", "a|b / 1|x");
  }

  @Test
  void copyTakesAListOfColumns() throws IOException {
    values("CREATE TABLE t (a INT, b TEXT, c DECIMAL(30,1), d TEXT)");
    write("f.csv", "x,1\n".repeat(70_000));
    write("g.csv", "d,c\ny,2.5\n");
    values("COPY t (b, a) FROM '@f.csv'; COPY t (c, d) FROM '@g.csv'");
    values("COPY t (d, a) TO '@h.arrow'; COPY t (b, c) FROM '@h.arrow'");
    assertThat(rows("SELECT *, count(*) FROM t GROUP BY a, b, c, d ORDER BY a, b, c"))
        .containsExactly(
            "1|x|NULL|NULL|70000",
            "NULL|y|NULL|NULL|1",
            "NULL|NULL|1.0|NULL|70000",
            "NULL|NULL|2.5|y|1");
    assertThat(error("COPY t (a, e) FROM '@f.csv'")).contains("there is no column \"e\"");
    assertThat(error("COPY t (a, a) FROM '@f.csv'")).contains("named twice");
    assertThat(error("COPY t (a, b, c) FROM '@f.csv'")).contains("expected 3 fields");
    assertThat(error("CREATE TABLE u (a INT, b TEXT, k INT NOT NULL); COPY u (b, a) FROM '@f.csv'"))
        .contains("column \"k\"", "NOT NULL");
    assertThat(rows("SELECT count(*) FROM u")).containsExactly("0");
  }
}
