package dev.dovetail.sql.jdbc;

import java.sql.Timestamp;
import java.time.LocalDateTime;
import java.util.Calendar;
import java.util.Date;
import java.util.GregorianCalendar;
import java.util.TimeZone;
import org.jspecify.annotations.Nullable;

/**
 * Converts between a wall-clock time and the milliseconds in JDBC's classes, in the zone of a
 * calendar or else the JVM's. It goes through {@link GregorianCalendar}, as those classes do:
 * java.time has other offsets before 1900, and other days before 1582.
 */
final class Calendars {
  private Calendars() {}

  static Timestamp toTimestamp(LocalDateTime time, @Nullable Calendar zone) {
    Calendar fields = inZoneOf(zone);
    fields.clear();
    fields.set(
        time.getYear(),
        time.getMonthValue() - 1,
        time.getDayOfMonth(),
        time.getHour(),
        time.getMinute(),
        time.getSecond());
    Timestamp timestamp = new Timestamp(fields.getTimeInMillis());
    timestamp.setNanos(time.getNano());
    return timestamp;
  }

  static LocalDateTime toLocal(Date value, @Nullable Calendar zone) {
    Calendar fields = inZoneOf(zone);
    fields.setTimeInMillis(value.getTime());
    int year = fields.get(Calendar.YEAR);
    return LocalDateTime.of(
        fields.get(Calendar.ERA) == GregorianCalendar.AD ? year : 1 - year,
        fields.get(Calendar.MONTH) + 1,
        fields.get(Calendar.DAY_OF_MONTH),
        fields.get(Calendar.HOUR_OF_DAY),
        fields.get(Calendar.MINUTE),
        fields.get(Calendar.SECOND),
        value instanceof Timestamp exact
            ? exact.getNanos()
            : fields.get(Calendar.MILLISECOND) * 1_000_000);
  }

  private static Calendar inZoneOf(@Nullable Calendar zone) {
    return new GregorianCalendar(zone == null ? TimeZone.getDefault() : zone.getTimeZone());
  }
}
