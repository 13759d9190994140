package dev.dovetail.sql.parse.ast;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The options of a sequence, as written.
 *
 * @param numbers an option that is present without a number asks for its default, as in NO MAXVALUE
 * @param name what an identity column calls its sequence
 * @param owner the table and the column of OWNED BY, or empty
 */
public record SequenceOptions(
    Map<Option, Optional<Long>> numbers,
    @Nullable Boolean cycle,
    @Nullable Identifier name,
    List<Identifier> owner) {
  public static final SequenceOptions NONE = new SequenceOptions(Map.of(), null, null, List.of());

  /** The options that take a number. */
  public enum Option {
    START,
    INCREMENT,
    MINVALUE,
    MAXVALUE,
    RESTART
  }
}
