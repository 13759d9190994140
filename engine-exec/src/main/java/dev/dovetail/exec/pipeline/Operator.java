package dev.dovetail.exec.pipeline;

/** A step that turns each batch into others and passes them on at once. */
public interface Operator {
  BatchConsumer open(Driver driver, BatchConsumer out);
}
