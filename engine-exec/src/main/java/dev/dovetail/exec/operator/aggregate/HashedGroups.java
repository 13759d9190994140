package dev.dovetail.exec.operator.aggregate;

import dev.dovetail.exec.accumulate.AggregateStates;
import dev.dovetail.exec.hash.GroupTable;
import dev.dovetail.exec.memory.MemoryAccount;
import dev.dovetail.exec.vector.Batch;
import dev.dovetail.exec.vector.RemappedBatch;
import dev.dovetail.exec.vector.Selection;
import dev.dovetail.exec.vector.Vector;

/** A table that numbers keys, and the states of its groups. One thread at a time may change it. */
final class HashedGroups implements AutoCloseable {
  private final Grouping grouping;
  private final MemoryAccount memory;
  private final GroupTable table;
  private final AggregateStates states;
  private final RemappedBatch keys;
  private final Selection groupOfRow = new Selection();
  private final Vector mergedCodes = new Vector();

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
    int[] groups = groupOfRow.writable(rows.rowCount());
    table.assign(keys.of(rows), groups);
    states.ensureGroups(table.size());
    states.add(rows, groups);
  }

  /** Folds in some groups of another table, read through a {@link #newBatch batch} of its own. */
  void merge(HashedGroups other, GroupBatch otherKeys, Selection otherGroups) {
    int count = otherGroups.count();
    int[] groups = groupOfRow.writable(count);
    mergedCodes.gather(
        new Vector(other.table.codes(), null, null, null), otherGroups.rows(), count);
    table.assign(otherKeys.of(otherGroups), mergedCodes.values(), groups);
    states.ensureGroups(table.size());
    states.merge(other.states, otherGroups.rows(), groups, count);
  }

  GroupBatch newBatch() {
    return grouping.newBatch(table::readKey, states);
  }

  @Override
  public void close() {
    memory.close();
  }
}
