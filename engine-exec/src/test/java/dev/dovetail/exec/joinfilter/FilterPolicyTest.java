package dev.dovetail.exec.joinfilter;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dovetail.core.settings.JoinFilters;
import dev.dovetail.exec.physical.PhysicalNode;
import dev.dovetail.exec.schedule.TestPlan;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The policy runs nothing, so each test tells it what has finished. */
class FilterPolicyTest {
  private static final int MORSEL_ROWS = 128;

  private final TestPlan plans = new TestPlan();
  private final SourceStates states = new SourceStates();
  private FilterRoutes routes;

  @AfterEach
  void close() {
    plans.close();
  }

  private FilterPolicy policy(JoinFilters mode) {
    return new FilterPolicy(routes, mode, MORSEL_ROWS);
  }

  /** Asks twice, since asking must change nothing. */
  private String decide(JoinFilters mode, PhysicalNode.TableScan scan) {
    FilterPolicy.Decision decision = policy(mode).decide(scan, states);
    assertThat(policy(mode).decide(scan, states)).isEqualTo(decision);
    return switch (decision) {
      case FilterPolicy.RunFirst first ->
          "run " + first.sources().stream().map(FilterPolicyTest::nameOf).toList();
      case FilterPolicy.Apply apply ->
          "apply "
              + apply.filters().stream()
                  .map(choice -> nameOf(choice.key().getFirst().source()))
                  .toList();
    };
  }

  private static String nameOf(KeySource source) {
    return (source.builtFor() == null ? "scan of " : "build of ")
        + source.node().output().getFirst().name();
  }

  @Test
  void aBuildSideFiltersItsProbeSideIfItsTrueSizeIsSmall() {
    PhysicalNode.TableScan fact = plans.scan("fact", 20_000, 20_000);
    PhysicalNode.TableScan part = plans.scan("part", 15_000, 100);
    PhysicalNode.HashJoin join = plans.join(fact, part);
    routes = new FilterRoutes(join);
    states.forgo(routes.sourceOf(part));

    states.finish(routes.sourceOf(join), 100);
    assertThat(decide(JoinFilters.AUTO, fact)).isEqualTo("apply [build of part]");
    assertThat(decide(JoinFilters.OFF, fact)).isEqualTo("apply []");

    states.finish(routes.sourceOf(join), 15_000);
    assertThat(decide(JoinFilters.AUTO, fact)).isEqualTo("apply []");
    assertThat(decide(JoinFilters.RUNTIME, fact)).isEqualTo("apply [build of part]");
  }

  @Test
  void aSmallerBuildSideRunsEarlyToFilterALargerOne() {
    PhysicalNode.TableScan tiny = plans.scan("tiny", 20, 20);
    PhysicalNode.TableScan wide = plans.scan("wide", 4000, 4000);
    PhysicalNode.HashJoin inner = plans.join(plans.scan("fact", 9000, 9000), tiny);
    PhysicalNode.HashJoin outer = plans.join(inner, wide);
    routes = new FilterRoutes(outer);
    states.begin(routes.sourceOf(outer));
    assertThat(decide(JoinFilters.AUTO, wide)).isEqualTo("run [build of tiny]");
    assertThat(decide(JoinFilters.RUNTIME, wide)).isEqualTo("apply []");

    // The two could filter each other, but the one that waits is not asked for again.
    states.begin(routes.sourceOf(inner));
    states.forgo(routes.sourceOf(tiny));
    assertThat(decide(JoinFilters.AUTO, tiny)).isEqualTo("apply []");

    states.finish(routes.sourceOf(inner), 20);
    assertThat(decide(JoinFilters.AUTO, wide)).isEqualTo("apply [build of tiny]");
  }

  @ParameterizedTest
  @CsvSource({"200, run [scan of probe]", "9000, apply []"})
  void onlyASelectiveProbeSideGetsAFirstScan(int kept, String decision) {
    PhysicalNode.TableScan build = plans.scan("build", 8000, 8000);
    PhysicalNode.HashJoin join = plans.join(plans.scan("probe", 10_000, kept), build);
    routes = new FilterRoutes(join);
    states.begin(routes.sourceOf(join));
    assertThat(decide(JoinFilters.AUTO, build)).isEqualTo(decision);
    assertThat(decide(JoinFilters.DOUBLE_SCAN, build))
        .isEqualTo("run [scan of probe, scan of build]");
  }

  @Test
  void aPartIsSelfContainedOnceNoFilterCanStillEnterIt() {
    PhysicalNode.TableScan probe = plans.scan("probe", 1000, 1000);
    PhysicalNode.TableScan build = plans.scan("build", 10, 10);
    PhysicalNode.HashJoin join = plans.join(probe, build);
    routes = new FilterRoutes(join);
    assertThat(policy(JoinFilters.AUTO).isSelfContained(join, states)).isTrue();
    assertThat(policy(JoinFilters.AUTO).isSelfContained(probe, states)).isFalse();
    assertThat(policy(JoinFilters.OFF).isSelfContained(probe, states)).isTrue();
    states.forgo(routes.sourceOf(build));
    states.finish(routes.sourceOf(join), 10);
    assertThat(policy(JoinFilters.AUTO).isSelfContained(probe, states)).isTrue();
  }
}
