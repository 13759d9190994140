package dev.dovetail.sql.parse;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.dovetail.core.error.SqlException;
import java.util.List;
import org.junit.jupiter.api.Test;

class ScriptSplitterTest {
  private static List<String> split(String script) {
    return ScriptSplitter.split(script).stream().map(StatementText::text).toList();
  }

  @Test
  void splitsOnlyAtBareSemicolons() {
    assertThat(split("SELECT ';', \";\" -- ;\n, /* ; /* ; */ ; */ 1;; \n SELECT 'it''s;' -- end"))
        .containsExactly("SELECT ';', \";\" -- ;\n, /* ; /* ; */ ; */ 1", "SELECT 'it''s;'");
  }

  @Test
  void findsNothingInCommentsAndSpace() {
    assertThat(split("\uFEFF ; -- a\n /* b */")).isEmpty();
  }

  @Test
  void leavesMalformedTextToTheParser() {
    assertThat(split("SELECT 1; SELECT 'a; b")).containsExactly("SELECT 1", "SELECT 'a; b");
  }

  @Test
  void aShellReadsOnUntilASemicolon() {
    assertThat(List.of("SELECT 1;", "SELECT 1; -- done", "")).allMatch(ScriptSplitter::isComplete);
    assertThat(List.of("SELECT 1", "SELECT ';", "SELECT 1; /* ;", "SELECT 1; SELECT"))
        .noneMatch(ScriptSplitter::isComplete);
  }

  @Test
  void errorsPointIntoTheWholeScript() {
    StatementText second =
        ScriptSplitter.split("SELECT 1;\r\nSELECT 2,\r\n   3 + ) FROM t").getLast();
    assertThatThrownBy(() -> SqlParser.parse(second))
        .isInstanceOfSatisfying(
            SqlException.class,
            error ->
                assertThat(error.position())
                    .isEqualTo(new SqlException.Position(3, 8, "   3 + ) FROM t")));
  }
}
