package dev.dovetail.core.error;

/** What kind of mistake or limit ended a statement, with its standard SQLSTATE. */
public enum ErrorCode {
  SYNTAX("42601"),
  UNSUPPORTED("0A000"),
  UNKNOWN_TABLE("42P01"),
  UNKNOWN_COLUMN("42703"),
  UNKNOWN_FUNCTION("42883"),
  AMBIGUOUS_NAME("42702"),
  DUPLICATE_NAME("42710"),
  TYPE_MISMATCH("42804"),
  GROUPING("42803"),
  TOO_COMPLEX("54001"),
  INVALID_ARGUMENT("22023"),
  INVALID_TEXT("22P02"),
  OUT_OF_RANGE("22003"),
  DIVISION_BY_ZERO("22012"),
  TOO_MANY_ROWS("21000"),
  NOT_NULL_VIOLATION("23502"),
  UNIQUE_VIOLATION("23505"),
  BAD_FILE("22P04"),
  IO("58030"),
  FUNCTION_FAILED("38000"),
  OUT_OF_MEMORY("53200"),
  CANCELLED("57014"),
  CLOSED("08003"),
  INTERNAL("XX000"),
  ACCESS_DENIED("42501"),
  READ_ONLY("25006");

  private final String sqlState;

  ErrorCode(String sqlState) {
    this.sqlState = sqlState;
  }

  public String sqlState() {
    return sqlState;
  }
}
