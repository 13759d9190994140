package dev.dovetail.sql.datasets;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TpchParametersTest {
  /**
   * A query, a pattern whose group is a parameter, its number of values, and their range as text.
   */
  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      quoteCharacter = '"',
      textBlock =
          """
          1; INTERVAL '(\\d+)'; 61; 100; 99
          2; p_size = (\\d+); 50; 1; 9
          2; LIKE '%(\\w+)'; 5; BRASS; TIN
          2; r_name = '(.*)'; 5; AFRICA; MIDDLE EAST
          3; segment = '(.*)'; 5; AUTOMOBILE; MACHINERY
          3; DATE '(.*)'; 31; 1995-03-01; 1995-03-31
          4; DATE '(.*?)'; 58; 1993-01-01; 1997-10-01
          5; DATE '(.*?)'; 5; 1993-01-01; 1997-01-01
          5; r_name = '(.*)'; 5; AFRICA; MIDDLE EAST
          6; BETWEEN (\\S+) - 0.01 AND \\1 \\+ 0.01; 8; 0.02; 0.09
          6; l_quantity < (\\d+); 2; 24; 25
          6; DATE '(.*?)'; 5; 1993-01-01; 1997-01-01
          7; n1.n_name = '([^']*)' AND n2.n_name = '(?!\\1'); 25; ALGERIA; VIETNAM
          8; nation = '(.*?)'; 25; ALGERIA; VIETNAM
          8; p_type = '(\\w+); 6; ECONOMY; STANDARD
          9; LIKE '%(\\w+)%'; 92; almond; yellow
          10; DATE '(.*?)'; 24; 1993-02-01; 1995-01-01
          11; n_name = '(.*)'; 25; ALGERIA; VIETNAM
          11; \\* (0\\.\\d+); 1; 0.00001; 0.00001
          12; IN \\('([^']*)', '(?!\\1'); 7; AIR; TRUCK
          12; DATE '(.*?)'; 5; 1993-01-01; 1997-01-01
          13; LIKE '(.*)'; 16; %express%accounts%; %unusual%requests%
          14; DATE '(.*?)'; 60; 1993-01-01; 1997-12-01
          15; DATE '(.*?)'; 58; 1993-01-01; 1997-10-01
          16; Brand#(\\d+); 25; 11; 55
          16; NOT LIKE '(.*)%'; 30; ECONOMY ANODIZED; STANDARD POLISHED
          17; container = '(.*)'; 40; JUMBO BAG; WRAP PKG
          17; Brand#(\\d+); 25; 11; 55
          18; > (\\d+); 4; 312; 315
          19; (?s)SM PKG.*?>= (\\d+) AND l_quantity <= \\1 \\+ 10; 10; 1; 9
          19; (?s)MED PACK.*?>= (\\d+) AND l_quantity <= \\1 \\+ 10; 11; 10; 20
          19; (?s)LG PKG.*?>= (\\d+) AND l_quantity <= \\1 \\+ 10; 11; 20; 30
          19; Brand#(\\d+); 25; 11; 55
          20; LIKE '(\\w+)%'; 92; almond; yellow
          20; DATE '(.*?)'; 5; 1993-01-01; 1997-01-01
          20; n_name = '(.*)'; 25; ALGERIA; VIETNAM
          21; n_name = '(.*)'; 25; ALGERIA; VIETNAM
          22; '(\\d\\d)'; 25; 10; 34
          """)
  void eachParameterCoversItsRange(
      int query, String pattern, int values, String least, String most) {
    TreeSet<String> found = new TreeSet<>();
    for (int seed = 0; seed < 10 * values + 20; seed++) {
      List<String> matches = groups(pattern, TpchParameters.text(query, seed, 10));
      assertThat(matches).isNotEmpty();
      found.addAll(matches);
    }
    assertThat(found).hasSize(values).startsWith(least).endsWith(most);
  }

  @Test
  void listsHaveNoRepeatsAndANationKeepsItsRegion() {
    for (int seed = 0; seed < 40; seed++) {
      String sizes = groups("p_size IN \\((.*)\\)", TpchParameters.text(16, seed, 1)).getFirst();
      assertThat(sizes.split(", ")).hasSize(8).doesNotHaveDuplicates();
      List<String> codes = groups("'(\\d\\d)'", TpchParameters.text(22, seed, 1));
      assertThat(codes.subList(0, 7)).doesNotHaveDuplicates().isEqualTo(codes.subList(7, 14));
    }
    assertThat(IntStream.range(0, 200).mapToObj(seed -> TpchParameters.text(8, seed, 1)))
        .filteredOn(sql -> sql.contains("'IRAN'"))
        .isNotEmpty()
        .allMatch(sql -> sql.contains("'MIDDLE EAST'"));
  }

  private static List<String> groups(String pattern, String text) {
    return Pattern.compile(pattern).matcher(text).results().map(match -> match.group(1)).toList();
  }
}
