package dev.dovetail.exec.scan;

import java.util.function.IntFunction;

/**
 * Some rows that another table's sample refers to: row {@code rows[i]} of these columns belongs to
 * the sample's row {@code sampleRows[i]}.
 */
@SuppressWarnings("ArrayRecordComponent")
public record Partners(IntFunction<ColumnData> columns, int[] rows, int[] sampleRows) {}
