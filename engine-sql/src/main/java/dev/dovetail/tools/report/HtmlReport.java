package dev.dovetail.tools.report;

import dev.dovetail.exec.format.json.Json;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * One self-contained page about any number of queries, each run in one or more ways.
 *
 * <p>Whatever comes from a query enters the page only as JSON with no {@code <} in it, and the
 * scripts put it in text nodes. The page's content security policy lets it load nothing, and run no
 * script but its own.
 */
public final class HtmlReport {
  private static final List<String> SCRIPTS =
      List.of(
          "elements.js",
          "layout.js",
          "plan.js",
          "timeline.js",
          "joins.js",
          "verdicts.js",
          "plot.js",
          "page.js");
  private static final Pattern SLOT = Pattern.compile("\\{\\{(\\w+)}}");

  private final List<Map<String, Object>> queries = new ArrayList<>();
  private final Map<String, Object> data;

  /** A page about one run. */
  public static HtmlReport of(String setting, String title, String sql, ProfiledRun run) {
    HtmlReport report = new HtmlReport(setting);
    report.add(title, sql, Map.of("runs", List.of(PageData.of(title, run))));
    return report;
  }

  /** {@code setting} names the data and the threads. */
  HtmlReport(String setting) {
    data = Json.object("setting", setting, "queries", queries, "method", "", "totals", List.of());
  }

  /** With totals, a page of several queries opens on an overview of them. */
  void summarize(String method, List<String> totals) {
    data.put("method", method);
    data.put("totals", totals);
  }

  /** Adds a query with those of its four lists that it has. The page opens on the last run. */
  void add(String title, String sql, Map<String, Object> lists) {
    Map<String, Object> query = Json.object("title", title, "sql", sql.strip());
    for (String name : List.of("runs", "standings", "samples", "notes")) {
      query.put(name, lists.getOrDefault(name, List.of()));
    }
    queries.add(query);
  }

  public String html() {
    String script = SCRIPTS.stream().map(HtmlReport::resource).collect(Collectors.joining("\n"));
    Map<String, String> slots =
        Map.of(
            "style", resource("report.css"),
            "script", script,
            "scriptHash", sha256(script),
            "data", Json.of(data).replace("<", "\\u003c"));
    return SLOT.matcher(resource("report.html"))
        .replaceAll(
            slot -> Matcher.quoteReplacement(Objects.requireNonNull(slots.get(slot.group(1)))));
  }

  /** A browser hashes a script after it has normalised the line ends. */
  private static String resource(String name) {
    try (InputStream in =
        Objects.requireNonNull(HtmlReport.class.getResourceAsStream(name), name)) {
      return new String(in.readAllBytes(), StandardCharsets.UTF_8).replace("\r\n", "\n");
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static String sha256(String text) {
    try {
      return Base64.getEncoder()
          .encodeToString(
              MessageDigest.getInstance("SHA-256").digest(text.getBytes(StandardCharsets.UTF_8)));
    } catch (NoSuchAlgorithmException e) {
      throw new AssertionError("every JVM has SHA-256", e);
    }
  }
}
