/**
 * What is known about a plan's rows without running it, such as keys, nullability and what can
 * fail. Depends on plans. Start at {@link PlanProperties}.
 */
@NullMarked
package dev.dovetail.core.plan.properties;

import org.jspecify.annotations.NullMarked;
