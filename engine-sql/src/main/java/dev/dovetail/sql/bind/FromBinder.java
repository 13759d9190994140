package dev.dovetail.sql.bind;

import dev.dovetail.core.catalog.Table;
import dev.dovetail.core.error.SqlException;
import dev.dovetail.core.plan.OuterColumns;
import dev.dovetail.core.plan.Query;
import dev.dovetail.sql.parse.ast.FromNode;
import dev.dovetail.sql.parse.ast.QueryNode;
import java.util.Collections;
import java.util.List;

/** Binds the FROM clause of one SELECT. */
final class FromBinder {
  private final Environment environment;
  private final BindContext context;
  private int tables = 1;
  private int laterals;

  FromBinder(Environment environment) {
    this.environment = environment;
    context = environment.context();
  }

  /** {@code earlier} is what stands to the left, which a LATERAL subquery may read. */
  Relation bind(FromNode written, Scope earlier) {
    FromNode node = withTableNamedSummarize(written);
    try {
      if (node instanceof FromNode.Joined joined) {
        return join(joined, earlier);
      }
      if (node instanceof FromNode.Sampled sampled) {
        Relation all = bind(sampled.source(), earlier);
        return new Relation(Samples.of(all.plan(), sampled, environment), all.scope());
      }
      String alias =
          switch (node) {
            case FromNode.Aliased aliased -> aliased.alias();
            case FromNode.Named named -> named.name();
            case FromNode.Series series -> series.call().name();
            default -> "";
          };
      Query query = source(node, alias, earlier);
      Scope scope = Scope.of(query, alias);
      return new Relation(
          query.plan(),
          node instanceof FromNode.Aliased aliased
                  && aliased.columns().isEmpty()
                  && aliased.source() instanceof FromNode.Series series
              ? SeriesBinder.namesUnder(alias, series, query.columns().getFirst())
              : scope);
    } catch (SqlException e) {
      throw environment.locate(e, node.at());
    }
  }

  private Query source(FromNode node, String alias, Scope earlier) {
    try {
      return switch (node) {
        case FromNode.Named named -> named(named, alias);
        case FromNode.File file ->
            context.scan(
                context.catalog().file(environment.path(file.path()), file.options()), alias);
        case FromNode.Derived derived -> derived(derived, earlier);
        case FromNode.Series series -> {
          laterals++;
          yield new SeriesBinder(series.call(), environment.nestedIn(lateralClause(earlier)))
              .bind(alias);
        }
        case FromNode.Aliased aliased ->
            environment.rename(source(aliased.source(), alias, earlier), aliased.columns());
        case FromNode.Pivoted pivot ->
            new PivotBinder(pivot, bind(pivot.source(), earlier), environment).bind();
        case FromNode.Unpivoted unpivot ->
            Unpivots.bind(unpivot, bind(unpivot.source(), earlier), environment);
        case FromNode.Summarized summary ->
            Summaries.bind(bind(summary.source(), earlier), summary.at(), environment);
        case FromNode.Joined _, FromNode.Sampled _ -> {
          Relation relation = bind(node, earlier);
          List<Scope.Entry> entries = relation.scope().under("");
          yield new Query(
              relation.plan(),
              entries.stream().map(Scope.Entry::column).toList(),
              entries.stream().map(Scope.Entry::name).toList());
        }
      };
    } catch (SqlException e) {
      throw environment.locate(e, node.at());
    }
  }

  /** {@code (summarize x)} is a table with an alias, if a table has that name. */
  private FromNode withTableNamedSummarize(FromNode node) {
    return node instanceof FromNode.Derived derived
            && derived.query() instanceof QueryNode.Select select
            && select.from() instanceof FromNode.Summarized(FromNode.Named alias, int at)
            && environment.relationNames().stream().anyMatch("summarize"::equalsIgnoreCase)
        ? new FromNode.Aliased(
            new FromNode.Named("summarize", false, at), alias.name(), List.of(), at)
        : node;
  }

  private Query named(FromNode.Named node, String alias) {
    for (Environment.CommonTable common = environment.commonTables();
        common != null && !node.inSchema();
        common = common.earlier()) {
      if (common.name().equalsIgnoreCase(node.name())) {
        return common.reader().apply(alias);
      }
    }
    Table table = context.catalog().table(node.name());
    table = table != null ? table : context.catalog().systemTable(node.name());
    if (table != null) {
      return context.scan(table, alias);
    }
    BindCatalog.View view = context.catalog().view(node.name());
    if (view == null) {
      throw environment.unknownTable(node.name(), node.at());
    }
    return context.views().expand(view, context);
  }

  private Query derived(FromNode.Derived node, Scope earlier) {
    if (!node.lateral()) {
      return QueryBinder.bind(node.query(), environment);
    }
    laterals++;
    return lateralClause(earlier).subquery(node.query());
  }

  private ExpressionBinder lateralClause(Scope earlier) {
    return new ExpressionBinder(environment, earlier, "FROM", new Prerequisites(environment));
  }

  private Relation join(FromNode.Joined node, Scope earlier) {
    Budget.checkJoin(++tables);
    Relation left = bind(node.left(), earlier);
    int lateralsOfLeft = laterals;
    Relation right = bind(node.right(), earlier.plus(left.scope()));
    boolean lateral =
        laterals > lateralsOfLeft
            && !Collections.disjoint(OuterColumns.of(right.plan()), left.plan().output());
    Relation joined = new JoinBinder(environment, node, left, right, lateral).bind();
    environment.budget().check(joined.plan());
    return joined;
  }
}
