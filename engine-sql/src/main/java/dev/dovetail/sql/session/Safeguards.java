package dev.dovetail.sql.session;

import dev.dovetail.core.error.ErrorCode;
import dev.dovetail.core.error.SqlException;
import dev.dovetail.core.settings.Settings;
import dev.dovetail.exec.file.FileAccess;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;

/**
 * The settings that protect the program around a database, and so belong to the database, while the
 * others are a session's. Once {@code file_access} is off, they can only be tightened.
 */
final class Safeguards {
  private static final String MEMORY_LIMIT = "memory_limit";
  private static final String ALLOWED_FOLDERS = "allowed_folders";
  private static final String FILE_ACCESS = "file_access";

  /** In the order in which to set several, since each of the last two locks those before it. */
  static final List<String> NAMES = List.of(MEMORY_LIMIT, ALLOWED_FOLDERS, FILE_ACCESS);

  private final MemoryBudget budget;
  private volatile FileAccess files = FileAccess.ANY;
  private Settings chosen = Settings.DEFAULT;

  Safeguards(MemoryBudget budget) {
    this.budget = budget;
  }

  FileAccess files() {
    return files;
  }

  synchronized Map<String, String> asText() {
    return NAMES.stream().collect(Collectors.toMap(name -> name, chosen::text));
  }

  /** Takes the named setting from {@code changed}, if it is one of the database's. */
  synchronized void set(String setting, Settings changed) {
    String name = setting.toLowerCase(Locale.ROOT);
    switch (name) {
      case MEMORY_LIMIT -> {
        refuseIf(changed.memoryLimit() > chosen.memoryLimit(), "memory_limit cannot be raised");
        budget.choose(changed.memoryLimit());
      }
      case ALLOWED_FOLDERS -> {
        // A list that any statement could reset would protect nothing.
        if (files.isRestricted() || !changed.allowedFolders().isEmpty()) {
          files = files.onlyWithin(changed.allowedFolders());
          chosen = chosen.with(FILE_ACCESS, "false");
        }
      }
      case FILE_ACCESS -> {
        refuseIf(changed.fileAccess(), "it cannot be turned on again");
        if (!changed.fileAccess() && !files.isRestricted()) {
          files = files.onlyWithin(List.of());
        }
      }
      default -> {
        return;
      }
    }
    chosen = chosen.with(name, changed.text(name));
  }

  private void refuseIf(boolean loosens, String consequence) {
    if (loosens && files.isRestricted()) {
      throw new SqlException(ErrorCode.ACCESS_DENIED, "file_access is off, so " + consequence);
    }
  }
}
