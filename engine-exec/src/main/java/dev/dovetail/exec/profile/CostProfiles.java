package dev.dovetail.exec.profile;

import dev.dovetail.core.expr.Literal;
import dev.dovetail.core.plan.AggregateFunction;
import dev.dovetail.core.plan.WindowCall;
import dev.dovetail.core.plan.WindowFrame;
import dev.dovetail.exec.physical.FrameMethod;
import dev.dovetail.exec.physical.JoinKey;
import dev.dovetail.exec.physical.PhysicalNode;
import dev.dovetail.exec.profile.CostProfile.Blocking;
import dev.dovetail.exec.profile.CostProfile.Growth;
import java.util.List;

/**
 * The one place where each operator declares its {@link CostProfile}. EXPLAIN, the HTML report, the
 * lessons and docs/cost-profiles.md all read it, and tests hold each {@link Growth} and {@link
 * Blocking} against measurements. N is the number of input rows, and k is LIMIT plus OFFSET.
 */
public final class CostProfiles {
  private static final String NOTHING = "Nothing.";
  private static final String NO_COMPARISON = "Compares nothing.";
  private static final String GROUPING = "Grouping equality: all NULLs are one key.";
  private static final String NULL_NEVER_MATCHES =
      "Comparison equality: a NULL key matches nothing, ";
  private static final String PROBE_ORDER = "Keeps the probe side's order and distinctness.";
  private static final String BUILD_ORDER = "Keeps the build side's order and distinctness.";
  private static final String HASH_TABLE = "The build side's rows, indexed by key.";
  private static final String MARKED_TABLE =
      "The build side's rows, indexed by key, and a matched bit for each.";

  private static final String WILDCARD_TABLES =
      "The build side's rows, indexed by key, and again for each pattern of NULL keys that it meets.";

  private static final CostProfile SCAN =
      new CostProfile(
          OperatorKind.SCAN,
          "",
          "At most the table's rows: its conditions and join filters only remove.",
          Growth.NONE,
          "Nothing, unless it makes a join filter: then it holds the keys meanwhile, and its selection until its second scan.",
          Blocking.STREAMS,
          "Nothing. Clustered values let it skip chunks by their minimum and maximum.",
          "Provides the table's order and keys.",
          "A condition must be TRUE: UNKNOWN drops a row as FALSE does. A join filter drops NULL keys.");

  private static final CostProfile VALUES =
      new CostProfile(
          OperatorKind.VALUES,
          "",
          "The rows written in the query.",
          Growth.NONE,
          "Nothing: its rows are part of the plan.",
          Blocking.STREAMS,
          NOTHING,
          "Provides the written order.",
          NO_COMPARISON);

  private static final CostProfile FILTER =
      new CostProfile(
          OperatorKind.FILTER,
          "",
          "0 or 1 row for each row.",
          Growth.NONE,
          NOTHING,
          Blocking.STREAMS,
          NOTHING,
          "Keeps order and distinctness.",
          "A condition must be TRUE: UNKNOWN drops a row as FALSE does, so p and NOT p can both drop it.");

  private static final CostProfile PROJECT =
      new CostProfile(
          OperatorKind.PROJECT,
          "",
          "1 row for each row: duplicates stay.",
          Growth.NONE,
          NOTHING,
          Blocking.STREAMS,
          NOTHING,
          "Keeps order. Destroys distinctness if it leaves out a key.",
          "Most expressions of NULL are NULL, and a comparison with NULL is UNKNOWN.");

  private static final CostProfile INNER =
      streamingJoin(
          "inner",
          "A row for each matching pair: from none to probe × build. At most the probe's rows if the build key is unique.",
          HASH_TABLE,
          "Keeps the probe side's order, and its distinctness if the build key is unique.",
          NULL_NEVER_MATCHES + "so its row is dropped.");

  private static final CostProfile LEFT_OUTER =
      streamingJoin(
          "left outer",
          "A row for each matching pair, and at least 1 for each probe row.",
          HASH_TABLE,
          "Keeps every probe row. Destroys order, as padded rows follow their batch's matches, and NOT NULL on the build side's columns.",
          NULL_NEVER_MATCHES + "so such a probe row is padded and such a build row dropped.");

  private static final CostProfile RIGHT_OUTER =
      streamingJoin(
          "right outer",
          "A row for each matching pair, and at least 1 for each build row.",
          MARKED_TABLE,
          "Keeps every build row; the unmatched come last. Destroys NOT NULL on the probe side's columns.",
          NULL_NEVER_MATCHES + "so such a build row is padded and such a probe row dropped.");

  private static final CostProfile FULL_OUTER =
      streamingJoin(
          "full outer",
          "A row for each matching pair, and at least 1 for each row of either side.",
          MARKED_TABLE,
          "Keeps every row of both sides. Destroys order, and NOT NULL on all columns.",
          NULL_NEVER_MATCHES + "so its row is padded, on either side.");

  private static final CostProfile SINGLE =
      streamingJoin(
          "single",
          "1 row for each probe row. A second match is an error: this is a scalar subquery.",
          HASH_TABLE,
          "Keeps the probe side's distinctness. Destroys order, as padded rows follow their batch's matches, and NOT NULL on the build side's columns.",
          NULL_NEVER_MATCHES + "and no match gives NULL.");

  private static final CostProfile LEFT_SEMI =
      streamingJoin(
          "left semi",
          "0 or 1 row for each probe row, however many matches it has.",
          HASH_TABLE,
          PROBE_ORDER,
          NULL_NEVER_MATCHES + "so its row is dropped.");

  private static final CostProfile LEFT_ANTI =
      streamingJoin(
          "left anti",
          "1 row for each probe row without a match.",
          HASH_TABLE,
          PROBE_ORDER,
          NULL_NEVER_MATCHES + "so such a probe row is kept, as NOT EXISTS demands.");

  private static final CostProfile NULL_AWARE_ANTI =
      streamingJoin(
          "null-aware anti",
          "1 row for each probe row that surely differs from every build row.",
          WILDCARD_TABLES,
          PROBE_ORDER,
          "NOT IN: UNKNOWN rejects a row as a match does. With one key, a single NULL on the build side rejects every row, and a NULL probe key passes only an empty build side.");

  private static final CostProfile LEFT_MARK =
      streamingJoin(
          "left mark",
          "1 row for each probe row, with a column that says whether it has a match.",
          HASH_TABLE,
          PROBE_ORDER,
          NULL_NEVER_MATCHES + "so its mark is FALSE, as EXISTS demands.");

  private static final CostProfile NULL_AWARE_MARK =
      streamingJoin(
          "null-aware mark",
          LEFT_MARK.multiplicity(),
          WILDCARD_TABLES,
          PROBE_ORDER,
          "IN as a value: without a match, a NULL on either side makes the mark UNKNOWN rather than FALSE, unless the build side is empty.");

  private static final CostProfile RIGHT_SEMI =
      markingJoin(
          "right semi",
          "0 or 1 row for each build row, however many matches it has.",
          NULL_NEVER_MATCHES + "so its row is dropped.");

  private static final CostProfile RIGHT_ANTI =
      markingJoin(
          "right anti",
          "1 row for each build row without a match.",
          NULL_NEVER_MATCHES + "so such a build row is kept, as NOT EXISTS demands.");

  private static final CostProfile RIGHT_MARK =
      markingJoin(
          "right mark",
          "1 row for each build row, with a column that says whether it has a match.",
          LEFT_MARK.nulls());

  private static final CostProfile HASH_AGGREGATE =
      new CostProfile(
          OperatorKind.HASH_AGGREGATE,
          "",
          "1 row for each distinct key, and none of no input.",
          Growth.DISTINCT_KEYS,
          "A key and accumulators for each group, in each thread that meets it; for keys of a narrow range, a slot for each possible one.",
          Blocking.ALL,
          "The complete input, in any order.",
          "Provides distinct keys. Destroys order.",
          GROUPING + " Aggregates skip NULL arguments.");

  private static final CostProfile HOLISTIC_HASH_AGGREGATE =
      HASH_AGGREGATE.withState(
          "holistic",
          Growth.INPUT_ROWS,
          Growth.DISTINCT_KEYS,
          "Every value that MEDIAN or STRING_AGG takes in, beside a key and accumulators for each group.");

  private static final CostProfile STREAMING_AGGREGATE =
      new CostProfile(
          OperatorKind.STREAMING_AGGREGATE,
          "",
          HASH_AGGREGATE.multiplicity(),
          Growth.MORSEL,
          "The groups of the current morsel, and the two at the ends of each earlier one.",
          Blocking.MORSEL,
          "Input ordered by its one integer key.",
          "Provides distinct keys. Destroys order: groups at the ends of morsels come last.",
          "Its key is never NULL. Aggregates skip NULL arguments.");

  private static final CostProfile SCALAR_AGGREGATE =
      new CostProfile(
          OperatorKind.SCALAR_AGGREGATE,
          "",
          "Exactly 1 row, even of no input.",
          Growth.CONSTANT,
          "One set of accumulators for each thread.",
          Blocking.ALL,
          "The complete input, in any order.",
          "Provides a single row.",
          "Aggregates skip NULL arguments. Of no values, COUNT is 0 and SUM is NULL.");

  private static final CostProfile HOLISTIC_SCALAR_AGGREGATE =
      SCALAR_AGGREGATE.withState(
          "holistic",
          Growth.INPUT_ROWS,
          Growth.NONE,
          "Every value that MEDIAN or STRING_AGG takes in: no fixed summary can stand for them.");

  private static final CostProfile DISTINCT =
      new CostProfile(
          OperatorKind.DISTINCT,
          "",
          "1 row for each distinct key: the first.",
          Growth.DISTINCT_KEYS,
          "The keys seen so far; for keys of a narrow range, a bit for each possible one.",
          Blocking.STREAMS,
          NOTHING,
          "Provides distinctness, and keeps the order of the rows that it passes.",
          GROUPING);

  private static final CostProfile MARK_DISTINCT =
      new CostProfile(
          OperatorKind.MARK_DISTINCT,
          "",
          "1 row for each row, flagged if it is the first of its key.",
          Growth.DISTINCT_KEYS,
          DISTINCT.state(),
          Blocking.STREAMS,
          NOTHING,
          "Keeps order. The flagged rows are distinct, as count(DISTINCT x) needs.",
          GROUPING);

  private static final CostProfile WINDOW =
      new CostProfile(
          OperatorKind.WINDOW,
          "",
          "1 row for each row, with a column for each function.",
          Growth.INPUT_ROWS,
          "The whole input, which it sorts. A wider frame adds nothing: an exact sum subtracts the row that leaves, and MIN, MAX and MEDIAN reserve room for a whole partition.",
          Blocking.ALL,
          "Complete partitions in order, which it gets by sorting.",
          "Keeps distinctness. Replaces the input's order by its own.",
          "Grouping equality: NULL keys form one partition, and are peers in the order.");

  private static final CostProfile WINDOW_WITH_TOTALS =
      WINDOW.withState(
          "with partial totals",
          Growth.INPUT_ROWS,
          Growth.FRAME_WIDTH,
          "The whole input, which it sorts, and a partial total for each row of the frame: the row that leaves cannot be taken out of such a total, so totals are merged.");

  private static final CostProfile SORT =
      new CostProfile(
          OperatorKind.SORT,
          "",
          "1 row for each row.",
          Growth.INPUT_ROWS,
          "The whole input, and a permutation of it.",
          Blocking.ALL,
          "The complete input: the last row may be the smallest.",
          "Provides its order; ties keep the input's. Keeps distinctness.",
          "NULLs tie with each other, and sort as the largest value unless NULLS FIRST or LAST says otherwise.");

  private static final CostProfile TOP_N =
      new CostProfile(
          OperatorKind.TOP_N,
          "",
          "At most LIMIT rows.",
          Growth.LIMIT,
          "The best rows so far, in each thread: up to about twice k and one more batch, which it then cuts back to k.",
          Blocking.ALL,
          SORT.requires(),
          SORT.provides(),
          SORT.nulls());

  private static final CostProfile LIMIT =
      new CostProfile(
          OperatorKind.LIMIT,
          "",
          "At most LIMIT rows.",
          Growth.LIMIT,
          "About k rows for each thread, which it collects to pass on the same ones on every run.",
          Blocking.LIMIT,
          "Nothing; but SQL leaves open which rows come first, unless they are sorted.",
          "Keeps order and distinctness.",
          NO_COMPARISON);

  private static final CostProfile UNION_ALL =
      new CostProfile(
          OperatorKind.UNION_ALL,
          "",
          "The sum of its inputs' rows.",
          Growth.NONE,
          NOTHING,
          Blocking.STREAMS,
          NOTHING,
          "Destroys order and distinctness.",
          NO_COMPARISON);

  private static final CostProfile SHARE =
      new CostProfile(
          OperatorKind.SHARE,
          "",
          "1 row for each row of its first input, the query that reads the shared rows.",
          Growth.SHARED_ROWS,
          "All rows of its second input, the shared subquery.",
          Blocking.SUBQUERY,
          "The complete subquery, before anything reads it.",
          "Keeps order and distinctness. Every reader sees the same rows.",
          NO_COMPARISON);

  private static final CostProfile SHARED_SCAN =
      new CostProfile(
          OperatorKind.SHARED_SCAN,
          "",
          "The rows that a Share has stored.",
          Growth.NONE,
          "Nothing of its own.",
          Blocking.STREAMS,
          "A finished Share.",
          "Provides the subquery's order and distinctness.",
          NO_COMPARISON);

  private static final CostProfile SERIES =
      new CostProfile(
          OperatorKind.SERIES,
          "",
          "A row for each value of each row's series: from none to any number.",
          Growth.NONE,
          NOTHING,
          Blocking.STREAMS,
          NOTHING,
          "Keeps order. Destroys distinctness.",
          "A row with a NULL argument has no values.");

  private static final CostProfile RECURSIVE_UNION_ALL =
      new CostProfile(
          OperatorKind.RECURSIVE_UNION,
          "all",
          "The rows of its first input, then those of its second for each round. A cycle in the data never ends.",
          Growth.ROUND_ROWS,
          "The latest round and the next. Joins in its second input keep their hash tables for all rounds.",
          Blocking.FIRST_ROUND,
          "Each round complete, before the next begins.",
          "Provides the order of the rounds.",
          NO_COMPARISON);

  private static final CostProfile RECURSIVE_UNION =
      new CostProfile(
          OperatorKind.RECURSIVE_UNION,
          "distinct",
          "Each distinct row of any round, once. A cycle ends when it brings no new row.",
          Growth.DISTINCT_KEYS,
          "Every row so far, indexed. Joins in its second input keep their hash tables for all rounds.",
          Blocking.FIRST_ROUND,
          "Each round complete, before the next begins.",
          "Provides distinctness, and the order of the rounds.",
          GROUPING);

  private static final CostProfile WORKING_TABLE_SCAN =
      new CostProfile(
          OperatorKind.WORKING_TABLE_SCAN,
          "",
          "In each round of a RecursiveUnion, the rows of the round before.",
          Growth.NONE,
          "Nothing of its own.",
          Blocking.STREAMS,
          "A finished round.",
          "Provides the round's order.",
          NO_COMPARISON);

  private CostProfiles() {}

  /** Every operator and every kind of hash join. One nested loop join stands for all its kinds. */
  public static List<CostProfile> all() {
    return List.of(
        SCAN,
        VALUES,
        FILTER,
        PROJECT,
        INNER,
        LEFT_OUTER,
        RIGHT_OUTER,
        FULL_OUTER,
        SINGLE,
        LEFT_SEMI,
        LEFT_ANTI,
        NULL_AWARE_ANTI,
        LEFT_MARK,
        NULL_AWARE_MARK,
        RIGHT_SEMI,
        RIGHT_ANTI,
        RIGHT_MARK,
        foundBy(OperatorKind.RANGE_JOIN, INNER),
        foundBy(OperatorKind.MULTI_HASH_JOIN, INNER),
        foundBy(OperatorKind.NESTED_LOOP_JOIN, INNER),
        HASH_AGGREGATE,
        HOLISTIC_HASH_AGGREGATE,
        STREAMING_AGGREGATE,
        SCALAR_AGGREGATE,
        HOLISTIC_SCALAR_AGGREGATE,
        DISTINCT,
        MARK_DISTINCT,
        WINDOW,
        WINDOW_WITH_TOTALS,
        SORT,
        TOP_N,
        LIMIT,
        UNION_ALL,
        SHARE,
        SHARED_SCAN,
        SERIES,
        RECURSIVE_UNION_ALL,
        RECURSIVE_UNION,
        WORKING_TABLE_SCAN);
  }

  public static CostProfile of(PhysicalNode node) {
    return switch (OperatorKind.of(node)) {
      case SCAN -> SCAN;
      case VALUES -> VALUES;
      case FILTER -> FILTER;
      case PROJECT -> PROJECT;
      case HASH_JOIN, RANGE_JOIN, MULTI_HASH_JOIN, NESTED_LOOP_JOIN ->
          join((PhysicalNode.HashJoin) node);
      case HASH_AGGREGATE ->
          isHolistic((PhysicalNode.Group) node) ? HOLISTIC_HASH_AGGREGATE : HASH_AGGREGATE;
      case STREAMING_AGGREGATE -> STREAMING_AGGREGATE;
      case SCALAR_AGGREGATE ->
          isHolistic((PhysicalNode.Group) node) ? HOLISTIC_SCALAR_AGGREGATE : SCALAR_AGGREGATE;
      case DISTINCT -> DISTINCT;
      case MARK_DISTINCT -> MARK_DISTINCT;
      case WINDOW ->
          ((PhysicalNode.WindowCalls) node)
                  .calls().stream().anyMatch(CostProfiles::keepsPartialTotals)
              ? WINDOW_WITH_TOTALS
              : WINDOW;
      case SORT -> SORT;
      case TOP_N -> TOP_N;
      case LIMIT -> LIMIT;
      case UNION_ALL -> UNION_ALL;
      case SERIES -> SERIES;
      case RECURSIVE_UNION ->
          ((PhysicalNode.Recursion) node).union().distinct()
              ? RECURSIVE_UNION
              : RECURSIVE_UNION_ALL;
      case WORKING_TABLE_SCAN -> WORKING_TABLE_SCAN;
      case SHARE -> SHARE;
      case SHARED_SCAN -> SHARED_SCAN;
    };
  }

  private static boolean isHolistic(PhysicalNode.Group group) {
    return group.calls().stream()
        .anyMatch(call -> call.function().has(AggregateFunction.Property.HOLISTIC));
  }

  private static boolean keepsPartialTotals(WindowCall call) {
    return call.aggregate() != null
        && FrameMethod.of(call) == FrameMethod.MERGE_STATES
        && (call.frame().start().edge() != WindowFrame.Edge.UNBOUNDED_PRECEDING
            || call.frame().exclusion() != WindowFrame.Exclusion.NO_OTHERS);
  }

  private static CostProfile join(PhysicalNode.HashJoin join) {
    OperatorKind kind = OperatorKind.of(join);
    CostProfile profile =
        kind == OperatorKind.HASH_JOIN ? hashJoin(join) : foundBy(kind, byKind(join));
    return join.mark() == null || join.mark().test().equals(Literal.TRUE)
        ? profile
        : profile.withNulls(
            "ANY or ALL as a value: if no comparison is TRUE and one is UNKNOWN, the mark is UNKNOWN rather than FALSE.");
  }

  private static CostProfile hashJoin(PhysicalNode.HashJoin join) {
    CostProfile profile = byKind(join);
    if (!hasKey(join, JoinKey.Nulls.MATCH_NULL) || hasKey(join, JoinKey.Nulls.MATCH_ANY)) {
      return profile;
    }
    return profile.withNulls(
        "Grouping equality where it says IS NOT DISTINCT FROM: NULL matches NULL."
            + (hasKey(join, JoinKey.Nulls.NEVER_MATCH)
                ? " Under =, a NULL key matches nothing."
                : ""));
  }

  private static CostProfile byKind(PhysicalNode.HashJoin join) {
    boolean nullAware = hasKey(join, JoinKey.Nulls.MATCH_ANY);
    return switch (join.kind()) {
      case INNER -> INNER;
      case LEFT -> join.buildsLeft() ? RIGHT_OUTER : LEFT_OUTER;
      case FULL -> FULL_OUTER;
      case SINGLE -> SINGLE;
      case SEMI ->
          join.buildsLeft()
              ? RIGHT_SEMI
              : nullAware
                  ? LEFT_SEMI.withNulls("UNKNOWN counts as a match: a NULL key matches any value.")
                  : LEFT_SEMI;
      case ANTI -> join.buildsLeft() ? RIGHT_ANTI : nullAware ? NULL_AWARE_ANTI : LEFT_ANTI;
      case MARK -> join.buildsLeft() ? RIGHT_MARK : nullAware ? NULL_AWARE_MARK : LEFT_MARK;
    };
  }

  private static boolean hasKey(PhysicalNode.HashJoin join, JoinKey.Nulls nulls) {
    return join.keys().stream().anyMatch(key -> key.nulls() == nulls);
  }

  private static CostProfile streamingJoin(
      String variant, String multiplicity, String state, String provides, String nulls) {
    return new CostProfile(
        OperatorKind.HASH_JOIN,
        variant,
        multiplicity,
        Growth.BUILD_ROWS,
        state,
        Blocking.BUILD,
        "An equality to hash on, and the complete build side. No order.",
        provides,
        nulls);
  }

  private static CostProfile markingJoin(String variant, String multiplicity, String nulls) {
    return new CostProfile(
        OperatorKind.HASH_JOIN,
        variant,
        multiplicity,
        Growth.BUILD_ROWS,
        MARKED_TABLE,
        Blocking.ALL,
        "An equality to hash on, and both sides complete: the last probe row may be the only match.",
        BUILD_ORDER,
        nulls);
  }

  /** The other joins give the rows of the hash join of their kind, and find them in another way. */
  private static CostProfile foundBy(OperatorKind kind, CostProfile hashed) {
    boolean inner = hashed.equals(INNER);
    String index =
        switch (kind) {
          case RANGE_JOIN -> ", sorted within each key";
          case MULTI_HASH_JOIN -> ", indexed once for each branch of the OR";
          default -> "";
        };
    String needs =
        switch (kind) {
          case RANGE_JOIN ->
              " One or two inequalities, which it searches in logarithmic time for each pair that passes them.";
          case MULTI_HASH_JOIN -> " An OR with an equality to hash on in every branch.";
          default -> " It needs no equality, and pays by testing up to probe × build pairs.";
        };
    return new CostProfile(
        kind,
        hashed.variant(),
        inner ? "A row for each matching pair: from none to probe × build." : hashed.multiplicity(),
        hashed.growth(),
        "The build side's rows"
            + index
            + (hashed.state().equals(MARKED_TABLE) ? ", and a matched bit for each." : "."),
        hashed.blocking(),
        (hashed.blocking() == Blocking.ALL ? "Both sides complete." : "The complete build side.")
            + needs,
        inner ? "Keeps the probe side's order. Destroys distinctness." : hashed.provides(),
        "A pair matches only if the condition is TRUE, not if it is UNKNOWN.");
  }
}
