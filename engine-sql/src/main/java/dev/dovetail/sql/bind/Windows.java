package dev.dovetail.sql.bind;

import dev.dovetail.core.error.ErrorCode;
import dev.dovetail.core.error.SqlException;
import dev.dovetail.core.error.Suggestions;
import dev.dovetail.core.expr.And;
import dev.dovetail.core.expr.Column;
import dev.dovetail.core.expr.Expr;
import dev.dovetail.core.expr.Literal;
import dev.dovetail.core.plan.AggregateCall;
import dev.dovetail.core.plan.AggregateFunction;
import dev.dovetail.core.plan.Plan;
import dev.dovetail.core.plan.SortKey;
import dev.dovetail.core.plan.Window;
import dev.dovetail.core.plan.WindowCall;
import dev.dovetail.core.plan.WindowCall.Kind;
import dev.dovetail.core.plan.WindowFrame;
import dev.dovetail.core.type.SqlType;
import dev.dovetail.sql.parse.Alternatives;
import dev.dovetail.sql.parse.SqlParser;
import dev.dovetail.sql.parse.ast.ExprNode;
import dev.dovetail.sql.parse.ast.Identifier;
import dev.dovetail.sql.parse.ast.WindowNode;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The window functions of one SELECT. Those that partition and order alike share one operator. */
final class Windows {
  private static final Map<String, Kind> KINDS = new LinkedHashMap<>();

  /** The functions that fetch a value from one row. */
  private static final Set<Kind> FETCHING = EnumSet.range(Kind.LAG, Kind.NTH_VALUE);

  static {
    for (Kind kind : Kind.values()) {
      if (kind != Kind.AGGREGATE) {
        KINDS.put(kind.name().toLowerCase(Locale.ROOT), kind);
      }
    }
  }

  private record Arrangement(List<Expr> partition, List<Ordering> order) {}

  private record Pending(
      Kind kind, @Nullable AggregateFunction aggregate, List<Expr> arguments, WindowFrame frame) {}

  private final Environment environment;
  private final Map<String, WindowNode> named;
  private final Aggregation aggregation;
  private final ExpressionBinder binder;
  private final Typing typing;
  private final Map<Arrangement, Map<Column, Pending>> arrangements = new LinkedHashMap<>();

  Windows(
      Environment environment,
      Scope scope,
      Map<String, WindowNode> named,
      Aggregation aggregation) {
    this.environment = environment;
    this.named = named;
    this.aggregation = aggregation;
    binder =
        new ExpressionBinder(
                environment,
                scope,
                "the arguments of a window function",
                new Prerequisites(environment))
            .allow(aggregation);
    typing = environment.typing();
  }

  /** What binds the arguments, partitions and orders. */
  ExpressionBinder binder() {
    return binder;
  }

  boolean isEmpty() {
    return arrangements.isEmpty();
  }

  /** The functions that exist only with OVER. */
  static Set<String> names() {
    return KINDS.keySet();
  }

  static SqlException ignoresNullsMisplaced() {
    return new SqlException(
        ErrorCode.SYNTAX,
        "IGNORE NULLS is only for lag, lead, first_value, last_value and nth_value, with OVER");
  }

  Column bind(ExprNode.FunctionCall call, WindowNode over) {
    AggregateFunction aggregate = typing.aggregates().get(call.name());
    boolean isOrderedSet = aggregate != null && AggregateSignature.isOrderedSet(call, aggregate);
    if ((call.modifiers().distinct() && aggregate != AggregateFunction.COUNT)
        || (!call.modifiers().order().isEmpty() && !isOrderedSet)) {
      throw new SqlException(
          ErrorCode.UNSUPPORTED,
          "DISTINCT and ORDER BY among a window function's arguments are not supported, except for count(DISTINCT x)");
    }
    WindowNode window = resolve(over, 0);
    List<Expr> partition = binder.bindAll(window.partition());
    List<Ordering> order = Ordering.bind(window.order(), binder::bind);
    WindowFrame frame =
        window.frame() == null
            ? WindowFrame.DEFAULT
            : FrameBinder.bind(window.frame(), order, environment);
    // Over a frame, the aggregates first and last are first_value and last_value.
    Kind kind =
        aggregate == null
            ? KINDS.get(call.name())
            : aggregate.has(AggregateFunction.Property.KEEPS_NULLS)
                ? KINDS.get(aggregate.name() + "_value")
                : Kind.AGGREGATE;
    if (call.modifiers().ignoresNulls()) {
      if (!FETCHING.contains(kind)) {
        throw ignoresNullsMisplaced();
      }
      frame = frame.ignoringNulls();
    }
    Pending pending = kind == Kind.AGGREGATE ? aggregate(call, frame) : function(call, kind, frame);
    Map<Column, Pending> calls =
        arrangements.computeIfAbsent(new Arrangement(partition, order), _ -> new LinkedHashMap<>());
    for (Map.Entry<Column, Pending> earlier : calls.entrySet()) {
      if (earlier.getValue().equals(pending)
          && pending.arguments().stream().noneMatch(Expr::isVolatile)) {
        return earlier.getKey();
      }
    }
    Column column = environment.ids().newColumn(call.name(), resultType(pending));
    calls.put(column, pending);
    return column;
  }

  Plan attachTo(Plan input) {
    Plan plan = binder.prerequisites().attachTo(input, aggregation);
    Plan unordered = plan;
    for (Map.Entry<Arrangement, Map<Column, Pending>> entry : arrangements.entrySet()) {
      Window window = window(plan, entry.getKey(), entry.getValue());
      List<SortKey> order =
          InheritedOrder.of(unordered, !window.partition().isEmpty(), environment);
      plan = environment.budget().check(InheritedOrder.applyTo(window, order));
    }
    return plan;
  }

  private Window window(Plan input, Arrangement arrangement, Map<Column, Pending> pending) {
    Projection inputs = new Projection(input, environment.ids());
    Function<Expr, Column> columnOf = value -> inputs.columnOf(aggregation.regroup(value));
    List<Column> partition = arrangement.partition().stream().map(columnOf).distinct().toList();
    List<SortKey> order = Ordering.sortKeys(arrangement.order(), columnOf);
    Map<Column, List<Column>> arguments = new HashMap<>();
    pending.forEach(
        (column, call) -> arguments.put(column, call.arguments().stream().map(columnOf).toList()));
    List<WindowCall> calls = new ArrayList<>();
    pending.forEach((column, call) ->
        calls.add(
            new WindowCall(
                column,
                call.kind(),
                call.aggregate(),
                Objects.requireNonNull(arguments.get(column)),
                call.frame())));
    return new Window(inputs.plan(), partition, order, calls);
  }

  /** The window with what it inherits from named ones. */
  private WindowNode resolve(WindowNode window, int depth) {
    Identifier name = window.base();
    if (name == null) {
      return window;
    }
    WindowNode definition = named.get(name.lowerCase());
    if (definition == null) {
      throw environment.error(
          ErrorCode.SYNTAX,
          "there is no window \""
              + name.text()
              + "\""
              + Suggestions.didYouMean(name.text(), named.keySet()),
          name.at());
    }
    if (depth >= Math.min(named.size(), SqlParser.MAX_DEPTH)) {
      throw environment.error(
          ErrorCode.SYNTAX, "the window \"" + name.text() + "\" is defined by itself", name.at());
    }
    WindowNode base = resolve(definition, depth + 1);
    boolean ordered = !window.order().isEmpty();
    if (!window.partition().isEmpty()
        || (ordered && !base.order().isEmpty())
        || (base.frame() != null && (ordered || window.frame() != null))) {
      throw environment.error(
          ErrorCode.SYNTAX,
          "a window may add ORDER BY or a frame to \"" + name.text() + "\", but replace nothing",
          name.at());
    }
    return new WindowNode(
        null,
        base.partition(),
        ordered ? window.order() : base.order(),
        window.frame() != null ? window.frame() : base.frame());
  }

  /** Aggregates skip NULLs, so FILTER is the same as making the argument NULL. */
  private Pending aggregate(ExprNode.FunctionCall call, WindowFrame frame) {
    ExprNode filter = call.modifiers().filter();
    Guard guard = Guard.ofFilter(filter, binder);
    AggregateSignature signature = guard.bind(() -> AggregateSignature.bind(call, binder));
    AggregateFunction function =
        call.modifiers().distinct() ? AggregateFunction.COUNT_DISTINCT : signature.function();
    List<Expr> arguments = new ArrayList<>(signature.arguments());
    if (filter != null) {
      if (function == AggregateFunction.COUNT_ROWS) {
        function = AggregateFunction.COUNT;
        arguments.add(Literal.TRUE);
      }
      Expr condition = And.of(guard.values());
      arguments =
          AggregateCall.filtered(
              arguments, arguments.size() > 1 ? binder.repeatable(condition) : condition);
    }
    return new Pending(Kind.AGGREGATE, function, arguments, frame);
  }

  private Pending function(ExprNode.FunctionCall call, @Nullable Kind kind, WindowFrame frame) {
    if (kind == null) {
      List<String> known =
          Stream.concat(names().stream(), typing.aggregates().keySet().stream()).toList();
      throw new SqlException(
          ErrorCode.UNKNOWN_FUNCTION,
          "there is no window function "
              + call.name()
              + Alternatives.forFunction(call.name(), known));
    }
    if (call.modifiers().filter() != null) {
      throw new SqlException(
          ErrorCode.SYNTAX,
          "FILTER needs an aggregate, which "
              + call.name()
              + " is not"
              + (KINDS.containsKey(call.name()) ? "" : " under OVER"));
    }
    List<Expr> arguments =
        switch (kind) {
          case ROW_NUMBER, RANK, DENSE_RANK, PERCENT_RANK, CUME_DIST, AGGREGATE ->
              binder.bindAll(Calls.arguments(call, 0, 0));
          case NTILE ->
              List.of(
                  typing.wholeNumber(
                      binder.bind(Calls.arguments(call, 1, 1).getFirst()),
                      "the number of buckets"));
          case LAG, LEAD ->
              shiftArguments(binder.bindAll(Calls.arguments(call, 1, 3)), call.name());
          case FIRST_VALUE, LAST_VALUE -> binder.bindAll(Calls.arguments(call, 1, 1));
          case NTH_VALUE ->
              List.of(
                  binder.bind(Calls.arguments(call, 2, 2).getFirst()),
                  typing.wholeNumber(binder.bind(call.arguments().getLast()), "the position"));
        };
    return new Pending(kind, null, arguments, frame);
  }

  private List<Expr> shiftArguments(List<Expr> written, String name) {
    List<Expr> arguments = new ArrayList<>(written);
    if (written.size() > 1) {
      arguments.set(1, typing.wholeNumber(written.get(1), "the offset"));
    }
    Expr fallback = written.size() > 2 ? written.get(2) : Literal.nullOf(SqlType.NULL);
    List<Expr> values = typing.unify(List.of(written.getFirst(), fallback), name);
    arguments.set(0, values.getFirst());
    if (written.size() > 2) {
      arguments.set(2, values.getLast());
    }
    return arguments;
  }

  private static SqlType resultType(Pending call) {
    return switch (call.kind()) {
      case ROW_NUMBER, RANK, DENSE_RANK, NTILE -> SqlType.BIGINT;
      case PERCENT_RANK, CUME_DIST -> SqlType.DOUBLE;
      case LAG, LEAD, FIRST_VALUE, LAST_VALUE, NTH_VALUE -> call.arguments().getFirst().type();
      case AGGREGATE ->
          new AggregateSignature(Objects.requireNonNull(call.aggregate()), call.arguments()).type();
    };
  }
}
