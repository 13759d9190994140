package dev.dovetail.exec.schedule;

import dev.dovetail.exec.joinfilter.FilterPolicy;
import dev.dovetail.exec.joinfilter.JoinFilter;
import dev.dovetail.exec.joinfilter.KeySource;
import dev.dovetail.exec.operator.scan.TableScanSource;
import dev.dovetail.exec.physical.PhysicalNode;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Makes each scan's stage, by carrying out what the {@link FilterPolicy} decides. */
final class ScanStages {
  private final JoinStages joins;
  private final RunContext run;
  private final FilterStages filters;
  private final Map<Integer, Stage<TableScanSource>> firstScans = new HashMap<>();

  ScanStages(JoinStages joins, RunContext run) {
    this.joins = joins;
    this.run = run;
    this.filters = new FilterStages(joins, this::firstScan, run);
  }

  Stage<Flow> open(PhysicalNode.TableScan scan) {
    run.sources().forgo(run.routes().sourceOf(scan));
    return filtersOf(scan)
        .map(chosen -> {
          Stage<TableScanSource> first = firstScans.get(scan.id());
          TableScanSource source =
              first == null ? sourceOf(scan, chosen) : first.result().withJoinFilters(chosen);
          return Flow.from(
              source, run.profile().of(scan), source.layout(), scan.scan().table().maxRowCount());
        });
  }

  private Stage<List<JoinFilter>> filtersOf(PhysicalNode.TableScan scan) {
    return switch (run.policy().decide(scan, run.sources())) {
      case FilterPolicy.RunFirst(List<KeySource> sources) ->
          Stage.after(sources.stream().map(this::stageOf).toList(), () -> filtersOf(scan));
      case FilterPolicy.Apply(List<FilterPolicy.Choice> choices) -> filters.make(choices, scan);
    };
  }

  private Stage<?> stageOf(KeySource source) {
    PhysicalNode.HashJoin join = source.builtFor();
    return join == null ? firstScan((PhysicalNode.TableScan) source.node()) : joins.build(join);
  }

  /** Selects the rows that pass the scan's conditions and filters, once. */
  private Stage<TableScanSource> firstScan(PhysicalNode.TableScan scan) {
    Stage<TableScanSource> stage = firstScans.get(scan.id());
    if (stage == null) {
      KeySource source = run.routes().sourceOf(scan);
      run.sources().begin(source);
      stage =
          filtersOf(scan)
              .then(chosen -> run.charged(scan, sourceOf(scan, chosen)::selectRows))
              .map(selection -> {
                run.sources().finish(source, selection.selectedRows());
                return selection;
              });
      firstScans.put(scan.id(), stage);
    }
    return stage;
  }

  private TableScanSource sourceOf(PhysicalNode.TableScan scan, List<JoinFilter> joinFilters) {
    return new TableScanSource(scan.scan(), scan.conditions(), joinFilters, run.contextOf(scan));
  }
}
