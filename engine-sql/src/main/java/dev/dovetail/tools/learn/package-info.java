/**
 * Lessons: text files that ask for a prediction, run queries and check what they claim against the
 * measurements. Depends on sessions and on the text report. Open {@link
 * dev.dovetail.tools.learn.Lesson} first; docs/teaching.md describes the format.
 */
@NullMarked
package dev.dovetail.tools.learn;

import org.jspecify.annotations.NullMarked;
