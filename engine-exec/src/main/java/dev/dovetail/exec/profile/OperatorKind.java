package dev.dovetail.exec.profile;

import dev.dovetail.exec.physical.PairSearch;
import dev.dovetail.exec.physical.PhysicalNode;

/** The physical operators, as a reader of EXPLAIN tells them apart. */
public enum OperatorKind {
  SCAN("Scan"),
  VALUES("Values"),
  FILTER("Filter"),
  PROJECT("Project"),
  HASH_JOIN("HashJoin"),
  RANGE_JOIN("RangeJoin"),
  MULTI_HASH_JOIN("MultiHashJoin"),
  NESTED_LOOP_JOIN("NestedLoopJoin"),
  HASH_AGGREGATE("HashAggregate"),
  STREAMING_AGGREGATE("StreamingAggregate"),
  SCALAR_AGGREGATE("Aggregate"),
  DISTINCT("Distinct"),
  MARK_DISTINCT("MarkDistinct"),
  WINDOW("Window"),
  SORT("Sort"),
  TOP_N("TopN"),
  LIMIT("Limit"),
  UNION_ALL("UnionAll"),
  SHARE("Share"),
  SHARED_SCAN("SharedScan"),
  SERIES("Series"),
  RECURSIVE_UNION("RecursiveUnion"),
  WORKING_TABLE_SCAN("WorkingTableScan");

  private final String label;

  OperatorKind(String label) {
    this.label = label;
  }

  public String label() {
    return label;
  }

  public boolean isJoin() {
    return this == HASH_JOIN
        || this == RANGE_JOIN
        || this == MULTI_HASH_JOIN
        || this == NESTED_LOOP_JOIN;
  }

  public static OperatorKind of(PhysicalNode node) {
    return switch (node) {
      case PhysicalNode.TableScan _ -> SCAN;
      case PhysicalNode.ConstantRows _ -> VALUES;
      case PhysicalNode.Filter _ -> FILTER;
      case PhysicalNode.Project _ -> PROJECT;
      case PhysicalNode.HashJoin join ->
          switch (join.search()) {
            case PairSearch.Ranges _ -> RANGE_JOIN;
            case PairSearch.AnyKey _ -> MULTI_HASH_JOIN;
            case PairSearch.Intersection _ -> HASH_JOIN;
            case null -> join.keys().isEmpty() ? NESTED_LOOP_JOIN : HASH_JOIN;
          };
      case PhysicalNode.Group group ->
          group.keys().isEmpty()
              ? SCALAR_AGGREGATE
              : group.streaming() ? STREAMING_AGGREGATE : HASH_AGGREGATE;
      case PhysicalNode.Distinct distinct -> distinct.flag() == null ? DISTINCT : MARK_DISTINCT;
      case PhysicalNode.WindowCalls _ -> WINDOW;
      case PhysicalNode.Sort _ -> SORT;
      case PhysicalNode.TopN _ -> TOP_N;
      case PhysicalNode.Limit _ -> LIMIT;
      case PhysicalNode.UnionAll _ -> UNION_ALL;
      case PhysicalNode.Expand _ -> SERIES;
      case PhysicalNode.Recursion _ -> RECURSIVE_UNION;
      case PhysicalNode.ReadRound _ -> WORKING_TABLE_SCAN;
      case PhysicalNode.Share _ -> SHARE;
      case PhysicalNode.ReadShared _ -> SHARED_SCAN;
    };
  }
}
