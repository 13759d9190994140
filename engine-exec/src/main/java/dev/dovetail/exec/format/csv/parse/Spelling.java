package dev.dovetail.exec.format.csv.parse;

import dev.dovetail.core.type.DateOrder;
import dev.dovetail.exec.format.FileErrors;
import org.jspecify.annotations.Nullable;

/**
 * The conventions by which a column's numbers or dates are read.
 *
 * @param markKnown false if the point is only assumed, so that 1,234 must not be read as thousands
 * @param dateOrder null if unknown, so that a date must read the same in either order, or in only
 *     one
 * @param orderChosen whether the user named the order
 * @param serialDates whether a number is a date, as a spreadsheet counts days
 */
record Spelling(
    byte decimalMark,
    boolean markKnown,
    @Nullable DateOrder dateOrder,
    boolean orderChosen,
    boolean serialDates) {
  static String ambiguousNumber(String text) {
    return "%s is ambiguous, as its mark may part thousands or decimals; add the option DECIMAL_SEPARATOR ',' or DECIMAL_SEPARATOR '.'"
        .formatted(FileErrors.quote(text));
  }

  static String ambiguousSerial(String text) {
    return "%s may be a date as a spreadsheet counts days; add the option SERIAL_DATES true or SERIAL_DATES false"
        .formatted(FileErrors.quote(text));
  }

  static String ambiguousDate(String text) {
    return "%s is ambiguous, as its day or its month may come first; add the option DATEFORMAT 'DMY' or DATEFORMAT 'MDY'"
        .formatted(FileErrors.quote(text));
  }
}
