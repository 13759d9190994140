package dev.dovetail.core.catalog;

import dev.dovetail.core.type.SqlType;
import dev.dovetail.core.type.TimeOfDay;
import java.util.List;
import java.util.stream.Stream;

/** A table's name, columns and constraints. */
public record TableSchema(String name, List<Field> fields, List<Constraint> constraints) {
  /**
   * A declared column.
   *
   * @param secondDigits the places to which a stored time or timestamp is rounded
   */
  public record Field(
      String name, SqlType type, boolean notNull, ColumnDefault byDefault, int secondDigits) {
    public Field(String name, SqlType type, boolean notNull) {
      this(name, type, notNull, ColumnDefault.NONE, TimeOfDay.SECOND_DIGITS);
    }

    /** This column with another default. */
    public Field withDefault(ColumnDefault changed) {
      return new Field(name, type, notNull, changed, secondDigits);
    }

    public boolean roundsSeconds() {
      return secondDigits < TimeOfDay.SECOND_DIGITS;
    }
  }

  public TableSchema {
    fields = List.copyOf(fields);
    constraints = List.copyOf(constraints);
  }

  /** The ordinals of the primary key's columns; empty if there is none. */
  public List<Integer> primaryKey() {
    for (Constraint constraint : constraints) {
      if (constraint instanceof Constraint.Key key && key.kind() == Constraint.Key.Kind.PRIMARY) {
        return key.columns();
      }
    }
    return List.of();
  }

  public <C extends Constraint> List<C> constraints(Class<C> kind) {
    return constraints.stream().filter(kind::isInstance).map(kind::cast).toList();
  }

  /** The names of the sequences that belong to the columns. */
  public List<String> ownedSequences() {
    return fields.stream()
        .flatMap(field -> Stream.ofNullable(field.byDefault().ownedSequence()))
        .toList();
  }

  public List<String> namesOf(List<Integer> ordinals) {
    return ordinals.stream().map(ordinal -> fields.get(ordinal).name()).toList();
  }

  /** The ordinal of the named column, ignoring case, or -1. */
  public int ordinalOf(String columnName) {
    for (int i = 0; i < fields.size(); i++) {
      if (fields.get(i).name().equalsIgnoreCase(columnName)) {
        return i;
      }
    }
    return -1;
  }
}
