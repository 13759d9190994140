package dev.dovetail.exec.vector;

import org.jspecify.annotations.Nullable;

/**
 * Picks from a selection, as rows of that selection's own source. All the columns that one reader
 * fetches come with the same picks, so the last answer is kept.
 */
public final class ComposedSelection {
  private final Selection composed = new Selection();
  private Selection base = new Selection();
  private @Nullable Selection lastPicks;
  private long lastVersion;

  /** Borrows the selection until the next call. */
  public void setBase(Selection newBase) {
    base = newBase;
    lastPicks = null;
  }

  public Selection of(Selection picks) {
    if (picks != lastPicks || picks.version() != lastVersion) {
      composed.setComposed(base, picks);
      lastPicks = picks;
      lastVersion = picks.version();
    }
    return composed;
  }
}
