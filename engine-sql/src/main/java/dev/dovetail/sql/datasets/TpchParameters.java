package dev.dovetail.sql.datasets;

import io.trino.tpch.Distribution;
import io.trino.tpch.Distributions;
import java.math.BigDecimal;
import java.math.MathContext;
import java.time.LocalDate;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.function.IntFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Draws a query's parameters by the rules in clause 2.4 of the TPC-H specification, and puts them
 * in place of its validation parameters. The draws are not those of the TPC's program qgen.
 */
public final class TpchParameters {
  /** A string or a number. Q19's quantities go with their column, as it has other 1s and 10s. */
  private static final Pattern LITERAL =
      Pattern.compile("'[^']*'|l_quantity [<>]= \\d+|\\b\\d+(\\.\\d+)?\\b");

  private final Distributions lists = Distributions.getDefaultDistributions();
  private final Random random;
  private final double scale;

  private TpchParameters(Random random, double scale) {
    this.random = random;
    this.scale = scale;
  }

  /** The same seed and number give the same text, whichever other queries are asked for. */
  public static String text(int number, long seed, double scale) {
    String validation = TpchQueries.text(number);
    // Random's first draws are alike for seeds that are close, so the seed is scrambled first.
    Random random = new Random(new SplittableRandom(seed * TpchQueries.COUNT + number).nextLong());
    Map<String, String> drawn = new TpchParameters(random, scale).draw(number);
    return LITERAL
        .matcher(validation)
        .replaceAll(
            found -> Matcher.quoteReplacement(drawn.getOrDefault(found.group(), found.group())));
  }

  /** The new literal for each of the validation query's. */
  private Map<String, String> draw(int number) {
    return switch (number) {
      case 1 -> Map.of("'90'", quoted(between(60, 120)));
      case 2 ->
          Map.of(
              "15",
              "" + between(1, 50),
              "'%BRASS'",
              quoted("%" + typeWords().get(2)),
              "'EUROPE'",
              oneOf(lists.getRegions()));
      case 3 ->
          Map.of(
              "'BUILDING'",
              oneOf(lists.getMarketSegments()),
              "'1995-03-15'",
              quoted(LocalDate.of(1995, 3, between(1, 31))));
      case 4 -> Map.of("'1993-07-01'", month(0, 57));
      case 5 -> Map.of("'ASIA'", oneOf(lists.getRegions()), "'1994-01-01'", year());
      case 6 ->
          Map.of("'1994-01-01'", year(), "0.06", "0.0" + between(2, 9), "24", "" + between(24, 25));
      case 7 -> different(lists.getNations(), "'FRANCE'", "'GERMANY'");
      case 8 -> marketShare();
      case 9 -> Map.of("'%green%'", quoted("%" + pick(lists.getPartColors().getValues()) + "%"));
      case 10 -> Map.of("'1993-10-01'", month(1, 24));
      case 11 -> Map.of("'GERMANY'", oneOf(lists.getNations()), "0.0001", fraction());
      case 12 ->
          with(different(lists.getShipModes(), "'MAIL'", "'SHIP'"), Map.of("'1994-01-01'", year()));
      case 13 ->
          Map.of(
              "'%special%requests%'",
              quoted(
                  "%"
                      + pick(List.of("special", "pending", "unusual", "express"))
                      + "%"
                      + pick(List.of("packages", "requests", "accounts", "deposits"))
                      + "%"));
      case 14 -> Map.of("'1995-09-01'", month(0, 59));
      case 15 -> Map.of("'1996-01-01'", month(0, 57));
      case 16 ->
          with(
              different(50, size -> "" + (size + 1), "49", "14", "23", "45", "19", "3", "36", "9"),
              Map.of(
                  "'Brand#45'",
                  brand(),
                  "'MEDIUM POLISHED%'",
                  quoted(String.join(" ", typeWords().subList(0, 2)) + "%")));
      case 17 -> Map.of("'Brand#23'", brand(), "'MED BOX'", oneOf(lists.getPartContainers()));
      case 18 -> Map.of("300", "" + between(312, 315));
      case 19 -> discountedRevenue();
      case 20 ->
          Map.of(
              "'forest%'",
              quoted(pick(lists.getPartColors().getValues()) + "%"),
              "'1994-01-01'",
              year(),
              "'CANADA'",
              oneOf(lists.getNations()));
      case 21 -> Map.of("'SAUDI ARABIA'", oneOf(lists.getNations()));
      case 22 ->
          different(
              25,
              nation -> quoted(nation + 10),
              "'13'",
              "'31'",
              "'23'",
              "'29'",
              "'30'",
              "'18'",
              "'17'");
      default -> throw new AssertionError(number);
    };
  }

  /** The library keeps a nation's region as its weight. */
  private Map<String, String> marketShare() {
    Distribution nations = lists.getNations();
    int nation = random.nextInt(nations.size());
    return Map.of(
        "'BRAZIL'", quoted(nations.getValue(nation)),
        "'AMERICA'", quoted(lists.getRegions().getValue(nations.getWeight(nation))),
        "'ECONOMY ANODIZED STEEL'", oneOf(lists.getPartTypes()));
  }

  private Map<String, String> discountedRevenue() {
    Map<String, String> drawn =
        new HashMap<>(Map.of("'Brand#12'", brand(), "'Brand#23'", brand(), "'Brand#34'", brand()));
    for (int least : List.of(1, 10, 20)) {
      int quantity = between(least, least == 1 ? 10 : least + 10);
      drawn.put("l_quantity >= " + least, "l_quantity >= " + quantity);
      drawn.put("l_quantity <= " + least, "l_quantity <= " + quantity);
    }
    return drawn;
  }

  private Map<String, String> different(Distribution list, String... literals) {
    return different(list.size(), index -> quoted(list.getValue(index)), literals);
  }

  /** Another of so many choices for each literal. */
  private Map<String, String> different(
      int choices, IntFunction<String> choice, String... literals) {
    Map<String, String> drawn = new HashMap<>();
    while (drawn.size() < literals.length) {
      String next = choice.apply(random.nextInt(choices));
      if (!drawn.containsValue(next)) {
        drawn.put(literals[drawn.size()], next);
      }
    }
    return drawn;
  }

  private static Map<String, String> with(Map<String, String> drawn, Map<String, String> more) {
    drawn.putAll(more);
    return drawn;
  }

  private String fraction() {
    return new BigDecimal("0.0001")
        .divide(BigDecimal.valueOf(scale), new MathContext(6))
        .stripTrailingZeros()
        .toPlainString();
  }

  /** The first day of a month, counted from January 1993. */
  private String month(int first, int last) {
    return quoted(LocalDate.of(1993, 1, 1).plusMonths(between(first, last)));
  }

  private String year() {
    return quoted(LocalDate.of(between(1993, 1997), 1, 1));
  }

  private String brand() {
    return quoted("Brand#" + between(1, 5) + between(1, 5));
  }

  private List<String> typeWords() {
    return List.of(pick(lists.getPartTypes().getValues()).split(" "));
  }

  private String oneOf(Distribution list) {
    return quoted(pick(list.getValues()));
  }

  private String pick(List<String> values) {
    return values.get(random.nextInt(values.size()));
  }

  private int between(int least, int most) {
    return least + random.nextInt(most - least + 1);
  }

  private static String quoted(Object value) {
    return "'" + value + "'";
  }
}
