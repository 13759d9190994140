package dev.dovetail.sql.script;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * A file of SQL with the results that it must give, in the format of sqllogictest. Records are
 * separated by blank lines, and a line that starts with # is a comment.
 *
 * <pre>
 *   statement ok             statement error TEXT       query II [rowsort|valuesort]
 *   SQL                      SQL                        SQL
 *                                                       ----
 *                                                       rows
 * </pre>
 *
 * <p>{@code skipif NAME} or {@code onlyif NAME} may stand before a record.
 */
public record SqlScript(String name, List<Step> steps) {
  /**
   * One record.
   *
   * @param error text that the failure's message or SQLSTATE must contain, if it must fail
   * @param types a letter for each column if it is a query, and otherwise empty
   */
  public record Step(
      int line,
      Set<String> skipIf,
      Set<String> onlyIf,
      String sql,
      String error,
      String types,
      String sort,
      List<String> expected) {
    boolean appliesTo(Set<String> names) {
      return names.containsAll(onlyIf) && Collections.disjoint(names, skipIf);
    }
  }

  public static SqlScript read(Path file) throws IOException {
    return parse(file.getFileName().toString(), Files.readString(file));
  }

  public static SqlScript parse(String name, String text) {
    List<String> lines = text.lines().toList();
    List<Step> steps = new ArrayList<>();
    Set<String> skipIf = new HashSet<>();
    Set<String> onlyIf = new HashSet<>();
    int at = 0;
    while (at < lines.size()) {
      String line = lines.get(at++).strip();
      if (line.isEmpty() || line.startsWith("#")) {
        continue;
      }
      String[] words = line.split("\\s+", 3);
      switch (words[0]) {
        case "hash-threshold" -> {}
        case "skipif" -> skipIf.add(words[1]);
        case "onlyif" -> onlyIf.add(words[1]);
        case "statement", "query" -> {
          int end = at;
          while (end < lines.size() && !lines.get(end).isEmpty()) {
            end++;
          }
          steps.add(
              step(at, Set.copyOf(skipIf), Set.copyOf(onlyIf), words, lines.subList(at, end)));
          skipIf.clear();
          onlyIf.clear();
          at = end;
        }
        default -> throw new IllegalArgumentException(name + ":" + at + ": not a record: " + line);
      }
    }
    return new SqlScript(name, steps);
  }

  private static Step step(
      int line, Set<String> skipIf, Set<String> onlyIf, String[] words, List<String> body) {
    int rule = body.indexOf("----");
    String sql = String.join("\n", rule < 0 ? body : body.subList(0, rule));
    List<String> expected = rule < 0 ? List.of() : body.subList(rule + 1, body.size());
    String rest = words.length > 2 ? words[2] : "";
    if (words[1].equals("error")) {
      return new Step(
          line,
          skipIf,
          onlyIf,
          sql,
          expected.isEmpty() ? rest : String.join("\n", expected),
          "",
          "",
          List.of());
    }
    return new Step(
        line,
        skipIf,
        onlyIf,
        sql,
        null,
        words[0].equals("query") ? words[1] : "",
        rest.split(" ")[0],
        expected);
  }
}
