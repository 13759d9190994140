package dev.dovetail.exec.storage;

/** Hears how far a long task has come. It may be called from any thread, by one at a time. */
@FunctionalInterface
public interface Progress {
  Progress NONE = (task, done, total) -> {};

  void update(String task, long done, long total);
}
