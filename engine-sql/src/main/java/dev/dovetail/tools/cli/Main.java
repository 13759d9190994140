package dev.dovetail.tools.cli;

import dev.dovetail.core.error.SqlException;
import dev.dovetail.sql.parse.SqlParser;
import dev.dovetail.sql.session.Version;
import dev.dovetail.tools.course.StudentMistake;
import dev.dovetail.tools.shell.Shell;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.function.Supplier;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.ScopeType;

/** The command line. Exits with 0, with 1 if a statement failed, and with 2 for wrong usage. */
@Command(
    name = "dovetail",
    version = "Dovetail " + Version.TEXT,
    sortOptions = false,
    description =
        "An in-memory, vectorized, columnar SQL engine. Runs the statements of -c, -f or standard input; with a terminal and none of these, opens the shell.",
    subcommands = {
      TpchCommand.class,
      ExplainCommand.class,
      LearnCommand.class,
      ExerciseCommand.class,
      CompareCommand.class
    })
public final class Main implements Callable<Integer> {
  static final int FAILED = 1;
  static final int USAGE = 2;

  private final Console console;
  private final List<Supplier<String>> scripts = new ArrayList<>();

  @Mixin private final CommonOptions options = new CommonOptions();

  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      scope = ScopeType.INHERIT,
      description = "Show this help.")
  boolean help;

  @Option(
      names = {"-V", "--version"},
      versionHelp = true,
      description = "Show the version.")
  boolean version;

  private Main(Console console) {
    this.console = console;
  }

  public static void main(String[] arguments) {
    Thread.ofPlatform().daemon().name("dovetail-preload").start(SqlParser::preload);
    String trainingFolder = System.getProperty("dovetail.training");
    System.exit(
        trainingFolder == null
            ? run(Console.system(), arguments)
            : TrainingRun.run(Console.system(), Path.of(trainingFolder)));
  }

  static int run(Console console, String... arguments) {
    Main main = new Main(console);
    int status;
    if (isOnlyScripts(arguments)) {
      status = main.runScripts(arguments);
    } else if (arguments.length == 1 && arguments[0].equals("tpch")) {
      status = main.runPlainTpch();
    } else {
      status = main.parseAndRun(arguments);
    }
    try {
      console.flush();
    } catch (UncheckedIOException e) {
      return status == 0 ? main.failed(e) : status;
    }
    return status;
  }

  /**
   * Fast path: a line of nothing but {@code -c SQL} and {@code -f FILE} needs no parser. Picocli's
   * classes are too old for the start-up cache, and take as long to start as all the rest. A value
   * that could be an option or a subcommand is left to it.
   */
  private static boolean isOnlyScripts(String[] arguments) {
    for (int i = 0; i < arguments.length; i += 2) {
      if (!(arguments[i].equals("-c") || arguments[i].equals("-f"))
          || i + 1 == arguments.length
          || arguments[i + 1].startsWith("-")
          || arguments[i + 1].chars().allMatch(Character::isLetter)) {
        return false;
      }
    }
    return true;
  }

  private int runScripts(String[] arguments) {
    try {
      for (int i = 0; i < arguments.length; i += 2) {
        if (arguments[i].equals("-c")) {
          addCommand(List.of(arguments[i + 1]));
        } else {
          addFile(List.of(Path.of(arguments[i + 1])));
        }
      }
      return call();
    } catch (InvalidPathException e) {
      return failed(new UsageException(String.valueOf(e.getMessage())));
    } catch (RuntimeException e) {
      return failed(e);
    }
  }

  /** Fast path: {@code tpch} alone needs no parser either. */
  private int runPlainTpch() {
    TpchCommand command = new TpchCommand();
    command.main = this;
    try {
      return command.call();
    } catch (RuntimeException e) {
      return failed(e);
    }
  }

  private int parseAndRun(String[] arguments) {
    return new CommandLine(this)
        .setCaseInsensitiveEnumValuesAllowed(true)
        .setExpandAtFiles(false)
        .setAllowOptionsAsOptionParameters(true)
        .setOut(new java.io.PrintWriter(console.out()))
        .setErr(console.err())
        .setParameterExceptionHandler((error, _) -> wrongUsage(error))
        .setExecutionExceptionHandler((error, _, _) -> failed(error))
        .execute(arguments);
  }

  // Picocli passes all values so far each time. Taking the last keeps -c and -f in their order.

  @Option(
      names = {"-c", "--command"},
      paramLabel = "SQL",
      order = 0,
      description = "Run these statements. May be repeated.")
  void addCommand(List<String> commands) {
    if (!commands.isEmpty()) {
      String sql = commands.getLast();
      scripts.add(() -> sql);
    }
  }

  @Option(
      names = {"-f", "--file"},
      paramLabel = "FILE",
      order = 1,
      description = "Run the statements of a file. May be repeated.")
  void addFile(List<Path> files) {
    if (!files.isEmpty()) {
      Path file = files.getLast();
      scripts.add(() -> readScript(file));
    }
  }

  Console console() {
    return console;
  }

  CommonOptions options() {
    return options;
  }

  /** A new database with the settings and datasets that the options ask for, for a subcommand. */
  Workbench open() {
    if (!scripts.isEmpty()) {
      throw new UsageException("-c and -f do not go before a subcommand");
    }
    return Workbench.open(console, options);
  }

  @Override
  public Integer call() {
    List<String> texts = scripts.stream().map(Supplier::get).toList();
    try (Workbench workbench = Workbench.open(console, options)) {
      if (texts.isEmpty() && console.isInteractive()) {
        Shell.runOnSystemTerminal(new ShellHost(workbench));
      } else if (texts.isEmpty()) {
        workbench.runScript(withoutByteOrderMark(console.readInput()));
      }
      texts.forEach(workbench::runScript);
    }
    return 0;
  }

  static String readScript(Path file) {
    try {
      return withoutByteOrderMark(Files.readString(file));
    } catch (IOException e) {
      String reason =
          switch (e) {
            case NoSuchFileException _ -> "there is no such file";
            case CharacterCodingException _ -> "it is not UTF-8 text";
            case java.nio.file.AccessDeniedException _ -> "permission denied";
            default -> e.getMessage();
          };
      throw new UsageException("cannot read " + file + ": " + reason);
    }
  }

  private static String withoutByteOrderMark(String text) {
    return text.startsWith("\uFEFF") ? text.substring(1) : text;
  }

  private int wrongUsage(CommandLine.ParameterException error) {
    console.note("Error: " + error.getMessage());
    CommandLine.UnmatchedArgumentException.printSuggestions(error, console.err());
    console.note("Try '" + error.getCommandLine().getCommandSpec().qualifiedName() + " --help'.");
    return USAGE;
  }

  private int failed(Exception error) {
    if (error instanceof UncheckedIOException
        && String.valueOf(error.getMessage())
            .matches("(?i).*(broken pipe|pipe is being closed).*")) {
      return 0;
    }
    console.note(
        "Error: "
            + switch (error) {
              case SqlException failure -> failure.describe();
              case UsageException usage -> usage.getMessage();
              case StudentMistake mistake -> mistake.getMessage();
              case UncheckedIOException failure ->
                  Objects.requireNonNull(failure.getCause()).getMessage();
              default -> "internal error, which is a bug in Dovetail: " + error;
            });
    if (Boolean.getBoolean("dovetail.trace")) {
      error.printStackTrace(console.err());
    }
    return error instanceof UsageException ? USAGE : FAILED;
  }
}
