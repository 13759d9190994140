package dev.dovetail.exec.joinfilter;

import dev.dovetail.exec.physical.PhysicalNode;
import java.util.BitSet;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Rows whose keys could filter a scan: a join's build side, or what a first scan of a table
 * selects. Two sources are the same only if they are the same object.
 */
public final class KeySource {
  private final PhysicalNode node;
  private final PhysicalNode.@Nullable HashJoin builtFor;
  private final BitSet nodesWithin = new BitSet();
  private long largestTable;

  KeySource(PhysicalNode node, PhysicalNode.@Nullable HashJoin builtFor) {
    this.node = node;
    this.builtFor = builtFor;
    survey(node);
  }

  private void survey(PhysicalNode within) {
    nodesWithin.set(within.id());
    if (within instanceof PhysicalNode.TableScan scan) {
      largestTable = Math.max(largestTable, scan.scan().table().rowCount());
    } else if (within instanceof PhysicalNode.ReadShared read) {
      largestTable = Math.max(largestTable, (long) read.header().estimatedRows());
    }
    within.inputs().forEach(this::survey);
  }

  public PhysicalNode node() {
    return node;
  }

  /** The join whose build side this is; null for a first scan. */
  public PhysicalNode.@Nullable HashJoin builtFor() {
    return builtFor;
  }

  IntStream nodeIds() {
    return nodesWithin.stream();
  }

  public boolean contains(int nodeId) {
    return nodesWithin.get(nodeId);
  }

  /** Whether one of the two is computed from the other. */
  public boolean overlaps(KeySource other) {
    return nodesWithin.intersects(other.nodesWithin);
  }

  /** The rows of the largest table that must be read to produce these. */
  public long largestTable() {
    return largestTable;
  }
}
