package dev.dovetail.tools.cli;

import java.lang.reflect.Field;

/**
 * The jar's entry point. This class alone is compiled for Java 8, so that an old Java can run it
 * and be told what is wrong.
 */
public final class Start {
  private static final int JAVA_NEEDED = 25;

  private Start() {}

  public static void main(String[] arguments) {
    String version = System.getProperty("java.specification.version").replace("1.8", "8");
    if (Integer.parseInt(version) < JAVA_NEEDED) {
      System.err.printf(
          "Dovetail needs Java %d or newer, but this is Java %s.%n", JAVA_NEEDED, version);
      System.exit(1);
    }
    if (System.getProperty("sun.misc.unsafe.memory.access") == null) {
      silenceUnsafeWarning();
    }
    Main.main(arguments);
  }

  /**
   * Arrow uses Unsafe, about which the JVM warns once. A jar's manifest cannot hold the flag that
   * prevents this, so the warning is marked as given. A program that embeds us never gets here.
   */
  private static void silenceUnsafeWarning() {
    try {
      Field warned = Class.forName("sun.misc.Unsafe").getDeclaredField("memoryAccessWarned");
      warned.setAccessible(true);
      warned.setBoolean(null, true);
    } catch (ReflectiveOperationException | RuntimeException e) {
      // A JVM without this field prints the warning, and works all the same.
    }
  }
}
