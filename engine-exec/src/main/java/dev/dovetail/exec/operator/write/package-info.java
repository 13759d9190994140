/**
 * Ends a pipeline in a table, for CREATE TABLE AS, INSERT, UPDATE and DELETE. Depends on pipelines
 * and storage. Start at {@link TableSink}.
 */
@NullMarked
package dev.dovetail.exec.operator.write;

import org.jspecify.annotations.NullMarked;
