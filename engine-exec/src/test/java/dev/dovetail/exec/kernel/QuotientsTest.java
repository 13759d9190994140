package dev.dovetail.exec.kernel;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.math.BigDecimal;
import java.math.MathContext;
import java.util.Random;
import org.junit.jupiter.api.Test;

class QuotientsTest {
  @Test
  void agreesWithADivisionToManyDigits() {
    Random random = new Random(1);
    for (int i = 0; i < 20_000; i++) {
      long top = random.nextLong() >> random.nextInt(64);
      long bottom = random.nextLong() >> random.nextInt(64) | 1;
      BigDecimal dividend = BigDecimal.valueOf(top, random.nextInt(1 + random.nextInt(39)));
      BigDecimal divisor = BigDecimal.valueOf(bottom, random.nextInt(1 + random.nextInt(39)));
      double expected = dividend.divide(divisor, new MathContext(200)).doubleValue();
      String quotient = dividend + " / " + divisor;
      assertEquals(expected, Quotients.nearest(dividend, divisor), quotient);
      assertEquals(
          expected, Quotients.nearest(top, dividend.scale(), bottom, divisor.scale()), quotient);
    }
  }

  @Test
  void aTieGoesToTheEvenDoubleAndAnythingPastItGoesUp() {
    BigDecimal tie = BigDecimal.valueOf((1L << 53) + 1);
    assertEquals(0x1p53, Quotients.nearest(tie, BigDecimal.ONE));
    assertEquals(0x1p53 + 2, Quotients.nearest(tie.add(new BigDecimal("1e-20")), BigDecimal.ONE));
  }
}
