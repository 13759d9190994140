package dev.dovetail.tools.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.dovetail.core.error.Cancellation;
import dev.dovetail.sql.parse.StatementText;
import dev.dovetail.tools.shell.Shell;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.function.BooleanSupplier;
import org.jline.terminal.Size;
import org.jline.terminal.impl.LineDisciplineTerminal;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Types into an emulated xterm, which turns keys into signals and echoes as a real one does. */
@Timeout(120)
class ShellTest {
  private static final String CTRL_C = "\003";
  private static final String CTRL_D = "\004";
  private static final String UP = "\033OA";
  private static final String LEFT = "\033OD";

  /** JLine turns on bracketed paste each time that it starts to read an entry. */
  private static final String READY = "\033[?2004h";

  private final ByteArrayOutputStream screen = new ByteArrayOutputStream();
  private final StringWriter printed = new StringWriter();
  @TempDir Path folder;
  private Workbench workbench;
  private LineDisciplineTerminal terminal;
  private Thread shell;

  @BeforeEach
  void open() throws IOException {
    workbench =
        Workbench.open(
            new Console(
                InputStream.nullInputStream(),
                printed,
                new PrintWriter(printed, true),
                true,
                80,
                true),
            new CommonOptions());
    workbench.runScript(
        """
        CREATE TABLE pet (id INTEGER PRIMARY KEY, nickname VARCHAR NOT NULL, "birth day" DATE);
        INSERT INTO pet VALUES (1, 'Rex', NULL), (2, 'Tom', DATE '2020-01-02');
        CREATE VIEW owner AS SELECT 7 AS nice;
        CREATE TABLE digit AS SELECT * FROM (VALUES (0), (1), (2), (3), (4), (5), (6), (7), (8), (9)) d(x);
        CREATE TABLE thousand AS SELECT a.x * 100 + b.x * 10 + c.x AS x FROM digit a, digit b, digit c\
        """);
    start();
  }

  @AfterEach
  void close() throws Exception {
    leave();
    workbench.close();
  }

  @Test
  void ctrlCIsNoticedBeforeTheParserReachesAMistake() {
    Cancellation pressed = new Cancellation();
    pressed.cancel("cancelled");
    assertThatThrownBy(() -> workbench.run(StatementText.of("SELECT 1 +"), pressed))
        .hasMessage("cancelled");
  }

  @Test
  void aStatementRunsAtItsSemicolon() {
    enter(".mode csv\r");
    assertThat(enter("SELECT 'a;\r.help\r\\!' AS s,\r1 != 2 AS b\r;\r"))
        .isEqualTo("s,b\na;\\n.help\\n\\!,true\n");
    assertThat(enter("INSERT INTO digit VALUES (10), (11); DROP VIEW owner;\r"))
        .isEqualTo("INSERT: 2 rows\nDROP VIEW\n");
  }

  @Test
  void historyOutlivesTheShell() throws Exception {
    enter("SELECT 6\r* 7 AS answer;\r");
    leave();
    start();
    assertThat(enter(UP + "\r")).contains("answer", "42");
  }

  @Test
  void tabCompletesWhatMayStandThere() throws IOException {
    enter(".mo\tcs\t\r");
    assertThat(enter("sele\tnickn\t FROM pe\t ORDE\tBY 1;\r")).isEqualTo("nickname\nRex\nTom\n");
    String rest = " FROM pet p, owner AS o LIMIT 1;";
    assertThat(enter("SELECT o.ni" + rest + LEFT.repeat(rest.length()) + "\t\r"))
        .isEqualTo("nice\n7\n");
    assertThat(enter("SELECT id FROM pet WHERE \"bir\t IS NULL;\r")).isEqualTo("id\n1\n");
    assertThat(enter("SHOW join_or\t;\r")).isEqualTo("join_order\nauto\n");
    Files.writeString(folder.resolve("my sales.csv"), "n\n5\n");
    assertThat(enter("SELECT n FROM '" + folder + "/my s\t';\r")).isEqualTo("n\n5\n");
  }

  @Test
  void keywordsAndStringsAreColoured() {
    org.junit.jupiter.api.Assumptions.assumeTrue(System.getenv("NO_COLOR") == null);
    enter("\033[200~SELECT 'from' AS x;\033[201~\r");
    assertThat(screen.toString(StandardCharsets.UTF_8))
        .containsPattern("\033\\[(34;1|1;34)mSELECT")
        .contains("\033[32m'from'");
  }

  @Test
  void tablesAndSchemaDescribeTheDatabase() {
    assertThat(enter(".tables\r"))
        .containsPattern("owner +│ view")
        .containsPattern("thousand │ table +│ +1000");
    assertThat(enter(".schema P*\r"))
        .isEqualTo(
            """
            CREATE TABLE pet (
              id INTEGER NOT NULL,
              nickname VARCHAR NOT NULL,
              "birth day" DATE,
              PRIMARY KEY (id)
            );
            """);
    assertThat(enter(".schema owner\r")).isEqualTo("CREATE VIEW owner AS SELECT 7 AS nice;\n");
    assertThat(enter("help\r")).contains(".tables", ".schema", ".timer", ".mode", ".read");
  }

  @Test
  void aTableFollowsTheWindowAndCountsWhatItLeavesOut() {
    terminal.setSize(Size.of(30, 24));
    assertThat(enter("SELECT repeat('語', 40) AS s;\r").lines())
        .allMatch(line -> TerminalText.width(line) <= 30)
        .anyMatch(line -> line.contains("…"));
    assertThat(enter("SELECT x FROM thousand;\r"))
        .hasLineCount(106)
        .contains("1,000 rows; the first 100 are shown");
    enter(".maxrows all\r");
    enter(".timer on\r");
    assertThat(enter("SELECT x FROM thousand;\r")).hasLineCount(1007).contains("Time: ");
  }

  @Test
  void readRunsAFileUntilItFails() throws IOException {
    Path script =
        Files.writeString(
            folder.resolve("a script.sql"),
            ".mode csv\r\nSELECT 1 AS a;\n.timer off\nSELECT nope;\nDROP TABLE pet;");
    assertThat(enter(".read " + script + "\r"))
        .startsWith("a\n1\nError: ")
        .containsIgnoringCase("line 4")
        .doesNotContain("DROP");
    Files.writeString(script, ".read '" + script + "'");
    assertThat(enter(".read " + script + "\r")).contains("read itself?");
  }

  @Test
  void saveAndOpenKeepTheTables(@TempDir Path folder) {
    Path kept = folder.resolve("Ann's pets");
    assertThat(enter(".save " + kept + "\r")).startsWith("EXPORT: ");
    assertThat(enter(".open " + kept + "\r")).contains("already exists");
    enter("DROP TABLE pet, digit, thousand; DROP VIEW owner;\r");
    assertThat(enter(".open " + kept + "\r")).startsWith("IMPORT: ");
    assertThat(enter("SELECT * FROM pet;\r")).contains("Rex", "2 rows");
  }

  @Test
  void mistakesAreExplainedAndTheShellGoesOn() {
    assertThat(enter(".tabels\r")).contains("Error: ", "\".tables\"");
    assertThat(enter(".mode xml\r")).contains("table|csv|json|markdown");
    assertThat(enter(".maxrows 0\r")).contains("expected .maxrows");
    assertThat(enter(".read missing.sql\r")).contains("there is no such file");
    assertThat(enter(".schema pets\r")).contains("no table or view matches", "\"pet\"");
    assertThat(enter("SELECT 1 / 0;\r")).contains("division by zero");
  }

  @Test
  void longWorkShowsProgressAndCtrlCKeepsTheData() {
    type(
        "DELETE FROM pet WHERE id < (SELECT sum(a.x * b.x % (c.x + d.x + 1)) FROM thousand a, thousand b, thousand c, thousand d); DROP TABLE pet;\r");
    await(() -> printed.toString().contains("rows handled"));
    assertThat(enter(CTRL_C)).endsWith("Cancelled.\n");
    assertThat(enter("DROP TABLE pet" + CTRL_C)).doesNotContain("DROP");
    assertThat(enter("SELECT * FROM pet;\r")).contains("Rex", "NULL", "2 rows");
  }

  private void start() throws IOException {
    screen.reset();
    terminal = new LineDisciplineTerminal("test", "xterm", screen, StandardCharsets.UTF_8);
    terminal.setSize(Size.of(80, 24));
    shell =
        Thread.ofPlatform()
            .daemon()
            .start(new Shell(new ShellHost(workbench), terminal, folder.resolve("history"))::run);
    await(() -> prompts() == 1);
  }

  private void leave() throws Exception {
    type(CTRL_D);
    assertThat(shell.join(Duration.ofSeconds(30))).isTrue();
    terminal.close();
  }

  /** Types the keys, and returns what is printed before the next prompt, but for progress. */
  private String enter(String keys) {
    int before = prompts();
    printed.getBuffer().setLength(0);
    type(keys);
    await(() -> prompts() > before);
    return printed.toString().replaceAll("\r\033\\[K(Running[^\r]*)?", "");
  }

  private void type(String keys) {
    try {
      terminal.processInputBytes(keys.getBytes(StandardCharsets.UTF_8));
    } catch (IOException e) {
      throw new AssertionError(e);
    }
  }

  private int prompts() {
    return screen
            .toString(StandardCharsets.UTF_8)
            .split(java.util.regex.Pattern.quote(READY), -1)
            .length
        - 1;
  }

  private void await(BooleanSupplier condition) {
    for (int tries = 0; !condition.getAsBoolean(); tries++) {
      assertThat(tries)
          .as("waiting, with this on the screen: %s%s", screen, printed)
          .isLessThan(3000);
      java.util.concurrent.locks.LockSupport.parkNanos(10_000_000);
    }
  }
}
