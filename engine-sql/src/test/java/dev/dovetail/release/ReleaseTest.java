package dev.dovetail.release;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;

import dev.dovetail.sql.api.Database;
import dev.dovetail.sql.api.Session;
import dev.dovetail.sql.script.TestFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Whatever a release offered must still be there; more may be added. The record was made by {@link
 * RecordRelease} from the release itself, so a failure is fixed in the product, never in the
 * record.
 */
class ReleaseTest {
  private static final Path RECORD =
      TestFiles.root().resolve("engine-sql/src/test/resources/release/0.1.0");

  @Test
  void publicSignaturesRemain() throws IOException {
    assertNothingIsMissing("java.txt", JavaSurface.list());
  }

  @Test
  void functionsTypesAndSettingsRemain() throws Exception {
    assertNothingIsMissing("sql.txt", SqlSurface.list());
  }

  @Test
  void commandsOptionsAndOutputFieldsRemain(@TempDir Path cache) throws Exception {
    assertNothingIsMissing("commands.txt", CommandSurface.list(cache));
  }

  @Test
  void functionsTakeAndGiveTheSameTypes() throws IOException {
    try (Database database = Database.open()) {
      Session session = database.connect();
      assertNothingIsMissing(
          "calls.txt",
          recorded("calls.txt").stream()
              .map(line -> FunctionCalls.describe(session, line.split(FunctionCalls.ARROW)[0]))
              .collect(Collectors.toSet()));
    }
  }

  @Test
  void statementsAndFileOptionsAreStillAccepted(@TempDir Path scratch) {
    assertThatCode(() -> RecordRelease.runStatements(RECORD, scratch)).doesNotThrowAnyException();
  }

  @Test
  void settingsTakeTheSameValues() throws IOException {
    try (Database database = Database.open()) {
      for (String sql : recorded("settings.txt")) {
        try (Session session = database.connect()) {
          assertThatCode(() -> session.execute(sql).toList()).as(sql).doesNotThrowAnyException();
        }
      }
    }
  }

  @Test
  void writtenFilesGiveTheSameColumnsAndRows() throws IOException {
    assertThat(RecordRelease.readFiles(RECORD)).containsExactlyElementsOf(recorded("files.txt"));
  }

  /** Each file is named after the table that it was written from. */
  @Test
  void writtenFilesLoadAsTheTablesTheyCameFrom() throws IOException {
    assertThat(RecordRelease.files(RECORD)).isNotEmpty();
    try (Database database = Database.open()) {
      Session session = database.connect();
      session.execute(RecordRelease.script(RECORD, "tables.sql")).close();
      for (Path file : RecordRelease.files(RECORD)) {
        String table = file.getFileName().toString().replaceAll("\\..*", "");
        session.execute("CREATE TABLE loaded AS SELECT * FROM " + table + " LIMIT 0").close();
        session.execute("COPY loaded FROM '" + file + "'").close();
        assertThat(session.execute("SELECT * FROM loaded").toList())
            .as(file.toString())
            .isEqualTo(session.execute("SELECT * FROM " + table).toList());
        session.execute("DROP TABLE loaded").close();
      }
    }
  }

  private static void assertNothingIsMissing(String listing, Set<String> present)
      throws IOException {
    assertThat(recorded(listing).stream().filter(line -> !present.contains(line)))
        .as("released, but now missing")
        .isEmpty();
  }

  private static List<String> recorded(String listing) throws IOException {
    List<String> lines = Files.readAllLines(RECORD.resolve(listing));
    assertThat(lines).as(listing).isNotEmpty();
    return lines;
  }
}
