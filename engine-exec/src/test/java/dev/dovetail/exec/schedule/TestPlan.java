package dev.dovetail.exec.schedule;

import dev.dovetail.core.catalog.TableSchema;
import dev.dovetail.core.expr.Column;
import dev.dovetail.core.expr.Comparison;
import dev.dovetail.core.expr.Literal;
import dev.dovetail.core.plan.JoinKind;
import dev.dovetail.core.plan.Scan;
import dev.dovetail.core.type.SqlType;
import dev.dovetail.exec.memory.MemoryPool;
import dev.dovetail.exec.physical.JoinKey;
import dev.dovetail.exec.physical.PhysicalNode;
import dev.dovetail.exec.storage.Storage;
import dev.dovetail.exec.storage.StoredTable;
import dev.dovetail.exec.storage.TestTables;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.LongStream;

/** Makes physical plans by hand, over tables whose one column holds 0, 1, 2 and so on. */
public final class TestPlan implements AutoCloseable {
  private final Storage storage = new Storage(new MemoryPool(Long.MAX_VALUE));
  private final List<StoredTable> tables = new ArrayList<>();
  private int nextId;

  /** A scan that keeps the values below {@code kept}, and knows that it will. */
  public PhysicalNode.TableScan scan(String name, int rows, int kept) {
    TableSchema schema = TestTables.schema(List.of(), SqlType.BIGINT);
    tables.add(
        TestTables.finish(
            storage.newTable(schema, TestTables.workers(1)),
            LongStream.range(0, rows).mapToObj(TestTables::row).toList()));
    Column key = new Column(nextId, name, name, SqlType.BIGINT);
    return new PhysicalNode.TableScan(
        new PhysicalNode.Header(nextId++, kept, List.of(key)),
        new Scan(tables.getLast(), name, List.of(key), List.of(0)),
        List.of(new Comparison(Comparison.Operator.LESS, key, Literal.bigint(kept))));
  }

  /** An inner join on each input's first column, which outputs the probe side's. */
  public PhysicalNode.HashJoin join(PhysicalNode probe, PhysicalNode build) {
    return new PhysicalNode.HashJoin(
        new PhysicalNode.Header(nextId++, build.header().estimatedRows(), probe.output()),
        JoinKind.INNER,
        false,
        probe,
        build,
        List.of(
            new JoinKey(
                probe.output().getFirst(), build.output().getFirst(), JoinKey.Nulls.NEVER_MATCH)),
        List.of(),
        null,
        null);
  }

  @Override
  public void close() {
    tables.forEach(StoredTable::close);
    storage.close();
  }
}
