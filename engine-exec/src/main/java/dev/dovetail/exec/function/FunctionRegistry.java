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
import dev.dovetail.exec.eval.ValueCast;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** The functions of one database: the built-in ones, and those that its program registered. */
public final class FunctionRegistry implements FunctionResolver {
  /** The topics of the first release, whose names a program cannot give to its own functions. */
  private static final List<Consumer<Library>> RESERVED_TOPICS =
      List.of(
          Operators::define,
          LikeFunctions::define,
          TextFunctions::define,
          DateFunctions::define,
          NumberFunctions::define,
          RoundingFunctions::define,
          ExactFunctions::define,
          ConditionalFunctions::define,
          RegexFunctions::define);

  /** A program's own function hides one of these, so that a new function breaks no program. */
  private static final List<Consumer<Library>> LATER_TOPICS =
      List.of(
          JsonFunctions::define,
          BitFunctions::define,
          TimeFunctions::define,
          DumpFunctions::define,
          FormatFunctions::define,
          BinningFunctions::define,
          TextEditFunctions::define);

  private static final Library BUILT_IN =
      new Library(Stream.concat(RESERVED_TOPICS.stream(), LATER_TOPICS.stream()).toList());
  private static final Library RESERVED = new Library(RESERVED_TOPICS);

  /** The functions that read the clock, each with its result's type. */
  private static final Map<String, SqlType> CLOCKS =
      Map.of(
          "now",
          SqlType.TIMESTAMP,
          "current_timestamp",
          SqlType.TIMESTAMP,
          "localtimestamp",
          SqlType.TIMESTAMP,
          "current_date",
          SqlType.DATE,
          "today",
          SqlType.DATE,
          "getdate",
          SqlType.TIMESTAMP,
          "current_time",
          SqlType.TIME,
          "localtime",
          SqlType.TIME);

  private final Map<String, Overload> registered = new ConcurrentHashMap<>();

  /**
   * Adds a function, for the statements bound from now on.
   *
   * @throws SqlException if its name is taken
   */
  public void register(UserFunction function) {
    String name = function.name();
    boolean isReservedClock =
        CLOCKS.containsKey(name)
            && !CLOCKS.get(name).equals(SqlType.TIME)
            && !name.equals("getdate");
    if (isReservedClock
        || RESERVED.names().contains(name)
        || registered.putIfAbsent(name, new ArrowFunction(function).overload()) != null) {
      throw new SqlException(ErrorCode.DUPLICATE_NAME, "function \"" + name + "\" already exists");
    }
  }

  /** The name of every function, in order. Operators are left out. */
  public Set<String> names() {
    Set<String> names = new TreeSet<>(BUILT_IN.names());
    names.addAll(CLOCKS.keySet());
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

      @Override
      public boolean isRegistered(String name) {
        return registered.containsKey(name);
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
    Overload own = registered.get(name);
    SqlType clock = CLOCKS.get(name);
    if (own == null && clock != null) {
      return readClock(name, clock, arguments, millis);
    }
    if (name.equals("age") && arguments.size() == 1) {
      return BUILT_IN.call(name, resolve("current_date", List.of(), millis), arguments.getFirst());
    }
    List<Overload> overloads = own != null ? List.of(own) : BUILT_IN.overloads(name);
    if (overloads.isEmpty()) {
      throw new SqlException(
          ErrorCode.UNKNOWN_FUNCTION,
          "there is no function \"" + name + "\"" + Suggestions.didYouMean(name, names()));
    }
    return Overload.choose(name, overloads, arguments);
  }

  /** As in SQL's {@code current_timestamp(0)}, an argument gives the digits of the second. */
  private static Expr readClock(String name, SqlType type, List<Expr> arguments, long millis) {
    boolean takesDigits = !type.equals(SqlType.DATE) && !name.equals("now");
    if (arguments.size() > (takesDigits ? 1 : 0)) {
      throw new SqlException(
          ErrorCode.TYPE_MISMATCH,
          name + (takesDigits ? " takes at most one argument" : " takes no arguments"));
    }
    LocalDateTime now =
        LocalDateTime.ofInstant(Instant.ofEpochMilli(millis), ZoneId.systemDefault());
    Literal value = new Literal(type, ValueCast.convert(now, SqlType.TIMESTAMP, type));
    return arguments.isEmpty()
        ? value
        : BUILT_IN.call("round_seconds", value, arguments.getFirst());
  }
}
