package dev.dovetail.sql.script;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Files of SQLite's suite. None may give a wrong result; a few queries of one may be refused. */
class SqliteLogicTest {
  @ParameterizedTest(name = "{0}")
  @CsvSource({"select1, 0", "select2, 0", "select4, 0", "select5, 0", "groupby0, 0.005"})
  void passes(String name, double refusedShare, @TempDir Path scratch) throws IOException {
    assumeTrue(name.contains(System.getProperty("slt", "")));
    SqlScript script = SqlScript.read(TestFiles.shared("sqllogictest").resolve(name + ".test"));
    ScriptRun.of(script, ResultStyle.VALUES, ScriptRun.Variant.DEFAULT, scratch)
        .assertPassed(refusedShare);
  }
}
