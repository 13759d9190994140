package dev.dovetail.sql.parse.ast;

import dev.dovetail.core.catalog.ColumnDefault;
import dev.dovetail.core.catalog.Constraint;
import dev.dovetail.core.type.SqlType;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One step in defining a table, as written. CREATE TABLE is a list of them, and so is ALTER TABLE.
 * A constraint without a name gets one from its table and columns.
 */
public sealed interface Alteration {
  /** An expression, with the text that is stored for it. */
  record Written(ExprNode node, String sql) {}

  /**
   * A new column. Its properties are what followed its type, such as NOT NULL or CHECK.
   *
   * @param type null if none was written, as SQLite allows
   * @param isBareNumeric whether the type is NUMERIC or DECIMAL without a precision
   */
  record AddColumn(
      Identifier name,
      @Nullable SqlType type,
      boolean isBareNumeric,
      int secondDigits,
      boolean ifNotExists,
      List<Alteration> properties)
      implements Alteration {}

  /** DROP COLUMN. */
  record DropColumn(Identifier column, boolean ifExists, boolean cascade) implements Alteration {}

  /** RENAME COLUMN. */
  record RenameColumn(Identifier column, Identifier name) implements Alteration {}

  /** RENAME TO. */
  record RenameTable(Identifier name) implements Alteration {}

  /** A column's new type, with the expression of USING. */
  record SetType(Identifier column, SqlType type, int secondDigits, @Nullable ExprNode using)
      implements Alteration {}

  /** NOT NULL, or DROP NOT NULL. */
  record SetNotNull(Identifier column, boolean notNull) implements Alteration {}

  /** DEFAULT, or DROP DEFAULT if there is no value. */
  record SetDefault(Identifier column, @Nullable Written value) implements Alteration {}

  /** An identity column, or SERIAL if the identity is NONE. Each gets a sequence of its own. */
  record AddSequence(Identifier column, ColumnDefault.Identity identity, SequenceOptions options)
      implements Alteration {}

  /** DROP IDENTITY. */
  record DropIdentity(Identifier column, boolean ifExists) implements Alteration {}

  /** PRIMARY KEY or UNIQUE. */
  record AddKey(
      @Nullable Identifier name, Constraint.Key.Kind kind, List<Identifier> columns, int at)
      implements Alteration {}

  /** CHECK. The rows that are already there must pass it, unless it was declared NOT VALID. */
  record AddCheck(@Nullable Identifier name, Written condition, boolean validate)
      implements Alteration {}

  /** FOREIGN KEY or REFERENCES. */
  record AddForeignKey(
      @Nullable Identifier name,
      List<Identifier> columns,
      Identifier target,
      List<Identifier> targetColumns,
      String options)
      implements Alteration {}

  /** DROP CONSTRAINT. */
  record DropConstraint(Identifier name, boolean ifExists) implements Alteration {}

  /** RENAME CONSTRAINT. */
  record RenameConstraint(Identifier constraint, Identifier name) implements Alteration {}
}
