/**
 * Errors that a user can cause, each with a code. Depends on nothing. Start at {@link
 * SqlException}.
 */
@NullMarked
package dev.dovetail.core.error;

import org.jspecify.annotations.NullMarked;
