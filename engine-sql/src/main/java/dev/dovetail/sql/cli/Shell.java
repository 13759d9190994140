package dev.dovetail.sql.cli;

import dev.dovetail.core.error.SqlException;
import dev.dovetail.sql.parse.ScriptSplitter;
import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.nio.charset.StandardCharsets;
import java.util.Iterator;

/** Reads statements from a terminal until the end of input. A failed one does not end it. */
final class Shell {
  private final Workbench workbench;

  Shell(Workbench workbench) {
    this.workbench = workbench;
  }

  void run() {
    Console console = workbench.console();
    Iterator<String> lines =
        new BufferedReader(new InputStreamReader(console.in(), StandardCharsets.UTF_8))
            .lines()
            .iterator();
    String script = "";
    while (true) {
      console.err().printf(script.isEmpty() ? "dovetail> " : "      ... ");
      if (!lines.hasNext()) {
        return;
      }
      script += lines.next() + "\n";
      if (ScriptSplitter.isComplete(script)) {
        try {
          workbench.runScript(script);
        } catch (SqlException e) {
          console.note("Error: " + e.describe());
        }
        script = "";
      }
    }
  }
}
