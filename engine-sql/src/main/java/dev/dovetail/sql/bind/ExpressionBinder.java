package dev.dovetail.sql.bind;

import dev.dovetail.core.error.ErrorCode;
import dev.dovetail.core.error.SqlException;
import dev.dovetail.core.error.Suggestions;
import dev.dovetail.core.expr.And;
import dev.dovetail.core.expr.Case;
import dev.dovetail.core.expr.Cast;
import dev.dovetail.core.expr.Column;
import dev.dovetail.core.expr.Comparison;
import dev.dovetail.core.expr.Expr;
import dev.dovetail.core.expr.Is;
import dev.dovetail.core.expr.Literal;
import dev.dovetail.core.expr.Not;
import dev.dovetail.core.expr.Or;
import dev.dovetail.core.plan.Query;
import dev.dovetail.sql.parse.ast.ExprNode;
import dev.dovetail.sql.parse.ast.QueryNode;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Binds the expressions of one clause. Subqueries, aggregates and window functions become columns,
 * and what computes them is left with {@link Prerequisites}, {@link Aggregation} and {@link
 * Windows}.
 */
final class ExpressionBinder {
  /** Past this many nodes a repeated operand is computed once, lest nested repeats multiply. */
  private static final int LARGEST_COPIED = 200;

  private final Environment environment;
  private final Scope scope;
  private final String clause;
  private final Prerequisites prerequisites;
  private final Typing typing;
  private final Predicates predicates = new Predicates(this);
  private @Nullable Aggregation aggregation;
  private @Nullable Windows windows;
  private Function<ExprNode.Name, @Nullable Expr> aliases = _ -> null;

  private @Nullable SelectList fallback;

  /** How many branches of CASE or COALESCE enclose what is being bound. */
  private int branchDepth;

  /** The clause is named as it reads in "aggregates are not allowed in ...". */
  ExpressionBinder(
      Environment environment, Scope scope, String clause, Prerequisites prerequisites) {
    this.environment = environment;
    this.scope = scope;
    this.clause = clause;
    this.prerequisites = prerequisites;
    typing = environment.typing();
  }

  ExpressionBinder allow(Aggregation aggregates) {
    aggregation = aggregates;
    return this;
  }

  ExpressionBinder allow(Windows windowFunctions) {
    windows = windowFunctions;
    return this;
  }

  /** Looks among the SELECT list's names for a name that no table has. */
  ExpressionBinder allowAliases(Function<ExprNode.Name, @Nullable Expr> lookup) {
    aliases = lookup;
    return this;
  }

  /** Looks among the list's aliases for a name that not even an outer query has. */
  ExpressionBinder fallBackOn(SelectList list) {
    fallback = list;
    return this;
  }

  /** A binder for the arguments of an aggregate in this clause, which see the same names. */
  ExpressionBinder insideAggregate(Prerequisites beneath) {
    ExpressionBinder inner =
        new ExpressionBinder(environment, scope, "the arguments of an aggregate", beneath);
    inner.fallback = fallback;
    return inner;
  }

  Environment environment() {
    return environment;
  }

  Scope scope() {
    return scope;
  }

  String clause() {
    return clause;
  }

  Prerequisites prerequisites() {
    return prerequisites;
  }

  @Nullable Aggregation aggregation() {
    return aggregation;
  }

  @Nullable Windows windows() {
    return windows;
  }

  Expr bind(ExprNode node) {
    try {
      environment.budget().enter();
      Expr bound = dispatch(node);
      environment.budget().leave();
      return bound;
    } catch (SqlException e) {
      throw environment.locate(e, node.at());
    }
  }

  List<Expr> bindAll(List<ExprNode> nodes) {
    List<Expr> bound = new ArrayList<>(nodes.size());
    for (ExprNode node : nodes) {
      bound.add(bind(node));
    }
    return bound;
  }

  /** Binds what the named construct needs to be a BOOLEAN. */
  Expr condition(ExprNode node, String construct) {
    try {
      return typing.condition(bind(node), construct);
    } catch (SqlException e) {
      throw environment.locate(e, node.at());
    }
  }

  /** Binds a condition under which NULL is as good as FALSE, and so also ends an AND. */
  Expr filter(ExprNode node, String construct) {
    return node instanceof ExprNode.Logical and && and.conjunction()
        ? And.of(terms(and, "AND", Is.Test.TRUE))
        : condition(node, construct);
  }

  /** Binds a branch that only the rows which pass the guard take. */
  <T> T branch(Guard guard, Supplier<T> binding) {
    branchDepth++;
    T bound = guard.bind(binding);
    branchDepth--;
    return bound;
  }

  /** The value in a form that may be written several times and still means one evaluation. */
  Expr repeatable(Expr value) {
    if (!value.isVolatile() && size(value) <= LARGEST_COPIED) {
      return value;
    }
    Column column = environment.ids().newColumn("operand", value.type());
    prerequisites.add(new Prerequisites.Computed(column, value));
    return column;
  }

  Query subquery(QueryNode query) {
    return QueryBinder.bind(query, environment.nestedIn(this));
  }

  /** The columns of a subquery that may have at most one row. */
  List<Expr> singleRow(QueryNode node) {
    Query query = subquery(node);
    prerequisites.add(new Prerequisites.Subquery(query.plan(), null));
    return List.copyOf(query.columns());
  }

  /** Notes that the clause reads a column of its own FROM. */
  Column read(Column column, int at) {
    if (aggregation != null) {
      aggregation.noteMention(column, at);
    }
    return column;
  }

  private Expr dispatch(ExprNode node) {
    return switch (node) {
      case ExprNode.Name name -> resolve(name);
      case ExprNode.Constant constant -> constant.value();
      case ExprNode.Parameter parameter -> environment.context().parameter(parameter.index());
      case ExprNode.Signed signed -> typing.signed(signed.negative(), bind(signed.operand()));
      case ExprNode.Calculation sum ->
          typing.calculation(sum.operator(), bind(sum.left()), bind(sum.right()));
      case ExprNode.Logical logical -> logical(logical);
      case ExprNode.Negation not -> new Not(condition(not.operand(), "NOT"));
      case ExprNode.Compare compare -> predicates.compare(compare);
      case ExprNode.IsTest test -> predicates.test(test);
      case ExprNode.Between between -> predicates.between(between);
      case ExprNode.In in -> predicates.in(in);
      case ExprNode.Any any -> predicates.any(any);
      case ExprNode.Exists exists -> predicates.exists(exists);
      case ExprNode.Subquery subquery -> scalar(subquery);
      case ExprNode.Choice choice -> choice(choice);
      case ExprNode.Conversion conversion -> ExactQuotients.markAsFloating(conversion(conversion));
      case ExprNode.NumericCast cast ->
          NumericCasts.bind(bind(cast.operand()), cast.lenient(), typing);
      case ExprNode.FunctionCall call -> new Calls(this).bind(call);
      case ExprNode.Default _ ->
          throw new SqlException(
              ErrorCode.SYNTAX,
              "DEFAULT stands only for a whole value in INSERT's VALUES or in SET");
      case ExprNode.Star _ ->
          throw new SqlException(
              ErrorCode.SYNTAX, "* stands only in a SELECT list and in count(*)");
      case ExprNode.Row _ ->
          throw new SqlException(
              ErrorCode.UNSUPPORTED,
              "a row value is supported only in comparisons, IN and IS NULL");
    };
  }

  private Expr resolve(ExprNode.Name name) {
    for (ExpressionBinder level = this; level != null; level = level.environment.outer()) {
      Scope.Entry entry = level.scope.find(name.qualifier(), name.name());
      if (entry != null) {
        return level.read(entry.column(), name.at());
      }
      if (name.qualifier().isEmpty()) {
        Expr aliased = level == this ? resolveAlias(name) : null;
        if (aliased != null) {
          return aliased;
        }
      } else if (level.scope.qualifiers().contains(name.qualifier())) {
        throw unknownColumn(name, level.scope.under(name.qualifier()));
      }
    }
    String word = name.name().toLowerCase(Locale.ROOT);
    if (name.qualifier().isEmpty() && (word.equals("current_time") || word.equals("localtime"))) {
      // These are not reserved, so a column of that name comes first.
      return typing.call(word, List.of());
    }
    Scope visible = Scope.EMPTY;
    for (ExpressionBinder level = this; level != null; level = level.environment.outer()) {
      if (level.fallback != null
          && name.qualifier().isEmpty()
          && level.fallback.reuseAlias(name, level) instanceof Expr reused) {
        return reused;
      }
      visible = visible.plus(level.scope);
    }
    throw name.qualifier().isEmpty()
        ? unknownColumn(name, visible.entries())
        : unknownQualifier(name.qualifier(), visible);
  }

  /** An alias cannot stand in its own definition. */
  private @Nullable Expr resolveAlias(ExprNode.Name name) {
    Function<ExprNode.Name, @Nullable Expr> lookup = aliases;
    aliases = _ -> null;
    Expr value = lookup.apply(name);
    aliases = lookup;
    return value;
  }

  static SqlException unknownQualifier(String qualifier, Scope visible) {
    return new SqlException(
        ErrorCode.UNKNOWN_TABLE,
        "no table \""
            + qualifier
            + "\" is in sight here"
            + Suggestions.didYouMean(qualifier, visible.qualifiers()));
  }

  static SqlException unknownColumn(ExprNode.Name name, List<Scope.Entry> candidates) {
    String where = name.qualifier().isEmpty() ? "" : " in \"" + name.qualifier() + "\"";
    String hint =
        Suggestions.didYouMean(name.name(), candidates.stream().map(Scope.Entry::name).toList());
    return new SqlException(
        ErrorCode.UNKNOWN_COLUMN, "there is no column \"" + name.name() + "\"" + where + hint);
  }

  private Expr logical(ExprNode.Logical node) {
    return node.conjunction()
        ? And.of(terms(node, "AND", Is.Test.NOT_FALSE))
        : Or.of(terms(node, "OR", Is.Test.NOT_TRUE));
  }

  /** A row reaches a term if all terms before it pass the test. */
  private List<Expr> terms(ExprNode.Logical node, String construct, Is.Test goesOn) {
    Guard guard = new Guard(this);
    for (ExprNode term : node.terms()) {
      guard.require(guard.bind(() -> condition(term, construct)), goesOn);
    }
    return guard.values();
  }

  private Expr scalar(ExprNode.Subquery node) {
    List<Expr> columns = singleRow(node.query());
    if (columns.size() != 1) {
      throw Typing.mismatch(
          "a subquery used as a value must have one column, not " + columns.size());
    }
    return columns.getFirst();
  }

  private Expr choice(ExprNode.Choice node) {
    Expr operand = node.operand() == null ? null : repeatable(bind(node.operand()));
    Guard guard = new Guard(this);
    List<Expr> results = new ArrayList<>();
    for (int i = 0; i < node.conditions().size(); i++) {
      ExprNode when = node.conditions().get(i);
      ExprNode then = node.results().get(i);
      Supplier<Expr> test =
          () ->
              operand == null
                  ? condition(when, "WHEN")
                  : typing.compare(Comparison.Operator.EQUAL, operand, bind(when));
      guard.require(i == 0 ? test.get() : branch(guard, test), Is.Test.TRUE);
      results.add(branch(guard, () -> bind(then)));
      guard.negateLast();
    }
    results.add(branch(guard, () -> bind(node.otherwise())));
    List<Expr> conditions = guard.values();
    List<Expr> unified = typing.unify(results, "CASE");
    List<Case.When> branches =
        IntStream.range(0, conditions.size())
            .mapToObj(i -> new Case.When(conditions.get(i), unified.get(i)))
            .toList();
    return new Case(branches, unified.getLast());
  }

  private Expr conversion(ExprNode.Conversion node) {
    Expr operand = bind(node.operand());
    if (!node.lenient() && branchDepth == 0) {
      return typing.convert(operand, node.type());
    }
    Typing.checkCast(operand.type(), node.type());
    Expr cast =
        operand.type().equals(node.type())
            ? operand
            : new Cast(operand, node.type(), node.lenient());
    return operand instanceof Literal ? typing.tryFold(cast) : cast;
  }

  private static int size(Expr expr) {
    int size = 1;
    for (Expr child : expr.children()) {
      size += size(child);
    }
    return size;
  }
}
