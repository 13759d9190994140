package dev.dovetail.tools.shell;

import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The shell's own commands, which take one line and no semicolon. */
enum DotCommand {
  TABLES("[PATTERN]", "List the tables and views; * in a pattern stands for any text"),
  SCHEMA("[PATTERN]", "Show their CREATE statements"),
  MODE("FORMAT", "Print rows as table, csv, json or markdown"),
  MAXROWS("N|all", "Show at most N rows of a table, and only count the rest"),
  TIMER("on|off", "Print each statement's time"),
  READ("FILE", "Run a file of statements and dot commands"),
  SAVE("FOLDER", "Keep all tables and views, as EXPORT DATABASE does"),
  OPEN("FOLDER", "Add those that were kept, as IMPORT DATABASE does"),
  HELP("", "Show this list"),
  QUIT("", "Leave, as Ctrl-D does. Only .save keeps the tables");

  private final String argument;
  private final String purpose;

  DotCommand(String argument, String purpose) {
    this.argument = argument;
    this.purpose = purpose;
  }

  static @Nullable DotCommand find(String word) {
    return word.equalsIgnoreCase(".exit")
        ? QUIT
        : Arrays.stream(values())
            .filter(command -> command.word().equalsIgnoreCase(word))
            .findFirst()
            .orElse(null);
  }

  static List<String> words() {
    return Arrays.stream(values()).map(DotCommand::word).toList();
  }

  String word() {
    return "." + name().toLowerCase(Locale.ROOT);
  }

  String usage() {
    return word() + " " + argument;
  }

  static String help() {
    return Arrays.stream(values())
            .map(command -> "%-19s%s\n".formatted(command.usage(), command.purpose))
            .collect(Collectors.joining())
        + """

        Tab completes, Up and Ctrl-R recall, and Ctrl-C cancels. Some things to try:
          CALL dbgen(sf = 0.1);
          EXPLAIN ANALYZE SELECT count(*) FROM orders JOIN customer ON o_custkey = c_custkey;
          SELECT * FROM 'sales.csv';
          SHOW ALL;\
        """;
  }
}
