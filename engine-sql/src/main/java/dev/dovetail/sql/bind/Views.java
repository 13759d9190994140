package dev.dovetail.sql.bind;

import dev.dovetail.core.error.ErrorCode;
import dev.dovetail.core.error.SqlException;
import dev.dovetail.core.plan.Query;
import dev.dovetail.sql.parse.ParsedStatement;
import dev.dovetail.sql.parse.SqlParser;
import dev.dovetail.sql.parse.StatementText;
import dev.dovetail.sql.parse.ast.Identifier;
import dev.dovetail.sql.parse.ast.StatementNode;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;

/** Expands views, by binding their text afresh at each mention. */
final class Views {
  private static final int MAX_EXPANDED_CHARACTERS = 2_000_000;

  private final Set<String> expanding = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
  private final Map<String, ParsedStatement> parsed = new HashMap<>();
  private long expandedCharacters;

  /** Notes that the statement defines this view, which its query must then not read. */
  void defining(String name) {
    expanding.add(name);
  }

  /** The view's query. Errors have no position, since the view's text is not the statement's. */
  Query expand(BindCatalog.View view, BindContext context) {
    if (!expanding.add(view.name())) {
      throw new SqlException(
          ErrorCode.UNSUPPORTED, "the view \"" + view.name() + "\" would be defined by itself");
    }
    expandedCharacters += view.sql().length();
    if (expandedCharacters > MAX_EXPANDED_CHARACTERS) {
      throw new SqlException(
          ErrorCode.TOO_COMPLEX,
          "the views of a statement may expand to at most "
              + MAX_EXPANDED_CHARACTERS
              + " characters");
    }
    try {
      ParsedStatement statement =
          parsed.computeIfAbsent(
              view.sql(), sql -> SqlParser.parse(StatementText.of(sql), context.cancellation()));
      Environment inView = new Environment(context, statement.source(), null, null);
      Query query = QueryBinder.bind(((StatementNode.Select) statement.root()).query(), inView);
      expanding.remove(view.name());
      return inView.rename(
          query, view.columnNames().stream().map(name -> new Identifier(name, 0)).toList());
    } catch (SqlException e) {
      if (e.code() == ErrorCode.CANCELLED) {
        throw e;
      }
      boolean namesView = e.getMessage().startsWith("in the view ");
      throw new SqlException(
          e.code(),
          (namesView ? "" : "in the view \"" + view.name() + "\": ") + e.getMessage(),
          e.getCause());
    }
  }
}
