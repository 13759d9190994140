package dev.dovetail.exec.format.csv;

import dev.dovetail.core.catalog.TableSchema;
import dev.dovetail.core.type.DateOrder;
import dev.dovetail.core.type.SqlType;
import dev.dovetail.exec.format.DataFile;
import dev.dovetail.exec.format.Destination;
import dev.dovetail.exec.format.FileColumn;
import dev.dovetail.exec.format.FileErrors;
import dev.dovetail.exec.format.FileOptions;
import dev.dovetail.exec.format.csv.layout.Footer;
import dev.dovetail.exec.format.csv.layout.Sniffer;
import dev.dovetail.exec.format.csv.parse.ColumnEvidence;
import dev.dovetail.exec.format.csv.parse.ColumnParser;
import dev.dovetail.exec.format.csv.parse.CsvFile;
import dev.dovetail.exec.format.csv.parse.Dialect;
import dev.dovetail.exec.format.csv.parse.GuessedColumn;
import dev.dovetail.exec.format.csv.parse.Rejects;
import dev.dovetail.exec.format.csv.parse.TextBlocks;
import dev.dovetail.exec.format.csv.parse.TypeInference;
import dev.dovetail.exec.memory.MemoryPool;
import dev.dovetail.exec.storage.OrderedTasks;
import dev.dovetail.exec.storage.RowProducer;
import dev.dovetail.exec.task.Workers;
import dev.dovetail.exec.vector.Batch;
import dev.dovetail.exec.vector.Rows;
import dev.dovetail.exec.vector.Vector;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Consumer;
import java.util.function.IntPredicate;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * CSV and its relatives, read in parallel and as bytes.
 *
 * <pre>
 *   Sniffer        the first lines: delimiter, title, header            once per file
 *   BlockReader    blocks of 65,536 whole records                       one thread at a time
 *   FieldGrid      where each field lies                                all threads
 *   ColumnEvidence which types and conventions fit, for TypeInference   all threads, first pass
 *   Footer         the last rows: totals and notes                      once per file
 *   ColumnParser   vectors, for a scan or for COPY                      all threads, second pass
 * </pre>
 *
 * <p>For a query, the first pass also counts the rows and notes the splits that {@link CsvFile}
 * reads later. For a {@link Guess}, it ends after the first split. COPY knows its types, and so
 * skips the first pass unless the file shows signs of local spelling.
 */
final class DelimitedFiles {
  static final Set<String> OPTIONS =
      Set.of(
          "delimiter",
          "header",
          "quote",
          "escape",
          "null",
          "skip",
          "skip_units",
          "skip_footer",
          "serial_dates",
          "encoding",
          "decimal_separator",
          "dateformat",
          "trim",
          "skip_empty_rows",
          "all_varchar",
          "types",
          "names",
          "comment",
          "ignore_errors");
  private static final Pattern PLAIN_VALUE = Pattern.compile("[^,/]*");
  private static final Pattern YEAR_FIRST = Pattern.compile(" *(\\d{4}.*)?");

  private final FileOptions options;
  private final boolean guessing;
  private final MemoryPool pool;
  private final Workers workers;
  private final List<Dialect> files = new ArrayList<>();

  /** For each file, the field that holds each column. */
  private final List<int[]> fieldsOfFile = new ArrayList<>();

  private final List<TypeInference.Decision> decisions = new ArrayList<>();

  private final Map<Integer, GuessedColumn> guesses = new HashMap<>();
  private List<ColumnEvidence> evidence;

  /** By file, what the first pass has found; empty until a pass has been made. */
  private final List<TextBlocks.Findings> findings = new ArrayList<>();

  DelimitedFiles(
      List<Path> paths,
      FileOptions options,
      @Nullable TableSchema target,
      boolean guessing,
      MemoryPool pool,
      Workers workers) {
    checkOptions(options);
    this.options = options;
    this.guessing = guessing;
    this.pool = pool;
    this.workers = workers;
    List<String> names =
        target == null ? null : target.fields().stream().map(TableSchema.Field::name).toList();
    boolean allText = options.flag("all_varchar", false) && target == null;
    boolean needsFirstPass = target == null;
    for (Path path : paths) {
      workers.cancellation().check();
      Sniffer.Result found = Sniffer.sniff(path, options, target, pool);
      if (found != null) {
        List<String> own = ColumnOptions.renamed(found.dialect().names(), options);
        names = names == null ? own : names;
        int[] fields = FileColumn.match(path, names, own, target == null);
        files.add(new Footer(found.dialect(), options, pool, workers).dropped());
        fieldsOfFile.add(fields);
        needsFirstPass |= target != null && isSpelledLocally(found, fields, target);
      }
    }
    if (names == null) {
      throw FileErrors.bad(paths.getFirst(), "is empty, so its columns are unknown");
    }
    Map<Integer, TableSchema.Field> declared = ColumnOptions.declared(names, options, target);
    IntPredicate toWeigh =
        i ->
            target == null
                ? !allText || declared.containsKey(i)
                : !target.fields().get(i).type().isText();
    this.evidence = newEvidence(names.size());
    if (needsFirstPass) {
      gatherEvidence(toWeigh, declared);
    }
    decide(names, declared);
    guesses.keySet().removeIf(column -> !toWeigh.test(column));
    if (options.flag("ignore_errors", false)) {
      if (!declared.isEmpty() && rejectUnfitRows(declared) && target == null) {
        // The rows that are dropped must neither count nor shape the other columns' types.
        findings.clear();
        this.evidence = newEvidence(names.size());
        gatherEvidence(toWeigh, declared);
        decide(names, declared);
      }
      reportRejects();
    }
  }

  static void checkOptions(FileOptions options) {
    options.allowOnly(OPTIONS, "reading delimited text");
  }

  private void decide(List<String> names, Map<Integer, TableSchema.Field> declared) {
    // An exact file has decimal points under any delimiter, as files with commas have.
    boolean exact = files.stream().allMatch(file -> file.exact() && file.header() != null);
    TypeInference inference =
        new TypeInference(
            evidence, exact ? (byte) ',' : files.getFirst().syntax().delimiter(), options);
    decisions.clear();
    for (int i = 0; i < names.size(); i++) {
      TableSchema.Field field = declared.get(i);
      SqlType type = field == null ? null : field.type();
      decisions.add(inference.decide(names.get(i), evidence.get(i), type));
      if (guessing) {
        guesses.put(i, new GuessedColumn(inference, decisions.get(i), evidence.get(i), type));
      }
    }
  }

  /** Notes the rows with a value that does not fit its declared column. False if there are none. */
  private boolean rejectUnfitRows(Map<Integer, TableSchema.Field> declared) {
    declared.keySet().forEach(i -> decisions.get(i).column().checkReadable());
    long before = rejectCount();
    try (TextBlocks blocks = new TextBlocks(files, options, pool, workers)) {
      OrderedTasks.run(
          blocks,
          workers,
          () ->
              (block, _) -> {
                List<ColumnParser> parsers =
                    declared.keySet().stream()
                        .map(i -> newParser(block, i, Objects.requireNonNull(declared.get(i))))
                        .toList();
                block.forEachGrid(grid -> ColumnParser.parseAll(parsers, grid));
              });
    }
    return rejectCount() > before;
  }

  private Stream<Rejects> rejects() {
    return files.stream().map(Dialect::rejects).filter(Objects::nonNull);
  }

  private long rejectCount() {
    return rejects().mapToLong(Rejects::count).sum();
  }

  private void reportRejects() {
    long count = rejectCount();
    rejects()
        .filter(file -> file.count() > 0)
        .findFirst()
        .ifPresent(file ->
            options.warn(
                "IGNORE_ERRORS dropped %s row%s; the first is in %s"
                    .formatted(count, count == 1 ? "" : "s", file.firstReason())));
  }

  private ColumnParser newParser(TextBlocks.Task block, int ordinal, TableSchema.Field column) {
    return new ColumnParser(
        column, decisions.get(ordinal).spelling(), fieldsOfFile.get(block.fileIndex())[ordinal]);
  }

  /** Whether the first rows leave room for decimal commas, or for dates that start with no year. */
  private static boolean isSpelledLocally(Sniffer.Result found, int[] fields, TableSchema target) {
    for (int i = 0; i < fields.length; i++) {
      SqlType type = target.fields().get(i).type();
      int field = fields[i];
      Pattern plain =
          type.isNumeric()
              ? PLAIN_VALUE
              : type.equals(SqlType.DATE) || type.equals(SqlType.TIMESTAMP) ? YEAR_FIRST : null;
      if (plain != null
          && found.firstRows().stream()
              .anyMatch(row -> field < row.size() && !plain.matcher(row.get(field)).matches())) {
        return true;
      }
    }
    return found.dialect().syntax().delimiter() == ';';
  }

  private List<ColumnEvidence> newEvidence(int columns) {
    DateOrder order = options.dateOrder();
    return Stream.generate(() -> new ColumnEvidence(order)).limit(columns).toList();
  }

  private void gatherEvidence(IntPredicate weighed, Map<Integer, TableSchema.Field> declared) {
    Queue<List<ColumnEvidence>> ofThreads = new ConcurrentLinkedQueue<>();
    try (TextBlocks blocks =
        guessing
            ? TextBlocks.heads(files, options, pool)
            : new TextBlocks(files, options, pool, workers)) {
      OrderedTasks.run(
          blocks,
          workers,
          () -> {
            List<ColumnEvidence> own = newEvidence(evidence.size());
            ofThreads.add(own);
            return (block, index) ->
                block.forEachGrid(grid -> {
                  workers.cancellation().check();

                  int[] fields = fieldsOfFile.get(block.fileIndex());
                  for (int i = 0; i < fields.length; i++) {
                    if (weighed.test(i)) {
                      own.get(i)
                          .addAll(grid, fields[i], block.fileIndex(), !declared.containsKey(i));
                    }
                  }
                });
          });
      finishPass(blocks);
    }
    for (List<ColumnEvidence> own : ofThreads) {
      for (int i = 0; i < evidence.size(); i++) {
        evidence.get(i).merge(own.get(i));
      }
    }
  }

  /** Keeps what the first complete pass has found, and checks the last rows that it saw. */
  private void finishPass(TextBlocks parsed) {
    for (int i = findings.size(); i < files.size(); i++) {
      findings.add(parsed.findings(i));
      if (!guessing) {
        new Footer(files.get(i), options, pool, workers).check(parsed.findings(i).lastRows());
      }
    }
  }

  /** The files as a query reads them. Their types must have been inferred. */
  List<DataFile> dataFiles() {
    long rows = findings.stream().mapToLong(TextBlocks.Findings::rowCount).sum();
    // The values of a text column are counted only until it proves to be text,
    // and those of a declared one may not be counted at all.
    BitSet mayHaveNulls = new BitSet();
    for (int i = 0; i < decisions.size(); i++) {
      mayHaveNulls.set(
          i,
          guessing
              || options.text("types") != null
              || decisions.get(i).column().type().isText()
              || evidence.get(i).values < rows);
    }
    return IntStream.range(0, files.size())
        .<DataFile>mapToObj(i ->
            new CsvFile(
                files.get(i),
                findings.get(i),
                decisions,
                fieldsOfFile.get(i),
                mayHaveNulls::get,
                options.encoding(),
                guessing ? checksOf(files.get(i)) : null))
        .toList();
  }

  /** False if the first rows are too few to go by, or a row must be dropped by its line number. */
  boolean allowsGuess() {
    return findings.getFirst().rowCount() > 1
        && files.stream().allMatch(file -> file.startLine() == 0);
  }

  private CsvFile.Checks checksOf(Dialect file) {
    return new CsvFile.Checks(
        guesses, last -> !file.exact() && file.header() != null && Footer.isSuspect(last));
  }

  /** Appends all rows to the table whose types were given, and returns their number. */
  long copy(Destination into) {
    decisions.forEach(decision -> decision.column().checkReadable());
    TableSchema schema = into.schema();
    try (TextBlocks blocks = new TextBlocks(files, options, pool, workers)) {
      long rows =
          into.appendAll(
              new Iterator<>() {
                @Override
                public boolean hasNext() {
                  return blocks.hasNext();
                }

                @Override
                public RowProducer next() {
                  TextBlocks.Task block = blocks.next();
                  return out -> parse(block, schema, out);
                }
              });
      finishPass(blocks);
      return rows;
    }
  }

  private void parse(TextBlocks.Task block, TableSchema schema, Consumer<Batch> out) {
    List<ColumnParser> parsers =
        IntStream.range(0, decisions.size())
            .mapToObj(i -> newParser(block, i, schema.fields().get(i)))
            .toList();
    List<Vector> vectors = parsers.stream().map(ColumnParser::vector).toList();
    block.forEachGrid(grid -> {
      ColumnParser.parseAll(parsers, grid);
      out.accept(new Rows(vectors, grid.rowCount()));
    });
  }
}
