package dev.dovetail.exec.format.csv.parse;

import dev.dovetail.core.type.SqlType;
import dev.dovetail.exec.format.Guess;
import org.jspecify.annotations.Nullable;

/**
 * A column whose type was inferred from the first rows. A scan adds the evidence of the others, as
 * a first pass would, and the decision must stay the same. Thread-safe.
 */
public final class GuessedColumn {
  private final TypeInference inference;
  private final TypeInference.Decision guess;
  private final ColumnEvidence evidence;
  private final @Nullable SqlType declared;
  private volatile boolean provedText;

  public GuessedColumn(
      TypeInference inference,
      TypeInference.Decision guess,
      ColumnEvidence evidence,
      @Nullable SqlType declared) {
    this.inference = inference;
    this.guess = guess;
    this.evidence = evidence;
    this.declared = declared;
    this.provedText = declared == null ? evidence.isTextOrCodes() : declared.isText();
  }

  boolean isProvedText() {
    return provedText;
  }

  void check(FieldGrid grid, int field) {
    if (provedText) {
      return;
    }
    ColumnEvidence more =
        new ColumnEvidence(guess.spelling().orderChosen() ? guess.spelling().dateOrder() : null);
    Runnable weigh = () -> more.addAll(grid, field, 0, declared == null);
    if (guess.column().type().isText()) {
      grid.undoingTrims(weigh);
    } else {
      weigh.run();
    }
    merge(more);
  }

  private synchronized void merge(ColumnEvidence more) {
    evidence.merge(more);
    TypeInference.Decision now = inference.decide(guess.column().name(), evidence, declared);
    boolean same =
        now.column().type().isText() ? now.column().equals(guess.column()) : now.equals(guess);
    if (!same || !inference.standsAlone(evidence)) {
      throw Guess.failed();
    }
    provedText = declared == null && evidence.isTextOrCodes();
  }
}
