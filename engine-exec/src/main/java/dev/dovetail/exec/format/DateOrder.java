package dev.dovetail.exec.format;

import java.util.Arrays;
import java.util.Locale;

/**
 * The order of the parts of a date that is written in numbers. A year of four digits tells its own
 * place.
 */
public enum DateOrder {
  DMY,
  MDY,
  YMD;

  /**
   * The order in a DATEFORMAT such as {@code DMY}, {@code DD/MM/YYYY} or {@code %d.%m.%Y %H:%M}.
   */
  public static DateOrder of(String format) {
    String letters =
        format
            .replaceAll("%-?[HIMSfgpzZaA]", "")
            .replaceAll("%[bB]", "m")
            .replaceAll("%e", "d")
            .toUpperCase(Locale.ROOT)
            .replaceAll("[^DMY]", "")
            .replaceAll("(.)\\1+", "$1");
    return Arrays.stream(values())
        .filter(order -> letters.startsWith(order.name()))
        .findFirst()
        .orElseThrow(() ->
            FileOptions.invalid(
                "dateformat",
                "must give the order of day, month and year, as 'DMY', 'MDY' or '%d/%m/%Y' do"));
  }
}
