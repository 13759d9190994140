package dev.dovetail.exec.schedule;

import dev.dovetail.core.error.SqlException;
import dev.dovetail.core.estimate.FilterSampler;
import dev.dovetail.core.expr.Column;
import dev.dovetail.core.expr.Expr;
import dev.dovetail.core.plan.Scan;
import dev.dovetail.core.settings.Settings;
import dev.dovetail.core.type.SqlType;
import dev.dovetail.exec.eval.EvalContext;
import dev.dovetail.exec.eval.ExprCompiler;
import dev.dovetail.exec.eval.Selector;
import dev.dovetail.exec.hash.KeyHasher;
import dev.dovetail.exec.hash.SampledKeys;
import dev.dovetail.exec.operator.scan.TableScanSource;
import dev.dovetail.exec.scan.Partners;
import dev.dovetail.exec.scan.TableSource;
import dev.dovetail.exec.vector.Batch;
import dev.dovetail.exec.vector.Rows;
import dev.dovetail.exec.vector.Selection;
import dev.dovetail.exec.vector.Vector;
import java.util.BitSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Answers the estimator's questions by running the executor's own filters on a table's sample. */
public final class SampleFilters implements FilterSampler {
  /** The positions in a sample that pass some conditions. */
  private record Passing(BitSet rows, int sampled) {}

  private final EvalContext context;
  private final Map<Set<Expr>, Optional<Passing>> passing = new HashMap<>();

  public SampleFilters(EvalContext context) {
    this.context = context;
  }

  @Override
  public @Nullable Outcome sample(Scan scan, List<Expr> conditions) {
    Passing passed = passingRows(scan, conditions);
    return passed == null ? null : new Outcome(passed.rows().cardinality(), passed.sampled());
  }

  @Override
  public @Nullable Outcome samplePartners(Key facts, Key dimension) {
    if (!TableSource.of(dimension.scan()).isInMemory() || !areComparable(facts, dimension)) {
      return null;
    }
    Batch keys = keysOf(facts);
    BitSet wanted = rowsOf(facts, keys);
    List<Column> read = columnsOf(dimension.filter());
    if (keys == null
        || wanted == null
        || !canEvaluate(dimension.scan(), read, dimension.filter())) {
      return null;
    }
    List<Partners> found =
        TableSource.of(dimension.scan())
            .partnersOf(
                keys.column(0), keys.rowCount(), dimension.scan().ordinalOf(dimension.column()));
    if (found == null) {
      return null;
    }
    List<Vector> columns = read.stream().map(_ -> new Vector()).toList();
    Selector selector = selectorOf(dimension.scan(), read, dimension.filter());
    int passed = 0;
    for (Partners partners : found) {
      int[] rows = partners.rows();
      for (int i = 0; i < read.size(); i++) {
        partners
            .columns()
            .apply(dimension.scan().ordinalOf(read.get(i)))
            .gather(rows, rows.length, columns.get(i));
      }
      Selection selected = select(selector, new Rows(columns, rows.length));
      if (selected == null) {
        return null;
      }
      for (int i = 0; i < selected.count(); i++) {
        passed += wanted.get(partners.sampleRows()[selected.rows()[i]]) ? 1 : 0;
      }
    }
    return new Outcome(passed, wanted.cardinality());
  }

  @Override
  public @Nullable Outcome samplePairs(Key a, Key b) {
    Batch keysOfA = keysOf(a);
    Batch keysOfB = keysOf(b);
    BitSet rowsOfA = rowsOf(a, keysOfA);
    BitSet rowsOfB = rowsOf(b, keysOfB);
    if (keysOfA == null
        || keysOfB == null
        || rowsOfA == null
        || rowsOfB == null
        || !areComparable(a, b)) {
      return null;
    }
    long tableRows = a.scan().table().rowCount();
    boolean aligned =
        tableRows == b.scan().table().rowCount()
            && tableRows > keysOfA.rowCount()
            && keysOfA.rowCount() == keysOfB.rowCount();
    SqlType type = a.column().type();
    int matches =
        new SampledKeys(keysOfA.column(0), keysOfA.rowCount(), type, rowsOfA::get)
            .matches(
                new SampledKeys(keysOfB.column(0), keysOfB.rowCount(), type, rowsOfB::get),
                aligned);
    return new Outcome(matches, rowsOfA.cardinality() * rowsOfB.cardinality());
  }

  private static boolean areComparable(Key a, Key b) {
    return KeyHasher.hashAlike(a.column().type(), b.column().type());
  }

  private static @Nullable Batch keysOf(Key key) {
    return TableSource.of(key.scan()).sample(List.of(key.scan().ordinalOf(key.column())));
  }

  /** The positions of the sampled keys that pass their filter, or null if there is no telling. */
  private @Nullable BitSet rowsOf(Key key, @Nullable Batch keys) {
    if (keys != null && key.filter().isEmpty()) {
      BitSet all = new BitSet();
      all.set(0, keys.rowCount());
      return all;
    }
    return keys != null && passingRows(key.scan(), key.filter()) instanceof Passing passed
        ? passed.rows()
        : null;
  }

  private static boolean canEvaluate(Scan scan, List<Column> read, List<Expr> conditions) {
    return conditions.stream().noneMatch(Expr::isVolatile) && scan.output().containsAll(read);
  }

  private @Nullable Passing passingRows(Scan scan, List<Expr> conditions) {
    List<Column> read = columnsOf(conditions);
    // Columns tell the tables apart, so conditions without any are not remembered.
    return read.isEmpty()
        ? evaluate(scan, read, conditions)
        : passing
            .computeIfAbsent(
                new HashSet<>(conditions),
                _ -> Optional.ofNullable(evaluate(scan, read, conditions)))
            .orElse(null);
  }

  private @Nullable Passing evaluate(Scan scan, List<Column> read, List<Expr> conditions) {
    if (!canEvaluate(scan, read, conditions)) {
      return null;
    }
    Batch sample = TableSource.of(scan).sample(read.stream().map(scan::ordinalOf).toList());
    if (sample == null) {
      return null;
    }
    BitSet passed = new BitSet();
    if (sample.rowCount() == 0) {
      return new Passing(passed, 0);
    }
    Selection selected = select(selectorOf(scan, read, conditions), sample);
    for (int i = 0; selected != null && i < selected.count(); i++) {
      passed.set(selected.rows()[i]);
    }
    return selected == null ? null : new Passing(passed, sample.rowCount());
  }

  private static List<Column> columnsOf(List<Expr> conditions) {
    Set<Column> columns = new LinkedHashSet<>();
    conditions.forEach(condition -> condition.collectColumns(columns));
    return List.copyOf(columns);
  }

  /** Null if the conditions fail even before they meet a row. */
  private @Nullable Selector selectorOf(Scan scan, List<Column> read, List<Expr> conditions) {
    try {
      return new ExprCompiler(TableScanSource.layoutOf(scan).keep(read), Settings.DEFAULT, context)
          .compileFilter(conditions)
          .newSelector();
    } catch (SqlException e) {
      return null;
    }
  }

  private static @Nullable Selection select(@Nullable Selector selector, Batch rows) {
    try {
      return selector == null ? null : selector.select(rows);
    } catch (SqlException e) {
      // The query itself may never meet the row that fails, so planning must not report it.
      return null;
    }
  }
}
