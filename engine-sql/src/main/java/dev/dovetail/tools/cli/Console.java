package dev.dovetail.tools.cli;

import java.io.BufferedWriter;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStreamWriter;
import java.io.PrintWriter;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.nio.charset.StandardCharsets;

/**
 * The standard streams, and which of them a person is watching.
 *
 * @param out unlike {@code System.out}, it reports a closed pipe or a full disk
 * @param columns the width of the terminal that shows {@code out}, or 0 if none does
 */
record Console(
    InputStream in,
    Writer out,
    PrintWriter err,
    boolean isInteractive,
    int columns,
    boolean showsProgress) {
  /** Java cannot ask about one stream at a time, so the launcher passes what it sees. */
  static Console system() {
    java.io.Console terminal =
        System.getProperty("dovetail.columns") == null ? System.console() : null;
    boolean interactive = terminal != null && terminal.isTerminal();
    return new Console(
        System.in,
        writer(FileDescriptor.out),
        new PrintWriter(writer(FileDescriptor.err), true),
        interactive || Boolean.getBoolean("dovetail.interactive"),
        Integer.getInteger("dovetail.columns", interactive ? 120 : 0),
        interactive || Boolean.getBoolean("dovetail.progress"));
  }

  private static Writer writer(FileDescriptor stream) {
    return new BufferedWriter(
        new OutputStreamWriter(new FileOutputStream(stream), StandardCharsets.UTF_8), 1 << 16);
  }

  /** This console, with its output sent to standard error. */
  Console toStandardError() {
    return new Console(in, err, err, isInteractive, columns, showsProgress);
  }

  Console withOutput(Writer output) {
    return new Console(in, output, err, isInteractive, columns, showsProgress);
  }

  Console withColumns(int width) {
    return new Console(in, out, err, isInteractive, width, showsProgress);
  }

  void println(CharSequence line) {
    try {
      out.append(line).append('\n');
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  void flush() {
    try {
      out.flush();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Writes a message to standard error. It may quote data, so it is escaped line by line. */
  void note(String message) {
    for (String line : message.split("\n", -1)) {
      err.println(TerminalText.escape(line));
    }
  }

  String readInput() {
    try {
      return StandardCharsets.UTF_8
          .newDecoder()
          .decode(java.nio.ByteBuffer.wrap(in.readAllBytes()))
          .toString();
    } catch (java.nio.charset.CharacterCodingException e) {
      throw new UsageException("standard input is not UTF-8 text");
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
