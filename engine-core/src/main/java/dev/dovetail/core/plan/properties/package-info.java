/**
 * What is known about a plan's rows without running it, such as keys and nullability. Depends on
 * plans. Start at {@link Dependencies}.
 */
@NullMarked
package dev.dovetail.core.plan.properties;

import org.jspecify.annotations.NullMarked;
