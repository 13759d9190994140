package dev.dovetail.exec.eval;

import dev.dovetail.core.catalog.ColumnStatistics.Range;
import dev.dovetail.core.expr.And;
import dev.dovetail.core.expr.Arithmetic;
import dev.dovetail.core.expr.Bounds;
import dev.dovetail.core.expr.Call;
import dev.dovetail.core.expr.Case;
import dev.dovetail.core.expr.Cast;
import dev.dovetail.core.expr.Coalesce;
import dev.dovetail.core.expr.Column;
import dev.dovetail.core.expr.Comparison;
import dev.dovetail.core.expr.Expr;
import dev.dovetail.core.expr.FailureAnalysis;
import dev.dovetail.core.expr.InList;
import dev.dovetail.core.expr.Is;
import dev.dovetail.core.expr.Literal;
import dev.dovetail.core.expr.Not;
import dev.dovetail.core.expr.Or;
import dev.dovetail.core.expr.Risk;
import dev.dovetail.exec.vector.ColumnShape;
import dev.dovetail.exec.vector.Layout;
import dev.dovetail.exec.vector.StringPool;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Walks an expression, and hands each kind of node to the class that knows it. */
final class NodeCompiler {
  /** A function that costs more than this is not run on rows that do not need it. */
  private static final double MOST_EAGER_COST = 5;

  private final Layout input;
  private final FailureAnalysis failures = new FailureAnalysis(this::boundsOf);
  private final boolean fastPaths;
  private final EvalContext context;
  private final Set<Expr> repeated;
  private final Map<Expr, CompiledExpr> readersOfShared = new HashMap<>();
  private final List<CompiledExpr> shared = new ArrayList<>();

  NodeCompiler(Layout input, boolean fastPaths, EvalContext context) {
    this(input, fastPaths, context, Set.of());
  }

  /** The repeated expressions become the extra columns of a {@link SharedBatch}. */
  NodeCompiler(Layout input, boolean fastPaths, EvalContext context, Set<Expr> repeated) {
    this.context = context;
    this.input = input;
    this.fastPaths = fastPaths;
    this.repeated = repeated;
  }

  EvalContext context() {
    return context;
  }

  boolean fastPaths() {
    return fastPaths;
  }

  /** What the extra columns compute, as far as compiling has got. */
  List<CompiledExpr> shared() {
    return shared;
  }

  List<CompiledExpr> compileAll(List<Expr> exprs) {
    List<CompiledExpr> compiled = new ArrayList<>(exprs.size());
    for (Expr expr : exprs) {
      compiled.add(compile(expr));
    }
    return compiled;
  }

  CompiledExpr compile(Expr expr) {
    if (repeated.isEmpty() || !RepeatedExprs.computesValue(expr) || !repeated.contains(expr)) {
      return compileNode(expr);
    }
    CompiledExpr reader = readersOfShared.get(expr);
    if (reader == null) {
      CompiledExpr compiled = compileNode(expr);
      reader = read(input.size() + shared.size(), compiled.shape(), compiled.eager());
      shared.add(compiled);
      readersOfShared.put(expr, reader);
    }
    return reader;
  }

  /** The expression as a function of one dictionary's entries, if it is one. */
  @Nullable DictionaryExpr overDictionary(Expr expr) {
    return fastPaths && !(expr instanceof Column) ? DictionaryExpr.of(expr, input, context) : null;
  }

  private CompiledExpr compileNode(Expr expr) {
    context.cancellation().check();
    DictionaryExpr overDictionary = overDictionary(expr);
    if (overDictionary != null) {
      return overDictionary.compile(compile(overDictionary.column()));
    }
    CompiledExpr compiled = compileOperation(expr);
    return compiled.eager() && !mayRunOnAnyRow(expr) ? compiled.lazy() : compiled;
  }

  private boolean mayRunOnAnyRow(Expr expr) {
    return failures.ownRiskOf(expr) == Risk.NONE
        && (!(expr instanceof Call call)
            || (call.function().isDeterministic() && call.function().cost() <= MOST_EAGER_COST));
  }

  private @Nullable Bounds boundsOf(Column column) {
    return input.shapeOf(column).range() instanceof Range range ? Bounds.of(range) : null;
  }

  private CompiledExpr compileOperation(Expr expr) {
    return switch (expr) {
      case Column column -> read(input.indexOf(column), input.shapeOf(column), true);
      case Literal literal -> {
        if (literal.value() instanceof String text && text.length() > StringPool.UNCOUNTED_BYTES) {
          context.scratch().checkRoomForText(text.length());
          // The plan holds one copy, and the vector another.
          context.scratch().reserve(2L * text.length());
        }
        yield CompiledExpr.of(literal);
      }
      case Comparison c ->
          Comparisons.compile(c.operator(), compile(c.left()), compile(c.right()), fastPaths);
      case And and -> Connective.and(compileAll(and.children()), fastPaths);
      case Or or -> Connective.or(compileAll(termsOf(or)), fastPaths);
      case Not not -> TruthTests.not(compile(not.operand()));
      case Is is -> TruthTests.is(compile(is.operand()), is.test());
      case InList in -> Membership.compile(compile(in.operand()), in.values(), fastPaths);
      case Arithmetic a ->
          a.type().isFloating()
              ? FloatingArithmetic.compile(
                  a.operator(), compile(a.left()), compile(a.right()), a.type())
              : ExactArithmetic.compile(
                  a.operator(), compile(a.left()), compile(a.right()), a.type(), fastPaths);
      case Cast cast ->
          Casts.compile(compile(cast.operand()), cast.type(), cast.lenient(), fastPaths);
      case Case choice -> compileCase(choice);
      case Coalesce coalesce -> Choices.coalesce(compileAll(coalesce.children()), coalesce.type());
      case Call call -> compileCall(call);
    };
  }

  List<Expr> termsOf(Or or) {
    return fastPaths ? Membership.mergeEqualities(or.children()) : or.children();
  }

  private CompiledExpr compileCase(Case choice) {
    List<Expr> conditions = new ArrayList<>();
    List<CompiledExpr> results = new ArrayList<>();
    for (Case.When branch : choice.branches()) {
      conditions.add(branch.condition());
      results.add(compile(branch.result()));
    }
    results.add(compile(choice.otherwise()));
    return Choices.searchedCase(compileAll(conditions), results, choice.type(), fastPaths);
  }

  private CompiledExpr compileCall(Call call) {
    VectorFunction function = (VectorFunction) call.function();
    CompiledExpr compiled =
        function.compile(
            new VectorFunction.Site(compileAll(call.children()), call.type(), fastPaths));

    return new CompiledExpr(compiled.shape(), compiled.eager(), compiled.evaluators());
  }

  private static CompiledExpr read(int index, ColumnShape shape, boolean eager) {
    Evaluator reader = batch -> batch.column(index);
    return new CompiledExpr(shape, eager, _ -> reader);
  }
}
