/**
 * The scalar functions, in a file per topic with each signature beside its kernel, and the rules
 * that match a call to one of them. Depends on the evaluator, and on Arrow for user functions.
 * Start at {@link FunctionRegistry}, then {@link Definition}.
 */
@NullMarked
package dev.dovetail.exec.function;

import org.jspecify.annotations.NullMarked;
