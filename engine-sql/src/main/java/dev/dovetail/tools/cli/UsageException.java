package dev.dovetail.tools.cli;

/** A mistake in the command line itself, as opposed to one in a statement. */
final class UsageException extends RuntimeException {
  private static final long serialVersionUID = 1;

  UsageException(String message) {
    super(message);
  }
}
