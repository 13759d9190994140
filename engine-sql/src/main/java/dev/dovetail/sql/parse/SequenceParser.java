package dev.dovetail.sql.parse;

import dev.dovetail.core.expr.Literal;
import dev.dovetail.sql.parse.ast.ExprNode;
import dev.dovetail.sql.parse.ast.Identifier;
import dev.dovetail.sql.parse.ast.SequenceOptions;
import dev.dovetail.sql.parse.ast.SequenceOptions.Option;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Reads the options of a sequence or of an identity column. */
final class SequenceParser {
  private SequenceParser() {}

  /**
   * Reads the options in parentheses, if any come next. SQL Server writes {@code (start, step)}.
   */
  static SequenceOptions optional(Cursor column) {
    if (!column.sees("(")) {
      return SequenceOptions.NONE;
    }
    Cursor in = column.group();
    if (in.peek().kind() == Lexeme.Kind.WORD) {
      return options(in);
    }
    Optional<Long> start = number(in);
    in.expect(",");
    Optional<Long> increment = number(in);
    in.expectEnd();
    return new SequenceOptions(
        Map.of(Option.START, start, Option.INCREMENT, increment), null, null, List.of());
  }

  /** Reads all that remains. */
  static SequenceOptions options(Cursor in) {
    Map<Option, Optional<Long>> numbers = new EnumMap<>(Option.class);
    Boolean cycle = null;
    Identifier name = null;
    List<Identifier> owner = List.of();
    while (!in.atEnd()) {
      if (in.sees("START")
          || in.sees("INCREMENT")
          || in.sees("MINVALUE")
          || in.sees("MAXVALUE")
          || in.sees("RESTART")) {
        Option option = Option.valueOf(in.take().key());
        boolean hasNumber =
            in.acceptAny("WITH", "BY")
                || option != Option.RESTART
                || in.peek().kind() == Lexeme.Kind.NUMBER;
        numbers.put(option, hasNumber ? number(in) : Optional.empty());
      } else if (in.sees("NO", "MINVALUE") || in.sees("NO", "MAXVALUE")) {
        in.take();
        numbers.put(Option.valueOf(in.take().key()), Optional.empty());
      } else if (in.sees("CYCLE") || in.sees("NO", "CYCLE")) {
        cycle = !in.accept("NO");
        in.take();
      } else if (in.accept("SEQUENCE", "NAME")) {
        name = in.tableName();
      } else if (in.accept("OWNED", "BY")) {
        owner = in.columnName();
      } else if (in.accept("AS")) {
        TypeNames.read(in);
      } else if (in.accept("CACHE")) {
        number(in);
      } else {
        throw in.expected("an option of a sequence, such as START WITH or INCREMENT BY");
      }
    }
    return new SequenceOptions(numbers, cycle, name, owner);
  }

  private static Optional<Long> number(Cursor in) {
    boolean negative = in.accept("-");
    if (in.peek().kind() == Lexeme.Kind.NUMBER
        && Operands.number(in.copy(), negative) instanceof ExprNode.Constant(Literal literal, int _)
        && literal.value() instanceof Long value) {
      in.take();
      return Optional.of(value);
    }
    throw in.expected("a whole number");
  }
}
