package dev.dovetail.core.settings;

/** How the order of joins is chosen. */
public enum JoinOrder {
  /** Exact while that is affordable, then greedy. */
  AUTO,
  /** DPsub up to its limit, then greedy. */
  DPSUB,
  /** DPhyp up to 64 relations and about a second of searching, then greedy. */
  DPHYP,
  GREEDY,
  /** As the query has it. */
  WRITTEN
}
