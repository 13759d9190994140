package dev.dovetail.exec.function;

import dev.dovetail.core.error.ErrorCode;
import dev.dovetail.core.error.SqlException;
import dev.dovetail.core.error.Suggestions;
import dev.dovetail.core.expr.Expr;
import dev.dovetail.core.expr.Literal;
import dev.dovetail.core.plan.AggregateFunction;
import dev.dovetail.core.plan.FunctionResolver;
import dev.dovetail.core.type.SqlType;
import dev.dovetail.exec.accumulate.AggregateRegistry;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;

/** The functions of one database: the built-in ones, and those that its program registered. */
public final class FunctionRegistry implements FunctionResolver {
  private static final Library BUILT_IN =
      new Library(
          List.of(
              Operators::define,
              LikeFunctions::define,
              TextFunctions::define,
              DateFunctions::define,
              NumberFunctions::define,
              RoundingFunctions::define,
              ExactFunctions::define,
              ConditionalFunctions::define,
              RegexFunctions::define,
              JsonFunctions::define));

  private static final Set<String> TIMESTAMP_CLOCKS =
      Set.of("now", "current_timestamp", "localtimestamp");
  private static final Set<String> DATE_CLOCKS = Set.of("current_date", "today");

  private final Map<String, Overload> registered = new ConcurrentHashMap<>();

  /**
   * Adds a function, for the statements bound from now on.
   *
   * @throws SqlException if its name is taken
   */
  public void register(UserFunction function) {
    String name = function.name();
    if (names().contains(name)
        || registered.putIfAbsent(name, new ArrowFunction(function).overload()) != null) {
      throw new SqlException(ErrorCode.DUPLICATE_NAME, "function \"" + name + "\" already exists");
    }
  }

  /** The name of every function, in order. Operators are left out. */
  public Set<String> names() {
    Set<String> names = new TreeSet<>(BUILT_IN.names());
    names.addAll(TIMESTAMP_CLOCKS);
    names.addAll(DATE_CLOCKS);
    names.addAll(registered.keySet());
    names.removeIf(name -> !Character.isLetter(name.charAt(0)));
    return names;
  }

  /** A resolver for one statement, in which every {@code now()} is the same moment. */
  public FunctionResolver forStatement() {
    long millis = System.currentTimeMillis();
    return new FunctionResolver() {
      @Override
      public Expr resolve(String name, List<Expr> arguments) {
        return FunctionRegistry.this.resolve(name, arguments, millis);
      }

      @Override
      public Map<String, AggregateFunction> aggregates() {
        return FunctionRegistry.this.aggregates();
      }
    };
  }

  /** A program's own function hides an aggregate, so that a new aggregate breaks no program. */
  @Override
  public Map<String, AggregateFunction> aggregates() {
    if (registered.isEmpty()) {
      return AggregateRegistry.byName();
    }
    Map<String, AggregateFunction> visible = new LinkedHashMap<>(AggregateRegistry.byName());
    visible.keySet().removeAll(registered.keySet());
    return visible;
  }

  @Override
  public Expr resolve(String name, List<Expr> arguments) {
    return resolve(name, arguments, System.currentTimeMillis());
  }

  private Expr resolve(String name, List<Expr> arguments, long millis) {
    if (TIMESTAMP_CLOCKS.contains(name) || DATE_CLOCKS.contains(name)) {
      return readClock(name, arguments, millis);
    }
    Overload own = registered.get(name);
    List<Overload> overloads = own != null ? List.of(own) : BUILT_IN.overloads(name);
    if (overloads.isEmpty()) {
      throw new SqlException(
          ErrorCode.UNKNOWN_FUNCTION,
          "there is no function \"" + name + "\"" + Suggestions.didYouMean(name, names()));
    }
    return Overload.choose(name, overloads, arguments);
  }

  private static Literal readClock(String name, List<Expr> arguments, long millis) {
    if (!arguments.isEmpty()) {
      throw new SqlException(ErrorCode.TYPE_MISMATCH, name + " takes no arguments");
    }
    LocalDateTime now =
        LocalDateTime.ofInstant(Instant.ofEpochMilli(millis), ZoneId.systemDefault());
    return DATE_CLOCKS.contains(name)
        ? new Literal(SqlType.DATE, now.toLocalDate())
        : new Literal(SqlType.TIMESTAMP, now);
  }
}
