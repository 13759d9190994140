package dev.dovetail.sql.unparse;

import dev.dovetail.core.expr.And;
import dev.dovetail.core.expr.Arithmetic;
import dev.dovetail.core.expr.Call;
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
import dev.dovetail.core.type.SqlType;
import dev.dovetail.sql.unparse.Fragment.Precedence;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;

/**
 * Writes expressions so that they bind to the same types and values again. A constant is cast only
 * where its type matters: the BIGINT 1 is {@code 1} in a comparison, but {@code CAST(1 AS BIGINT)}
 * in a SELECT list.
 */
final class ExprWriter {
  private final Dialect dialect;
  private final Function<Column, Fragment> columns;

  ExprWriter(Dialect dialect, Function<Column, Fragment> columns) {
    this.dialect = dialect;
    this.columns = columns;
  }

  Fragment write(Expr expr) {
    return switch (expr) {
      case Column column -> columns.apply(column);
      case Literal literal ->
          Literals.showsItsType(literal)
              ? untyped(literal)
              : cast(untyped(literal), literal.type());
      case Comparison comparison ->
          untyped(comparison.left())
              .infix(
                  comparison.operator().symbol(),
                  Precedence.COMPARISON,
                  untyped(comparison.right()));
      case And and -> connective("AND", Precedence.AND, and.children());
      case Or or -> connective("OR", Precedence.OR, or.children());
      case Not(InList in) -> membership(in, "NOT IN");
      case Not(Call like) when isLike(like) -> like(like, "NOT ");
      case Not not ->
          new Fragment(
              "NOT " + write(not.operand()).within(Precedence.CONCATENATION), Precedence.NOT);
      case Is is -> dialect.test(is, this);
      case InList in -> membership(in, "IN");
      case Arithmetic arithmetic -> arithmetic(arithmetic);
      case Cast cast -> dialect.cast(cast, this);
      case Case choice -> choice(choice);
      case Coalesce coalesce when ExactNumbers.isRounding(coalesce) ->
          new ExactNumbers(dialect, this).rounding(coalesce);
      case Coalesce coalesce -> Fragment.call("coalesce", alternatives(coalesce.children()));
      case Call call -> call(call);
    };
  }

  /** An operand whose value matters, but not whether it is an INTEGER, a BIGINT or a DECIMAL. */
  Fragment untyped(Expr expr) {
    return expr instanceof Literal literal ? Literals.write(literal, dialect) : write(expr);
  }

  Fragment cast(Fragment operand, SqlType type) {
    return Fragment.atom("CAST(" + operand + " AS " + dialect.type(type) + ")");
  }

  private Fragment connective(String word, Precedence level, List<Expr> terms) {
    List<String> parts = new ArrayList<>();
    for (Expr term : terms) {
      // AND binds more tightly than OR, but not every reader remembers that.
      parts.add((parts.isEmpty() ? "" : word + " ") + write(term).within(Precedence.AND));
    }
    return new Fragment(Layout.lines(parts), level);
  }

  private Fragment membership(InList in, String words) {
    List<String> values = in.values().stream().map(value -> untyped(value).text()).toList();
    return write(in.operand()).postfix(words + " " + Layout.inParentheses(values));
  }

  private Fragment arithmetic(Arithmetic step) {
    boolean isExact = step.left().type().isExact();
    if (step.operator() == Arithmetic.Operator.DIVIDE && isExact && step.type().isFloating()) {
      return dialect.quotient(step.left(), step.right(), this);
    }
    // One operand of the result's kind is enough to make the other follow.
    boolean isSettled = step.children().stream().anyMatch(each -> settles(each, step.type()));
    Fragment left = isSettled ? operand(step.left()) : write(step.left());
    Fragment right = isSettled ? operand(step.right()) : write(step.right());
    return switch (step.operator()) {
      case ADD, SUBTRACT -> left.infix(step.operator().symbol(), Precedence.SUM, right);
      case MULTIPLY, MODULO -> left.infix(step.operator().symbol(), Precedence.PRODUCT, right);
      case DIVIDE ->
          isExact
              ? dialect.integerQuotient(left, right, step.type(), this)
              : left.infix("/", Precedence.PRODUCT, right);
    };
  }

  /** As {@link #untyped}, but NULL has its type, which decides among an operator's forms. */
  Fragment operand(Expr expr) {
    return expr instanceof Literal literal && literal.isNull() ? write(expr) : untyped(expr);
  }

  private static boolean settles(Expr operand, SqlType result) {
    return operand.type().kind() == result.kind()
        && result.kind() != SqlType.Kind.SMALLINT
        && !(operand instanceof Literal literal && !Literals.showsItsType(literal));
  }

  private Fragment choice(Case choice) {
    List<Expr> results =
        new ArrayList<>(choice.branches().stream().map(Case.When::result).toList());
    results.add(choice.otherwise());
    List<Fragment> texts = alternatives(results);
    List<String> parts = new ArrayList<>();
    for (Case.When branch : choice.branches()) {
      parts.add(
          Layout.hanging(
              "WHEN " + write(branch.condition()).text().replace("\n", "\n  "),
              List.of("THEN " + texts.get(parts.size()))));
    }
    if (!texts.getLast().text().equals("NULL")) {
      parts.add("ELSE " + texts.getLast());
    }
    String text = Layout.hanging("CASE", parts);
    return Fragment.atom(text + (text.contains("\n") ? "\nEND" : " END"));
  }

  /** Values of one type, of which one must show that type. */
  private List<Fragment> alternatives(List<Expr> values) {
    boolean isSettled = values.stream().anyMatch(value -> settles(value, value.type()));
    return values.stream().map(isSettled ? this::untyped : this::write).toList();
  }

  private Fragment call(Call call) {
    String name = call.function().name();
    List<Expr> arguments = call.children();
    if (!call.function().isBuiltIn()) {
      throw dialect.refusal("the Java function " + name);
    }
    if (name.startsWith("$")) {
      return new ExactNumbers(dialect, this).step(call);
    }
    if (isLike(call)) {
      return like(call, "");
    }
    if (name.equals("-") && arguments.size() == 1) {
      return Dialect.operator(name, List.of(write(arguments.getFirst())));
    }
    return dialect.function(call, this);
  }

  /** The arguments of a function. A count or a position needs no type. */
  List<Fragment> arguments(Call call) {
    List<Fragment> texts = new ArrayList<>();
    for (Expr argument : call.children()) {
      boolean isCount =
          argument.type().equals(SqlType.BIGINT) && !call.type().equals(SqlType.BIGINT);
      texts.add(isCount ? operand(argument) : write(argument));
    }
    return texts;
  }

  private static boolean isLike(Call call) {
    return call.function().isBuiltIn() && List.of("like", "ilike").contains(call.function().name());
  }

  private Fragment like(Call call, String not) {
    List<Expr> operands = call.children();
    String pattern =
        operands.size() == 2
            ? dialect.patternWithoutEscape(operands.get(1), this).within(Precedence.CONCATENATION)
            : write(operands.get(1)).within(Precedence.CONCATENATION)
                + " ESCAPE "
                + write(operands.get(2)).within(Precedence.CONCATENATION);
    return write(operands.getFirst())
        .postfix(not + call.function().name().toUpperCase(Locale.ROOT) + " " + pattern);
  }
}
