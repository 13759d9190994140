package dev.dovetail.tools.shell;

import dev.dovetail.sql.parse.Syntax;
import dev.dovetail.sql.parse.Syntax.Kind;
import dev.dovetail.sql.parse.Syntax.Span;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.jline.reader.Candidate;
import org.jline.reader.Completer;
import org.jline.reader.LineReader;
import org.jline.reader.ParsedLine;

/**
 * Offers what may stand at the cursor, judging by the token before it; JLine keeps the offers that
 * match the typed word. Half-written SQL does not parse, so tables and aliases are found by name.
 */
final class SqlCompleter implements Completer {
  private static final Set<String> BEFORE_TABLE =
      Set.of("FROM", "JOIN", "INTO", "UPDATE", "TABLE", "VIEW", "DESCRIBE", "COPY");

  private final Host host;
  private final Listings listings;

  SqlCompleter(Host host) {
    this.host = host;
    this.listings = new Listings(host.session());
  }

  @Override
  public void complete(LineReader reader, ParsedLine line, List<Candidate> candidates) {
    String before = line.line().substring(0, line.cursor() - line.wordCursor());
    Stream<Candidate> offers =
        Part.startsCommand(line.line())
            ? forCommand(before.strip(), line.word())
            : forSql(line.line(), before, line.word());
    offers
        .filter(offer -> offer.value().chars().noneMatch(Character::isISOControl))
        .forEach(candidates::add);
  }

  private Stream<Candidate> forCommand(String command, String word) {
    if (command.isEmpty()) {
      return words(DotCommand.words());
    }
    return switch (DotCommand.find(command)) {
      case TABLES, SCHEMA -> words(listings.names());
      case MODE -> words(host.modes());
      case TIMER -> words(List.of("on", "off"));
      case READ -> files(word);
      case null, default -> Stream.empty();
    };
  }

  private Stream<Candidate> forSql(String entry, String before, String word) {
    List<Span> earlier = Syntax.spans(before);
    Span previous = earlier.isEmpty() ? null : earlier.getLast();
    if (previous == null || isSymbol(previous, ";")) {
      return keywords(word);
    }
    if (!previous.closed()) {
      return previous.kind() == Kind.STRING ? files(word) : Stream.empty();
    }
    if (isSymbol(previous, ".") && earlier.size() > 1) {
      String table = tablesIn(entry).get(earlier.get(earlier.size() - 2).text());
      return table == null ? Stream.empty() : names(listings.columnsOf(table));
    }
    String keyword =
        previous.kind() == Kind.KEYWORD ? previous.text().toUpperCase(Locale.ROOT) : "";
    if (BEFORE_TABLE.contains(keyword)) {
      return names(listings.names());
    }
    if (earlier.size() == 1 && Set.of("SET", "RESET", "SHOW").contains(keyword)) {
      return Stream.concat(
          words(host.session().settingsAsText().keySet()),
          keyword.equals("SHOW") ? words(List.of("all", "tables")) : Stream.empty());
    }
    Collection<String> mentioned = tablesIn(entry).values();
    Stream<Candidate> columns =
        names(
            (mentioned.isEmpty() ? listings.names() : mentioned)
                .stream().distinct().flatMap(table -> listings.columnsOf(table).stream()).toList());
    if (word.isEmpty()) {
      return columns;
    }
    Stream<Candidate> functions =
        host.session().engine().functions().names().stream()
            .map(name -> unfinished(name + "(", name + "("));
    return Stream.of(columns, names(listings.names()), functions, keywords(word))
        .flatMap(offers -> offers);
  }

  /** The tables and views that the entry mentions, under their names and their aliases. */
  private Map<String, String> tablesIn(String entry) {
    Set<String> known = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
    known.addAll(listings.names());
    List<Span> tokens =
        Syntax.spans(entry).stream()
            .filter(span -> span.kind() != Kind.COMMENT && !span.text().equalsIgnoreCase("AS"))
            .toList();
    Map<String, String> tables = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    for (int i = 0; i < tokens.size(); i++) {
      String name = tokens.get(i).text();
      if (isName(tokens.get(i)) && known.contains(name)) {
        tables.putIfAbsent(name, name);
        if (i + 1 < tokens.size() && isName(tokens.get(i + 1))) {
          tables.put(tokens.get(i + 1).text(), name);
        }
      }
    }
    return tables;
  }

  private static boolean isName(Span span) {
    return span.kind() == Kind.NAME || span.kind() == Kind.QUOTED_NAME;
  }

  private static boolean isSymbol(Span span, String symbol) {
    return span.kind() == Kind.SYMBOL && span.text().equals(symbol);
  }

  /** In the case that the user has begun with. */
  private static Stream<Candidate> keywords(String typed) {
    boolean lower = !typed.isEmpty() && Character.isLowerCase(typed.charAt(0));
    return words(
        Syntax.keywords().stream()
            .map(word -> lower ? word.toLowerCase(Locale.ROOT) : word)
            .toList());
  }

  private static Stream<Candidate> words(Collection<String> words) {
    return words.stream().map(Candidate::new);
  }

  private static Stream<Candidate> names(List<String> names) {
    return names.stream().distinct().map(Syntax::quote).map(name -> unfinished(name, name));
  }

  private static Stream<Candidate> files(String typed) {
    String folder = typed.substring(0, typed.lastIndexOf('/') + 1);
    try (Stream<Path> files = Files.list(Path.of(folder))) {
      return files
          .map(file -> file.getFileName() + (Files.isDirectory(file) ? "/" : ""))
          .map(name -> unfinished(folder + name, name))
          .toList()
          .stream();
    } catch (IOException | UncheckedIOException | InvalidPathException _) {
      return Stream.empty();
    }
  }

  /** An offer that no space follows, since a comma, a dot or a quote may. */
  private static Candidate unfinished(String value, String shown) {
    return new Candidate(value, shown, null, null, null, null, false);
  }
}
