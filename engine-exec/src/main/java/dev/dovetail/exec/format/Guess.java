package dev.dovetail.exec.format;

import dev.dovetail.core.error.ErrorCode;
import dev.dovetail.core.error.SqlException;

/**
 * What is known of a text file whose types were guessed from its first split, so that a statement
 * reads the file once rather than twice. The scan checks every value of the columns that the
 * statement uses. If one would change a type, or anything else fails, the statement starts again
 * with types inferred from the whole file. No row reaches the user before that is settled.
 *
 * @param firstRows the rows in the first split
 * @param maxRows a true upper bound on the rows in all splits
 * @param coversFile false if there is only the first split, because the others cannot be found
 *     without reading up to them, as under gzip
 */
public record Guess(long firstRows, long maxRows, boolean coversFile) {
  /** Makes the statement start again. The user never sees it. */
  public static SqlException failed() {
    return new SqlException(ErrorCode.BAD_FILE, "the start of a file does not show its types");
  }
}
