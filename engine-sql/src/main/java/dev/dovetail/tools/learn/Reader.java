package dev.dovetail.tools.learn;

import dev.dovetail.sql.session.Outcome;

/** The person who takes a lesson. */
public interface Reader {
  /** The columns to which text is wrapped. */
  int width();

  void show(String line);

  /** A line whose end may be cut off at the edge of the screen. */
  default void showCut(String line) {
    show(line);
  }

  void show(Outcome rows);

  /** Waits for a prediction. Empty if there is none, or nobody to ask. */
  String predict();
}
