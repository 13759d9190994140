package dev.dovetail.sql.jdbc;

import static org.assertj.core.api.Assertions.assertThat;

import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Time;
import java.sql.Types;
import java.time.LocalTime;
import java.util.Calendar;
import java.util.TimeZone;
import org.junit.jupiter.api.Test;

class JdbcTimeTest {
  @Test
  void timesPassInBothDirections() throws SQLException {
    Calendar tokyo = Calendar.getInstance(TimeZone.getTimeZone("Asia/Tokyo"));
    Time withMillis = new Time(Time.valueOf("13:05:06").getTime() + 250);
    try (Connection connection = DriverManager.getConnection("jdbc:dovetail:");
        PreparedStatement query =
            connection.prepareStatement(
                "SELECT ? AS a, ?, ?, ?, ?, TIMESTAMP '2020-01-01 02:03:04'")) {
      query.setTime(1, withMillis);
      query.setObject(2, LocalTime.of(1, 2, 3, 456_789_999));
      query.setTime(3, new Time(0), tokyo);
      query.setObject(4, LocalTime.MAX);
      query.setNull(5, Types.TIME);
      try (ResultSet row = query.executeQuery()) {
        assertThat(row.next()).isTrue();
        assertThat(row.getMetaData().getColumnType(1)).isEqualTo(Types.TIME);
        assertThat(row.getString(1)).isEqualTo("13:05:06.25");
        assertThat(row.getObject("a")).isEqualTo(withMillis);
        assertThat(row.getObject(2, LocalTime.class)).isEqualTo(LocalTime.of(1, 2, 3, 456_789_000));
        assertThat(row.getString(3)).isEqualTo("09:00:00");
        assertThat(row.getTime(3, tokyo).getTime()).isZero();
        assertThat(row.getString(4)).isEqualTo("24:00:00");
        assertThat(row.getTime(5)).isNull();
        assertThat(row.getTime(6)).isEqualTo(Time.valueOf("02:03:04"));
      }
    }
  }
}
