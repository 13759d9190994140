package dev.dovetail.sql.parse;

import dev.dovetail.core.error.ErrorCode;
import dev.dovetail.core.error.SqlException;
import dev.dovetail.sql.parse.Lexeme.Kind;
import dev.dovetail.sql.parse.ast.Identifier;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Reads a range of a statement's tokens from left to right. Keywords are given in upper case. */
final class Cursor {
  private static final Set<String> QUERY_STARTS = Keywords.words("SELECT WITH FROM");
  private static final Set<String> QUERY_CONTINUATIONS =
      Keywords.words(") UNION INTERSECT EXCEPT ORDER LIMIT OFFSET FETCH");

  private final Tokens tokens;
  private final int end;
  private int index;

  Cursor(Tokens tokens, int start, int end) {
    this.tokens = tokens;
    this.index = start;
    this.end = end;
  }

  /** A cursor at the same place, to look ahead with. */
  Cursor copy() {
    return new Cursor(tokens, index, end);
  }

  int index() {
    return index;
  }

  /** The next token's offset into the script. */
  int offset() {
    return tokens.get(index).start();
  }

  boolean atEnd() {
    return index >= end;
  }

  Lexeme peek() {
    return peek(0);
  }

  /** A token further on; one of kind END if that lies past the range. */
  Lexeme peek(int ahead) {
    if (index + ahead < end) {
      return tokens.get(index + ahead);
    }
    int place = tokens.get(end).start();
    return new Lexeme(Kind.END, "", "", place, place);
  }

  Lexeme take() {
    if (atEnd()) {
      throw unexpected();
    }
    return tokens.get(index++);
  }

  /** Whether these tokens come next. */
  boolean sees(String... keys) {
    for (int i = 0; i < keys.length; i++) {
      if (index + i >= end || !tokens.get(index + i).is(keys[i])) {
        return false;
      }
    }
    return true;
  }

  /** Skips these tokens if they come next. */
  boolean accept(String... keys) {
    boolean seen = sees(keys);
    index += seen ? keys.length : 0;
    return seen;
  }

  void expect(String... keys) {
    for (String key : keys) {
      if (!accept(key)) {
        throw expected(key.length() == 1 ? "\"" + key + "\"" : key);
      }
    }
  }

  void expectEnd() {
    if (!atEnd()) {
      throw unexpected();
    }
  }

  boolean seesName() {
    return peek().isWordOrName() && !Keywords.RESERVED.contains(peek().key());
  }

  Identifier name() {
    if (!seesName()) {
      throw expected(
          peek().kind() == Kind.WORD
              ? "a name (this word is reserved, unless in double quotes)"
              : "a name");
    }
    Lexeme name = take();
    return new Identifier(name.text(), name.start());
  }

  /** A table's name, after the schema that there is only one of. */
  Identifier tableName() {
    Identifier name = name();
    if (!accept(".")) {
      return name;
    }
    checkSchema(name);
    return name();
  }

  /** The table and the column of {@code [schema.]table.column}. */
  List<Identifier> columnName() {
    if (peek(3).is(".")) {
      checkSchema(name());
      expect(".");
    }
    Identifier table = name();
    expect(".");
    return List.of(table, name());
  }

  void checkSchema(Identifier schema) {
    tokens.checkSchema(schema);
  }

  /** The names in the parentheses that come next; none if no parenthesis does. */
  List<Identifier> optionalNames() {
    return sees("(") && !seesQuery() ? group().wholeList(Cursor::name) : List.of();
  }

  /** Whether a query comes next. Parentheses around one may also start a join or an expression. */
  boolean seesQuery() {
    int first = index;
    while (first < end && tokens.get(first).is("(")) {
      if (first > index
          && !QUERY_CONTINUATIONS.contains(tokens.get(tokens.closerOf(first) + 1).key())) {
        return false;
      }
      first++;
    }
    return first < end
        && (QUERY_STARTS.contains(tokens.get(first).key())
            || (tokens.get(first).is("VALUES") && tokens.get(first + 1).is("("))
            || new Cursor(tokens, first, end).seesTableQuery()
            || ReshapingParser.startsStatement(new Cursor(tokens, first, end)));
  }

  /** Whether {@code TABLE t} comes next. After a parenthesis, that is a table with an alias. */
  boolean seesTableQuery() {
    Cursor rest = copy();
    return rest.accept("TABLE") && rest.seesName() && (index == 0 || !peek(-1).is("("));
  }

  /** Skips the parentheses that come next, and returns their inside. */
  Cursor group() {
    if (!sees("(")) {
      throw expected("\"(\"");
    }
    return inside();
  }

  /**
   * Skips {@code [a, b]}, which the lexer took for a name, and returns its inside; or else null.
   */
  @Nullable Cursor insideBracketedName() {
    Lexeme name = peek();
    String script = tokens.source().script();
    if (name.kind() != Kind.QUOTED_NAME || script.charAt(name.start()) != '[') {
      return null;
    }
    take();
    return new Tokens(
            new StatementText(script, name.start() + 1, name.end() - 1), tokens.cancellation())
        .cursor();
  }

  /** Skips the first of these words that comes next, if any does. */
  boolean acceptAny(String... words) {
    return Arrays.stream(words).anyMatch(this::accept);
  }

  /** Skips all that remains. */
  void skipRest() {
    index = end;
  }

  /** Skips the parentheses or the CASE that come next, and returns their inside. */
  Cursor inside() {
    Cursor inside = new Cursor(tokens, index + 1, tokens.closerOf(index));
    index = inside.end + 1;
    return inside;
  }

  /** Skips to the first of these tokens that is not nested, and returns what lay before it. */
  Cursor until(String... stops) {
    List<String> keys = Arrays.asList(stops);
    return until(rest -> keys.contains(rest.peek().key()));
  }

  /** Skips to the first place, not nested, that passes the test, and returns what lay before it. */
  Cursor until(Predicate<Cursor> stop) {
    int start = index;
    while (index < end && !stop.test(this)) {
      index = tokens.closerOf(index) + 1;
    }
    return new Cursor(tokens, start, index);
  }

  /** One or more items with commas between them. */
  <T> List<T> list(Function<Cursor, T> item) {
    List<T> items = new ArrayList<>();
    do {
      items.add(item.apply(this));
    } while (accept(","));
    return items;
  }

  /** A {@link #list} that fills the rest of the range. */
  <T> List<T> wholeList(Function<Cursor, T> item) {
    List<T> items = list(item);
    expectEnd();
    return items;
  }

  /** The text of the tokens that remain. */
  String remainingText() {
    return atEnd() ? "" : tokens.source().script().substring(offset(), tokens.get(end - 1).end());
  }

  SqlException unexpected() {
    return tokens.unexpected(index, "");
  }

  SqlException expected(String what) {
    return tokens.unexpected(index, "; expected " + what);
  }

  /** An error at the next token. */
  SqlException error(ErrorCode code, String message) {
    return tokens.source().error(code, message, offset());
  }

  SqlException unsupported(String feature) {
    return tokens.unsupported(feature, tokens.get(index));
  }

  /** A refusal that says what works instead. */
  SqlException unsupported(String feature, String alternative) {
    return error(ErrorCode.UNSUPPORTED, feature + " is not supported; " + alternative);
  }

  /** Refuses these words by name if they come next. */
  void refuse(String... keys) {
    if (sees(keys)) {
      throw unsupported(String.join(" ", keys));
    }
  }
}
