package dev.dovetail.exec.format.json;

import dev.dovetail.core.catalog.TableSchema;
import dev.dovetail.core.type.SqlType;
import dev.dovetail.exec.format.DataFile;
import dev.dovetail.exec.format.FileColumn;
import dev.dovetail.exec.format.FileErrors;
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
  private final boolean guessing;
  private final List<JsonFile.Outline> files = new ArrayList<>();
  private final Map<String, JsonEvidence> evidence = new HashMap<>();

  /** Orders the keys by their first mention, whichever thread comes to it first. */
  private final Map<String, Long> ranks = new HashMap<>();

  private long earlierBlocks;

  /** If {@code guessing}, it looks only at the first block of each file. */
  JsonSchema(
      List<Path> paths,
      @Nullable Charset encoding,
      boolean guessing,
      MemoryPool pool,
      Workers workers) {
    this.guessing = guessing;
    this.encoding = encoding;
    for (Path path : paths) {
      try (MemoryAccount memory = pool.open("reading " + path);
          JsonBlocks blocks = new JsonBlocks(path, encoding, guessing, memory)) {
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
            new JsonFile.Outline(path, List.copyOf(places.values()), rows.sum(), blocks.input()));
      } catch (IOException e) {
        throw FileErrors.io("read", path, e);
      }
    }
  }

  /** False if the first records are too few to go by. */
  boolean allowsGuess() {
    return files.getFirst().rowCount() > 1 && !evidence.isEmpty();
  }

  /** Adds a block's evidence, and returns its number of records. */
  private long survey(Path path, JsonBlocks.Block block, long number) {
    byte[] bytes = block.bytes();
    JsonRecords.checkUtf8(path, block);
    Map<String, JsonEvidence> found = new LinkedHashMap<>();
    List<JsonEvidence> byColumn = new ArrayList<>();
    JsonRecords.Visitor visitor =
        new JsonRecords.Visitor() {
          @Override
          public int columnOf(String key) {
            byColumn.add(found.computeIfAbsent(key, _ -> new JsonEvidence()));
            return byColumn.size() - 1;
          }

          @Override
          public void value(int column, int start) {
            byColumn.get(column).add(bytes, start, JsonRecords.endOfValue(bytes, start));
          }
        };
    long rows = 0;
    try (JsonRecords records = new JsonRecords(path, visitor, block, false)) {
      while (records.next()) {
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
    List<JsonEvidence> guesses =
        guessing
            ? keys.stream().map(key -> Objects.requireNonNull(evidence.get(key))).toList()
            : null;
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
        .<DataFile>map(file -> new JsonFile(file, columns, columnOfKey, nested, encoding, guesses))
        .toList();
  }
}
