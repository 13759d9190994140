package dev.dovetail.sql.bind;

import dev.dovetail.core.error.ErrorCode;
import dev.dovetail.core.error.SqlException;
import dev.dovetail.core.plan.Query;
import dev.dovetail.sql.parse.ast.Identifier;
import dev.dovetail.sql.parse.ast.QueryNode;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;

/**
 * Binds the definitions of one WITH. Each sees those before it. Under RECURSIVE it sees them all,
 * so a later one is bound when it is first read.
 */
final class CommonTables {
  private final Map<String, SharedPlans.Shared> bound = new HashMap<>();
  private final Set<String> begun = new HashSet<>();
  private Environment environment;

  private CommonTables(Environment outside) {
    environment = outside;
  }

  /** The environment of the clause's body. */
  static Environment define(QueryNode.WithClause with, Environment outside) {
    CommonTables tables = new CommonTables(outside);
    Set<String> names = new HashSet<>();
    for (QueryNode.Definition definition : with.definitions()) {
      Identifier name = definition.name();
      if (!names.add(name.lowerCase())) {
        throw outside.error(
            ErrorCode.DUPLICATE_NAME, "WITH defines \"" + name.text() + "\" twice", name.at());
      }
      Function<String, Query> reader =
          with.recursive()
              ? alias -> tables.recursive(definition).read(alias)
              : tables.plain(definition)::read;
      tables.environment = tables.environment.with(name.text(), reader);
    }
    if (with.recursive()) {
      with.definitions().forEach(tables::recursive);
    }
    return tables.environment;
  }

  private SharedPlans.Shared plain(QueryNode.Definition definition) {
    String name = definition.name().text();
    try {
      return share(
          definition,
          environment.rename(
              QueryBinder.bind(definition.query(), environment), definition.columns()));
    } catch (SqlException e) {
      if (!e.getMessage().startsWith("there is no table \"" + name + "\"")) {
        throw e;
      }
      throw environment.error(
          e.code(),
          "there is no table \""
              + name
              + "\"; a definition can read itself only under WITH RECURSIVE",
          definition.name().at());
    }
  }

  private SharedPlans.Shared recursive(QueryNode.Definition definition) {
    String name = definition.name().lowerCase();
    SharedPlans.Shared shared = bound.get(name);
    if (shared == null) {
      if (!begun.add(name)) {
        throw new SqlException(
            ErrorCode.UNSUPPORTED,
            "definitions that read each other are not supported; make them one, with a column that tells their rows apart");
      }
      shared = share(definition, RecursionBinder.bind(definition, environment));
      bound.put(name, shared);
    }
    return shared;
  }

  private SharedPlans.Shared share(QueryNode.Definition definition, Query query) {
    return environment.context().sharedPlans().share(definition.name().text(), query);
  }
}
