package dev.dovetail.sql.bind;

import dev.dovetail.core.catalog.Sequence;
import dev.dovetail.core.error.ErrorCode;
import dev.dovetail.core.error.SqlException;
import dev.dovetail.core.expr.Call;
import dev.dovetail.core.expr.Expr;
import dev.dovetail.core.expr.Literal;
import dev.dovetail.core.type.SqlType;
import dev.dovetail.sql.parse.SqlParser;
import dev.dovetail.sql.parse.Syntax;
import dev.dovetail.sql.parse.ast.SequenceOptions;
import dev.dovetail.sql.parse.ast.SequenceOptions.Option;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Binds the definitions of sequences, and the calls that use them. */
final class Sequences {
  static final Set<String> FUNCTIONS = Set.of("nextval", "setval", "currval", "lastval");

  private Sequences() {}

  /** A new sequence, or a changed copy of {@code earlier}. */
  static Sequence define(String name, SequenceOptions written, @Nullable Sequence earlier) {
    Sequence.Options old = earlier == null ? null : earlier.options();
    long increment = number(written, Option.INCREMENT, 1, old == null ? null : old.increment());
    long min =
        number(
            written,
            Option.MINVALUE,
            increment > 0 ? defaultMin(written) : -Sequence.LIMIT,
            old == null ? null : old.min());
    long max =
        number(
            written,
            Option.MAXVALUE,
            increment > 0 ? Sequence.LIMIT : -1,
            old == null ? null : old.max());
    long start =
        number(written, Option.START, increment > 0 ? min : max, old == null ? null : old.start());
    if (increment == 0 || min >= max || start < min || start > max) {
      throw new SqlException(
          ErrorCode.INVALID_ARGUMENT,
          "a sequence needs an INCREMENT other than 0, and a START from its MINVALUE to its greater MAXVALUE");
    }
    boolean cycle = written.cycle() != null ? written.cycle() : old != null && old.cycle();
    return new Sequence(
        name,
        new Sequence.Options(
            start, increment, Math.max(min, -Sequence.LIMIT), Math.min(max, Sequence.LIMIT), cycle),
        number(written, Option.RESTART, start, earlier == null ? null : earlier.peek()));
  }

  /** SQL Server's {@code IDENTITY(0, 1)} starts below 1 without naming a least value. */
  private static long defaultMin(SequenceOptions written) {
    return Math.min(1, number(written, Option.START, 1, null));
  }

  private static long number(
      SequenceOptions written, Option option, long byDefault, @Nullable Long earlier) {
    Optional<Long> number = written.numbers().get(option);
    return number != null
        ? number.orElse(byDefault)
        : Objects.requireNonNullElse(earlier, byDefault);
  }

  static Sequence find(String name, BindContext context) {
    Sequence found =
        context.newSequences().stream()
            .filter(each -> each.name().equalsIgnoreCase(name))
            .findFirst()
            .orElse(context.catalog().sequence(name));
    if (found == null) {
      throw new SqlException(ErrorCode.UNKNOWN_TABLE, "there is no sequence \"" + name + "\"");
    }
    return found;
  }

  static Expr call(String function, List<Expr> arguments, Environment environment) {
    boolean sets = function.equals("setval");
    if (!sets && !function.equals("nextval")) {
      throw new SqlException(
          ErrorCode.UNSUPPORTED,
          function + " is not supported; INSERT with RETURNING gives the number");
    }
    int count = arguments.size();
    if (!(sets ? count == 2 || count == 3 : count == 1)
        || !(arguments.getFirst() instanceof Literal(SqlType _, String name))) {
      throw Typing.mismatch(
          sets
              ? "expected setval('sequence', number [, is_used])"
              : "expected nextval('sequence')");
    }
    Typing typing = environment.typing();
    List<Expr> values =
        sets
            ? List.of(
                typing.wholeNumber(arguments.get(1), "setval's number"),
                count == 3 ? typing.condition(arguments.get(2), "setval") : Literal.TRUE)
            : List.of();
    Sequence sequence = find(parseName(name), environment.context());
    return new Call(
        environment.context().catalog().sequenceFunction(function, sequence),
        values,
        SqlType.BIGINT);
  }

  private static String parseName(String text) {
    try {
      return SqlParser.name(text);
    } catch (SqlException _) {
      return text;
    }
  }

  /** The default of a column that takes its numbers from the sequence. */
  static String nextValueSql(String sequence) {
    return "nextval('" + Syntax.quote(sequence).replace("'", "''") + "')";
  }
}
