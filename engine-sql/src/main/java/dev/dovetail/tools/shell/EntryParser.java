package dev.dovetail.tools.shell;

import dev.dovetail.sql.parse.Syntax;
import java.util.List;
import org.jline.reader.CompletingParsedLine;
import org.jline.reader.EOFError;
import org.jline.reader.ParsedLine;
import org.jline.reader.Parser;

/** Tells JLine whether Enter ends the entry, and which word Tab completes. */
final class EntryParser implements Parser {
  /** An entry, seen as just the word that ends at the cursor. */
  record Word(String line, int start, int cursor) implements CompletingParsedLine {
    @Override
    public String word() {
      return line.substring(start, cursor);
    }

    @Override
    public int wordCursor() {
      return cursor - start;
    }

    @Override
    public int wordIndex() {
      return 0;
    }

    @Override
    public List<String> words() {
      return List.of(word());
    }

    @Override
    public CharSequence escape(CharSequence candidate, boolean complete) {
      return candidate;
    }

    @Override
    public int rawWordCursor() {
      return wordCursor();
    }

    @Override
    public int rawWordLength() {
      return wordCursor();
    }
  }

  @Override
  public ParsedLine parse(String line, int cursor, ParseContext context) {
    if (context == ParseContext.ACCEPT_LINE && !Part.isComplete(line)) {
      throw new EOFError(-1, -1, "the statement goes on");
    }
    int end = Math.min(cursor, line.length());
    return new Word(
        line, context == ParseContext.COMPLETE ? wordStart(line.substring(0, end)) : end, end);
  }

  @Override
  public boolean isEscapeChar(char character) {
    return false;
  }

  private static int wordStart(String typed) {
    if (Part.startsCommand(typed)) {
      // An argument is the whole rest of the line, since a file's name may have spaces.
      String argument = typed.replaceFirst("^\\s*(\\S+\\s+)?", "");
      return typed.length() - argument.length();
    }
    List<Syntax.Span> spans = Syntax.spans(typed);
    if (spans.isEmpty() || spans.getLast().end() < typed.length()) {
      return typed.length();
    }
    Syntax.Span last = spans.getLast();
    return switch (last.kind()) {
      case KEYWORD, NAME, QUOTED_NAME -> last.start();
      case STRING -> last.closed() ? typed.length() : last.start() + 1;
      case NUMBER, COMMENT, SYMBOL -> typed.length();
    };
  }
}
