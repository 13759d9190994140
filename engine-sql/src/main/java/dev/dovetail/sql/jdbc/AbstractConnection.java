package dev.dovetail.sql.jdbc;

import java.sql.Array;
import java.sql.Blob;
import java.sql.CallableStatement;
import java.sql.Clob;
import java.sql.Connection;
import java.sql.NClob;
import java.sql.SQLException;
import java.sql.SQLXML;
import java.sql.Savepoint;
import java.sql.Struct;
import java.util.Map;

/** Refuses stored procedures, savepoints and large objects. */
abstract class AbstractConnection implements Connection, SelfWrapper {
  @Override
  public CallableStatement prepareCall(String sql) throws SQLException {
    throw JdbcErrors.unsupported("prepareCall");
  }

  @Override
  public CallableStatement prepareCall(String sql, int type, int concurrency) throws SQLException {
    throw JdbcErrors.unsupported("prepareCall");
  }

  @Override
  public void setTypeMap(Map<String, Class<?>> typeMap) throws SQLException {
    throw JdbcErrors.unsupported("setTypeMap");
  }

  @Override
  public Savepoint setSavepoint() throws SQLException {
    throw JdbcErrors.unsupported("setSavepoint");
  }

  @Override
  public Savepoint setSavepoint(String name) throws SQLException {
    throw JdbcErrors.unsupported("setSavepoint");
  }

  @Override
  public void rollback(Savepoint savepoint) throws SQLException {
    throw JdbcErrors.unsupported("rollback");
  }

  @Override
  public void releaseSavepoint(Savepoint savepoint) throws SQLException {
    throw JdbcErrors.unsupported("releaseSavepoint");
  }

  @Override
  public CallableStatement prepareCall(String sql, int type, int concurrency, int holdability)
      throws SQLException {
    throw JdbcErrors.unsupported("prepareCall");
  }

  @Override
  public Clob createClob() throws SQLException {
    throw JdbcErrors.unsupported("createClob");
  }

  @Override
  public Blob createBlob() throws SQLException {
    throw JdbcErrors.unsupported("createBlob");
  }

  @Override
  public NClob createNClob() throws SQLException {
    throw JdbcErrors.unsupported("createNClob");
  }

  @Override
  public SQLXML createSQLXML() throws SQLException {
    throw JdbcErrors.unsupported("createSQLXML");
  }

  @Override
  public Array createArrayOf(String name, Object[] values) throws SQLException {
    throw JdbcErrors.unsupported("createArrayOf");
  }

  @Override
  public Struct createStruct(String name, Object[] values) throws SQLException {
    throw JdbcErrors.unsupported("createStruct");
  }
}
