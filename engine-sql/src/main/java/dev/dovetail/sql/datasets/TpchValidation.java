package dev.dovetail.sql.datasets;

import java.math.BigDecimal;
import java.math.RoundingMode;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * Checks answers to the validation queries. The published answers are not ours to ship, so the jar
 * has only each one's row count and digest. The tests check those against the answers themselves.
 */
public final class TpchValidation {
  private static final Pattern NUMBER = Pattern.compile("-?\\d+(\\.\\d+)?([eE][-+]?\\d+)?");

  private TpchValidation() {}

  public static boolean covers(double scale) {
    return scale == 0.01 || scale == 1;
  }

  /** How the rows differ from the published ones, if they do. NULL is the text {@code null}. */
  public static Optional<String> difference(double scale, int query, List<List<String>> rows) {
    String key = (scale == 1 ? "1" : "0.01") + " Q" + query + " ";
    String[] expected =
        Resources.text("tpch-answers.txt")
            .lines()
            .filter(line -> line.startsWith(key))
            .findFirst()
            .orElseThrow()
            .split(" ", -1);
    if (rows.size() != Integer.parseInt(expected[2])) {
      return Optional.of("it has %d rows in place of %s".formatted(rows.size(), expected[2]));
    }
    return digest(query, rows).equals(expected[3])
        ? Optional.empty()
        : Optional.of("a value, or the order of the rows, differs");
  }

  /**
   * The published answers pad their text, and round their numbers to two decimals. Those of Q9 and
   * Q17 were rounded on the way too, and are up to 0.03 off, so their decimals do not count.
   */
  private static String digest(int query, List<List<String>> rows) {
    int decimals = query == 9 || query == 17 ? 0 : 2;
    String text =
        rows.stream()
            .map(row ->
                row.stream()
                    .map(value -> plain(value.strip(), decimals))
                    .collect(Collectors.joining("|")))
            .collect(Collectors.joining("\n"));
    return UUID.nameUUIDFromBytes(text.getBytes(StandardCharsets.UTF_8)).toString();
  }

  private static String plain(String value, int decimals) {
    return NUMBER.matcher(value).matches()
        ? new BigDecimal(value)
            .setScale(2, RoundingMode.HALF_UP)
            .setScale(decimals, RoundingMode.HALF_UP)
            .toPlainString()
        : value;
  }
}
