package dev.dovetail.sql.jdbc;

import java.sql.SQLException;
import java.sql.Wrapper;

/** A JDBC object that wraps nothing but itself. */
interface SelfWrapper extends Wrapper {
  @Override
  default boolean isWrapperFor(Class<?> type) {
    return type.isInstance(this);
  }

  @Override
  default <T> T unwrap(Class<T> type) throws SQLException {
    if (!type.isInstance(this)) {
      throw JdbcErrors.invalid("not a wrapper of " + type.getName());
    }
    return type.cast(this);
  }
}
