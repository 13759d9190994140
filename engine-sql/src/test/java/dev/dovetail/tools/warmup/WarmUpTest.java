package dev.dovetail.tools.warmup;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class WarmUpTest {
  /** In the background a failure would pass unnoticed, and leave the engine cold. */
  @Test
  void theWorkloadRuns() throws InterruptedException {
    assertThat(WarmUp.run(1)).isGreaterThan(100);
  }
}
