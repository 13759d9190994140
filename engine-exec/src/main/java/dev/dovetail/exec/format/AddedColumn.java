package dev.dovetail.exec.format;

import dev.dovetail.core.error.SqlException;
import dev.dovetail.core.type.SqlType;
import dev.dovetail.exec.eval.ValueCast;
import dev.dovetail.exec.eval.ValueText;
import dev.dovetail.exec.scan.ZoneMap;
import dev.dovetail.exec.vector.Boxing;
import dev.dovetail.exec.vector.StringPool;
import dev.dovetail.exec.vector.Vector;
import java.net.URLDecoder;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A column that a file does not store, and that has one value in all its rows: the file's name, a
 * Hive partition from a folder such as {@code year=2025}, or NULL for a column of other files.
 */
public record AddedColumn(FileColumn column, @Nullable Object value) {
  /** The options that every format takes, since they are dealt with here. */
  public static final Set<String> OPTIONS =
      Set.of("filename", "hive_partitioning", "union_by_name");

  /** What Hive writes in a folder's name for NULL. DuckDB may write {@code NULL}. */
  public static final String NULL_PARTITION = "__HIVE_DEFAULT_PARTITION__";

  private static final Pattern ESCAPES = Pattern.compile("(%\\p{XDigit}{2})+");

  /**
   * The columns to add to each file.
   *
   * @param isGlob whether a glob found the files, which makes their folders count without an option
   */
  public static List<List<AddedColumn>> of(
      List<DataFile> files, FileOptions options, boolean isGlob) {
    List<List<AddedColumn>> added =
        files.stream().<List<AddedColumn>>map(_ -> new ArrayList<>()).toList();
    Map<String, FileColumn> stored = new LinkedHashMap<>();
    files.forEach(
        file -> file.columns().forEach(column -> stored.putIfAbsent(key(column.name()), column)));
    for (int i = 0; options.flag("union_by_name", false) && i < files.size(); i++) {
      Map<String, FileColumn> missing = new LinkedHashMap<>(stored);
      files.get(i).columns().forEach(column -> missing.remove(key(column.name())));
      for (FileColumn column : missing.values()) {
        added.get(i).add(new AddedColumn(column, null));
      }
    }
    if (options.flag("filename", false)) {
      FileColumn column = new FileColumn("filename", SqlType.VARCHAR, null);
      if (stored.putIfAbsent(column.name(), column) != null) {
        throw FileOptions.invalid(
            "filename", "adds a column \"filename\", which the files have already");
      }
      for (int i = 0; i < files.size(); i++) {
        added.get(i).add(new AddedColumn(column, files.get(i).path().toString()));
      }
    }
    if (options.flag("hive_partitioning", isGlob)) {
      addPartitions(files, options.flag("hive_partitioning", false), stored.keySet(), added);
    }
    return added;
  }

  private static void addPartitions(
      List<DataFile> files, boolean required, Set<String> taken, List<List<AddedColumn>> added) {
    List<Map<String, String>> folders =
        files.stream().map(file -> partitionsOf(file.path())).toList();
    for (int i = 0; i < files.size(); i++) {
      if (!folders.get(i).keySet().equals(folders.getFirst().keySet())) {
        if (required) {
          throw FileErrors.bad(
              files.get(i).path(), "does not lie in the same partitions as the first file");
        }
        return;
      }
    }
    for (String name : folders.getFirst().keySet()) {
      if (!taken.contains(key(name))) {
        List<String> texts = folders.stream().map(own -> own.get(name)).toList();
        boolean marked = files.stream().anyMatch(file -> isMarkedAsText(file.path(), name));
        FileColumn column = new FileColumn(name, marked ? SqlType.VARCHAR : typeOf(texts), null);
        for (int i = 0; i < files.size(); i++) {
          added.get(i).add(new AddedColumn(column, parse(texts.get(i), column.type())));
        }
      }
    }
  }

  /** The names and the still escaped values in a file's folders. */
  private static Map<String, String> partitionsOf(Path file) {
    Map<String, String> partitions = new LinkedHashMap<>();
    for (int i = 0; i < file.getNameCount() - 1; i++) {
      String[] parts = file.getName(i).toString().split("=", 2);
      if (parts.length == 2 && !parts[0].isEmpty()) {
        partitions.put(unescape(parts[0]), parts[1]);
      }
    }
    return partitions;
  }

  /**
   * The empty file that COPY TO puts beside a folder such as {@code code=7}, to say that the value
   * is text. It is hidden, so that globs and other programs pass over it.
   */
  public static Path textMark(Path folder) {
    return folder.resolveSibling(
        "." + String.valueOf(folder.getFileName()).split("=", 2)[0] + ".varchar");
  }

  private static boolean isMarkedAsText(Path file, String name) {
    for (Path folder = file.getParent(); folder != null; folder = folder.getParent()) {
      if (unescape(String.valueOf(folder.getFileName())).startsWith(name + "=")) {
        return Files.exists(textMark(folder));
      }
    }
    return false;
  }

  /** A type is taken only if it spells every value as it is written, so 007 stays text. */
  public static SqlType typeOf(List<String> texts) {
    return Stream.of(SqlType.BIGINT, SqlType.DATE)
        .filter(type -> texts.stream().allMatch(text -> fits(text, type)))
        .findFirst()
        .orElse(SqlType.VARCHAR);
  }

  private static boolean fits(String text, SqlType type) {
    try {
      Object value = parse(text, type);
      return value == null || ValueText.format(value, type).equals(text);
    } catch (SqlException e) {
      return false;
    }
  }

  private static @Nullable Object parse(String text, SqlType type) {
    return text.equals(NULL_PARTITION) || text.equals("NULL")
        ? null
        : ValueCast.convert(unescape(text), SqlType.VARCHAR, type);
  }

  private static String unescape(String text) {
    return ESCAPES
        .matcher(text)
        .replaceAll(run ->
            Matcher.quoteReplacement(URLDecoder.decode(run.group(), StandardCharsets.UTF_8)));
  }

  private static String key(String name) {
    return name.toLowerCase(Locale.ROOT);
  }

  ZoneMap zoneMap() {
    if (value == null) {
      return ZoneMap.allNull(1);
    }
    return value instanceof String
        ? ZoneMap.unbounded(0)
        : new ZoneMap(Boxing.low(value), Boxing.low(value), 0);
  }

  /** Makes {@code out} hold the value {@code count} times. */
  void fill(Vector out, int count) {
    if (value == null) {
      out.fillWithNulls(count, column.type().isText() ? StringPool.EMPTY : null);
    } else if (value instanceof String text) {
      long[] codes = out.reset(count);
      Arrays.fill(codes, out.resetStrings().add(text));
    } else {
      Arrays.fill(out.reset(count), Boxing.low(value));
    }
  }
}
