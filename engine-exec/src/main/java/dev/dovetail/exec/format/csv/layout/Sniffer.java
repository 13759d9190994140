package dev.dovetail.exec.format.csv.layout;

import dev.dovetail.core.catalog.TableSchema;
import dev.dovetail.core.error.ErrorCode;
import dev.dovetail.core.error.SqlException;
import dev.dovetail.exec.format.FileErrors;
import dev.dovetail.exec.format.FileFormat;
import dev.dovetail.exec.format.FileOptions;
import dev.dovetail.exec.format.csv.parse.BlockReader;
import dev.dovetail.exec.format.csv.parse.ColumnEvidence;
import dev.dovetail.exec.format.csv.parse.Dialect;
import dev.dovetail.exec.format.csv.parse.Dialect.EmptyRows;
import dev.dovetail.exec.format.csv.parse.Rejects;
import dev.dovetail.exec.format.csv.parse.Syntax;
import dev.dovetail.exec.format.csv.parse.TextBlock;
import dev.dovetail.exec.format.csv.parse.TextRow;
import dev.dovetail.exec.memory.MemoryAccount;
import dev.dovetail.exec.memory.MemoryPool;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Works out a file's {@link Dialect} from its first lines, wherever options leave it open. {@link
 * DelimiterChoice}, {@link TitleFinder} and {@link HeaderSigns} weigh the evidence. Where it points
 * both ways, the statement fails and names the option to set.
 */
public final class Sniffer {
  static final int SAMPLE_LINES = 400;
  private static final Pattern SEPARATOR_LINE = Pattern.compile("(?i)\"?sep=([\t -~])\"?[\r\n]");

  private final Path file;
  private final FileOptions options;
  private final @Nullable TableSchema target;
  private final TextBlock sample;
  private final String text;
  private final String nullText;
  private final @Nullable Boolean headerOption;
  private final boolean isTbl;

  /** Whether COPY has been told the layout, and so must not tidy the rows on a guess. */
  private final boolean literal;

  /** The delimiter that a {@code sep=} line declares. */
  private final @Nullable Character declared;

  /** What was found: the layout, and the first lines for a look at how values are spelled. */
  public record Result(Dialect dialect, List<List<String>> firstRows) {}

  private Sniffer(Path file, FileOptions options, @Nullable TableSchema target, TextBlock sample) {
    this.file = file;
    this.options = options;
    this.target = target;
    this.sample = sample;
    this.text = new String(sample.bytes(), 0, sample.length(), StandardCharsets.UTF_8);
    this.nullText = Objects.requireNonNullElse(options.text("null"), "");
    this.headerOption = options.flag("header");
    this.isTbl = FileFormat.extension(file).equals("tbl");
    this.literal = target != null && headerOption != null && options.text("delimiter") != null;
    Matcher separatorLine = SEPARATOR_LINE.matcher(text);
    this.declared = separatorLine.lookingAt() ? separatorLine.group(1).charAt(0) : null;
  }

  /** Null if the file has no lines. */
  public static @Nullable Result sniff(
      Path file, FileOptions options, @Nullable TableSchema target, MemoryPool pool) {
    Syntax lines = Syntax.lines(Syntax.commentOf(options));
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

  /** The layout that a query would find in a file that starts with these lines. */
  public static Dialect sniff(Path file, FileOptions options, TextBlock sample) {
    return new Sniffer(file, options, null, sample).decide().dialect();
  }

  private Result decide() {
    Split split = chooseDelimiter();
    boolean marked = declared == null && ExactMark.isOn(split, nullText);
    int at = findHeader(split, marked);
    TextRow header = at < 0 ? null : split.rows().get(at);
    boolean exact = header == null ? isTbl : marked && at == 0;
    boolean unitsRow = header != null && hasUnitsRow(split.rows(), at + 1, exact);
    List<TextRow> rows = split.rows().subList(at + (unitsRow ? 2 : 1), split.rows().size());
    int width =
        header != null ? header.width() : target != null ? target.fields().size() : split.width();
    boolean lastIsSpare = endsInSpareDelimiter(split.syntax(), header, rows, width);
    if (lastIsSpare) {
      width--;
    }
    boolean padded =
        header != null
            && header.isPadded()
            && rows.stream().allMatch(row -> row.isPadded() || row.filled() == 0);
    Dialect dialect =
        new Dialect(
            file,
            split.syntax(),
            header == null ? firstLine() - 1 : header.line() - 1,
            header == null ? null : header.cells().subList(0, width),
            unitsRow ? split.rows().get(at + 1).line() + 1 : 0,
            Long.MAX_VALUE,
            width,
            rowsHaveSpareDelimiter(rows, width, lastIsSpare),
            nullText,
            options.flag("trim", padded && !literal),
            emptyRows(split, at, exact),
            exact,
            options.flag("ignore_errors", false) ? new Rejects() : null);
    return new Result(dialect, rows.stream().map(TextRow::cells).toList());
  }

  private long firstLine() {
    return sample.firstLine() + (declared == null ? 0 : 1);
  }

  private Split split(char delimiter) {
    return Split.of(file, Syntax.of(delimiter, options), sample, firstLine());
  }

  private Split chooseDelimiter() {
    Character chosen = options.character("delimiter");
    if (chosen != null || declared != null) {
      return split(Objects.requireNonNullElse(chosen, declared));
    }
    List<Character> present =
        Syntax.USUAL_DELIMITERS
            .chars()
            .filter(c ->
                c != Syntax.commentOf(options)
                    && text.indexOf(c) >= 0
                    && !Character.toString(c).equals(options.text("quote")))
            .mapToObj(c -> (char) c)
            .toList();
    return new DelimiterChoice(file, target, this::split, split -> findTitle(split) != null)
        .choose(present);
  }

  private TitleFinder.@Nullable Found findTitle(Split split) {
    return options.text("skip") != null || !Objects.requireNonNullElse(headerOption, !isTbl)
        ? null
        : new TitleFinder(split, target).find();
  }

  /** The index of the header among the rows, or -1. */
  private int findHeader(Split split, boolean marked) {
    List<TextRow> rows = split.rows();
    if (rows.isEmpty() || !Objects.requireNonNullElse(headerOption, target != null || !isTbl)) {
      return -1;
    }
    // COPY has the table's names to go by, and so takes no other row for a header unasked.
    TableSchema table = headerOption == null ? target : null;
    if (marked && table == null && (headerOption != null || !ExactMark.mayBeOnData(rows))) {
      return 0;
    }
    TitleFinder.Found title = findTitle(split);
    if (headerOption != null) {
      return checkedHeader(split, title != null && title.certain() ? title.index() : 0);
    }
    if (title != null && isBelowTitle(HeaderSigns.of(rows, title.index()), title.certain())) {
      return title.index();
    }
    HeaderSigns first = HeaderSigns.of(rows, 0);
    return (table == null ? isHeader(first) : isHeaderOf(table, first)) ? 0 : -1;
  }

  /** With HEADER, COPY drops more than a table's first line only if the next cannot be data. */
  private int checkedHeader(Split split, int index) {
    HeaderSigns header = HeaderSigns.of(split.rows(), index);
    TextRow first = split.rows().getFirst();
    boolean firstLineFits =
        first.line() == firstLine()
            ? index > 0 && first.width() == split.width()
            : split.width() == 1 || text.charAt(0) == split.syntax().delimiter();
    if (firstLineFits
        && target != null
        && options.text("skip") == null
        && !header.names(target)
        && wouldLoad(target, header.row())) {
      throw doubt(
          header.row(),
          "may be the header, or a row below it; add the option SKIP %d if it is the header, or else use SKIP %d and HEADER false"
              .formatted(header.row().line() - 1, firstLine()));
    }
    return index;
  }

  private boolean isBelowTitle(HeaderSigns header, boolean certain) {
    TextRow row = header.row();
    if (certain && (target == null || header.names(target))) {
      return true;
    }
    // A first row with few values looks like a title, but the next then looks like all others.
    if (!certain && target != null && wouldLoad(target, row) && !header.standsOut(target)) {
      return false;
    }
    throw doubt(
        row,
        "may be the header, below a title; add the options SKIP %d and HEADER if so, or else SKIP 0"
            .formatted(row.line() - 1));
  }

  private boolean isHeader(HeaderSigns first) {
    long typed = first.row().typedColumns().count();
    if (typed == 0) {
      return !first.lacksOnlyValues();
    }
    if (first.textOverValues() > typed || first.namesPeriods() || first.numbersColumns()) {
      return true;
    }
    if (first.mayNameYears()) {
      throw mayBeHeader(first.row(), "may be a header that names years, or a row of data");
    }
    if (first.mayNumberColumns()) {
      throw mayBeHeader(first.row(), "may be a header with numbers for names, or a row of data");
    }
    return false;
  }

  private boolean isHeaderOf(TableSchema table, HeaderSigns first) {
    TextRow row = first.row();
    if (first.names(table) || isTbl) {
      return first.names(table) && !(isTbl && row.hasTypedCell());
    }
    if (wouldLoad(table, row)
        && (row.hasTypedCell()
            ? first.namesPeriods() || first.numbersColumns()
            : first.standsOut(table))) {
      throw mayBeHeader(row, "looks like a header, but does not name the table's columns");
    }
    return false;
  }

  /** A name in a column of numbers or dates is reported when it is read. */
  private static boolean wouldLoad(TableSchema table, TextRow row) {
    return row.width() >= table.fields().size()
        && row.filledColumns()
            .filter(i -> i < table.fields().size() && !table.fields().get(i).type().isText())
            .allMatch(i -> ColumnEvidence.looksTyped(row.cell(i)));
  }

  private boolean hasUnitsRow(List<TextRow> rows, int index, boolean exact) {
    Boolean given = options.flag("skip_units");
    if (given == null
        && !exact
        && index < rows.size()
        && HeaderSigns.of(rows, index).holdsUnits()) {
      throw doubt(
          rows.get(index),
          "looks like a row of units; add the option SKIP_UNITS true to drop it, or SKIP_UNITS false to keep it");
    }
    return Boolean.TRUE.equals(given) && index < rows.size();
  }

  /** Whether the last field is only the emptiness after a delimiter that ends each line. */
  private boolean endsInSpareDelimiter(
      Syntax syntax, @Nullable TextRow header, List<TextRow> rows, int width) {
    boolean unnamed =
        header != null
            ? header.cells().getLast().isBlank()
            : target == null && syntax.delimiter() == '|';
    return unnamed
        && width > 1
        && (target == null || width > target.fields().size())
        && rows.stream().allMatch(row -> row.width() < width || row.cells().getLast().isBlank());
  }

  /**
   * Whether most of the first rows end in a spare delimiter. All rows must then agree, because one
   * that differs has a delimiter too many or too few, and its values are in the wrong columns.
   */
  private boolean rowsHaveSpareDelimiter(List<TextRow> rows, int width, boolean ifEven) {
    int footerRows = Objects.requireNonNullElse(options.count("skip_footer"), 0);
    List<TextRow> data =
        rows.subList(0, Math.max(Math.min(1, rows.size()), rows.size() - footerRows));
    long with =
        data.stream().filter(row -> row.width() == width + 1 && row.cell(width).isEmpty()).count();
    long without = data.stream().filter(row -> row.width() == width).count();
    return with == without ? ifEven : with > without;
  }

  /** A database writes a row of NULLs as bare delimiters, and a spreadsheet an empty row. */
  private EmptyRows emptyRows(Split split, int headerAt, boolean exact) {
    Boolean skip = options.flag("skip_empty_rows");
    if (skip != null) {
      return skip ? EmptyRows.DROP : EmptyRows.KEEP;
    }
    if (target != null && target.fields().stream().anyMatch(TableSchema.Field::notNull)) {
      return EmptyRows.DROP;
    }
    boolean bare =
        headerAt <= 0
            && !options.flag("skip_units", false)
            && Objects.requireNonNullElse(options.count("skip_footer"), 0) == 0;
    boolean fromDatabase =
        Boolean.FALSE.equals(headerOption)
            || (target != null && bare && split.syntax().delimiter() != ';');
    if (exact || (fromDatabase && !split.endsInCr())) {
      return EmptyRows.KEEP;
    }
    return literal && bare ? EmptyRows.ASK : EmptyRows.DROP;
  }

  private SqlException mayBeHeader(TextRow row, String problem) {
    return doubt(row, problem + "; add the option HEADER true or HEADER false");
  }

  private SqlException doubt(TextRow row, String problem) {
    return FileErrors.atLine(ErrorCode.BAD_FILE, file, row.line(), row.quote() + " " + problem);
  }
}
