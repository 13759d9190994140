/**
 * The innermost loops: small static methods over primitive arrays, which know nothing of plans or
 * vectors. They are shaped so that the JIT compiler turns them into SIMD code. Start at {@link
 * Int128}.
 */
@NullMarked
package dev.dovetail.exec.kernel;

import org.jspecify.annotations.NullMarked;
