package dev.dovetail.sql.jdbc;

import java.io.InputStream;
import java.io.Reader;
import java.net.URL;
import java.sql.Array;
import java.sql.Blob;
import java.sql.Clob;
import java.sql.NClob;
import java.sql.PreparedStatement;
import java.sql.Ref;
import java.sql.RowId;
import java.sql.SQLException;
import java.sql.SQLXML;

/** Refuses parameters of the types that the engine lacks. */
abstract class AbstractPreparedStatement extends DovetailStatement implements PreparedStatement {
  AbstractPreparedStatement(DovetailConnection connection) {
    super(connection);
  }

  @Override
  public void setBytes(int index, byte[] value) throws SQLException {
    throw JdbcErrors.unsupported("setBytes");
  }

  @Override
  public void setAsciiStream(int index, InputStream value, int length) throws SQLException {
    throw JdbcErrors.unsupported("setAsciiStream");
  }

  @Deprecated
  @Override
  public void setUnicodeStream(int index, InputStream value, int length) throws SQLException {
    throw JdbcErrors.unsupported("setUnicodeStream");
  }

  @Override
  public void setBinaryStream(int index, InputStream value, int length) throws SQLException {
    throw JdbcErrors.unsupported("setBinaryStream");
  }

  @Override
  public void setCharacterStream(int index, Reader value, int length) throws SQLException {
    throw JdbcErrors.unsupported("setCharacterStream");
  }

  @Override
  public void setRef(int index, Ref value) throws SQLException {
    throw JdbcErrors.unsupported("setRef");
  }

  @Override
  public void setBlob(int index, Blob value) throws SQLException {
    throw JdbcErrors.unsupported("setBlob");
  }

  @Override
  public void setClob(int index, Clob value) throws SQLException {
    throw JdbcErrors.unsupported("setClob");
  }

  @Override
  public void setArray(int index, Array value) throws SQLException {
    throw JdbcErrors.unsupported("setArray");
  }

  @Override
  public void setURL(int index, URL value) throws SQLException {
    throw JdbcErrors.unsupported("setURL");
  }

  @Override
  public void setRowId(int index, RowId value) throws SQLException {
    throw JdbcErrors.unsupported("setRowId");
  }

  @Override
  public void setNCharacterStream(int index, Reader value, long length) throws SQLException {
    throw JdbcErrors.unsupported("setNCharacterStream");
  }

  @Override
  public void setNClob(int index, NClob value) throws SQLException {
    throw JdbcErrors.unsupported("setNClob");
  }

  @Override
  public void setClob(int index, Reader value, long length) throws SQLException {
    throw JdbcErrors.unsupported("setClob");
  }

  @Override
  public void setBlob(int index, InputStream value, long length) throws SQLException {
    throw JdbcErrors.unsupported("setBlob");
  }

  @Override
  public void setNClob(int index, Reader value, long length) throws SQLException {
    throw JdbcErrors.unsupported("setNClob");
  }

  @Override
  public void setSQLXML(int index, SQLXML value) throws SQLException {
    throw JdbcErrors.unsupported("setSQLXML");
  }

  @Override
  public void setAsciiStream(int index, InputStream value, long length) throws SQLException {
    throw JdbcErrors.unsupported("setAsciiStream");
  }

  @Override
  public void setBinaryStream(int index, InputStream value, long length) throws SQLException {
    throw JdbcErrors.unsupported("setBinaryStream");
  }

  @Override
  public void setCharacterStream(int index, Reader value, long length) throws SQLException {
    throw JdbcErrors.unsupported("setCharacterStream");
  }

  @Override
  public void setAsciiStream(int index, InputStream value) throws SQLException {
    throw JdbcErrors.unsupported("setAsciiStream");
  }

  @Override
  public void setBinaryStream(int index, InputStream value) throws SQLException {
    throw JdbcErrors.unsupported("setBinaryStream");
  }

  @Override
  public void setCharacterStream(int index, Reader value) throws SQLException {
    throw JdbcErrors.unsupported("setCharacterStream");
  }

  @Override
  public void setNCharacterStream(int index, Reader value) throws SQLException {
    throw JdbcErrors.unsupported("setNCharacterStream");
  }

  @Override
  public void setClob(int index, Reader value) throws SQLException {
    throw JdbcErrors.unsupported("setClob");
  }

  @Override
  public void setBlob(int index, InputStream value) throws SQLException {
    throw JdbcErrors.unsupported("setBlob");
  }

  @Override
  public void setNClob(int index, Reader value) throws SQLException {
    throw JdbcErrors.unsupported("setNClob");
  }
}
