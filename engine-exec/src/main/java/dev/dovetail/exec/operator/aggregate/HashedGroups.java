package dev.dovetail.exec.operator.aggregate;

import dev.dovetail.exec.accumulate.AggregateStates;
import dev.dovetail.exec.hash.GroupTable;
import dev.dovetail.exec.memory.MemoryAccount;
import dev.dovetail.exec.vector.Batch;
import dev.dovetail.exec.vector.RemappedBatch;
import dev.dovetail.exec.vector.Rows;
import dev.dovetail.exec.vector.Selection;
import dev.dovetail.exec.vector.Vector;
import java.util.List;

/** A table that numbers keys, and the states of its groups. One thread at a time may change it. */
final class HashedGroups implements AutoCloseable {
  private final Grouping grouping;
  private final MemoryAccount memory;
  private final GroupTable table;
  private final AggregateStates states;
  private final RemappedBatch keys;
  private final Selection groupOfRow = new Selection();

  /** What STRING_AGG hands over in a merge is charged to {@code owner}, and so outlasts closing. */
  HashedGroups(
      Grouping grouping, GroupTable.Sizing sizing, boolean fastPaths, MemoryAccount owner) {
    this.grouping = grouping;
    this.memory = owner.temporary();
    this.table = GroupTable.create(grouping.keyShapes(), sizing, fastPaths, memory);
    this.states = grouping.aggregates().newStates(memory, owner);
    this.keys = new RemappedBatch(grouping.keyColumns());
  }

  GroupTable table() {
    return table;
  }

  AggregateStates states() {
    return states;
  }

  int size() {
    return table.size();
  }

  /** Makes room for so many more groups, to save growing step by step. */
  void expect(int groups) {
    table.expect(groups);
    states.ensureGroups(table.size() + groups);
  }

  void add(Batch rows) {
    states.add(rows, assign(keys.of(rows)));
  }

  /** Folds in some groups of another table. {@code keyColumns} is scratch space. */
  void merge(HashedGroups other, Selection groups, List<Vector> keyColumns) {
    for (int column = 0; column < keyColumns.size(); column++) {
      other.table.readKey(column, groups, keyColumns.get(column));
    }
    states.merge(
        other.states, groups.rows(), assign(new Rows(keyColumns, groups.count())), groups.count());
  }

  private int[] assign(Batch keyColumns) {
    int[] groups = groupOfRow.writable(keyColumns.rowCount());
    table.assign(keyColumns, groups);
    states.ensureGroups(table.size());
    return groups;
  }

  GroupBatch newBatch() {
    return grouping.newBatch(table::readKey, states);
  }

  @Override
  public void close() {
    memory.close();
  }
}
