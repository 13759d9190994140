package dev.dovetail.sql.parse;

import dev.dovetail.core.error.Cancellation;
import java.math.BigDecimal;
import java.util.Collections;
import java.util.Iterator;
import net.sf.jsqlparser.parser.CCJSqlParser;
import net.sf.jsqlparser.parser.CCJSqlParserConstants;
import net.sf.jsqlparser.parser.CCJSqlParserTokenManager;
import net.sf.jsqlparser.parser.ParseException;
import net.sf.jsqlparser.parser.StringProvider;
import net.sf.jsqlparser.parser.Token;

/** Runs a rule of JSqlParser's grammar over our tokens, bypassing its own lexer. */
final class Grammar {
  /** A rule of the grammar. */
  interface Rule<T> {
    T parse(CCJSqlParser parser) throws ParseException;
  }

  private static final class Feed extends CCJSqlParserTokenManager {
    private final Cancellation cancellation;
    private Iterator<Spelling.Piece> pieces = Collections.emptyIterator();
    private int end;

    Feed(Cancellation cancellation) {
      super(null);
      this.cancellation = cancellation;
    }

    @Override
    public Token getNextToken() {
      cancellation.check();
      return pieces.hasNext()
          ? pieces.next()
          : new Spelling.Piece(CCJSqlParserConstants.EOF, "", end, end);
    }
  }

  private final Feed feed;

  /** It keeps its settings with a stream of text, so it needs one even though it reads none. */
  private final CCJSqlParser parser = new CCJSqlParser(new StringProvider(" "));

  Grammar(Cancellation cancellation) {
    feed = new Feed(cancellation);
    parser.ReInit(feed);
    // Complex parsing is what backtracks, and the parentheses of the spelling make it needless.
    parser.withAllowComplexParsing(false);
  }

  static void preload() {
    var _ = new CCJSqlParser(new StringProvider(" "));
    var _ = BigDecimal.ONE;
  }

  /** Parses all of the spelling; {@code end} is the index of the statement's token after it. */
  <T> T parse(Spelling spelling, int end, Rule<T> rule) {
    feed.pieces = spelling.toList().iterator();
    feed.end = end;
    parser.ReInit(feed);
    try {
      T tree = rule.parse(parser);
      if (parser.getToken(1).kind == CCJSqlParserConstants.EOF) {
        return tree;
      }
    } catch (ParseException | IllegalArgumentException rejected) {
      throw spelling.unexpected(parser.getToken(1));
    }
    throw spelling.unexpected(parser.getToken(1));
  }
}
