package dev.dovetail.exec.storage;

import dev.dovetail.core.catalog.Constraint;
import dev.dovetail.core.catalog.TableSchema;
import dev.dovetail.core.error.ErrorCode;
import dev.dovetail.core.error.SqlException;
import dev.dovetail.exec.memory.MemoryAccount;
import dev.dovetail.exec.task.Workers;
import java.util.List;

/** Checks a table's new rows against NOT NULL and its keys, before anyone can see them. */
final class ConstraintCheck {
  private ConstraintCheck() {}

  static void notNull(TableSchema schema, List<Chunk> chunks) {
    List<Integer> primaryKey = schema.primaryKey();
    for (int i = 0; i < schema.fields().size(); i++) {
      int ordinal = i;
      TableSchema.Field field = schema.fields().get(i);
      if ((field.notNull() || primaryKey.contains(i))
          && chunks.stream().anyMatch(chunk -> chunk.column(ordinal).nullCount() > 0)) {
        throw new SqlException(
            ErrorCode.NOT_NULL_VIOLATION,
            "column \"%s\" of table \"%s\" is NOT NULL, but a row has NULL there"
                .formatted(field.name(), schema.name()));
      }
    }
  }

  static void unique(
      TableSchema schema, Constraint.Key key, NewRows rows, MemoryAccount memory, Workers workers) {
    long total = rows.chunks().stream().mapToLong(Chunk::rowCount).sum();
    boolean mostlyNew = rows.count() > Math.max(TableBuilder.FEW_ROWS, total / 2);
    if (mostlyNew
        && DistinctHashes.allDiffer(schema, rows.chunks(), key.columns(), memory, workers)) {
      return;
    }
    try (MemoryAccount scratch = memory.temporary()) {
      String repeated =
          new DuplicateFinder(schema, rows.chunks(), key.columns())
              .find(rows, scratch, workers.cancellation());
      if (repeated != null) {
        throw new SqlException(
            ErrorCode.UNIQUE_VIOLATION,
            "duplicate key %s violates the %s of table \"%s\""
                .formatted(repeated, describe(key), schema.name()));
      }
    }
  }

  private static String describe(Constraint.Key key) {
    return switch (key.kind()) {
      case PRIMARY -> "PRIMARY KEY";
      case UNIQUE -> "UNIQUE constraint \"" + key.name() + "\"";
      case INDEX -> "unique index \"" + key.name() + "\"";
    };
  }
}
