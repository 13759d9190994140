package dev.dovetail.release;

import dev.dovetail.tools.cli.Main;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Lists the commands, their options and their output fields, by running the command line. */
final class CommandSurface {
  private static final String TABLES =
      """
      CREATE TABLE a AS SELECT * FROM (VALUES (1, 1), (2, 2), (3, NULL), (4, 4), (5, 5)) v(x, y);
      CREATE TABLE b AS SELECT a.x + 5 * c.x AS x, a.y FROM a, a c;
      SET join_filters = 'double_scan';
      """;
  private static final String QUERY =
      "SELECT a.y, count(*) FROM a LEFT JOIN (b JOIN b c ON b.x = c.x AND c.y = 2) ON a.y = b.y"
          + " GROUP BY a.y ORDER BY 2";
  private static final Pattern JSON_TOKEN =
      Pattern.compile("\"((?:[^\"\\\\]++|\\\\.)*+)\"(\\s*:)?|[{}]");

  private final Path cache;
  private final Set<String> lines = new TreeSet<>();

  private CommandSurface(Path cache) {
    this.cache = cache;
  }

  static Set<String> list(Path cache) throws IOException, InterruptedException {
    CommandSurface surface = new CommandSurface(cache);
    surface.addCommands();
    surface.addOutputFields();
    return surface.lines;
  }

  private void addCommands() throws IOException, InterruptedException {
    String help = run("", "--help");
    addOptions("dovetail", help);
    for (String command : find("(?m)^  ([a-z]+)  ", help.substring(help.indexOf("Commands:")))) {
      lines.add("command " + command);
      addOptions(command, run("", command, "--help"));
    }
    find("(?<!\\w)(\\.[a-z]+) ", run(".help\n.quit\n"))
        .forEach(word -> lines.add("dot command " + word));
  }

  /** Reads the table of options. An option that takes a value ends in "=". */
  private void addOptions(String command, String help) {
    for (String names : find("(?m)^ {2,6}((?:-\\w, )?--[\\w-]+=?)", help)) {
      for (String name : names.split(", ")) {
        lines.add("option of " + command + ": " + name);
      }
    }
  }

  private void addOutputFields() throws IOException, InterruptedException {
    String script = TABLES + QUERY;
    for (String format : List.of("csv", "json")) {
      addFields("compare", format, "--runs=1", "-c", script);
      addFields("tpch", format, "--sf=0.001", "--runs=2");
    }
    addFields("explain", "csv", "--runs=1", "--costs", "-c", script);
    addFields("explain", "json", "--runs=1", "--costs", "--passes", "-c", script);
    String explain = "EXPLAIN (ANALYZE, COSTS, PASSES, REFUSED, FORMAT JSON) ";
    String cell = run("", "--format=csv", "-c", TABLES + explain + QUERY);
    addJsonFields("EXPLAIN", cell.substring(cell.indexOf('{')).replace("\"\"", "\""));
    addCsvFields("SHOW ALL", run("", "--format=csv", "-c", "SHOW ALL"));
  }

  private void addFields(String command, String format, String... options)
      throws IOException, InterruptedException {
    List<String> arguments = new ArrayList<>(List.of(command, "--format=" + format));
    arguments.addAll(List.of(options));
    String output = run("", arguments.toArray(String[]::new));
    if (format.equals("csv")) {
      addCsvFields(command, output);
    } else {
      addJsonFields(command, output);
    }
  }

  /** Scripts also pick a CSV column by its position. */
  private void addCsvFields(String command, String csv) {
    String[] names = csv.lines().findFirst().orElseThrow().split(",");
    for (int i = 0; i < names.length; i++) {
      lines.add("CSV column %02d of %s: %s".formatted(i + 1, command, names[i]));
    }
  }

  /** Names each field by its path. An operator has the same path at any depth of the plan. */
  private void addJsonFields(String command, String json) {
    Deque<String> objects = new ArrayDeque<>();
    String field = "";
    for (Matcher token = JSON_TOKEN.matcher(json); token.find(); ) {
      if (token.group().equals("{")) {
        objects.push(field);
      } else if (token.group().equals("}")) {
        field = objects.pop();
      } else if (token.group(2) != null) {
        field = objects.element().replace(".children", "") + "." + token.group(1);
        lines.add("JSON field of " + command + ": " + field);
      }
    }
  }

  private static List<String> find(String pattern, String text) {
    return Pattern.compile(pattern).matcher(text).results().map(match -> match.group(1)).toList();
  }

  /** The standard output of a new process, which opens the shell if there are no arguments. */
  private String run(String input, String... arguments) throws IOException, InterruptedException {
    List<String> command =
        new ArrayList<>(
            List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:TieredStopAtLevel=1",
                "--add-opens=java.base/java.nio=ALL-UNNAMED",
                "-Ddovetail.interactive=true",
                "-cp",
                System.getProperty("java.class.path"),
                Main.class.getName()));
    command.addAll(List.of(arguments));
    ProcessBuilder builder = new ProcessBuilder(command);
    builder.environment().put("DOVETAIL_CACHE", cache.toString());
    builder.environment().put("DOVETAIL_HISTORY", "off");
    Process process = builder.redirectError(ProcessBuilder.Redirect.DISCARD).start();
    try (OutputStream in = process.getOutputStream()) {
      in.write(input.getBytes(StandardCharsets.UTF_8));
    }
    String output = new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
    if (process.waitFor() != 0) {
      throw new AssertionError("dovetail failed with the arguments " + List.of(arguments));
    }
    return output;
  }
}
