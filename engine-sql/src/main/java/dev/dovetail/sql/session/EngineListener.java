package dev.dovetail.sql.session;

/** Is told what a database is doing. Any thread may call it. */
public interface EngineListener {
  /** Tables were written or are being loaded, and all of them now take this much memory. */
  default void dataLoaded(long bytes) {}

  /** A statement reads the file, or the files that the glob matches. */
  default void fileRead(String pathOrGlob) {}

  /** A query starts working on its next rows. */
  default void queryStarted() {}

  /** The work that {@link #queryStarted} announced has ended, perhaps in an error. */
  default void queryEnded() {}
}
