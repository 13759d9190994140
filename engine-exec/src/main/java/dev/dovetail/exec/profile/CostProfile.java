package dev.dovetail.exec.profile;

/**
 * An operator's answers to five questions, which hold whatever the data. {@link CostProfiles}
 * declares them; {@link Counters} has what a run measures beside them.
 *
 * <p>The second question has two independent parts. DISTINCT holds state and streams, top-N holds
 * little and blocks, a sort does both and a filter neither.
 *
 * @param variant which join this is, such as {@code left semi}; empty for other operators
 * @param multiplicity 1: what it does to the number of rows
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
    String state,
    Blocking blocking,
    String requires,
    String provides,
    String nulls) {

  /** What sizes an operator's state. */
  public enum Growth {
    NONE("none"),
    CONSTANT("constant"),
    MORSEL("one morsel"),
    LIMIT("k"),
    DISTINCT_KEYS("distinct keys"),
    BUILD_ROWS("build rows"),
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

  CostProfile withNulls(String answer) {
    return new CostProfile(
        kind, variant, multiplicity, growth, state, blocking, requires, provides, answer);
  }
}
