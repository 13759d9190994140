package dev.dovetail.tools.course;

import dev.dovetail.core.error.Cancellation;
import dev.dovetail.core.joinorder.JoinSearch;
import dev.dovetail.sql.session.SqlSession;
import dev.dovetail.tools.compare.Contender;
import dev.dovetail.tools.compare.SessionContender;
import java.util.List;
import java.util.Map;

/**
 * A student's optimizer in {@code compare}.
 *
 * @param engine plans each query first, to state its problems, and then runs the student's orders
 */
public record StudentContender(StudentOptimizer student, SessionContender engine)
    implements Contender {
  public static StudentContender of(StudentOptimizer student, SqlSession session, String filters) {
    return new StudentContender(
        student,
        new SessionContender(
            session, student.name(), filters, Map.of("join_order", "written"), ""));
  }

  @Override
  public String name() {
    return "student";
  }

  @Override
  public String filters() {
    return engine.filters();
  }

  @Override
  public Planned plan(String sql, Cancellation cancellation) {
    List<JoinSearch> searches = engine.plan(sql, cancellation).searches();
    long start = System.nanoTime();
    String hints = student.order(searches, cancellation).hints();
    long searchNanos = System.nanoTime() - start;
    Planned planned = hinted(hints).plan(sql, cancellation);
    return new Planned(planned.searches(), planned.shape(), searchNanos + planned.nanos());
  }

  @Override
  public Answer answer(String sql, Cancellation cancellation) {
    return hintedFor(sql, cancellation).answer(sql, cancellation);
  }

  @Override
  public long time(String sql, Cancellation cancellation) {
    return hintedFor(sql, cancellation).time(sql, cancellation);
  }

  private SessionContender hintedFor(String sql, Cancellation cancellation) {
    return hinted(student.order(engine.plan(sql, cancellation).searches(), cancellation).hints());
  }

  SessionContender hinted(String hints) {
    return new SessionContender(engine.session(), name(), filters(), engine.settings(), hints);
  }
}
