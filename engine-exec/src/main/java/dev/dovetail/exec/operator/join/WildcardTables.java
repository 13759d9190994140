package dev.dovetail.exec.operator.join;

import dev.dovetail.core.expr.Expr;
import dev.dovetail.exec.physical.JoinKey;
import dev.dovetail.exec.pipeline.OperatorContext;
import dev.dovetail.exec.vector.Batch;
import dev.dovetail.exec.vector.Layout;
import dev.dovetail.exec.vector.Rows;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Matches keys in which NULL stands for any value, as NOT IN requires, and still by hashing.
 *
 * <p>{@code (a, b) NOT IN (SELECT x, y ...)} must reject (1, 2) when the subquery has (1, NULL),
 * and reject (NULL, 2) when it has (7, 2). So rows are classed by which wildcard keys are NULL. A
 * probe class meets a build class on the keys that are NULL in neither, and each such table is
 * built when a probe first needs it. Without NULLs there is one class on each side and one table.
 */
final class WildcardTables {
  private record TableName(int buildClass, int ignoredKeys) {}

  private final Rows rows;
  private final Layout probeLayout;
  private final Layout buildLayout;
  private final List<JoinKey> ordinaryKeys;
  private final List<JoinKey> wildcardKeys;
  private final List<Expr> residual;
  private final OperatorContext context;
  private final int[] classOfRow;
  private final int[] buildClasses;
  private final Map<TableName, Matching> tables = new ConcurrentHashMap<>();

  WildcardTables(
      Rows rows,
      Layout probeLayout,
      Layout buildLayout,
      List<JoinKey> keys,
      List<Expr> residual,
      OperatorContext context) {
    this.rows = rows;
    this.probeLayout = probeLayout;
    this.buildLayout = buildLayout;
    this.ordinaryKeys =
        keys.stream().filter(key -> key.nulls() != JoinKey.Nulls.MATCH_ANY).toList();
    this.wildcardKeys =
        keys.stream().filter(key -> key.nulls() == JoinKey.Nulls.MATCH_ANY).toList();
    this.residual = residual;
    this.context = context;
    this.classOfRow = context.memory().newInts(rows.rowCount());
    this.buildClasses =
        classify(
            rows,
            buildLayout.indexesOf(wildcardKeys.stream().map(JoinKey::build).toList()),
            classOfRow);
  }

  /** Gives each row a bit per NULL key, in zeroed {@code classes}, and returns the classes met. */
  private static int[] classify(Batch batch, int[] keyColumns, int[] classes) {
    boolean anyNulls = false;
    for (int key = 0; key < keyColumns.length; key++) {
      boolean[] nulls = batch.column(keyColumns[key]).nulls();
      for (int row = 0, end = batch.rowCount(); nulls != null && row < end; row++) {
        classes[row] |= nulls[row] ? 1 << key : 0;
      }
      anyNulls |= nulls != null;
    }
    return anyNulls
        ? Arrays.stream(classes, 0, batch.rowCount()).distinct().toArray()
        : new int[] {0};
  }

  private Matching build(TableName name) {
    List<JoinKey> keys = new ArrayList<>(ordinaryKeys);
    for (int key = 0; key < wildcardKeys.size(); key++) {
      if ((name.ignoredKeys() & 1 << key) == 0) {
        keys.add(wildcardKeys.get(key));
      }
    }
    boolean[] otherClasses = context.memory().newBooleans(rows.rowCount());
    for (int row = 0; row < otherClasses.length; row++) {
      otherClasses[row] = classOfRow[row] != name.buildClass();
    }
    return Matching.of(
        new JoinTable(rows, buildLayout, keys, otherClasses, context),
        probeLayout,
        buildLayout,
        residual,
        context);
  }

  ExistenceTest open() {
    int[] keyColumns = probeLayout.indexesOf(wildcardKeys.stream().map(JoinKey::probe).toList());
    Map<TableName, FirstMatchSearch> searches = new HashMap<>();
    return (probe, matched) -> {
      int[] classes = new int[probe.rowCount()];
      boolean[] settled = new boolean[probe.rowCount()];
      for (int probeClass : classify(probe, keyColumns, classes)) {
        for (int row = 0; row < settled.length; row++) {
          settled[row] = matched[row] || classes[row] != probeClass;
        }
        for (int buildClass : buildClasses) {
          searches
              .computeIfAbsent(
                  new TableName(buildClass, buildClass | probeClass),
                  name -> new FirstMatchSearch(tables.computeIfAbsent(name, this::build)))
              .flagMatches(probe, settled);
        }
        for (int row = 0; row < settled.length; row++) {
          matched[row] |= settled[row] && classes[row] == probeClass;
        }
      }
    };
  }
}
