package dev.dovetail.exec.kernel;

/**
 * Loads the incubating Vector API at run time, which unlike {@code --add-modules} prints no
 * warning. A class that uses the API must not be touched unless {@link #isAvailable()}, and has a
 * scalar version. {@code -Ddovetail.simd=false} chooses those.
 */
public final class Simd {
  private static final String MODULE = "jdk.incubator.vector";
  private static final boolean AVAILABLE =
      !"false".equals(System.getProperty("dovetail.simd")) && load();

  private Simd() {}

  public static boolean isAvailable() {
    return AVAILABLE;
  }

  private static boolean load() {
    if (ModuleLayer.boot().findModule(MODULE).isPresent()) {
      return true;
    }
    try {
      Class.forName("jdk.internal.module.Modules")
          .getMethod("loadModule", String.class)
          .invoke(null, MODULE);
      Class.forName(MODULE + ".VectorSpecies");
      return true;
    } catch (ReflectiveOperationException | RuntimeException | LinkageError e) {
      // The JVM lacks the module, or was started without the export that the jar asks for.
      return false;
    }
  }
}
