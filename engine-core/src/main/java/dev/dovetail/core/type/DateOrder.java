package dev.dovetail.core.type;

/**
 * The order of the parts of a date that is written in numbers. A year of four digits tells its own
 * place.
 */
public enum DateOrder {
  DMY,
  MDY,
  YMD
}
