package dev.dovetail.exec.profile;

/**
 * An operator's answers to five questions, which hold whatever the data. {@link CostProfiles}
 * declares them; {@link Counters} has what a run measures beside them.
 *
 * <p>The second question has two independent parts. DISTINCT holds state and streams, top-N holds
 * little and blocks, a sort does both and a filter neither.
 *
 * @param variant which form of the operator this is, such as {@code left semi}; often empty
 * @param multiplicity 1: what it does to the number of rows
 * @param growth what sizes the state
 * @param lesserGrowth what sizes a further, smaller part of it; mostly {@code NONE}
 * @param state 2: what it remembers
 * @param requires 3: the order, partitioning, distinctness or completeness it needs of its input
 * @param provides 4: the properties that it creates, keeps or destroys
 * @param nulls 5: which equality it applies, and where UNKNOWN changes the answer
 */
public record CostProfile(
    OperatorKind kind,
    String variant,
    String multiplicity,
    Growth growth,
    Growth lesserGrowth,
    String state,
    Blocking blocking,
    String requires,
    String provides,
    String nulls) {

  /** For a state that one quantity sizes. */
  CostProfile(
      OperatorKind kind,
      String variant,
      String multiplicity,
      Growth growth,
      String state,
      Blocking blocking,
      String requires,
      String provides,
      String nulls) {
    this(
        kind,
        variant,
        multiplicity,
        growth,
        Growth.NONE,
        state,
        blocking,
        requires,
        provides,
        nulls);
  }

  /** What sizes an operator's state. */
  public enum Growth {
    NONE("none"),
    CONSTANT("constant"),
    MORSEL("one morsel"),
    LIMIT("k"),
    FRAME_WIDTH("frame width"),
    DISTINCT_KEYS("distinct keys"),
    BUILD_ROWS("build rows"),
    SHARED_ROWS("shared rows"),
    ROUND_ROWS("rows of a round"),
    INPUT_ROWS("N");

    private final String label;

    Growth(String label) {
      this.label = label;
    }

    public String label() {
      return label;
    }
  }

  /** How much input an operator consumes before its first row leaves. */
  public enum Blocking {
    STREAMS("at once", "Streams: a row can leave as soon as it arrives."),
    MORSEL("after one morsel", "Streams by morsels: rows leave when a morsel ends."),
    LIMIT("after k rows", "Waits for k rows, then stops its input."),
    BUILD("after the build side", "Waits for the whole build side, then streams the probe side."),
    SUBQUERY(
        "after the subquery",
        "Waits for the whole subquery, then streams the query that reads it."),
    FIRST_ROUND(
        "after the first round",
        "Waits for the first round, and runs the others as its rows are read."),
    ALL("after all input", "Blocks: no row leaves before the input has ended.");

    private final String label;
    private final String sentence;

    Blocking(String label, String sentence) {
      this.label = label;
      this.sentence = sentence;
    }

    /** When the first row leaves, in a few words. */
    public String label() {
      return label;
    }

    public String sentence() {
      return sentence;
    }
  }

  /** Such as {@code Sort} or {@code HashJoin left semi}. */
  public String title() {
    return (kind.label() + " " + variant).strip();
  }

  /** Such as {@code k}, or {@code N and frame width}. */
  public String sizedBy() {
    return growth.label() + (lesserGrowth == Growth.NONE ? "" : " and " + lesserGrowth.label());
  }

  CostProfile withNulls(String answer) {
    return new CostProfile(
        kind,
        variant,
        multiplicity,
        growth,
        lesserGrowth,
        state,
        blocking,
        requires,
        provides,
        answer);
  }

  /** A variant that differs only in what it remembers. */
  CostProfile withState(String name, Growth main, Growth lesser, String answer) {
    return new CostProfile(
        kind, name, multiplicity, main, lesser, answer, blocking, requires, provides, nulls);
  }
}
