package dev.dovetail.sql.datasets;

import java.util.List;
import java.util.stream.IntStream;

/** A dataset with the queries that are bundled for it. */
public enum Workload {
  TPCH(Dataset.TPCH),
  SKEW(Dataset.SKEW);

  private final Dataset dataset;

  Workload(Dataset dataset) {
    this.dataset = dataset;
  }

  public Dataset dataset() {
    return dataset;
  }

  /** The queries from Q1 on, each without a semicolon. */
  public List<String> queries() {
    return switch (this) {
      case TPCH -> IntStream.rangeClosed(1, TpchQueries.COUNT).mapToObj(TpchQueries::text).toList();
      case SKEW -> List.of(Resources.text("skew.sql").split(";\\s*"));
    };
  }
}
