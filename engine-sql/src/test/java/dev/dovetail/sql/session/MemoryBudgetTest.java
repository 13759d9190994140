package dev.dovetail.sql.session;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dovetail.core.error.ErrorCode;
import dev.dovetail.core.error.SqlException;
import org.junit.jupiter.api.Test;

class MemoryBudgetTest {
  @Test
  void onlyAnErrorOfTheLimitPointsToTheHeap() {
    MemoryBudget budget = new MemoryBudget();
    budget.choose(Long.MAX_VALUE);
    budget.apply(0);
    assertThat(budget.withHint(new SqlException(ErrorCode.OUT_OF_MEMORY, "raise memory_limit")))
        .hasMessageContaining("-Xmx");
    assertThat(budget.withHint(new SqlException(ErrorCode.OUT_OF_MEMORY, "too many rows")))
        .hasMessage("too many rows");
  }
}
