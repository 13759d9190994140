package dev.dovetail.sql.jdbc;

import java.sql.ParameterMetaData;
import java.sql.Types;

/** A parameter has no type of its own: it takes that of the value it is given. */
record UntypedParameters(int count) implements ParameterMetaData, SelfWrapper {
  @Override
  public int getParameterCount() {
    return count;
  }

  @Override
  public int isNullable(int index) {
    return parameterNullable;
  }

  @Override
  public boolean isSigned(int index) {
    return true;
  }

  @Override
  public int getPrecision(int index) {
    return 0;
  }

  @Override
  public int getScale(int index) {
    return 0;
  }

  @Override
  public int getParameterType(int index) {
    return Types.OTHER;
  }

  @Override
  public String getParameterTypeName(int index) {
    return "ANY";
  }

  @Override
  public String getParameterClassName(int index) {
    return Object.class.getName();
  }

  @Override
  public int getParameterMode(int index) {
    return parameterModeIn;
  }
}
