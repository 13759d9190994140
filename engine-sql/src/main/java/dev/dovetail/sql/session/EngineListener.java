package dev.dovetail.sql.session;

/** Is told what a database is doing. Any thread may call it. */
public interface EngineListener {

  /** A statement reads the file, or the files that the glob matches. */
  void fileRead(String pathOrGlob);
}
