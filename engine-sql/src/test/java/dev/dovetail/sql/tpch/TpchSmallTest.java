package dev.dovetail.sql.tpch;

import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

class TpchSmallTest {
  @TestFactory
  Stream<DynamicTest> answersOfTheGeneratorLibrary() {
    return TpchAnswers.tests(
        0.01,
        TpchSmallTest::answer,
        List.of(
            "SET threads = 1",
            "SET threads = 4",
            "SET threads = 4; SET batch_size = 7",
            "SET fast_paths = false",
            "SET join_filters = 'off'",
            "SET join_filters = 'runtime'",
            "SET join_filters = 'double_scan'",
            "SET join_order = 'greedy'"));
  }

  private static String answer(int query) throws IOException {
    try (InputStream in =
        TpchSmallTest.class.getResourceAsStream("/io/trino/tpch/queries/q" + query + ".result")) {
      return new String(in.readAllBytes(), StandardCharsets.UTF_8);
    }
  }
}
