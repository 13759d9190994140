package dev.dovetail.sql.bind;

import dev.dovetail.core.expr.Case;
import dev.dovetail.core.expr.Column;
import dev.dovetail.core.expr.Comparison;
import dev.dovetail.core.expr.Expr;
import dev.dovetail.core.expr.IdAllocator;
import dev.dovetail.core.expr.Literal;
import dev.dovetail.core.plan.Aggregate;
import dev.dovetail.core.plan.AggregateCall;
import dev.dovetail.core.plan.AggregateFunction;
import dev.dovetail.core.plan.ColumnRenaming;
import dev.dovetail.core.plan.DependentJoin;
import dev.dovetail.core.plan.Filter;
import dev.dovetail.core.plan.FunctionResolver;
import dev.dovetail.core.plan.Join;
import dev.dovetail.core.plan.Limit;
import dev.dovetail.core.plan.NodeExpressions;
import dev.dovetail.core.plan.Plan;
import dev.dovetail.core.plan.PlanWalk;
import dev.dovetail.core.plan.Project;
import dev.dovetail.core.plan.RecursiveUnion;
import dev.dovetail.core.plan.Scan;
import dev.dovetail.core.plan.Series;
import dev.dovetail.core.plan.SharedScan;
import dev.dovetail.core.plan.Sort;
import dev.dovetail.core.plan.UnionAll;
import dev.dovetail.core.plan.Values;
import dev.dovetail.core.plan.Window;
import dev.dovetail.core.plan.WindowCall;
import dev.dovetail.core.plan.With;
import dev.dovetail.core.type.SqlType;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Applies {@link ExactQuotients} to a whole plan. A quotient may be computed far beneath the place
 * where it is rounded: in a view, a subquery, an aggregate or a window. So in a query that rounds,
 * each such column gets two more beside it, its numerator and its denominator. Those of {@code
 * avg(x)} are {@code sum(x)} and {@code count(x)}. The optimizer prunes the ones that nobody reads.
 */
final class QuotientColumns {
  private final FunctionResolver functions;
  private final FractionArithmetic arithmetic;
  private final IdAllocator ids;

  /** For the columns met so far. Each part of a fraction is a column or a constant. */
  private final Map<Column, Fraction> fractions = new HashMap<>();

  private QuotientColumns(FunctionResolver functions, IdAllocator ids) {
    this.functions = functions;
    this.arithmetic = new FractionArithmetic(functions);
    this.ids = ids;
  }

  static Plan apply(Plan plan, FunctionResolver functions, IdAllocator ids) {
    Predicate<Expr> needsFractions =
        expr ->
            ExactQuotients.roundsDouble(expr)
                || ExactQuotients.readsDigits(expr)
                || NumericCasts.isCastOfFloating(expr);
    boolean traced =
        PlanWalk.contains(
            plan,
            node ->
                NodeExpressions.of(node).stream().anyMatch(expr -> expr.contains(needsFractions)));
    return PlanWalk.bottomUp(
        plan,
        traced
            ? new QuotientColumns(functions, ids)::trace
            : node -> NodeExpressions.map(node, new ExactQuotients(functions, Map.of())::rewrite));
  }

  private Plan trace(Plan node) {
    ExactQuotients quotients = new ExactQuotients(functions, fractions);
    Plan rewritten = NodeExpressions.map(node, quotients::rewrite);
    return switch (node) {
      case Project project -> project(project, (Project) rewritten, quotients);
      case Values values -> values(values, (Values) rewritten, quotients);
      case Aggregate aggregate -> aggregate(aggregate, (Aggregate) rewritten, quotients);
      case Window window -> window(window);
      case UnionAll union -> union(union);
      case SharedScan scan -> sharedScan(scan);
      case Scan _,
          Filter _,
          Join _,
          DependentJoin _,
          Sort _,
          Limit _,
          With _,
          RecursiveUnion _,
          Series _ ->
          rewritten;
    };
  }

  private Plan project(Project written, Project rewritten, ExactQuotients quotients) {
    Set<Project.Assignment> assignments = new LinkedHashSet<>(rewritten.assignments());
    for (Project.Assignment each : written.assignments()) {
      Fraction fraction = isDouble(each.column()) ? quotients.fractionOf(each.value()) : null;
      if (fraction != null) {
        define(
            each.column(),
            fraction,
            part -> {
              Column column =
                  each.isPassThrough() ? (Column) part : newPart(each.column(), part.type());
              assignments.add(new Project.Assignment(column, part));
              return column;
            });
      }
    }
    return new Project(rewritten.input(), List.copyOf(assignments));
  }

  private Plan sharedScan(SharedScan scan) {
    Map<Column, Column> outputOf = new LinkedHashMap<>();
    for (int i = 0; i < scan.output().size(); i++) {
      Column column = scan.output().get(i);
      outputOf.put(scan.sources().get(i), column);
      if (fractions.get(scan.sources().get(i)) instanceof Fraction fraction) {
        define(
            column,
            fraction,
            part -> outputOf.computeIfAbsent((Column) part, _ -> newPart(column, part.type())));
      }
    }
    return new SharedScan(
        scan.id(), scan.name(), List.copyOf(outputOf.values()), List.copyOf(outputOf.keySet()));
  }

  private Plan values(Values written, Values rewritten, ExactQuotients quotients) {
    List<List<Expr>> rows = rewritten.rows().stream().<List<Expr>>map(ArrayList::new).toList();
    return new Values(mergeBranches(written.output(), written.rows(), quotients, rows), rows);
  }

  private Plan union(UnionAll union) {
    List<List<Expr>> supplied =
        union.inputColumns().stream().<List<Expr>>map(ArrayList::new).toList();
    List<Column> output =
        mergeBranches(
            union.output(),
            union.inputColumns(),
            new ExactQuotients(functions, fractions),
            supplied);
    List<Plan> inputs = new ArrayList<>();
    List<List<Column>> inputColumns = new ArrayList<>();
    for (Plan input : union.inputs()) {
      Projection projection = new Projection(input, ids);
      inputColumns.add(projection.columnsOf(supplied.get(inputs.size())));
      inputs.add(projection.plan());
    }
    return new UnionAll(inputs, output, inputColumns);
  }

  /**
   * For the rows of VALUES or the inputs of a UNION. Adds the parts of each quotient to every list
   * in {@code extended}, and returns the output with the columns that receive them.
   */
  private List<Column> mergeBranches(
      List<Column> columns,
      List<? extends List<? extends Expr>> branches,
      ExactQuotients quotients,
      List<List<Expr>> extended) {
    List<Column> output = new ArrayList<>(columns);
    for (int i = 0; i < columns.size(); i++) {
      int index = i;
      List<Fraction> aligned =
          isDouble(columns.get(i))
              ? align(branches.stream().map(branch -> branch.get(index)).toList(), quotients)
              : List.of();
      if (aligned.isEmpty()) {
        continue;
      }
      Function<Function<Fraction, Expr>, Expr> merge =
          part -> {
            for (int branch = 0; branch < aligned.size(); branch++) {
              extended.get(branch).add(part.apply(aligned.get(branch)));
            }
            output.add(newPart(columns.get(index), part.apply(aligned.getFirst()).type()));
            return output.getLast();
          };
      Expr denominator = sharedDenominator(aligned);
      fractions.put(
          columns.get(i),
          new Fraction(
              merge.apply(Fraction::numerator),
              denominator != null ? denominator : merge.apply(Fraction::denominator),
              true));
    }
    return output;
  }

  /** The aligned fractions of the values, if each has one and some value is a quotient. */
  private List<Fraction> align(List<? extends Expr> values, ExactQuotients quotients) {
    List<Fraction> all =
        values.stream().flatMap(value -> Stream.ofNullable(quotients.fractionOf(value))).toList();
    return all.size() == values.size() && all.stream().anyMatch(Fraction::isQuotient)
        ? arithmetic.align(all)
        : List.of();
  }

  private static @Nullable Expr sharedDenominator(List<Fraction> aligned) {
    Expr first = aligned.getFirst().denominator();
    return first instanceof Literal
            && aligned.stream().allMatch(each -> each.denominator().equals(first))
        ? first
        : null;
  }

  private Plan aggregate(Aggregate written, Aggregate rewritten, ExactQuotients quotients) {
    List<AggregateCall> calls = new ArrayList<>(rewritten.calls());
    Map<Column, Fraction> results = new LinkedHashMap<>();
    List<Project.Assignment> exactSums = new ArrayList<>();
    for (int i = 0; i < written.calls().size(); i++) {
      AggregateCall call = calls.get(i);
      if (!isDouble(call.column())) {
        continue;
      }
      Expr argument = written.calls().get(i).arguments().getFirst();
      Fraction fraction =
          ofAggregate(
              call.function(),
              call.arguments().getFirst(),
              quotients.fractionOf(argument),
              (function, value) -> {
                Column part =
                    newPart(call.column(), new AggregateSignature(function, List.of(value)).type());
                calls.add(
                    new AggregateCall(
                        part, function, List.of(value), call.distinct(), call.filter(), List.of()));
                return part;
              });
      if (fraction == null) {
        continue;
      }
      boolean repeatable = NodeExpressions.of(call).stream().noneMatch(Expr::isVolatile);
      results.put(call.column(), repeatable ? fraction : Fraction.UNKNOWN);
      // People write sum(x::numeric) in order to add decimals, so that sum is exact even unrounded.
      if (repeatable
          && argument.contains(NumericCasts::isCastOfFloating)
          && !fraction.isUnknown()
          && !call.function().has(AggregateFunction.Property.EXTREME)) {
        Column inDoubles = ids.copyOf(call.column());
        calls.set(i, new ColumnRenaming(Map.of(call.column(), inDoubles)).of(call));
        exactSums.add(
            new Project.Assignment(call.column(), ExactQuotients.nearest(fraction, inDoubles)));
      }
    }
    // A key passes the grouping as a double alone.
    written
        .keys()
        .forEach(key ->
            fractions.computeIfPresent(
                key, (_, before) -> before.isQuotient() ? Fraction.UNKNOWN : null));
    return withParts(
        Project.extend(new Aggregate(rewritten.input(), rewritten.keys(), calls), exactSums),
        results);
  }

  private Plan window(Window window) {
    ExactQuotients quotients = new ExactQuotients(functions, fractions);
    Projection inputs = new Projection(window.input(), ids);
    List<WindowCall> calls = new ArrayList<>(window.calls());
    Map<Column, Fraction> results = new LinkedHashMap<>();
    for (WindowCall call : window.calls()) {
      if (!isDouble(call.column()) || call.arguments().isEmpty()) {
        continue;
      }
      BiFunction<@Nullable AggregateFunction, List<Expr>, Expr> addCall =
          (function, arguments) -> {
            SqlType type =
                function == null
                    ? arguments.getFirst().type()
                    : new AggregateSignature(function, arguments).type();
            calls.add(
                new WindowCall(
                    newPart(call.column(), type),
                    call.kind(),
                    function,
                    inputs.columnsOf(arguments),
                    call.frame()));
            return calls.getLast().column();
          };
      Column argument = call.arguments().getFirst();
      Fraction fraction =
          call.aggregate() instanceof AggregateFunction aggregate
              ? ofAggregate(
                  aggregate,
                  argument,
                  quotients.fractionOf(argument),
                  (function, value) -> addCall.apply(function, List.of(value)))
              : ofOtherRow(call, quotients, arguments -> addCall.apply(null, arguments));
      if (fraction != null) {
        results.put(call.column(), fraction);
      }
    }
    return withParts(new Window(inputs.plan(), window.partition(), window.order(), calls), results);
  }

  /** For lag, first_value and their like, which fetch the parts from the row that has the value. */
  private @Nullable Fraction ofOtherRow(
      WindowCall call, ExactQuotients quotients, Function<List<Expr>, Expr> addCall) {
    List<Fraction> aligned =
        align(call.arguments().stream().filter(QuotientColumns::isDouble).toList(), quotients);
    if (aligned.isEmpty()) {
      return null;
    }
    Function<Function<Fraction, Expr>, Expr> fetch =
        part -> {
          Iterator<Fraction> next = aligned.iterator();
          return addCall.apply(
              call.arguments().stream()
                  .map(each -> isDouble(each) ? part.apply(next.next()) : each)
                  .toList());
        };
    Expr denominator = sharedDenominator(aligned);
    return new Fraction(
        fetch.apply(Fraction::numerator),
        denominator != null ? denominator : fetch.apply(Fraction::denominator),
        true);
  }

  /** The fraction of an aggregate; {@code addCall} computes another over the same rows. */
  private @Nullable Fraction ofAggregate(
      AggregateFunction function,
      Expr argument,
      @Nullable Fraction each,
      BiFunction<AggregateFunction, Expr, Expr> addCall) {
    boolean averages = function == AggregateFunction.AVG;
    boolean onNumerators =
        function.has(AggregateFunction.Property.ADDS)
            || function.has(AggregateFunction.Property.EXTREME);
    if (each == null || !(each.isQuotient() || (averages && argument.type().isExact()))) {
      return null;
    }
    if (!(averages || onNumerators) || !each.hasFixedDenominator() || each.isUnknown()) {
      return Fraction.UNKNOWN;
    }
    Expr numerator = addCall.apply(averages ? AggregateFunction.SUM : function, each.numerator());
    Expr count = addCall.apply(AggregateFunction.COUNT, each.numerator());
    if (each.isQuotient() && each.mayBeUnknown()) {
      Expr allKnown = Comparison.equal(count, addCall.apply(AggregateFunction.COUNT, argument));
      numerator =
          new Case(List.of(new Case.When(allKnown, numerator)), Literal.nullOf(numerator.type()));
    }
    return new Fraction(
        numerator,
        averages ? arithmetic.times(count, each.denominator()) : each.denominator(),
        true);
  }

  /** The plan with columns for the parts of these fractions. */
  private Plan withParts(Plan plan, Map<Column, Fraction> results) {
    Projection projection = new Projection(plan, ids);
    results.forEach((column, fraction) -> define(column, fraction, projection::columnOf));
    return projection.plan();
  }

  /**
   * Notes a column's fraction. A constant numerator needs a column too, so that it becomes NULL
   * with the quotient in the padded rows of an outer join.
   */
  private void define(Column column, Fraction fraction, Function<Expr, Column> columnOf) {
    Expr denominator = fraction.denominator();
    fractions.put(
        column,
        fraction.isUnknown()
            ? new Fraction(fraction.numerator(), Fraction.ONE, fraction.isQuotient())
            : new Fraction(
                columnOf.apply(fraction.numerator()),
                denominator instanceof Literal ? denominator : columnOf.apply(denominator),
                fraction.isQuotient()));
  }

  private Column newPart(Column quotient, SqlType type) {
    return ids.newColumn("part of " + quotient.name(), type);
  }

  private static boolean isDouble(Column column) {
    return column.type().equals(SqlType.DOUBLE);
  }
}
