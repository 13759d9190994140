package dev.dovetail.tools.compare;

import dev.dovetail.core.error.Cancellation;
import dev.dovetail.core.settings.JoinFilters;
import dev.dovetail.exec.profile.OperatorProfile;
import dev.dovetail.sql.session.RowCursor;
import dev.dovetail.sql.session.RunningQuery;
import dev.dovetail.sql.session.SqlSession;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;

/**
 * Dovetail itself, under some settings.
 *
 * @param session supplies the database and all other settings, and is left as it was
 * @param hints the text of a hint comment to add to each query, or empty
 */
public record SessionContender(
    SqlSession session, String name, String filters, Map<String, String> settings, String hints)
    implements Contender {

  /**
   * The written, greedy and DPsub orders. They run with join filters off as well as on, since
   * filters shrink the inputs of a bad order and so hide it.
   *
   * @param alsoWithoutDetector adds DPsub with the conflict detector off
   */
  public static List<Contender> orders(SqlSession session, boolean alsoWithoutDetector) {
    JoinFilters chosen = session.settings().joinFilters();
    JoinFilters on = chosen == JoinFilters.OFF ? JoinFilters.AUTO : chosen;
    List<Contender> contenders = new ArrayList<>();
    for (String filters : List.of("off", on.name().toLowerCase(Locale.ROOT))) {
      for (String order : List.of("written", BASELINE, "dpsub")) {
        contenders.add(
            new SessionContender(session, order, filters, Map.of("join_order", order), ""));
      }
      if (alsoWithoutDetector) {
        Map<String, String> settings = Map.of("join_order", "dpsub", "conflict_detector", "false");
        contenders.add(new SessionContender(session, "no-detector", filters, settings, ""));
      }
    }
    return contenders;
  }

  @Override
  public Planned plan(String sql, Cancellation cancellation) {
    return withQuery(
        sql,
        cancellation,
        query ->
            new Planned(
                query.optimized().joinSearches(),
                shapeOf(query.profile().root()),
                query.timings().planningNanos()));
  }

  @Override
  public Answer answer(String sql, Cancellation cancellation) {
    return withQuery(sql, cancellation, SessionContender::read);
  }

  @Override
  public long time(String sql, Cancellation cancellation) {
    return withQuery(
        sql,
        cancellation,
        query -> {
          query.drain();
          return query.timings().runNanos();
        });
  }

  /** Does some work while the session has this contender's settings. */
  public <T> T withSettings(Function<SqlSession, T> work) {
    Map<String, String> before = session.settings().asText();
    try {
      session.set("join_filters", filters);
      settings.forEach(session::set);
      return work.apply(session);
    } finally {
      session.set("join_filters", before.get("join_filters"));
      settings.keySet().forEach(setting -> session.set(setting, before.get(setting)));
    }
  }

  private <T> T withQuery(String sql, Cancellation cancellation, Function<RunningQuery, T> work) {
    String hinted = hints.isEmpty() ? sql : "/*+ " + hints + " */ " + sql;
    return withSettings(_ -> {
      try (RunningQuery query = session.plan(hinted, false, cancellation)) {
        return work.apply(query);
      }
    });
  }

  private static Answer read(RunningQuery query) {
    Checksum checksum = new Checksum();
    int columns = query.names().size();
    for (RowCursor row = new RowCursor(query.names(), query.types(), query::next); row.next(); ) {
      checksum.add(row, columns);
    }
    long joinRows =
        query.profile().operators().stream()
            .filter(operator -> operator.kind().isJoin())
            .mapToLong(join -> join.counters().rowsOut.sum())
            .sum();
    return new Answer(joinRows, checksum.rows(), checksum.value(), query.timings().runNanos());
  }

  /** The physical plan without its estimates. */
  private static String shapeOf(OperatorProfile operator) {
    return operator.children().stream()
        .map(SessionContender::shapeOf)
        .collect(Collectors.joining(", ", operator.name() + " " + operator.detail() + " [", "]"));
  }
}
