package dev.dovetail.tools.cli;

import dev.dovetail.core.error.ErrorCode;
import dev.dovetail.core.error.SqlException;
import dev.dovetail.tools.report.HtmlReport;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** {@code --html FILE}, for the subcommands that can write a report. */
final class HtmlOption {
  @Option(
      names = "--html",
      paramLabel = "FILE",
      description = "Also write a visual report: one page that works offline.")
  private @Nullable Path file;

  boolean isWanted() {
    return file != null;
  }

  /** Fails before any work is done, where it is plain that the file cannot be written. */
  void check() {
    if (file == null) {
      return;
    }
    Path folder = file.toAbsolutePath().getParent();
    if (Files.isDirectory(file) || folder == null) {
      throw new UsageException("cannot write " + file + ": it is a folder");
    }
    if (!Files.isDirectory(folder)) {
      throw new UsageException("cannot write " + file + ": there is no folder " + folder);
    }
  }

  void write(HtmlReport report, Console console) {
    Path target = Objects.requireNonNull(file);
    try {
      Files.writeString(target, report.html());
    } catch (IOException e) {
      throw new SqlException(
          ErrorCode.IO,
          "cannot write "
              + target
              + ": "
              + (e instanceof java.nio.file.AccessDeniedException
                  ? "permission denied"
                  : e.getMessage()),
          e);
    }
    console.flush();
    console.note("Wrote " + target);
  }
}
