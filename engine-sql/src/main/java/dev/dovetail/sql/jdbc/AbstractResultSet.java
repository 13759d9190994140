package dev.dovetail.sql.jdbc;

import java.io.InputStream;
import java.io.Reader;
import java.math.BigDecimal;
import java.net.URL;
import java.sql.Array;
import java.sql.Blob;
import java.sql.Clob;
import java.sql.Date;
import java.sql.NClob;
import java.sql.Ref;
import java.sql.RowId;
import java.sql.SQLException;
import java.sql.SQLXML;
import java.sql.Time;
import java.sql.Timestamp;
import java.util.Calendar;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Finds columns by label, and refuses scrolling and the types that the engine lacks. */
abstract class AbstractResultSet extends AbstractReadOnlyResultSet {
  @Deprecated
  @Override
  public BigDecimal getBigDecimal(int index, int scale) throws SQLException {
    throw JdbcErrors.unsupported("getBigDecimal");
  }

  @Override
  public InputStream getAsciiStream(int index) throws SQLException {
    throw JdbcErrors.unsupported("getAsciiStream");
  }

  @Deprecated
  @Override
  public InputStream getUnicodeStream(int index) throws SQLException {
    throw JdbcErrors.unsupported("getUnicodeStream");
  }

  @Override
  public InputStream getBinaryStream(int index) throws SQLException {
    throw JdbcErrors.unsupported("getBinaryStream");
  }

  @Override
  public @Nullable String getString(String label) throws SQLException {
    return getString(findColumn(label));
  }

  @Override
  public boolean getBoolean(String label) throws SQLException {
    return getBoolean(findColumn(label));
  }

  @Override
  public byte getByte(String label) throws SQLException {
    return getByte(findColumn(label));
  }

  @Override
  public short getShort(String label) throws SQLException {
    return getShort(findColumn(label));
  }

  @Override
  public int getInt(String label) throws SQLException {
    return getInt(findColumn(label));
  }

  @Override
  public long getLong(String label) throws SQLException {
    return getLong(findColumn(label));
  }

  @Override
  public float getFloat(String label) throws SQLException {
    return getFloat(findColumn(label));
  }

  @Override
  public double getDouble(String label) throws SQLException {
    return getDouble(findColumn(label));
  }

  @Deprecated
  @Override
  public BigDecimal getBigDecimal(String label, int scale) throws SQLException {
    throw JdbcErrors.unsupported("getBigDecimal");
  }

  @Override
  public byte @Nullable [] getBytes(String label) throws SQLException {
    return getBytes(findColumn(label));
  }

  @Override
  public @Nullable Date getDate(String label) throws SQLException {
    return getDate(findColumn(label));
  }

  @Override
  public @Nullable Time getTime(String label) throws SQLException {
    return getTime(findColumn(label));
  }

  @Override
  public @Nullable Timestamp getTimestamp(String label) throws SQLException {
    return getTimestamp(findColumn(label));
  }

  @Override
  public InputStream getAsciiStream(String label) throws SQLException {
    throw JdbcErrors.unsupported("getAsciiStream");
  }

  @Deprecated
  @Override
  public InputStream getUnicodeStream(String label) throws SQLException {
    throw JdbcErrors.unsupported("getUnicodeStream");
  }

  @Override
  public InputStream getBinaryStream(String label) throws SQLException {
    throw JdbcErrors.unsupported("getBinaryStream");
  }

  @Override
  public String getCursorName() throws SQLException {
    throw JdbcErrors.unsupported("getCursorName");
  }

  @Override
  public @Nullable Object getObject(String label) throws SQLException {
    return getObject(findColumn(label));
  }

  @Override
  public @Nullable Reader getCharacterStream(String label) throws SQLException {
    return getCharacterStream(findColumn(label));
  }

  @Override
  public @Nullable BigDecimal getBigDecimal(String label) throws SQLException {
    return getBigDecimal(findColumn(label));
  }

  @Override
  public boolean isLast() throws SQLException {
    throw JdbcErrors.unsupported("isLast");
  }

  @Override
  public void beforeFirst() throws SQLException {
    throw JdbcErrors.unsupported("beforeFirst");
  }

  @Override
  public void afterLast() throws SQLException {
    throw JdbcErrors.unsupported("afterLast");
  }

  @Override
  public boolean first() throws SQLException {
    throw JdbcErrors.unsupported("first");
  }

  @Override
  public boolean last() throws SQLException {
    throw JdbcErrors.unsupported("last");
  }

  @Override
  public boolean absolute(int rows) throws SQLException {
    throw JdbcErrors.unsupported("absolute");
  }

  @Override
  public boolean relative(int rows) throws SQLException {
    throw JdbcErrors.unsupported("relative");
  }

  @Override
  public boolean previous() throws SQLException {
    throw JdbcErrors.unsupported("previous");
  }

  @Override
  public void insertRow() throws SQLException {
    throw JdbcErrors.unsupported("insertRow");
  }

  @Override
  public void deleteRow() throws SQLException {
    throw JdbcErrors.unsupported("deleteRow");
  }

  @Override
  public void refreshRow() throws SQLException {
    throw JdbcErrors.unsupported("refreshRow");
  }

  @Override
  public void cancelRowUpdates() throws SQLException {
    throw JdbcErrors.unsupported("cancelRowUpdates");
  }

  @Override
  public void moveToInsertRow() throws SQLException {
    throw JdbcErrors.unsupported("moveToInsertRow");
  }

  @Override
  public void moveToCurrentRow() throws SQLException {
    throw JdbcErrors.unsupported("moveToCurrentRow");
  }

  @Override
  public Ref getRef(int index) throws SQLException {
    throw JdbcErrors.unsupported("getRef");
  }

  @Override
  public Blob getBlob(int index) throws SQLException {
    throw JdbcErrors.unsupported("getBlob");
  }

  @Override
  public Clob getClob(int index) throws SQLException {
    throw JdbcErrors.unsupported("getClob");
  }

  @Override
  public Array getArray(int index) throws SQLException {
    throw JdbcErrors.unsupported("getArray");
  }

  @Override
  public @Nullable Object getObject(String label, Map<String, Class<?>> typeMap)
      throws SQLException {
    return getObject(findColumn(label), typeMap);
  }

  @Override
  public Ref getRef(String label) throws SQLException {
    throw JdbcErrors.unsupported("getRef");
  }

  @Override
  public Blob getBlob(String label) throws SQLException {
    throw JdbcErrors.unsupported("getBlob");
  }

  @Override
  public Clob getClob(String label) throws SQLException {
    throw JdbcErrors.unsupported("getClob");
  }

  @Override
  public Array getArray(String label) throws SQLException {
    throw JdbcErrors.unsupported("getArray");
  }

  @Override
  public @Nullable Date getDate(String label, Calendar calendar) throws SQLException {
    return getDate(findColumn(label), calendar);
  }

  @Override
  public @Nullable Time getTime(String label, Calendar calendar) throws SQLException {
    return getTime(findColumn(label), calendar);
  }

  @Override
  public @Nullable Timestamp getTimestamp(String label, Calendar calendar) throws SQLException {
    return getTimestamp(findColumn(label), calendar);
  }

  @Override
  public URL getURL(int index) throws SQLException {
    throw JdbcErrors.unsupported("getURL");
  }

  @Override
  public URL getURL(String label) throws SQLException {
    throw JdbcErrors.unsupported("getURL");
  }

  @Override
  public RowId getRowId(int index) throws SQLException {
    throw JdbcErrors.unsupported("getRowId");
  }

  @Override
  public RowId getRowId(String label) throws SQLException {
    throw JdbcErrors.unsupported("getRowId");
  }

  @Override
  public NClob getNClob(int index) throws SQLException {
    throw JdbcErrors.unsupported("getNClob");
  }

  @Override
  public NClob getNClob(String label) throws SQLException {
    throw JdbcErrors.unsupported("getNClob");
  }

  @Override
  public SQLXML getSQLXML(int index) throws SQLException {
    throw JdbcErrors.unsupported("getSQLXML");
  }

  @Override
  public SQLXML getSQLXML(String label) throws SQLException {
    throw JdbcErrors.unsupported("getSQLXML");
  }

  @Override
  public @Nullable String getNString(String label) throws SQLException {
    return getNString(findColumn(label));
  }

  @Override
  public Reader getNCharacterStream(int index) throws SQLException {
    throw JdbcErrors.unsupported("getNCharacterStream");
  }

  @Override
  public Reader getNCharacterStream(String label) throws SQLException {
    throw JdbcErrors.unsupported("getNCharacterStream");
  }

  @Override
  public <T> @Nullable T getObject(String label, Class<T> type) throws SQLException {
    return getObject(findColumn(label), type);
  }
}
