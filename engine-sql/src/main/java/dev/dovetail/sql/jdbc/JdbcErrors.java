package dev.dovetail.sql.jdbc;

import dev.dovetail.core.error.ErrorCode;
import dev.dovetail.core.error.SqlException;
import java.sql.SQLDataException;
import java.sql.SQLException;
import java.sql.SQLFeatureNotSupportedException;
import java.sql.SQLIntegrityConstraintViolationException;
import java.sql.SQLNonTransientConnectionException;
import java.sql.SQLSyntaxErrorException;
import java.sql.SQLTimeoutException;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Makes JDBC's exceptions, choosing the subclass by the SQLSTATE as the standard asks. */
final class JdbcErrors {
  /** The reason of a cancellation that a timeout caused. */
  static final String TIMED_OUT = "the statement ran past its timeout";

  private JdbcErrors() {}

  static SQLException convert(SqlException error) {
    String message = error.describe();
    String state = error.code().sqlState();
    if (error.code() == ErrorCode.CANCELLED && message.equals(TIMED_OUT)) {
      return new SQLTimeoutException(message, state, error);
    }
    return switch (state.substring(0, 2)) {
      case "0A" -> new SQLFeatureNotSupportedException(message, state, error);
      case "08" -> new SQLNonTransientConnectionException(message, state, error);
      case "22" -> new SQLDataException(message, state, error);
      case "23" -> new SQLIntegrityConstraintViolationException(message, state, error);
      case "42" -> new SQLSyntaxErrorException(message, state, error);
      default -> new SQLException(message, state, error);
    };
  }

  static <T extends @Nullable Object> T call(Supplier<T> work) throws SQLException {
    try {
      return work.get();
    } catch (SqlException e) {
      throw convert(e);
    }
  }

  static SQLFeatureNotSupportedException unsupported(String what) {
    return new SQLFeatureNotSupportedException(
        what + " is not supported", ErrorCode.UNSUPPORTED.sqlState());
  }

  static SQLException invalid(String message) {
    return new SQLDataException(message, ErrorCode.INVALID_ARGUMENT.sqlState());
  }

  static SQLException closed(String what) {
    return new SQLException("the " + what + " is closed", ErrorCode.CLOSED.sqlState());
  }
}
