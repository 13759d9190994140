package dev.dovetail.sql.explain;

import dev.dovetail.core.joinorder.JoinSearch;
import dev.dovetail.exec.format.json.Json;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** Says how a tree of joins got its order. */
final class JoinSearches {
  private JoinSearches() {}

  static String summary(JoinSearch search) {
    return String.format(
        Locale.ROOT,
        "%s over %d relations; plans considered %,d, cost %,.0f",
        search.algorithm().title(),
        search.relationNames().size(),
        search.plansConsidered(),
        search.cost());
  }

  static List<String> refused(JoinSearch search) {
    return search.refusals().stream().map(JoinSearch.Refusal::describe).toList();
  }

  static Map<String, Object> json(JoinSearch search) {
    return Json.object(
        "algorithm",
        search.algorithm().title(),
        "exact",
        search.algorithm().isExact(),
        "relations",
        search.relationNames(),
        "order",
        search.describe(search.tree()),
        "plans_considered",
        search.plansConsidered(),
        "cost",
        search.cost(),
        "nanos",
        search.nanos());
  }
}
