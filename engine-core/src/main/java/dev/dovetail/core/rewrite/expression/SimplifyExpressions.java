package dev.dovetail.core.rewrite.expression;

import dev.dovetail.core.expr.And;
import dev.dovetail.core.expr.Case;
import dev.dovetail.core.expr.Cast;
import dev.dovetail.core.expr.Coalesce;
import dev.dovetail.core.expr.Column;
import dev.dovetail.core.expr.Comparison;
import dev.dovetail.core.expr.Expr;
import dev.dovetail.core.expr.InList;
import dev.dovetail.core.expr.Is;
import dev.dovetail.core.expr.Literal;
import dev.dovetail.core.expr.Not;
import dev.dovetail.core.expr.Or;
import dev.dovetail.core.plan.NodeExpressions;
import dev.dovetail.core.plan.Plan;
import dev.dovetail.core.plan.PlanWalk;
import dev.dovetail.core.rewrite.Conditions;
import dev.dovetail.core.rewrite.RewriteContext;
import dev.dovetail.core.type.SqlType;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Brings expressions into the few forms that later rules and the scans know: NOT pushed down to the
 * leaves, constants on the right, an OR of equalities as an IN list, and no dead branches.
 */
public final class SimplifyExpressions {
  private SimplifyExpressions() {}

  public static Plan apply(Plan plan, RewriteContext context) {
    return PlanWalk.bottomUp(
        plan,
        node ->
            Conditions.change(
                NodeExpressions.map(node, SimplifyExpressions::simplify),
                SimplifyExpressions::conditions));
  }

  public static Expr simplify(Expr original) {
    if (original instanceof Column || original instanceof Literal) {
      return original;
    }
    Expr expr = original.mapChildren(SimplifyExpressions::simplify);
    return switch (expr) {
      case Not not ->
          not.operand() instanceof Column ? not : keepIfEqual(not, negate(not.operand()));
      case And and -> keepIfEqual(and, conjunction(and.children()));
      case Or or -> keepIfEqual(or, disjunction(or.children()));
      case Comparison comparison -> comparison(comparison);
      case InList in when in.values().size() == 1 ->
          comparison(Comparison.equal(in.operand(), in.values().getFirst()));
      case InList in -> CastRemoval.from(in);
      case Case choice -> choice(choice);
      case Coalesce coalesce -> coalesce(coalesce);
      case Cast cast when cast.operand().type().equals(cast.type()) -> cast.operand();
      default -> expr;
    };
  }

  /** As a condition, NULL is as good as FALSE. */
  private static List<Expr> conditions(List<Expr> conditions) {
    List<Expr> terms = new ArrayList<>();
    for (Expr condition : conditions) {
      for (Expr term : And.termsOf(condition)) {
        switch (term) {
          case Literal literal when !literal.equals(Literal.TRUE) -> {
            return List.of(Literal.FALSE);
          }
          case Is is when is.test() == Is.Test.TRUE -> terms.addAll(And.termsOf(is.operand()));
          case Is is when is.test() == Is.Test.FALSE ->
              terms.addAll(And.termsOf(negate(is.operand())));
          case Or or -> terms.add(asNotDistinct(or));
          default -> terms.add(term);
        }
      }
    }
    return withoutRepeats(terms);
  }

  /** As a condition, {@code a = b OR (a IS NULL AND b IS NULL)} is one that a join can hash on. */
  private static Expr asNotDistinct(Or or) {
    for (int i = 0; i < 2 && or.children().size() == 2; i++) {
      if (or.children().get(i) instanceof Comparison(Comparison.Operator operator, Expr a, Expr b)
          && operator == Comparison.Operator.EQUAL
          && or.children().get(1 - i) instanceof And bothNull
          && !or.isVolatile()
          && Set.copyOf(bothNull.children()).equals(Set.copyOf(List.of(isNull(a), isNull(b))))) {
        return Comparison.notDistinct(a, b);
      }
    }
    return or;
  }

  /** The test as it is written, without the cast that a comparison may have put on a column. */
  private static Expr isNull(Expr value) {
    return new Is(
        value instanceof Cast cast && !cast.lenient() ? cast.operand() : value, Is.Test.NULL);
  }

  private static Expr negate(Expr expr) {
    return switch (expr) {
      case Not not -> not.operand();
      case Comparison c -> new Comparison(c.operator().negated(), c.left(), c.right());
      case Is is -> new Is(is.operand(), is.test().negated());
      case And and ->
          disjunction(NodeExpressions.mapAll(and.children(), SimplifyExpressions::negate));
      case Or or -> conjunction(NodeExpressions.mapAll(or.children(), SimplifyExpressions::negate));
      case Literal literal when literal.value() instanceof Boolean truth -> Literal.of(!truth);
      default -> new Not(expr);
    };
  }

  private static Expr conjunction(List<Expr> terms) {
    return terms.contains(Literal.FALSE) ? Literal.FALSE : And.of(withoutRepeats(terms));
  }

  private static Expr disjunction(List<Expr> terms) {
    return terms.contains(Literal.TRUE) ? Literal.TRUE : Or.of(gatherLists(withoutRepeats(terms)));
  }

  private static List<Expr> withoutRepeats(List<Expr> terms) {
    if (terms.size() < 2) {
      return terms;
    }
    Set<Expr> seen = new HashSet<>();
    List<Expr> kept = new ArrayList<>();
    for (Expr term : terms) {
      if (seen.add(term) || term.isVolatile()) {
        kept.add(term);
      }
    }
    return kept;
  }

  /** Turns {@code x = 1 OR y OR x IN (2, 3)} into {@code x IN (1, 2, 3) OR y}. */
  private static List<Expr> gatherLists(List<Expr> terms) {
    Map<Expr, Set<Literal>> valuesByOperand = new HashMap<>();
    for (Expr term : terms) {
      InList in = asList(term);
      if (in != null) {
        valuesByOperand
            .computeIfAbsent(in.operand(), _ -> new LinkedHashSet<>())
            .addAll(in.values());
      }
    }
    List<Expr> gathered = new ArrayList<>();
    for (Expr term : terms) {
      InList in = asList(term);
      Set<Literal> values = in == null ? null : valuesByOperand.remove(in.operand());
      if (in == null) {
        gathered.add(term);
      } else if (values != null) {
        gathered.add(values.size() == 1 ? term : new InList(in.operand(), List.copyOf(values)));
      }
    }
    return gathered;
  }

  private static @Nullable InList asList(Expr term) {
    InList in =
        switch (term) {
          case InList list -> list;
          case Comparison c
              when c.operator() == Comparison.Operator.EQUAL
                  && c.right() instanceof Literal value ->
              new InList(c.left(), List.of(value));
          default -> null;
        };
    return in == null || in.operand().isVolatile() ? null : in;
  }

  private static Expr comparison(Comparison written) {
    Comparison comparison =
        written.left() instanceof Literal && !(written.right() instanceof Literal)
            ? written.flipped()
            : written;
    if (comparison.right() instanceof Literal literal && literal.isNull()) {
      return switch (comparison.operator()) {
        case NOT_DISTINCT -> new Is(comparison.left(), Is.Test.NULL);
        case DISTINCT -> new Is(comparison.left(), Is.Test.NOT_NULL);
        default -> Literal.nullOf(SqlType.BOOLEAN);
      };
    }
    return CastRemoval.from(comparison);
  }

  private static Expr choice(Case choice) {
    List<Case.When> live = new ArrayList<>();
    Expr otherwise = choice.otherwise();
    for (Case.When branch : choice.branches()) {
      if (branch.condition().equals(Literal.TRUE)) {
        otherwise = branch.result();
        break;
      }
      if (!(branch.condition() instanceof Literal)) {
        live.add(branch);
      }
    }
    if (live.isEmpty()) {
      return otherwise;
    }
    return live.size() == choice.branches().size() ? choice : new Case(live, otherwise);
  }

  private static Expr coalesce(Coalesce coalesce) {
    List<Expr> live = new ArrayList<>();
    for (Expr operand : coalesce.children()) {
      if (operand instanceof Literal literal && literal.isNull()) {
        continue;
      }
      live.add(operand);
      if (operand instanceof Literal) {
        break;
      }
    }
    if (live.size() <= 1) {
      return live.isEmpty() ? Literal.nullOf(coalesce.type()) : live.getFirst();
    }
    return live.size() == coalesce.children().size() ? coalesce : new Coalesce(live);
  }

  private static Expr keepIfEqual(Expr original, Expr simplified) {
    return simplified.equals(original) ? original : simplified;
  }
}
