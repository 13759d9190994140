package dev.dovetail.sql.jdbc;

import dev.dovetail.sql.session.Version;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.ResultSet;
import java.sql.RowIdLifetime;
import java.sql.SQLException;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * {@link DatabaseMetaData}. Nearly all of its 180 methods return a constant, so it is a proxy over
 * a table: a question that is not listed here gets false, or 0, which means "no limit".
 */
final class DatabaseFacts implements InvocationHandler {
  private static final Set<String> TRUE =
      Set.of(
          """
          allTablesAreSelectable nullsAreSortedHigh nullPlusNonNullIsNull storesMixedCaseIdentifiers
          storesMixedCaseQuotedIdentifiers supportsColumnAliasing supportsTableCorrelationNames
          supportsExpressionsInOrderBy supportsOrderByUnrelated supportsGroupBy supportsGroupByUnrelated
          supportsGroupByBeyondSelect supportsLikeEscapeClause supportsNonNullableColumns
          supportsMultipleOpenResults supportsMinimumSQLGrammar supportsOuterJoins supportsFullOuterJoins supportsLimitedOuterJoins
          supportsSubqueriesInComparisons supportsSubqueriesInExists supportsSubqueriesInIns
          supportsSubqueriesInQuantifieds supportsCorrelatedSubqueries supportsUnion supportsUnionAll
          supportsOpenCursorsAcrossCommit supportsOpenStatementsAcrossCommit supportsBatchUpdates
          supportsTransactions supportsDataDefinitionAndDataManipulationTransactions supportsMultipleTransactions
          supportsOpenCursorsAcrossRollback supportsOpenStatementsAcrossRollback
          supportsAlterTableWithAddColumn supportsAlterTableWithDropColumn supportsGetGeneratedKeys
          """
              .split("\\s+"));

  private final DovetailConnection connection;

  private DatabaseFacts(DovetailConnection connection) {
    this.connection = connection;
  }

  static DatabaseMetaData of(DovetailConnection connection) {
    return (DatabaseMetaData)
        Proxy.newProxyInstance(
            DatabaseFacts.class.getClassLoader(),
            new Class<?>[] {DatabaseMetaData.class},
            new DatabaseFacts(connection));
  }

  @Override
  public @Nullable Object invoke(Object proxy, Method method, Object[] arguments)
      throws SQLException {
    if (method.getReturnType() == ResultSet.class) {
      connection.checkOpen();
      return new DovetailResultSet(
          null,
          JdbcErrors.call(
              () -> new CatalogListings(connection.session()).list(method.getName(), arguments)),
          0);
    }
    return switch (method.getName()) {
      case "getConnection" -> connection;
      case "getURL" -> connection.url();
      case "getDatabaseProductName", "toString" -> "Dovetail";
      case "getDriverName" -> "Dovetail JDBC";
      case "getDatabaseProductVersion", "getDriverVersion" -> Version.TEXT;
      case "getDatabaseMajorVersion", "getDriverMajorVersion" -> Version.MAJOR;
      case "getDatabaseMinorVersion", "getDriverMinorVersion" -> Version.MINOR;
      case "getJDBCMajorVersion" -> 4;
      case "getJDBCMinorVersion" -> 3;
      case "getIdentifierQuoteString" -> "\"";
      case "getSearchStringEscape" -> "\\";
      case "getCatalogSeparator" -> ".";
      case "getCatalogTerm" -> "catalog";
      case "getSchemaTerm" -> "schema";
      case "getProcedureTerm" -> "procedure";
      case "getSQLKeywords" -> "ANALYZE,ANTI,COPY,EXPLAIN,ILIKE,LIMIT,SEMI,SHOW,TOP";
      case "getNumericFunctions" -> EscapeSyntax.NUMERIC_FUNCTIONS;
      case "getStringFunctions" -> EscapeSyntax.STRING_FUNCTIONS;
      case "getTimeDateFunctions" -> EscapeSyntax.TIME_FUNCTIONS;
      case "getSystemFunctions" -> EscapeSyntax.SYSTEM_FUNCTIONS;
      case "getSQLStateType" -> DatabaseMetaData.sqlStateSQL;
      case "getResultSetHoldability" -> ResultSet.HOLD_CURSORS_OVER_COMMIT;
      case "getRowIdLifetime" -> RowIdLifetime.ROWID_UNSUPPORTED;
      case "supportsResultSetType" -> arguments[0].equals(ResultSet.TYPE_FORWARD_ONLY);
      case "supportsResultSetConcurrency" ->
          arguments[0].equals(ResultSet.TYPE_FORWARD_ONLY)
              && arguments[1].equals(ResultSet.CONCUR_READ_ONLY);
      case "supportsResultSetHoldability" ->
          arguments[0].equals(ResultSet.HOLD_CURSORS_OVER_COMMIT);
      case "supportsTransactionIsolationLevel" -> !arguments[0].equals(Connection.TRANSACTION_NONE);
      case "getDefaultTransactionIsolation" -> Connection.TRANSACTION_READ_COMMITTED;
      case "isWrapperFor" -> ((Class<?>) arguments[0]).isInstance(proxy);
      case "unwrap" -> {
        if (!((Class<?>) arguments[0]).isInstance(proxy)) {
          throw JdbcErrors.invalid("not a wrapper of " + arguments[0]);
        }
        yield proxy;
      }
      case "equals" -> proxy == arguments[0];
      case "hashCode" -> System.identityHashCode(proxy);
      default -> usualAnswer(method);
    };
  }

  private static Object usualAnswer(Method method) {
    return switch (method.getReturnType().getName()) {
      case "boolean" -> TRUE.contains(method.getName());
      case "int" -> 0;
      case "long" -> 0L;
      default -> "";
    };
  }
}
