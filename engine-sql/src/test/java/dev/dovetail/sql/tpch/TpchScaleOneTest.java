package dev.dovetail.sql.tpch;

import dev.dovetail.sql.script.TestFiles;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

class TpchScaleOneTest {
  @TestFactory
  Stream<DynamicTest> officialAnswers() {
    Path answers = TestFiles.shared("tpch-answers-sf1");
    return TpchAnswers.tests(
        1,
        query -> Files.readString(answers.resolve("q" + query + ".out")),
        List.of("SET threads = 1", "SET threads = 4", "SET threads = 4; SET batch_size = 37"));
  }
}
