package dev.dovetail.tools.shell;

import dev.dovetail.sql.parse.ScriptSplitter;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A piece of an entry or a script file: one dot command, or the SQL between two of them. */
record Part(boolean isCommand, String text) {
  private static final Pattern COMMAND = Pattern.compile("\\s*\\.\\p{Alpha}.*");

  /** What people type by habit from other shells. */
  private static final Map<String, String> SYNONYMS =
      Map.of("help", ".help", "\\?", ".help", "exit", ".quit", "quit", ".quit", "\\q", ".quit");

  /** A line is a command only where no statement is under way, so never inside a string. */
  static List<Part> split(String script) {
    List<Part> parts = new ArrayList<>();
    StringBuilder sql = new StringBuilder();
    int lineNumber = 0;
    for (String line : script.split("(?<=\n)")) {
      lineNumber++;
      String command = asCommand(line.strip());
      if (command != null && ScriptSplitter.isComplete(sql.toString())) {
        parts.add(new Part(false, sql.toString()));
        parts.add(new Part(true, command));
        // Empty lines stand for what went before, so that errors name the script's own lines.
        sql = new StringBuilder("\n".repeat(lineNumber));
      } else {
        sql.append(line);
      }
    }
    parts.add(new Part(false, sql.toString()));
    return parts;
  }

  /** Whether Enter runs the entry, rather than start another line of it. */
  static boolean isComplete(String entry) {
    return ScriptSplitter.isComplete(split(entry).getLast().text());
  }

  /** Whether an entry that is still being typed is a dot command. */
  static boolean startsCommand(String entry) {
    return entry.stripLeading().startsWith(".") && !entry.contains("\n");
  }

  private static @Nullable String asCommand(String line) {
    String bare = line.endsWith(";") ? line.substring(0, line.length() - 1).strip() : line;
    return COMMAND.matcher(bare).matches() ? bare : SYNONYMS.get(bare.toLowerCase(Locale.ROOT));
  }
}
