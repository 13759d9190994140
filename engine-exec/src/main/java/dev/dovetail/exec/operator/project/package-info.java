/** The operators that look at one row at a time and hold no state. Depends on evaluation. */
@NullMarked
package dev.dovetail.exec.operator.project;

import org.jspecify.annotations.NullMarked;
