package dev.dovetail.tools.cli;

import dev.dovetail.core.type.SqlType;
import dev.dovetail.sql.session.RowCursor;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A table for GitHub's Markdown, in which values stay text. */
final class MarkdownPrinter implements RowPrinter {
  /** An underscore inside a word means nothing to Markdown. */
  private static final Pattern MARKUP = Pattern.compile("[\\\\|*`<\\[\\]&~]|\\b_|_\\b");

  private final int width;
  private final Console console;

  MarkdownPrinter(List<String> names, List<SqlType> types, Console console) {
    this.width = names.size();
    this.console = console;
    printLine(names.stream().map(MarkdownPrinter::cell));
    printLine(types.stream().map(type -> type.isNumeric() ? "---:" : "---"));
  }

  @Override
  public void print(RowCursor row) {
    printLine(IntStream.range(0, width).mapToObj(column -> cell(row.getString(column))));
  }

  private void printLine(Stream<String> cells) {
    console.println(cells.collect(Collectors.joining(" | ", "| ", " |")));
  }

  private static String cell(@Nullable String value) {
    return value == null ? "NULL" : MARKUP.matcher(TerminalText.escape(value)).replaceAll("\\\\$0");
  }
}
