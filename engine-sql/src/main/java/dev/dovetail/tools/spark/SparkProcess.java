package dev.dovetail.tools.spark;

import dev.dovetail.core.error.Cancellation;
import dev.dovetail.core.error.ErrorCode;
import dev.dovetail.core.error.SqlException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Base64;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A running Spark driver, which takes one statement at a time.
 *
 * <p>The two processes exchange lines. A request is a statement in Base64, or the word {@code
 * cancel}. A reply is {@code dovetail:} and a kind, then values in Base64, with {@code -} for NULL.
 * The driver says {@code ready} once, and answers each statement with its rows and then {@code
 * done}, or with {@code error}. It ends when its input does, so it never outlives Dovetail.
 */
final class SparkProcess implements AutoCloseable {
  private static final String MARK = "dovetail:";
  private static final long POLL_MILLIS = 50;
  private static final long SECONDS_TO_STOP = 20;

  /**
   * What a statement gave.
   *
   * @param nanos the time to run it and collect its rows, without Spark's planning
   * @param joinTree as Spark executed it
   */
  record Result(List<List<@Nullable String>> rows, long nanos, long joinRows, String joinTree) {}

  private record Reply(String kind, List<@Nullable String> values) {
    String get(int index) {
      return Objects.requireNonNull(values.get(index));
    }
  }

  private final Path scratch;
  private final Process process;
  private final BlockingQueue<Reply> replies = new LinkedBlockingQueue<>();
  private final Thread stopAtExit = new Thread(this::stop);
  private volatile boolean keepsLog;
  private String description = "";

  private SparkProcess(SparkHome home, Map<String, String> settings) throws IOException {
    scratch = Files.createTempDirectory("dovetail-spark");
    Map<String, String> all = new LinkedHashMap<>(settings);
    all.putIfAbsent("spark.sql.warehouse.dir", scratch.resolve("warehouse").toUri().toString());
    process = home.driver(all, scratch).redirectError(log().toFile()).start();
    Runtime.getRuntime().addShutdownHook(stopAtExit);
    Thread.ofPlatform().name("dovetail-spark").daemon().start(this::readReplies);
  }

  /** Returns when Spark is ready. */
  static SparkProcess start(SparkHome home, Map<String, String> settings) {
    SparkProcess spark;
    try {
      spark = new SparkProcess(home, settings);
    } catch (IOException e) {
      throw new SqlException(ErrorCode.IO, "cannot start Spark: " + e.getMessage(), e);
    }
    Reply first = spark.await(new Cancellation());
    if (!first.kind().equals("ready")) {
      SqlException failure = spark.fatal("Spark did not start", first);
      spark.close();
      throw failure;
    }
    spark.description = "Spark " + first.get(0) + " at " + first.get(1);
    return spark;
  }

  /** Its version and its master. */
  String description() {
    return description;
  }

  synchronized Result run(String sql, Cancellation cancellation) {
    cancellation.check();
    send(Base64.getEncoder().encodeToString(sql.getBytes(StandardCharsets.UTF_8)));
    List<List<@Nullable String>> rows = new ArrayList<>();
    Reply reply = await(cancellation);
    for (; reply.kind().equals("row"); reply = await(cancellation)) {
      rows.add(reply.values());
    }
    cancellation.check();
    return switch (reply.kind()) {
      case "done" ->
          new Result(
              rows, Long.parseLong(reply.get(0)), Long.parseLong(reply.get(1)), reply.get(2));
      case "error" ->
          throw new SqlException(codeOf(reply.get(0)), "Spark: " + firstLine(reply.get(1)));
      default -> throw fatal("Spark has ended", reply);
    };
  }

  /** A cancelled statement is still awaited, so that its reply is not taken for the next one's. */
  private Reply await(Cancellation cancellation) {
    try {
      for (boolean told = false; ; ) {
        Reply reply = replies.poll(POLL_MILLIS, TimeUnit.MILLISECONDS);
        if (reply != null) {
          if (reply.kind().equals("ended")) {
            replies.add(reply);
          }
          return reply;
        }
        if (cancellation.isCancelled() && !told) {
          told = true;
          send("cancel");
        }
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      stop();
      throw new SqlException(ErrorCode.CANCELLED, "the statement was cancelled", e);
    }
  }

  private void send(String line) {
    try {
      process.outputWriter(StandardCharsets.US_ASCII).append(line).append('\n').flush();
    } catch (IOException _) {
      // The process has ended, which the reader of its replies reports.
    }
  }

  /** Lines without our mark come from Spark's scripts or its logging. */
  private void readReplies() {
    try (Stream<String> lines = process.inputReader(StandardCharsets.ISO_8859_1).lines()) {
      lines.filter(line -> line.startsWith(MARK)).map(SparkProcess::parse).forEach(replies::add);
    } catch (UncheckedIOException _) {
      // The stream was closed by stopping the process.
    } finally {
      replies.add(new Reply("ended", List.of()));
    }
  }

  private static Reply parse(String line) {
    String[] words = line.substring(MARK.length()).split(" ", -1);
    List<@Nullable String> values = new ArrayList<>();
    for (int i = 1; i < words.length; i++) {
      values.add(
          words[i].equals("-")
              ? null
              : new String(Base64.getDecoder().decode(words[i]), StandardCharsets.UTF_8));
    }
    return new Reply(words[0], values);
  }

  private SqlException fatal(String what, Reply reply) {
    keepsLog = true;
    String reason = reply.kind().equals("error") ? firstLine(reply.get(1)) : lastComplaint();
    String hint =
        reason.contains("getSubject")
            ? " This Spark needs an older Java: set SPARK_JAVA_HOME to a Java 17 or 21."
            : "";
    return new SqlException(
        ErrorCode.IO,
        "%s: %s.%s Its log is %s".formatted(what, reason.replaceFirst("\\.$", ""), hint, log()));
  }

  private String lastComplaint() {
    try (Stream<String> lines = Files.lines(log(), StandardCharsets.ISO_8859_1)) {
      return lines
          .filter(line ->
              line.matches(
                  "(?i)\\S.*(error|exception|no such file|not set).*|(?i)(error|exception).*"))
          .reduce("it gave no reason", (_, last) -> last);
    } catch (IOException e) {
      return "its log cannot be read";
    }
  }

  /** The rest is advice on Spark's own settings, a plan or a stack trace. */
  private static String firstLine(String message) {
    return message
        .strip()
        .lines()
        .findFirst()
        .orElse("")
        .replaceFirst(" (Use `try_|If necessary set|SQLSTATE:).*", "");
  }

  private static ErrorCode codeOf(String sqlState) {
    return Arrays.stream(ErrorCode.values())
        .filter(code -> code.sqlState().equals(sqlState) && code != ErrorCode.INTERNAL)
        .findFirst()
        .orElse(ErrorCode.IO);
  }

  private Path log() {
    return scratch.resolve("spark.log");
  }

  @Override
  public void close() {
    stop();
    try {
      Runtime.getRuntime().removeShutdownHook(stopAtExit);
    } catch (IllegalStateException _) {
      // The JVM is exiting already.
    }
  }

  private void stop() {
    try {
      process.getOutputStream().close();
      if (!process.waitFor(SECONDS_TO_STOP, TimeUnit.SECONDS)) {
        process.descendants().forEach(ProcessHandle::destroyForcibly);
        process.destroyForcibly().waitFor();
      }
      try (Stream<Path> files = Files.walk(scratch)) {
        for (Path file :
            keepsLog ? List.<Path>of() : files.sorted(Comparator.reverseOrder()).toList()) {
          Files.deleteIfExists(file);
        }
      }
    } catch (IOException | UncheckedIOException _) {
      // The process has ended by itself, or only a temporary folder is left behind.
    } catch (InterruptedException _) {
      Thread.currentThread().interrupt();
    }
  }
}
