/**
 * What a run measured, operator by operator, beside what the planner expected. Depends on physical
 * plans. Start at {@link QueryProfile}.
 */
@NullMarked
package dev.dovetail.exec.profile;

import org.jspecify.annotations.NullMarked;
