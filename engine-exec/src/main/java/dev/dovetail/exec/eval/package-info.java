/**
 * Evaluates expressions a batch at a time. Compiling generates no code: it infers each node's shape
 * and picks the loop that the shape allows. What is compiled is shared by all threads, and each
 * thread makes its own evaluators, which own their buffers. Depends on vectors and kernels. Start
 * at {@link ExprCompiler}.
 */
@NullMarked
package dev.dovetail.exec.eval;

import org.jspecify.annotations.NullMarked;
