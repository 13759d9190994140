/**
 * Runs queries on the user's Apache Spark, in the join order that Dovetail chose. Spark lives in a
 * process of its own, and none of its classes is needed here. Open {@link
 * dev.dovetail.tools.spark.Spark} first.
 */
@NullMarked
package dev.dovetail.tools.spark;

import org.jspecify.annotations.NullMarked;
