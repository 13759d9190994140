package dev.dovetail.tools.compare;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.dovetail.core.error.Cancellation;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.function.LongSupplier;
import org.junit.jupiter.api.Test;

/** Verdicts on recorded and invented times, so that nothing here depends on the clock. */
class VerdictTest {
  private static final long MILLISECOND = 1_000_000;

  private record Pair(List<Long> baseline, List<Long> times) {}

  /** A contender that reports whatever times it is given. */
  private record Invented(String name, String filters, LongSupplier times) implements Contender {
    @Override
    public Planned plan(String sql, Cancellation cancellation) {
      return new Planned(List.of(), name, times.getAsLong());
    }

    @Override
    public Answer answer(String sql, Cancellation cancellation) {
      return new Answer(0, 0, 0, times.getAsLong());
    }

    @Override
    public long time(String sql, Cancellation cancellation) {
      return times.getAsLong();
    }
  }

  @Test
  void anOrderSeldomBeatsItself() throws IOException {
    List<Pair> pairs = recorded(1, 2, 3, 5, 8, 12, 24, 48);
    long winners =
        pairs.stream()
            .map(pair -> Verdict.of(pair.baseline(), pair.times()))
            .filter(verdict -> verdict.kind() != Verdict.Kind.WITHIN_NOISE)
            .count();
    assertThat(pairs).hasSizeGreaterThan(1000);
    assertThat((double) winners / pairs.size()).isLessThan(0.02);

    List<Pair> withIntervals = recorded(8, 12, 24, 48);
    assertThat(withIntervals)
        .filteredOn(
            pair -> Verdict.of(pair.baseline(), pair.times()).kind() != Verdict.Kind.WITHIN_NOISE)
        .hasSizeLessThan(withIntervals.size() / 50);
  }

  @Test
  void twiceTheSpeedShowsThroughTheSameNoise() throws IOException {
    for (Pair pair : recorded(48)) {
      List<Long> halved = pair.times().stream().map(time -> time / 2).toList();
      assertThat(Verdict.of(pair.baseline(), halved).kind()).isEqualTo(Verdict.Kind.FASTER);
      assertThat(Verdict.of(halved, pair.baseline()).kind()).isEqualTo(Verdict.Kind.SLOWER);
    }
  }

  @Test
  void theIntervalIsStudents() {
    // The logarithms are 0, ln 2 and 2 ln 2, so the standard error is ln 2 over the root of 3.
    Ratio ratio = Ratio.of(milliseconds(10, 20, 40), milliseconds(10, 10, 10));
    assertThat(ratio.value()).isCloseTo(2, within(1e-6));
    assertThat(ratio.high()).isCloseTo(2 * Math.pow(2, 9.925 / Math.sqrt(3)), within(1e-3));
  }

  @Test
  void aPauseDoesNotMoveTheRatio() {
    Verdict verdict =
        Verdict.of(
            milliseconds(10, 10, 10, 10, 10, 900, 10, 10),
            milliseconds(20, 20, 20, 20, 20, 20, 20, 20));
    assertThat(verdict.describe("dpsub")).isEqualTo("greedy 2.00× (2.00 to 2.00)");
    assertThat(verdict.ratio()).isCloseTo(0.5, within(1e-6));
  }

  @Test
  void withoutAnIntervalOnlyAClearGapCounts() {
    assertThat(Verdict.of(milliseconds(3000), milliseconds(30, 30, 30)).describe("dpsub"))
        .isEqualTo("dpsub about 100×");
    assertThat(Verdict.of(milliseconds(30), milliseconds(3)).describe("dpsub"))
        .isEqualTo("within noise");

    Measurement.Ending stopped = new Measurement.Stopped("over 5 s", 5000 * MILLISECOND);
    assertThat(describe(stopped, finished(20, 25))).isEqualTo("dpsub over 200×");
    assertThat(describe(finished(20, 25), stopped)).isEqualTo("greedy over 200×");
    assertThat(describe(finished(4000), stopped)).isEqualTo("stopped");
    assertThat(describe(stopped, stopped)).isEqualTo("stopped");
  }

  @Test
  void measuringGoesOnUntilTheIntervalIsTight() {
    assertThat(runsToMeasure(() -> 9 * MILLISECOND)).isEqualTo(Ratio.ENOUGH_PAIRS);
    Random noise = new Random(1);
    assertThat(runsToMeasure(() -> noise.nextLong(8 * MILLISECOND, 12 * MILLISECOND)))
        .isBetween(50, 400);
  }

  @Test
  void planningIsTimedWhenWarm() {
    int[] calls = {0};
    Contender warming = new Invented("greedy", "off", () -> calls[0]++ < 1500 ? 9000 : 100);
    Duration ample = Duration.ofMinutes(1);
    try (OrderRace race = new OrderRace(new OrderRace.Effort(1, ample, ample))) {
      OrderComparison comparison = race.timePlanning(race.compare("q", "", List.of(warming)));
      assertThat(comparison.of(warming).plan().nanos()).isEqualTo(100);
    }
  }

  private static int runsToMeasure(LongSupplier times) {
    Duration ample = Duration.ofMinutes(1);
    Contender rival = new Invented("dpsub", "off", times);
    try (OrderRace race = new OrderRace(new OrderRace.Effort(null, ample, ample))) {
      List<Contender> both = List.of(new Invented("greedy", "off", () -> 10 * MILLISECOND), rival);
      return ((Measurement.Finished) race.compare("q", "", both).of(rival).ending())
          .runNanos()
          .size();
    }
  }

  private static String describe(Measurement.Ending baseline, Measurement.Ending ours) {
    return Verdict.of(measurement("greedy", baseline), measurement("dpsub", ours))
        .describe("dpsub");
  }

  private static Measurement measurement(String name, Measurement.Ending ending) {
    return new Measurement(
        new Invented(name, "off", () -> 0), new Contender.Planned(List.of(), name, 0), ending);
  }

  private static Measurement.Ending finished(long... times) {
    return new Measurement.Finished(0, 0, 0, milliseconds(times));
  }

  private static List<Long> milliseconds(long... times) {
    return Arrays.stream(times).map(time -> time * MILLISECOND).boxed().toList();
  }

  /** Every two series of one query, cut into stretches of each of these many rounds. */
  private static List<Pair> recorded(int... lengths) throws IOException {
    List<List<Long>> series;
    try (InputStream in = VerdictTest.class.getResourceAsStream("self-comparisons.txt")) {
      series =
          new String(in.readAllBytes(), StandardCharsets.UTF_8)
              .lines()
              .skip(1)
              .map(line ->
                  Arrays.stream(line.split(" "))
                      .skip(1)
                      .map(time -> 1000 * Long.parseLong(time))
                      .toList())
              .toList();
    }
    List<Pair> pairs = new ArrayList<>();
    for (int i = 0; i < series.size(); i++) {
      List<Long> other = series.get(i - i % 3 + (i + 1) % 3);
      for (int length : lengths) {
        for (int from = 0; from + length <= other.size(); from += length) {
          pairs.add(
              new Pair(
                  series.get(i).subList(from, from + length), other.subList(from, from + length)));
        }
      }
    }
    return pairs;
  }
}
