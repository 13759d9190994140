package dev.dovetail.sql.jdbc;

import dev.dovetail.core.error.SqlException;
import dev.dovetail.core.settings.Settings;
import dev.dovetail.sql.session.Engine;
import dev.dovetail.sql.session.SqlSession;
import dev.dovetail.sql.session.Version;
import java.sql.Connection;
import java.sql.Driver;
import java.sql.DriverManager;
import java.sql.DriverPropertyInfo;
import java.sql.SQLException;
import java.sql.SQLFeatureNotSupportedException;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Properties;
import java.util.logging.Logger;
import org.jspecify.annotations.Nullable;

/**
 * Opens {@code jdbc:dovetail:}, a new database for this connection alone, and {@code
 * jdbc:dovetail:memory:NAME}, one that the connections of this process share while any is open.
 * Settings may be given as properties, or in the URL: {@code jdbc:dovetail:?threads=2}.
 */
public final class DovetailDriver implements Driver {
  private static final String PREFIX = "jdbc:dovetail:";
  private static final String NAMED = "memory:";

  static {
    try {
      DriverManager.registerDriver(new DovetailDriver());
    } catch (SQLException e) {
      throw new ExceptionInInitializerError(e);
    }
  }

  @Override
  public @Nullable Connection connect(String url, @Nullable Properties properties)
      throws SQLException {
    if (!acceptsURL(url)) {
      return null;
    }
    String[] parts = url.substring(PREFIX.length()).split("\\?", 2);
    String database = parts[0];
    if (!database.isEmpty() && !database.startsWith(NAMED)) {
      throw new SQLException(
          "databases live in memory: use " + PREFIX + " or " + PREFIX + NAMED + "NAME, not " + url,
          "08001");
    }
    Engine engine =
        JdbcErrors.call(() ->
            database.isEmpty() ? Engine.open() : Engine.open(database.substring(NAMED.length())));
    try {
      SqlSession session = engine.connect();
      session.setAll(settings(parts.length > 1 ? parts[1] : "", properties));
      return new DovetailConnection(url, session, database.isEmpty());
    } catch (SqlException e) {
      engine.close();
      throw JdbcErrors.convert(e);
    }
  }

  /** Tools pass properties of their own, such as a user name, so only known ones are taken. */
  private static Map<String, String> settings(String query, @Nullable Properties properties) {
    Map<String, String> settings = new LinkedHashMap<>();
    for (String name : Settings.DEFAULT.asText().keySet()) {
      Object value =
          properties == null ? null : properties.getOrDefault(name, properties.getProperty(name));
      if (value != null) {
        settings.put(name, value.toString());
      }
    }
    for (String pair : query.isEmpty() ? new String[0] : query.split("&")) {
      String[] sides = pair.split("=", 2);
      settings.put(sides[0], sides.length > 1 ? sides[1] : "");
    }
    return settings;
  }

  @Override
  public boolean acceptsURL(@Nullable String url) {
    return url != null && url.startsWith(PREFIX);
  }

  @Override
  public DriverPropertyInfo[] getPropertyInfo(String url, Properties properties) {
    return Settings.DEFAULT.asText().entrySet().stream()
        .map(setting -> new DriverPropertyInfo(setting.getKey(), setting.getValue()))
        .toArray(DriverPropertyInfo[]::new);
  }

  @Override
  public int getMajorVersion() {
    return Version.MAJOR;
  }

  @Override
  public int getMinorVersion() {
    return Version.MINOR;
  }

  @Override
  public boolean jdbcCompliant() {
    return false;
  }

  @Override
  public Logger getParentLogger() throws SQLFeatureNotSupportedException {
    throw JdbcErrors.unsupported("logging");
  }
}
