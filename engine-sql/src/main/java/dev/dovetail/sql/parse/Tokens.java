package dev.dovetail.sql.parse;

import dev.dovetail.core.error.Cancellation;
import dev.dovetail.core.error.ErrorCode;
import dev.dovetail.core.error.SqlException;
import dev.dovetail.core.error.Suggestions;
import dev.dovetail.sql.parse.Lexeme.Kind;
import dev.dovetail.sql.parse.ast.Identifier;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/** All tokens of one statement, with each parenthesis and CASE matched to its end. */
final class Tokens {
  /** How deep parentheses and CASE may nest. */
  static final int MAX_NESTING = 128;

  private static final Set<String> KEYWORDS_AFTER_AS = Keywords.words("SELECT WITH NOT FROM");

  private final StatementText source;
  private final Cancellation cancellation;
  private final List<Lexeme> lexemes;
  private final Map<Integer, Integer> parameterAt;
  private final List<Identifier> schemas;
  private final int[] closers;

  Tokens(StatementText source, Cancellation cancellation) {
    this.cancellation = cancellation;
    this.source = source;
    parameterAt = new HashMap<>();
    schemas = new ArrayList<>();
    lexemes = DumpSpellings.translate(read());
    closers = new int[lexemes.size()];
    matchBrackets();
  }

  private Tokens(Tokens whole, List<Lexeme> lexemes) {
    this.cancellation = whole.cancellation;
    this.source = whole.source;
    this.parameterAt = whole.parameterAt;
    this.schemas = whole.schemas;
    this.lexemes = lexemes;
    closers = new int[lexemes.size()];
    matchBrackets();
  }

  /** Some of these tokens, between keywords and symbols that the text does not have. */
  Tokens excerpt(List<String> before, Cursor part, List<String> after) {
    List<Lexeme> picked = new ArrayList<>();
    before.forEach(key -> picked.add(Lexeme.implied(key, part.offset())));
    while (!part.atEnd()) {
      picked.add(part.take());
    }
    after.forEach(key -> picked.add(Lexeme.implied(key, part.offset())));
    picked.add(new Lexeme(Kind.END, "", "", part.offset(), part.offset()));
    return new Tokens(this, picked);
  }

  StatementText source() {
    return source;
  }

  Cancellation cancellation() {
    return cancellation;
  }

  /** Every stage of the parser reads tokens as it goes, so this is where it can be cancelled. */
  Lexeme get(int index) {
    cancellation.check();
    return lexemes.get(index);
  }

  /** The index of the token that closes this one; the index itself, if it opens nothing. */
  int closerOf(int index) {
    return closers[index];
  }

  int parameterCount() {
    return parameterAt.size();
  }

  int parameterIndex(Lexeme parameter) {
    return Objects.requireNonNull(parameterAt.get(parameter.start()));
  }

  Cursor cursor() {
    return new Cursor(this, 0, lexemes.size() - 1);
  }

  /**
   * Notes the name of a schema. Only the binder can tell whether it stands for the one there is.
   */
  void checkSchema(Identifier schema) {
    schemas.add(schema);
  }

  List<Identifier> schemas() {
    return List.copyOf(schemas);
  }

  /** The error for a token that cannot stand where it does; {@code hint} ends the message. */
  SqlException unexpected(int index, String hint) {
    Lexeme token = get(index);
    if (Keywords.UNSUPPORTED.contains(token.key())) {
      return unsupported(token.key(), token);
    }
    if (token.is("[") || token.is("{") || (token.is("ARRAY") && get(index + 1).is("["))) {
      return unsupported(token.is("{") ? "a struct" : "a list", token);
    }
    if (token.kind() == Kind.END) {
      return syntax("syntax error at the end of the statement" + hint, token);
    }
    String written =
        source.script().substring(token.start(), Math.min(token.end(), token.start() + 40));
    return syntax(
        "syntax error at \"" + written + "\"" + (hint.isEmpty() ? spellingHint(index) : hint),
        token);
  }

  SqlException unsupported(String feature, Lexeme place) {
    return source.error(
        ErrorCode.UNSUPPORTED,
        feature + " is not supported" + Alternatives.forFeature(feature),
        place.start());
  }

  SqlException syntax(String message, Lexeme place) {
    return source.error(ErrorCode.SYNTAX, message, place.start());
  }

  /** A misspelt keyword passes for an alias, so the fault may lie one token back. */
  private String spellingHint(int index) {
    if (index > 0
        && Keywords.RESERVED.contains(get(index).key())
        && (get(index - 1).is(",") || get(index - 1).is("SELECT"))
        && (get(index + 1).is(",") || get(index + 1).is("FROM"))) {
      return "; as a name, this word needs double quotes";
    }
    for (int i = index; i >= Math.max(0, index - 1); i--) {
      Lexeme word = get(i);
      if (word.kind() == Kind.WORD
          && word.text().length() > 3
          && !Syntax.keywords().contains(word.key())) {
        String hint = Suggestions.ifMistyped(word.text(), Keywords.OFTEN_MISTYPED);
        if (!hint.isEmpty()) {
          return hint;
        }
      }
    }
    return "";
  }

  private List<Lexeme> read() {
    List<Lexeme> lexemes = new ArrayList<>();
    Lexer lexer = new Lexer(source);
    Lexeme previous = new Lexeme(Kind.END, "", "", source.start(), source.start());
    Lexeme token = lexer.next();
    while (token.kind() != Kind.END && !token.is(";")) {
      cancellation.check();
      Lexeme next = lexer.next();
      check(token, next);
      if (token.kind() == Kind.PARAMETER) {
        parameterAt.put(token.start(), parameterAt.size());
      }
      if (token.kind() == Kind.WORD && isSurelyName(previous, token, next)) {
        token = new Lexeme(Kind.QUOTED_NAME, token.text(), "", token.start(), token.end());
      }
      lexemes.add(token);
      previous = token;
      token = next;
    }
    lexemes.add(new Lexeme(Kind.END, "", "", previous.end(), previous.end()));
    for (; token.kind() != Kind.END; token = lexer.next()) {
      if (!token.is(";")) {
        throw syntax("expected one statement, but another follows the semicolon", token);
      }
    }
    return lexemes;
  }

  private void check(Lexeme token, Lexeme next) {
    if (token.kind() == Kind.UNTERMINATED || token.kind() == Kind.MALFORMED) {
      throw syntax(token.text(), token);
    }
    if (token.kind() == Kind.QUOTED_NAME && token.text().isEmpty()) {
      throw syntax("a quoted name cannot be empty", token);
    }
    // Otherwise 0x1F and 1_000 would be numbers with aliases.
    if (token.kind() == Kind.NUMBER
        && next.kind() == Kind.WORD
        && next.start() == token.end()
        && !Keywords.RESERVED.contains(next.key())) {
      throw syntax("\"" + token.text() + next.text() + "\" is not a number", token);
    }
  }

  private static boolean isSurelyName(Lexeme previous, Lexeme word, Lexeme next) {
    return previous.is(".")
        || next.is(".")
        || (previous.is("AS")
            && Keywords.RESERVED.contains(word.key())
            && !KEYWORDS_AFTER_AS.contains(word.key()));
  }

  private void matchBrackets() {
    Deque<Integer> open = new ArrayDeque<>();
    for (int i = 0; i < closers.length; i++) {
      Lexeme token = get(i);
      closers[i] = i;
      if (token.is("(") || token.is("CASE")) {
        open.push(i);
        if (open.size() > MAX_NESTING) {
          throw source.error(
              ErrorCode.TOO_COMPLEX,
              "parentheses and CASE may nest at most " + MAX_NESTING + " deep",
              token.start());
        }
      } else if (token.is(")") || (token.is("END") && i > 0)) {
        if (open.isEmpty()) {
          throw unexpected(i, "");
        }
        boolean inCase = get(open.element()).is("CASE");
        if (inCase != token.is("END")) {
          throw unexpected(i, inCase ? "; expected END" : "");
        }
        closers[open.pop()] = i;
      }
    }
    if (!open.isEmpty()) {
      Lexeme opener = get(open.element());
      throw syntax(
          opener.is("(") ? "this parenthesis is never closed" : "this CASE has no END", opener);
    }
  }
}
