package dev.dovetail.sql.bind;

import dev.dovetail.core.error.ErrorCode;
import dev.dovetail.core.error.SqlException;
import dev.dovetail.core.expr.And;
import dev.dovetail.core.expr.Arithmetic;
import dev.dovetail.core.expr.Case;
import dev.dovetail.core.expr.Cast;
import dev.dovetail.core.expr.Coalesce;
import dev.dovetail.core.expr.Column;
import dev.dovetail.core.expr.Comparison;
import dev.dovetail.core.expr.Expr;
import dev.dovetail.core.expr.Is;
import dev.dovetail.core.expr.Literal;
import dev.dovetail.core.plan.AggregateFunction;
import dev.dovetail.core.plan.NodeExpressions;
import dev.dovetail.core.type.SqlType;
import dev.dovetail.exec.accumulate.AggregateRegistry;
import dev.dovetail.sql.parse.Alternatives;
import dev.dovetail.sql.parse.ast.ExprNode;
import dev.dovetail.sql.parse.ast.OrderItem;
import dev.dovetail.sql.parse.ast.WindowNode;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Sorts calls into window functions, aggregates, the conditional forms and scalar functions. */
final class Calls {
  private static final List<String> SPECIAL_FORMS =
      List.of("coalesce", "ifnull", "nullif", "if", "iif", "grouping", "grouping_id");

  private static final Pattern NO_SUCH_FUNCTION =
      Pattern.compile("(there is no function \"[^\"]*\")(?:; did you mean \"(.*)\"\\?)?");

  private final ExpressionBinder binder;
  private final Typing typing;

  Calls(ExpressionBinder binder) {
    this.binder = binder;
    typing = binder.environment().typing();
  }

  Expr bind(ExprNode.FunctionCall call) {
    WindowNode over = call.modifiers().window();
    if (over != null) {
      Windows windows = binder.windows();
      if (windows == null) {
        throw notAllowed("window functions", binder);
      }
      return windows.bind(call, over);
    }
    if (call.modifiers().ignoresNulls()) {
      throw Windows.ignoresNullsMisplaced();
    }
    if (typing.aggregates().containsKey(call.name())) {
      return aggregate(call);
    }
    if (Windows.names().contains(call.name())) {
      throw new SqlException(
          ErrorCode.SYNTAX, "the window function " + call.name() + " needs OVER");
    }
    if (!call.modifiers().equals(ExprNode.Modifiers.NONE)) {
      throw new SqlException(
          ErrorCode.UNKNOWN_FUNCTION,
          "DISTINCT, ORDER BY and FILTER need an aggregate, which "
              + call.name()
              + " is not"
              + Alternatives.forFunction(call.name(), typing.aggregates().keySet()));
    }
    if (SeriesBinder.inSelectList(call, binder) instanceof Expr value) {
      return value;
    }
    return switch (call.name()) {
      case "coalesce" -> coalesce(arguments(call, 1, Integer.MAX_VALUE));
      case "ifnull" -> coalesce(arguments(call, 2, 2));
      case "nullif" -> nullIf(arguments(call, 2, 2));
      case "if", "iif" -> choice(arguments(call, 3, 3), call.at());
      case "greatest", "least" -> typing.extreme(call.name(), binder.bindAll(call.arguments()));
      case "//" -> wholeQuotient(binder.bindAll(call.arguments()));
      case "mod" -> modulo(binder.bindAll(arguments(call, 2, 2)));
      case "grouping", "grouping_id" -> grouping(arguments(call, 1, Integer.SIZE - 1));
      case "rollup", "cube", "grouping sets" ->
          throw new SqlException(
              ErrorCode.SYNTAX, call.name().toUpperCase(Locale.ROOT) + " stands only in GROUP BY");
      default -> scalar(call.name(), binder.bindAll(call.arguments()));
    };
  }

  /** The call's arguments, of which there must be from {@code least} to {@code most}. */
  static List<ExprNode> arguments(ExprNode.FunctionCall call, int least, int most) {
    int count = call.arguments().size();
    if (count < least || count > most) {
      String wanted =
          least == most
              ? String.valueOf(least)
              : count < least ? "at least " + least : "at most " + most;
      throw new SqlException(
          ErrorCode.UNKNOWN_FUNCTION,
          "%s takes %s argument%s, not %d"
              .formatted(
                  call.name(), wanted, (count < least ? least : most) == 1 ? "" : "s", count));
    }
    return call.arguments();
  }

  private Expr scalar(String name, List<Expr> arguments) {
    try {
      Expr result = NumericCasts.withDecimalResult(typing.call(name, arguments));
      // As of typeof(x), which leaves no trace of x in the plan.
      if (result instanceof Literal && !arguments.stream().allMatch(Literal.class::isInstance)) {
        binder.environment().context().catalog().requireCertainTypes();
      }
      return result;
    } catch (SqlException e) {
      // A program's own function of the same name comes first.
      if (e.code() == ErrorCode.UNKNOWN_FUNCTION && Sequences.FUNCTIONS.contains(name)) {
        return Sequences.call(name, arguments, binder.environment());
      }
      throw withOwnSuggestion(e, name);
    }
  }

  /**
   * The resolver knows only scalar functions, so it cannot suggest {@code count} for {@code cuont}.
   */
  private SqlException withOwnSuggestion(SqlException error, String name) {
    Matcher message = NO_SUCH_FUNCTION.matcher(error.getMessage());
    if (!message.matches()) {
      return error;
    }
    List<String> known =
        Stream.of(
                typing.aggregates().keySet(),
                Windows.names(),
                SPECIAL_FORMS,
                Stream.ofNullable(message.group(2)).toList())
            .flatMap(Collection::stream)
            .toList();
    return new SqlException(error.code(), message.group(1) + Alternatives.forFunction(name, known));
  }

  /** As in DuckDB, only whole numbers are truncated. A sum of BIGINTs is one, though a decimal. */
  private Expr wholeQuotient(List<Expr> operands) {
    Expr quotient =
        typing.arithmetic(Arithmetic.Operator.DIVIDE, operands.getFirst(), operands.getLast());
    boolean areWhole =
        operands.stream().map(Expr::type).allMatch(type -> type.isExact() && type.scale() == 0);
    return areWhole && !quotient.type().isExact()
        ? Cast.to(
            typing.call("trunc", List.of(quotient)), SqlType.decimal(SqlType.MAX_PRECISION, 0))
        : quotient;
  }

  /** As with {@code %}, a quoted constant takes its type from the other number. */
  private Expr modulo(List<Expr> arguments) {
    Expr left = typing.adapt(arguments.getFirst(), arguments.getLast().type());
    return typing.call("mod", List.of(left, typing.adapt(arguments.getLast(), left.type())));
  }

  private Expr coalesce(List<ExprNode> arguments) {
    Guard guard = new Guard(binder);
    guard.require(binder.bind(arguments.getFirst()), Is.Test.NULL);
    for (ExprNode argument : arguments.subList(1, arguments.size())) {
      guard.require(binder.branch(guard, () -> binder.bind(argument)), Is.Test.NULL);
    }
    List<Expr> values = guard.values();
    return values.size() == 1 ? values.getFirst() : new Coalesce(typing.unify(values, "coalesce"));
  }

  private Expr nullIf(List<ExprNode> arguments) {
    Expr first = binder.repeatable(binder.bind(arguments.getFirst()));
    Expr other = binder.bind(arguments.getLast());
    Expr value =
        first.type().equals(SqlType.NULL)
            ? Cast.to(first, other.type())
            : typing.adapt(first, other.type());
    return new Case(
        List.of(
            new Case.When(
                typing.compare(Comparison.Operator.EQUAL, value, other),
                Literal.nullOf(value.type()))),
        value);
  }

  private Expr choice(List<ExprNode> arguments, int at) {
    return binder.bind(
        new ExprNode.Choice(
            null, List.of(arguments.get(0)), List.of(arguments.get(1)), arguments.get(2), at));
  }

  private Expr grouping(List<ExprNode> arguments) {
    List<Expr> keys = binder.bindAll(arguments);
    return aggregationOf(owner(NodeExpressions.columnsOf(keys))).grouping(keys);
  }

  private Expr aggregate(ExprNode.FunctionCall node) {
    Prerequisites beneath = new Prerequisites(binder.environment());
    ExpressionBinder inner = binder.insideAggregate(beneath);
    ExprNode.Modifiers modifiers = node.modifiers();
    Guard guard = Guard.ofFilter(modifiers.filter(), inner);
    AggregateSignature signature = guard.bind(() -> AggregateSignature.bind(node, inner));
    List<OrderItem> items =
        AggregateSignature.isOrderedSet(node, signature.function()) ? List.of() : modifiers.order();
    List<Ordering> order = guard.bind(() -> Ordering.bind(items, inner::bind));
    if (signature.function() == AggregateFunction.ANY_VALUE && !order.isEmpty()) {
      // Given an order, any_value is the first value that is not NULL.
      guard.require(new Is(signature.arguments().getFirst(), Is.Test.NOT_NULL), Is.Test.TRUE);
      signature =
          new AggregateSignature(
              Objects.requireNonNull(AggregateRegistry.byName().get("first")),
              signature.arguments());
    }
    Expr argument =
        signature.arguments().isEmpty() ? Literal.TRUE : signature.arguments().getFirst();
    if (!signature.function().has(AggregateFunction.Property.ORDERED)) {
      order = List.of();
    } else if (modifiers.distinct()
        && !order.stream()
            .allMatch(term ->
                term.key().equals(argument)
                    || Cast.to(term.key(), SqlType.VARCHAR).equals(argument))) {
      throw new SqlException(
          ErrorCode.GROUPING, "with DISTINCT, an aggregate can be ordered only by its argument");
    }
    List<Ordering> guardedOrder =
        order.stream().map(term -> term.withKey(guard.protect(term.key()))).toList();
    // Repeated values change neither the first nor the last.
    boolean distinct =
        modifiers.distinct() && !signature.function().has(AggregateFunction.Property.KEEPS_NULLS);
    Aggregation.Pending call =
        new Aggregation.Pending(signature, distinct, And.of(guard.values()), guardedOrder);
    List<Prerequisites.Step> steps = beneath.drain();
    Set<Column> read = call.columns();
    steps.forEach(step -> read.addAll(step.reads()));
    Aggregation aggregation = aggregationOf(owner(read));
    steps.forEach(aggregation.beneath()::add);
    return aggregation.add(call);
  }

  /** An aggregate belongs to the innermost query whose columns it reads, even from a subquery. */
  private ExpressionBinder owner(Set<Column> columns) {
    for (ExpressionBinder level = binder; level != null; level = level.environment().outer()) {
      if (columns.stream().anyMatch(level.scope()::contains)) {
        return level;
      }
    }
    return binder;
  }

  private static Aggregation aggregationOf(ExpressionBinder level) {
    Aggregation aggregation = level.aggregation();
    if (aggregation == null) {
      throw notAllowed("aggregates", level);
    }
    return aggregation;
  }

  private static SqlException notAllowed(String what, ExpressionBinder level) {
    return new SqlException(ErrorCode.GROUPING, what + " are not allowed in " + level.clause());
  }
}
