package dev.dovetail.exec.physical;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * Divides the step of a recursion by what changes from round to round. In {@code reached JOIN
 * (edges WHERE open)}, the scan of the working table and the join are <em>varying</em>. The scan of
 * edges is <em>fixed</em>: it runs once, and its rows or its hash table serve every round.
 */
public final class StepParts {
  private final Set<Integer> changingRecursions = new HashSet<>();
  private final Set<Integer> changingDefinitions = new HashSet<>();
  private final List<PhysicalNode> varying = new ArrayList<>();
  private final List<PhysicalNode> fixedInputs = new ArrayList<>();
  private final List<PhysicalNode.HashJoin> fixedBuilds = new ArrayList<>();

  public StepParts(PhysicalNode.Recursion recursion) {
    changingRecursions.add(recursion.union().id());
    divide(recursion.step());
  }

  /** The nodes that read the working table, or lie above one that does. */
  public List<PhysicalNode> varying() {
    return varying;
  }

  /** The largest fixed parts, other than the build sides of {@link #fixedBuilds}. */
  public List<PhysicalNode> fixedInputs() {
    return fixedInputs;
  }

  /** The varying joins whose build side is fixed. */
  public List<PhysicalNode.HashJoin> fixedBuilds() {
    return fixedBuilds;
  }

  /** Whether the varying operators remember nothing of their input, and so can serve all rounds. */
  public boolean isStateless() {
    return varying.stream()
        .allMatch(node ->
            switch (node) {
              case PhysicalNode.ReadRound _,
                  PhysicalNode.Filter _,
                  PhysicalNode.Project _,
                  PhysicalNode.Expand _,
                  PhysicalNode.UnionAll _ ->
                  true;
              case PhysicalNode.HashJoin join ->
                  !varies(join.build())
                      && !join.keepsUnmatchedBuild()
                      && (join.kind().outputsRight() || !join.buildsLeft());
              default -> false;
            });
  }

  private void divide(PhysicalNode node) {
    if (!varies(node)) {
      fixedInputs.add(node);
      return;
    }
    varying.add(node);
    switch (node) {
      case PhysicalNode.HashJoin join when !varies(join.build()) -> {
        fixedBuilds.add(join);
        divide(join.probe());
      }
      case PhysicalNode.Share share -> {
        // A fixed definition is run by its readers, which are fixed too.
        if (varies(share.definition())) {
          changingDefinitions.add(share.definition().id());
          divide(share.definition());
        }
        divide(share.body());
      }
      case PhysicalNode.Recursion inner -> {
        changingRecursions.add(inner.union().id());
        inner.inputs().forEach(this::divide);
      }
      default -> node.inputs().forEach(this::divide);
    }
  }

  private boolean varies(PhysicalNode node) {
    return switch (node) {
      case PhysicalNode.ReadRound read -> changingRecursions.contains(read.scan().id());
      case PhysicalNode.ReadShared read -> changingDefinitions.contains(read.definition().id());
      default -> node.inputs().stream().anyMatch(this::varies);
    };
  }
}
