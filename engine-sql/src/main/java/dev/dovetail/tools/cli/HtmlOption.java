package dev.dovetail.tools.cli;

import dev.dovetail.core.error.Cancellation;
import dev.dovetail.core.error.ErrorCode;
import dev.dovetail.core.error.SqlException;
import dev.dovetail.exec.file.OpenStreams;
import dev.dovetail.exec.file.UserPath;
import dev.dovetail.sql.session.EngineListener;
import dev.dovetail.tools.report.HtmlReport;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** {@code --html FILE}, for the subcommands that can write a report. */
final class HtmlOption implements EngineListener {
  @Option(
      names = "--html",
      paramLabel = "FILE",
      description = "Also write a visual report: one page that works offline.")
  private @Nullable Path file;

  private final Set<String> filesRead = ConcurrentHashMap.newKeySet();

  boolean isWanted() {
    return file != null;
  }

  /** Fails before any work is done, where it is plain that the file cannot be written. */
  void check(QueryOptions query) {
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
    Path script = query.file();
    if (script != null) {
      refuseToOverwrite(script);
    }
  }

  /** Notes an input, which the report must not overwrite. */
  @Override
  public void fileRead(String pathOrGlob) {
    filesRead.add(pathOrGlob);
  }

  private void refuseToOverwrite(Path input) {
    Path target = Objects.requireNonNull(file);
    try {
      if (Files.isRegularFile(target) && Files.exists(input) && Files.isSameFile(target, input)) {
        throw new UsageException(
            "--html %s would overwrite the input %s; choose another name".formatted(target, input));
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  void write(HtmlReport report, Console console) {
    Path target = Objects.requireNonNull(file);
    filesRead.forEach(
        path -> UserPath.trusted(path).expand(new Cancellation()).forEach(this::refuseToOverwrite));
    byte[] page = report.html().getBytes(StandardCharsets.UTF_8);
    console.flush();
    try (OutputStream out =
        OpenStreams.open(target) instanceof OutputStream stream
            ? stream
            : Files.newOutputStream(target)) {
      out.write(page);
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
    console.note("Wrote " + target);
  }
}
