package dev.dovetail.exec.format.json;

import dev.dovetail.core.catalog.TableSchema;
import dev.dovetail.core.error.ErrorCode;
import dev.dovetail.core.type.SqlType;
import dev.dovetail.exec.arrow.ValueChecks;
import dev.dovetail.exec.format.DataFile;
import dev.dovetail.exec.format.FileColumn;
import dev.dovetail.exec.format.FileErrors;
import dev.dovetail.exec.format.text.TextSplit;
import dev.dovetail.exec.kernel.Utf8;
import dev.dovetail.exec.memory.MemoryAccount;
import dev.dovetail.exec.memory.MemoryPool;
import dev.dovetail.exec.storage.OrderedTasks;
import dev.dovetail.exec.task.Workers;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.atomic.LongAdder;
import org.jspecify.annotations.Nullable;

/**
 * The first pass over JSON files. It looks at every record, so a key or a kind of value that turns
 * up late still shapes the columns. It also checks the grammar, counts rows and notes the splits.
 */
final class JsonSchema {
  private static final int MAX_KEYS = 10_000;

  private final @Nullable Charset encoding;
  private final List<JsonFile.Outline> files = new ArrayList<>();
  private final Map<String, JsonEvidence> evidence = new HashMap<>();

  /** Orders the keys by their first mention, whichever thread comes to it first. */
  private final Map<String, Long> ranks = new HashMap<>();

  private long earlierBlocks;

  JsonSchema(List<Path> paths, @Nullable Charset encoding, MemoryPool pool, Workers workers) {
    this.encoding = encoding;
    for (Path path : paths) {
      try (MemoryAccount memory = pool.open("reading " + path);
          JsonBlocks blocks = new JsonBlocks(path, encoding, memory)) {
        Map<Integer, JsonBlocks.Place> places = new ConcurrentSkipListMap<>();
        LongAdder rows = new LongAdder();
        OrderedTasks.run(
            blocks,
            workers,
            () ->
                (block, index) -> {
                  rows.add(survey(path, block, earlierBlocks + index));
                  places.put(index, block.place());
                  blocks.recycle(block);
                });
        earlierBlocks += places.size();
        files.add(
            new JsonFile.Outline(
                path, List.copyOf(places.values()), rows.sum(), blocks.isSeekable()));
      } catch (IOException e) {
        throw FileErrors.io("read", path, e);
      }
    }
  }

  /** Adds a block's evidence, and returns its number of records. */
  private long survey(Path path, JsonBlocks.Block block, long number) {
    byte[] bytes = block.bytes();
    TextSplit split = block.place().split();
    int invalid =
        Utf8.isAscii(bytes, 0, split.length())
            ? -1
            : ValueChecks.findInvalidUtf8(bytes, 0, split.length());
    if (invalid >= 0) {
      throw FileErrors.atLine(
          ErrorCode.BAD_FILE,
          path,
          split.firstLine() + JsonBlocks.lineBreaks(bytes, invalid),
          "this line is not valid UTF-8; repair it, or name the encoding, such as ENCODING 'windows-1252'");
    }
    Map<String, JsonEvidence> found = new LinkedHashMap<>();
    JsonRecords.Visitor visitor =
        (key, token, from, to) ->
            found.computeIfAbsent(key, _ -> new JsonEvidence()).add(token, bytes, from, to);
    long rows = 0;
    try (JsonRecords records = new JsonRecords(path, block)) {
      while (records.next(visitor)) {
        rows++;
      }
    } catch (IOException e) {
      throw FileErrors.io("read", path, e);
    }
    merge(path, found, number << Integer.SIZE);
    return rows;
  }

  private synchronized void merge(Path path, Map<String, JsonEvidence> found, long firstRank) {
    long rank = firstRank;
    for (Map.Entry<String, JsonEvidence> entry : found.entrySet()) {
      evidence.merge(entry.getKey(), entry.getValue(), JsonEvidence::merge);
      ranks.merge(entry.getKey(), rank++, Math::min);
      if (evidence.size() > MAX_KEYS) {
        throw FileErrors.bad(
            path, "has more than " + MAX_KEYS + " different keys, each of which would be a column");
      }
    }
  }

  /** All files have the keys of all as columns; or, for COPY, the table's columns as text. */
  List<DataFile> dataFiles(@Nullable TableSchema target) {
    List<String> keys =
        ranks.entrySet().stream()
            .sorted(Map.Entry.comparingByValue())
            .map(Map.Entry::getKey)
            .toList();
    List<String> names = FileColumn.usableNames(keys);
    Path first = files.getFirst().path();
    if (keys.isEmpty() && target == null) {
      throw FileErrors.bad(first, "has no keys, so its columns are unknown");
    }
    List<FileColumn> columns = new ArrayList<>();
    if (target != null) {
      target
          .fields()
          .forEach(field -> columns.add(new FileColumn(field.name(), SqlType.VARCHAR, null)));
    }
    Map<String, Integer> columnOfKey = new HashMap<>();
    BitSet nested = new BitSet();
    for (int i = 0; i < keys.size(); i++) {
      JsonEvidence values = Objects.requireNonNull(evidence.get(keys.get(i)));
      int column = target == null ? i : target.ordinalOf(names.get(i));
      if (target == null) {
        columns.add(new FileColumn(names.get(i), values.type(), null));
      } else if (column < 0) {
        throw FileErrors.bad(
            first,
            "has the key \"%s\", which is none of the columns to fill; to leave it out, use INSERT with a SELECT"
                .formatted(FileErrors.printable(keys.get(i))));
      }
      columnOfKey.put(keys.get(i), column);
      nested.set(column, values.isNested());
    }
    return files.stream()
        .<DataFile>map(file -> new JsonFile(file, columns, columnOfKey, nested, encoding))
        .toList();
  }
}
