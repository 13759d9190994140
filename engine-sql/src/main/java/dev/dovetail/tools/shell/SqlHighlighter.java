package dev.dovetail.tools.shell;

import dev.dovetail.sql.parse.Syntax;
import org.jline.reader.Highlighter;
import org.jline.reader.LineReader;
import org.jline.reader.impl.DefaultHighlighter;
import org.jline.utils.AttributedString;
import org.jline.utils.AttributedStringBuilder;
import org.jline.utils.AttributedStyle;

/** Colours an entry by the parser's own tokens, in the terminal's basic palette. */
final class SqlHighlighter implements Highlighter {
  private final Highlighter plain = new DefaultHighlighter();
  private final boolean wanted = System.getenv().getOrDefault("NO_COLOR", "").isEmpty();

  @Override
  public AttributedString highlight(LineReader reader, String entry) {
    // JLine's highlighter marks a search's match, and spells out control characters.
    boolean hasControls =
        entry.chars().anyMatch(c -> Character.isISOControl(c) && c != '\n' && c != '\t');
    if (!wanted || hasControls || reader.getSearchTerm() != null || Part.startsCommand(entry)) {
      return plain.highlight(reader, entry);
    }
    AttributedStringBuilder coloured = new AttributedStringBuilder();
    int end = 0;
    for (Syntax.Span span : Syntax.spans(entry)) {
      coloured.append(entry.substring(end, span.start()));
      coloured.styled(styleOf(span.kind()), entry.substring(span.start(), span.end()));
      end = span.end();
    }
    return coloured.append(entry.substring(end)).toAttributedString();
  }

  private static AttributedStyle styleOf(Syntax.Kind kind) {
    return switch (kind) {
      case KEYWORD -> AttributedStyle.BOLD.foreground(AttributedStyle.BLUE);
      case STRING -> AttributedStyle.DEFAULT.foreground(AttributedStyle.GREEN);
      case NUMBER -> AttributedStyle.DEFAULT.foreground(AttributedStyle.MAGENTA);
      case COMMENT -> AttributedStyle.DEFAULT.faint();
      case NAME, QUOTED_NAME, SYMBOL -> AttributedStyle.DEFAULT;
    };
  }
}
