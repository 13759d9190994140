package dev.dovetail.exec.io;

import dev.dovetail.core.catalog.TableSchema;
import dev.dovetail.core.error.SqlException;
import dev.dovetail.exec.memory.MemoryAccount;
import dev.dovetail.exec.memory.MemoryPool;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Works out a file's {@link Dialect} from its first lines, wherever options leave it open. A wrong
 * guess that drops a row would be silent, so a line is taken for a title or a header only on
 * positive evidence. Any other wrong guess ends in an error that names the option to set.
 */
final class Sniffer {
  private static final int SAMPLE_LINES = 400;
  private static final int MAX_TITLE_ROWS = 30;
  private static final String DELIMITERS = ",\t;|";
  private static final Pattern SEPARATOR_LINE = Pattern.compile("(?i)\"?sep=([\t -~])\"?[\r\n]");
  private static final Pattern COMMA_OUTSIDE_NUMBER = Pattern.compile("(?<!\\d),|,(?!\\d)");

  private final Path file;
  private final FileOptions options;
  private final @Nullable TableSchema target;
  private final TextBlock sample;
  private final String text;

  /** A record that is not blank. {@code padded} if a space follows each of its delimiters. */
  private record Line(long number, List<String> cells, boolean padded) {
    long filled() {
      return cells.stream().filter(cell -> !cell.isBlank()).count();
    }
  }

  /** The sample as one delimiter splits it, with the commonest number of fields. */
  private record Split(Syntax syntax, List<Line> lines, int width, long agreeing) {}

  /** What was found: the layout, and the first lines for a look at how values are spelled. */
  record Result(Dialect dialect, List<List<String>> firstRows) {}

  private Sniffer(Path file, FileOptions options, @Nullable TableSchema target, TextBlock sample) {
    this.file = file;
    this.options = options;
    this.target = target;
    this.sample = sample;
    this.text = new String(sample.bytes(), 0, sample.length(), StandardCharsets.UTF_8);
  }

  /** Null if the file has no lines. */
  static @Nullable Result sniff(
      Path file, FileOptions options, @Nullable TableSchema target, MemoryPool pool) {
    Syntax lines = new Syntax((byte) ',', Syntax.NONE, Syntax.NONE);
    try (MemoryAccount memory = pool.open("reading " + file);
        BlockReader reader = new BlockReader(file, lines, options, memory)) {
      reader.skipLines(Objects.requireNonNullElse(options.count("skip"), 0));
      TextBlock sample = reader.next(SAMPLE_LINES);
      if (sample == null) {
        return null;
      }
      Sniffer sniffer = new Sniffer(file, options, target, reader.decoder().decode(sample));
      return target == null && sniffer.text.isBlank() && reader.next(1) == null
          ? null
          : sniffer.decide();
    }
  }

  private Result decide() {
    Matcher declared = SEPARATOR_LINE.matcher(text);
    boolean hasSeparatorLine = declared.lookingAt();
    Split split =
        hasSeparatorLine && options.text("delimiter") == null
            ? split(declared.group(1).charAt(0))
            : chooseDelimiter();
    long skipLines = sample.firstLine() - (hasSeparatorLine ? 0 : 1);
    List<Line> lines =
        split.lines().stream()
            .filter(line -> !hasSeparatorLine || line.number() > sample.firstLine())
            .toList();
    int at = findHeader(lines, split.width());
    List<Line> rows = lines.subList(at + 1, lines.size());
    List<String> header = at < 0 ? null : lines.get(at).cells();
    int width =
        header != null ? header.size() : target != null ? target.fields().size() : split.width();
    if (endsInSpareDelimiter(split.syntax(), header, rows, width)) {
      width--;
    }
    boolean padded =
        at >= 0
            && lines.get(at).padded()
            && rows.stream().allMatch(row -> row.padded() || row.filled() == 0);
    // A database writes a row of NULLs as bare delimiters, and a spreadsheet so writes an empty
    // row.
    boolean fromSpreadsheet = split.syntax().delimiter() == ';' || text.endsWith("\r\n");
    boolean nullRowIsData =
        target != null
            && !fromSpreadsheet
            && target.primaryKey().isEmpty()
            && target.fields().stream().noneMatch(TableSchema.Field::notNull);
    Dialect dialect =
        new Dialect(
            file,
            split.syntax(),
            at < 0 ? skipLines : lines.get(at).number() - 1,
            header == null ? null : header.subList(0, width),
            width,
            Objects.requireNonNullElse(options.text("null"), ""),
            options.flag("trim", padded),
            options.flag("skip_empty_rows", !nullRowIsData));
    return new Result(dialect, rows.stream().map(Line::cells).toList());
  }

  /** Whether the last field is only the emptiness after a delimiter that ends each line. */
  private boolean endsInSpareDelimiter(
      Syntax syntax, @Nullable List<String> header, List<Line> rows, int width) {
    boolean unnamed =
        header != null ? header.getLast().isBlank() : target == null && syntax.delimiter() == '|';
    return unnamed
        && width > 1
        && (target == null || width > target.fields().size())
        && rows.stream()
            .allMatch(row -> row.cells().size() < width || row.cells().getLast().isBlank());
  }

  private Split chooseDelimiter() {
    Character chosen = options.character("delimiter");
    if (chosen != null) {
      return split(chosen);
    }
    char usual = FileFormat.usualDelimiter(FileFormat.extension(file));
    Split best = split(usual);
    if (usual != ',' && best.width() > 1) {
      return best;
    }
    for (char candidate : DELIMITERS.toCharArray()) {
      if (candidate != usual
          && text.indexOf(candidate) >= 0
          && !String.valueOf(candidate).equals(options.text("quote"))) {
        Split other = split(candidate);
        best = isBetter(other, best) ? other : best;
      }
    }
    return best;
  }

  private boolean isBetter(Split other, Split best) {
    if (other.width() < 2 || fitsTarget(other) != fitsTarget(best)) {
      return other.width() >= 2 && fitsTarget(other);
    }
    if (best.width() < 2) {
      // One column of text may well hold semicolons, but then its name does not.
      return other.lines().getFirst().cells().size() > 1
          || findHeader(other.lines(), other.width()) > 0;
    }
    if (other.agreeing() != best.agreeing()) {
      return other.agreeing() > best.agreeing();
    }
    return other.width() > best.width()
        || (best.syntax().delimiter() == ',' && !COMMA_OUTSIDE_NUMBER.matcher(text).find());
  }

  private boolean fitsTarget(Split split) {
    return target != null
        && (split.width() == target.fields().size()
            || (split.width() == target.fields().size() + 1
                && split.lines().getLast().cells().getLast().isBlank()));
  }

  private Split split(char delimiter) {
    Syntax syntax = Syntax.of(delimiter, options);
    List<Line> lines = new ArrayList<>();
    RecordScanner scanner = new RecordScanner(file, syntax, sample.copy());
    while (nextOrMalformed(scanner)) {
      if (!scanner.isBlankFrom(0)) {
        int fields = scanner.fieldCount();
        List<Integer> unquoted =
            IntStream.range(1, fields).filter(i -> !scanner.isQuoted(i)).boxed().toList();
        lines.add(
            new Line(
                scanner.line(),
                IntStream.range(0, fields).mapToObj(scanner::text).toList(),
                !unquoted.isEmpty()
                    && unquoted.stream()
                        .map(scanner::text)
                        .allMatch(cell -> cell.isEmpty() || cell.startsWith(" "))
                    && unquoted.stream().anyMatch(i -> scanner.text(i).startsWith(" "))));
      }
    }
    Map<Integer, Long> widths =
        lines.stream()
            .collect(Collectors.groupingBy(line -> line.cells().size(), Collectors.counting()));
    Map.Entry<Integer, Long> commonest =
        widths.entrySet().stream()
            .max(
                Map.Entry.<Integer, Long>comparingByValue()
                    .thenComparing(Map.Entry.comparingByKey()))
            .orElse(Map.entry(1, 0L));
    return new Split(syntax, lines, commonest.getKey(), commonest.getValue());
  }

  /** The sample may end inside quotes, or the delimiter be wrong. Real faults show when loading. */
  private static boolean nextOrMalformed(RecordScanner scanner) {
    try {
      return scanner.next();
    } catch (SqlException e) {
      return false;
    }
  }

  /** The index of the header among the lines, or -1. */
  private int findHeader(List<Line> lines, int width) {
    Boolean given = options.flag("header");
    boolean usual = target != null || !FileFormat.extension(file).equals("tbl");
    if (lines.isEmpty() || !Objects.requireNonNullElse(given, usual)) {
      return -1;
    }
    int searched = options.text("skip") != null ? 1 : Math.min(lines.size(), MAX_TITLE_ROWS);
    for (int i = 0; i < searched; i++) {
      Line line = lines.get(i);
      if (namesTarget(line)) {
        return i;
      }
      if (!isTitle(line, width)) {
        if (i > 0 && (target == null || given != null) && isHeaderUnderTitle(lines, i, width)) {
          return i;
        }
        break;
      }
    }
    return given != null
            || (target == null && isHeader(lines.getFirst(), lines.subList(1, lines.size())))
        ? 0
        : -1;
  }

  /** Two columns of text are no evidence: they may be one column of names with commas. */
  private static boolean isHeaderUnderTitle(List<Line> lines, int index, int width) {
    Line line = lines.get(index);
    if (line.cells().size() != width
        || line.filled() < width - 1
        || line.cells().stream().anyMatch(ColumnEvidence::looksTyped)) {
      return false;
    }
    return line.number() > lines.get(index - 1).number() + 1
        || textOverValues(line, lines.subList(index + 1, lines.size())) > 0
        || (width > 2
            && lines.subList(0, index).stream().allMatch(title -> title.cells().size() == 1));
  }

  /** Whether a line is too short or too empty to be the header, and could not be a sparse row. */
  private static boolean isTitle(Line line, int width) {
    String first = line.cells().getFirst();
    if (line.cells().size() < width - 1 || line.cells().size() == 1) {
      return line.cells().size() < width;
    }
    return line.filled() < width
        && line.filled() <= 2
        && !ColumnEvidence.looksTyped(first)
        && (line.filled() == 1 ? !first.isBlank() : width > 3 || first.endsWith(":"));
  }

  private boolean namesTarget(Line line) {
    if (target == null) {
      return false;
    }
    TableSchema table = target;
    long known =
        FileColumn.usableNames(line.cells()).stream()
            .filter(name -> table.ordinalOf(name) >= 0)
            .count();
    return 2 * known > table.fields().size() && line.filled() >= known;
  }

  private static boolean isHeader(Line first, List<Line> below) {
    long typed = first.cells().stream().filter(ColumnEvidence::looksTyped).count();
    return typed == 0 || textOverValues(first, below) > typed;
  }

  /** The columns in which this line has text, and those below have only numbers, dates or such. */
  private static long textOverValues(Line line, List<Line> below) {
    return IntStream.range(0, line.cells().size())
        .filter(i -> {
          String cell = line.cells().get(i);
          List<String> values =
              below.stream()
                  .limit(20)
                  .filter(row -> i < row.cells().size())
                  .map(row -> row.cells().get(i))
                  .filter(value -> !value.isBlank())
                  .toList();
          return !cell.isBlank()
              && !ColumnEvidence.looksTyped(cell)
              && !values.isEmpty()
              && values.stream().allMatch(ColumnEvidence::looksTyped);
        })
        .count();
  }
}
