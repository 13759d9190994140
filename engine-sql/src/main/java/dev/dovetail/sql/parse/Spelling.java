package dev.dovetail.sql.parse;

import dev.dovetail.core.error.ErrorCode;
import dev.dovetail.core.error.SqlException;
import dev.dovetail.sql.parse.ast.ExprNode;
import dev.dovetail.sql.parse.ast.Identifier;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import net.sf.jsqlparser.parser.CCJSqlParserConstants;
import net.sf.jsqlparser.parser.Token;
import org.jspecify.annotations.Nullable;

/**
 * A query or an expression in the few tokens that JSqlParser is shown: keywords, operators and
 * placeholders. A placeholder is a made-up name, such as {@code n7}, that stands for something
 * already read. It leads from JSqlParser's tree back to the exact text and its position.
 */
final class Spelling {
  private static final Map<String, Integer> KINDS = tokenKinds();

  /** A token for JSqlParser that knows which of the statement's tokens it came from. */
  static final class Piece extends Token {
    private static final long serialVersionUID = 1;

    final int first;
    int last;
    transient @Nullable Object meaning;
    int opensBefore;
    int closesAfter;
    private boolean read;

    Piece(int kind, String image, int first, int last) {
      super(kind, image);
      this.first = first;
      this.last = last;
    }
  }

  private final Tokens tokens;
  private final List<Piece> pieces = new ArrayList<>();
  private int nextCase;

  Spelling(Tokens tokens) {
    this.tokens = tokens;
  }

  int size() {
    return pieces.size();
  }

  Piece keyword(String key, int index) {
    return add(new Piece(Objects.requireNonNull(KINDS.get(key), key), key, index, index));
  }

  /** Adds a placeholder for the statement's tokens from {@code first} through {@code last}. */
  Piece placeholder(@Nullable Object meaning, int first, int last) {
    Piece piece = add(new Piece(CCJSqlParserConstants.S_IDENTIFIER, "n" + size(), first, last));
    piece.meaning = meaning;
    return piece;
  }

  /** Adds a placeholder in quotes, for where the grammar reads a name too greedily. */
  void quotedPlaceholder(Object meaning, int first, int last) {
    add(new Piece(CCJSqlParserConstants.S_CHAR_LITERAL, "'n" + size() + "'", first, last)).meaning =
        meaning;
  }

  /** Puts parentheses around the pieces from {@code start} on. */
  void bracketFrom(int start) {
    if (start + 1 < size()) {
      pieces.get(start).opensBefore++;
      pieces.getLast().closesAfter++;
    }
  }

  /** The meaning of the only piece, if there is only one. */
  @Nullable Object soleMeaning() {
    return size() == 1 ? pieces.getFirst().meaning : null;
  }

  /** The placeholder of this name, which now counts as read. */
  Piece read(String name) {
    Piece piece = pieces.get(Integer.parseInt(name, 1, name.length(), 10));
    piece.read = true;
    return piece;
  }

  /** The name that a placeholder stands for. */
  Identifier identifier(String name) {
    Piece piece = read(name);
    Lexeme word = tokens.get(piece.first);
    if (piece.first != piece.last
        || !word.isWordOrName()
        || piece.meaning instanceof ExprNode.Constant) {
      throw unexpected(piece);
    }
    return new Identifier(word.text(), word.start());
  }

  /** Refuses the first piece that JSqlParser accepted in a place where nobody looked for it. */
  void checkAllRead() {
    for (Piece piece : pieces) {
      if (piece.meaning != null && !piece.read) {
        throw unexpected(piece);
      }
    }
  }

  /** The meaning of a keyword, which now counts as read. */
  @Nullable Object meaningOf(Token keyword) {
    Piece piece = (Piece) keyword;
    piece.read = true;
    return piece.meaning;
  }

  void checkSchema(Identifier schema) {
    tokens.checkSchema(schema);
  }

  /** JSqlParser gives a signed CASE no position, but all are translated in the text's order. */
  int offsetOfNextCase() {
    while (pieces.get(nextCase).kind != CCJSqlParserConstants.K_CASE) {
      nextCase++;
    }
    return offsetOf(pieces.get(nextCase++));
  }

  int offsetOf(Token piece) {
    return tokens.get(((Piece) piece).first).start();
  }

  /** The original text of a run of pieces. */
  String text(Token first, Token last) {
    return tokens
        .source()
        .script()
        .substring(offsetOf(first), tokens.get(((Piece) last).last).end());
  }

  SqlException unexpected(Token piece) {
    return tokens.unexpected(((Piece) piece).first, "");
  }

  SqlException error(ErrorCode code, String message, int offset) {
    return tokens.source().error(code, message, offset);
  }

  /** An error that can point only at the start of the whole. */
  SqlException error(ErrorCode code, String message) {
    return error(code, message, offsetOf(pieces.getFirst()));
  }

  /** The pieces with all their parentheses. */
  List<Piece> toList() {
    List<Piece> all = new ArrayList<>(size());
    for (Piece piece : pieces) {
      for (int i = 0; i < piece.opensBefore; i++) {
        all.add(new Piece(CCJSqlParserConstants.OPENING_BRACKET, "(", piece.first, piece.first));
      }
      all.add(piece);
      for (int i = 0; i < piece.closesAfter; i++) {
        all.add(new Piece(CCJSqlParserConstants.CLOSING_BRACKET, ")", piece.last, piece.last));
      }
    }
    return all;
  }

  private Piece add(Piece piece) {
    pieces.add(piece);
    return piece;
  }

  /** JSqlParser's number for each token, from the names that its generated code gives them. */
  private static Map<String, Integer> tokenKinds() {
    Map<String, Integer> kinds = new HashMap<>();
    String[] images = CCJSqlParserConstants.tokenImage;
    for (int kind = 0; kind < images.length; kind++) {
      String image = images[kind];
      if (image.startsWith("<K_") || image.startsWith("\"")) {
        kinds.put(image.substring(image.startsWith("\"") ? 1 : 3, image.length() - 1), kind);
      }
    }
    kinds.put(",", CCJSqlParserConstants.K_COMMA);
    kinds.put("(", CCJSqlParserConstants.OPENING_BRACKET);
    kinds.put(")", CCJSqlParserConstants.CLOSING_BRACKET);
    kinds.put("/", CCJSqlParserConstants.OP_SLASH);
    kinds.put("||", CCJSqlParserConstants.OP_CONCAT);
    kinds.put("<>", CCJSqlParserConstants.OP_NOTEQUALSSTANDARD);
    kinds.put("<=", CCJSqlParserConstants.OP_MINORTHANEQUALS);
    kinds.put(">=", CCJSqlParserConstants.OP_GREATERTHANEQUALS);
    return kinds;
  }
}
