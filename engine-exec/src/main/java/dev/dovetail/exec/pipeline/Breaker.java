package dev.dovetail.exec.pipeline;

/**
 * An operator that needs all its input before it has output: it ends one pipeline and starts the
 * next.
 */
public interface Breaker extends Sink {
  /** The output; asked for after {@link #finish}. */
  Source result();
}
