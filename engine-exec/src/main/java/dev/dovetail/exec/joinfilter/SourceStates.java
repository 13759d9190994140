package dev.dovetail.exec.joinfilter;

import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/** How far a running query has come with each {@link KeySource}: all that the policy may know. */
public final class SourceStates {
  private record Finished(long rows, int place) {}

  private final Set<KeySource> underWay = new HashSet<>();
  private final Map<KeySource, Finished> finished = new HashMap<>();
  private final Set<KeySource> forgone = new HashSet<>();

  public void begin(KeySource source) {
    underWay.add(source);
  }

  public void finish(KeySource source, long rows) {
    underWay.remove(source);
    finished.put(source, new Finished(rows, finished.size()));
  }

  /** Notes that a table's real scan has begun, after which a first scan would gain nothing. */
  public void forgo(KeySource firstScan) {
    forgone.add(firstScan);
  }

  Set<KeySource> underWay() {
    return underWay;
  }

  boolean isFinished(KeySource source) {
    return finished.containsKey(source);
  }

  /** Whether the source has finished, or never will. */
  boolean isSettled(KeySource source) {
    return isFinished(source) || forgone.contains(source);
  }

  boolean mayBegin(KeySource source) {
    return !isSettled(source) && !underWay.contains(source);
  }

  /** Whether both have finished, and in this order. */
  boolean finishedBefore(KeySource source, KeySource other) {
    Finished first = finished.get(source);
    Finished second = finished.get(other);
    return first != null && second != null && first.place() < second.place();
  }

  long rowsOf(KeySource source) {
    return Objects.requireNonNull(finished.get(source)).rows();
  }
}
