package dev.dovetail.sql.parse;

import dev.dovetail.core.joinorder.Hint;
import dev.dovetail.sql.parse.Lexeme.Kind;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/**
 * Reads the hints of a statement: the comments that open with a plus sign. Other databases have
 * hints of their own, so one that cannot be read is passed over with a notice.
 */
public final class HintParser {
  private final Lexer lexer;
  private Lexeme token;

  private HintParser(StatementText comment) {
    lexer = new Lexer(comment);
    token = lexer.next();
  }

  public static List<Hint> parse(StatementText statement, Consumer<String> notices) {
    if (statement.script().indexOf(Lexer.HINT_OPENING, statement.start(), statement.end()) < 0) {
      return List.of();
    }
    Lexer lexer = new Lexer(statement);
    Lexeme token = lexer.next();
    while (token.kind() != Kind.END) {
      token = lexer.next();
    }
    List<Hint> hints = new ArrayList<>();
    for (StatementText comment : lexer.hintComments()) {
      for (StatementText text : split(comment)) {
        try {
          hints.add(new HintParser(text).hint());
        } catch (IllegalArgumentException e) {
          notices.accept(
              "the hint "
                  + text.text().replaceAll("\\s+", " ")
                  + " was not used: "
                  + e.getMessage());
        }
      }
    }
    return hints;
  }

  /** Cuts a comment into words, each with the parentheses that follow it. */
  private static List<StatementText> split(StatementText comment) {
    List<StatementText> hints = new ArrayList<>();
    HintParser in = new HintParser(comment);
    while (in.token.kind() != Kind.END) {
      Lexeme first = in.take();
      Lexeme last = first;
      for (int depth = 0;
          in.token.kind() != Kind.END && (depth > 0 || (last == first && in.token.is("("))); ) {
        last = in.take();
        depth += last.is("(") ? 1 : last.is(")") ? -1 : 0;
      }
      if (!first.is(",")) {
        hints.add(new StatementText(comment.script(), first.start(), last.end()));
      }
    }
    return hints;
  }

  private Hint hint() {
    Lexeme word = take();
    if (!word.is("LEADING") && !word.is("ROWS")) {
      throw new IllegalArgumentException("the known hints are Leading and Rows");
    }
    expect("(");
    Hint hint = word.is("ROWS") ? rows() : leading();
    expect(")");
    return hint;
  }

  private Hint leading() {
    if (token.is("(")) {
      return new Hint.Leading(tree(), true);
    }
    Hint.Tree tree = new Hint.Named(name());
    do {
      tree = new Hint.Pair(tree, new Hint.Named(name()));
    } while (token.isWordOrName());
    return new Hint.Leading(tree, false);
  }

  private Hint.Tree tree() {
    if (!token.is("(")) {
      return new Hint.Named(name());
    }
    take();
    Hint.Tree pair = new Hint.Pair(tree(), tree());
    expect(")");
    return pair;
  }

  private Hint rows() {
    List<String> names = new ArrayList<>();
    do {
      names.add(name());
    } while (token.isWordOrName());
    String operator = take().key();
    double amount = token.kind() == Kind.NUMBER ? Double.parseDouble(take().text()) : Double.NaN;
    if (!List.of("#", "+", "-", "*").contains(operator) || !Double.isFinite(amount)) {
      throw new IllegalArgumentException(
          "expected #, +, - or * and a number, as in Rows(a b #100)");
    }
    return new Hint.Rows(names, operator.charAt(0), amount);
  }

  private String name() {
    if (!token.isWordOrName()) {
      throw expected("the name of a table");
    }
    return take().text();
  }

  private void expect(String symbol) {
    if (!token.is(symbol)) {
      throw expected('"' + symbol + '"');
    }
    take();
  }

  private IllegalArgumentException expected(String what) {
    return new IllegalArgumentException(
        "expected "
            + what
            + (token.kind() == Kind.END ? " at its end" : " before \"" + token.text() + '"'));
  }

  private Lexeme take() {
    Lexeme taken = token;
    token = lexer.next();
    return taken;
  }
}
