package dev.dovetail.sql.parse.ast;

import java.util.Locale;

/** A name as written, without its quotes. */
public record Identifier(String text, int at) {
  public boolean matches(String name) {
    return text.equalsIgnoreCase(name);
  }

  public String lowerCase() {
    return text.toLowerCase(Locale.ROOT);
  }
}
