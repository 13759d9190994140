package dev.dovetail.sql.session;

import dev.dovetail.core.error.ErrorCode;
import dev.dovetail.core.error.SqlException;
import java.nio.Buffer;
import org.apache.arrow.memory.BufferAllocator;

/** Names a missing JVM flag at once, where Arrow would fail later and for good. */
final class JvmFlags {
  private static final String ALLOW_UNSAFE = "--sun-misc-unsafe-memory-access=allow";

  private JvmFlags() {}

  static void check() {
    Module arrow = BufferAllocator.class.getModule();
    String unsafe = System.getProperty("sun.misc.unsafe.memory.access");
    String opens =
        "--add-opens=java.base/java.nio=" + (arrow.isNamed() ? arrow.getName() : "ALL-UNNAMED");
    boolean isOpen = Buffer.class.getModule().isOpen("java.nio", arrow);
    if ("deny".equals(unsafe)) {
      throw missing(ALLOW_UNSAFE + " in place of =deny" + (isOpen ? "" : ", and " + opens));
    }
    if (!isOpen) {
      throw missing(
          unsafe != null
              ? opens
              : opens + "; add " + ALLOW_UNSAFE + " too, for a start without warnings");
    }
    // The module path resolves only the modules that some module requires.
    if (ModuleLayer.boot().findModule("jdk.unsupported").isEmpty()) {
      throw missing("--add-modules=jdk.unsupported");
    }
  }

  private static SqlException missing(String flag) {
    return new SqlException(ErrorCode.UNSUPPORTED, "Apache Arrow needs the JVM flag " + flag);
  }
}
