package dev.dovetail.exec.eval;

/** Conditions that are ready to run. Threads may share it. */
@FunctionalInterface
public interface CompiledFilter {
  Selector newSelector();
}
