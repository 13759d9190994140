package dev.dovetail.sql.session;

/** The product's version, which a test holds equal to the one in pom.xml. */
public final class Version {
  public static final int MAJOR = 0;
  public static final int MINOR = 1;
  public static final String TEXT = MAJOR + "." + MINOR + ".0";

  private Version() {}
}
