package dev.dovetail.exec.format.text;

import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;

class PlainNumbersTest {
  private static long ofJson(String value, boolean whole) {
    return PlainNumbers.ofJson((value + "}").getBytes(StandardCharsets.UTF_8), 0, whole);
  }

  @Test
  void shortJsonNumbersReadAsJavaReadsThem() {
    SplittableRandom random = new SplittableRandom(1);
    for (int trial = 0; trial < 5000; trial++) {
      long digits = random.nextLong(-999_999_999_999L, 1_000_000_000_000L) >> random.nextInt(40);
      assertThat(ofJson(Long.toString(digits), true)).isEqualTo(digits);
      String decimal = BigDecimal.valueOf(digits, random.nextInt(13)).toPlainString();
      assertThat(Double.longBitsToDouble(ofJson(decimal, false)))
          .as(decimal)
          .isEqualTo(Double.parseDouble(decimal));
    }
  }

  @Test
  void otherJsonValuesAreLeftToTheGeneralPath() {
    for (String value :
        List.of(
            "1e3", "1.5E3", "\"1\"", "true", "[1]", "NaN", "-Infinity", "9223372036854775808")) {
      assertThat(ofJson(value, true)).as(value).isEqualTo(PlainNumbers.NOT_PLAIN);
      assertThat(ofJson(value, false)).as(value).isEqualTo(PlainNumbers.NOT_PLAIN);
    }
    assertThat(ofJson("1.0", true)).isEqualTo(PlainNumbers.NOT_PLAIN);
    assertThat(ofJson("0.12345678901234", false)).isEqualTo(PlainNumbers.NOT_PLAIN);
  }
}
