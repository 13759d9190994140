package dev.dovetail.exec.file;

import dev.dovetail.core.type.SqlType;
import dev.dovetail.exec.eval.ValueText;
import dev.dovetail.exec.format.AddedColumn;
import dev.dovetail.exec.format.FileColumn;
import dev.dovetail.exec.format.FileErrors;
import dev.dovetail.exec.format.FileFormat;
import dev.dovetail.exec.format.FileOptions;
import dev.dovetail.exec.memory.MemoryAccount;
import dev.dovetail.exec.storage.Storage;
import dev.dovetail.exec.task.Workers;
import dev.dovetail.exec.vector.Batch;
import dev.dovetail.exec.vector.Boxing;
import dev.dovetail.exec.vector.Rows;
import dev.dovetail.exec.vector.RowsBuilder;
import dev.dovetail.exec.vector.Vector;
import java.io.IOException;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * COPY TO with PARTITION_BY: a folder such as {@code year=2025/month=3} for each combination of
 * values. Rows wait in memory by partition, and the larger partitions are written whenever too many
 * wait, so one file is open at a time however the rows are ordered. The whole tree is written
 * beside the target and then renamed.
 */
public final class PartitionedExport {
  public static final String OPTION = "partition_by";

  private static final long MOST_WAITING_BYTES = 1 << 30;

  private final Path path;
  private final FileAccess access;
  private final Map<String, String> fileOptions;
  private final String extension;
  private final List<String> names;
  private final List<SqlType> types;
  private final List<Integer> keys = new ArrayList<>();
  private final List<Integer> stored;
  private final Storage storage;
  private final Workers workers;
  private final Map<List<@Nullable Object>, Partition> partitions = new HashMap<>();
  private final Set<Path> textMarks = new HashSet<>();

  /** Checks the options, before any work is spent on rows. */
  public PartitionedExport(
      UserPath target,
      Map<String, String> options,
      List<String> names,
      List<SqlType> types,
      Storage storage,
      Workers workers) {
    FileOptions all = new FileOptions(options);
    this.path = target.forWriting();
    this.access = target.access();
    this.fileOptions = new HashMap<>(options);
    fileOptions.remove(OPTION);
    FileFormat format = FileFormats.toWrite(this.path, all);
    all.without(Set.of(OPTION)).allowOnly(format.writeOptions(), "writing " + format.name());
    this.extension = format.extensions().getFirst();
    this.names = FileColumn.usableNames(names);
    this.types = types;
    this.storage = storage;
    this.workers = workers;
    for (String name : all.list(OPTION)) {
      keys.add(
          IntStream.range(0, names.size())
              .filter(
                  column -> this.names.get(column).equalsIgnoreCase(name) && !keys.contains(column))
              .findFirst()
              .orElseThrow(() ->
                  FileOptions.invalid(
                      OPTION,
                      "must name columns of the result once each, not " + FileErrors.quote(name))));
    }
    this.stored =
        IntStream.range(0, names.size()).filter(column -> !keys.contains(column)).boxed().toList();
    if (stored.isEmpty()) {
      throw FileOptions.invalid(OPTION, "must leave a column for the files");
    }
  }

  /** Writes batches until {@code batches} gives null, and returns the number of rows. */
  public long write(Supplier<@Nullable Batch> batches) {
    long mostWaiting = Math.min(MOST_WAITING_BYTES, storage.pool().limit() / 4);
    try (MemoryAccount memory = storage.pool().open("writing " + path);
        TemporaryFiles temporaries = new TemporaryFiles(target())) {
      Path draft = temporaries.createFolder();
      long rows = 0;
      long waiting = 0;
      for (Batch batch; (batch = batches.get()) != null; rows += batch.rowCount()) {
        waiting += distribute(batch, draft, memory);
        if (waiting > mostWaiting) {
          long mean = waiting / partitions.size();
          for (Partition partition : partitions.values()) {
            waiting -= partition.memory.peak() >= mean ? partition.flush() : 0;
          }
        }
      }
      for (Partition partition : partitions.values()) {
        partition.flush();
      }
      for (Path mark : textMarks) {
        Files.createFile(mark);
      }
      Files.move(draft, target(), StandardCopyOption.ATOMIC_MOVE);
      return rows;
    } catch (IOException e) {
      throw FileErrors.io("write", path, e);
    }
  }

  private Path target() throws IOException {
    if (!Files.exists(path)) {
      return path;
    }
    if (Files.isDirectory(path)) {
      try (Stream<Path> entries = Files.list(path)) {
        if (entries.findAny().isEmpty()) {
          Path real = path.toRealPath();
          // The tree is first written beside the target, so that place must be allowed too.
          access.check(real.resolve("..").normalize());
          return real;
        }
      }
    }
    throw new IOException("PARTITION_BY needs a new or an empty folder");
  }

  /** Returns by how much the waiting rows have grown. */
  private long distribute(Batch batch, Path draft, MemoryAccount memory) {
    Map<List<@Nullable Object>, IntStream.Builder> rowsByKey = new HashMap<>();
    for (int row = 0; row < batch.rowCount(); row++) {
      List<@Nullable Object> key = new ArrayList<>(keys.size());
      for (int column : keys) {
        key.add(Boxing.get(batch.column(column), row, types.get(column)));
      }
      rowsByKey.computeIfAbsent(key, _ -> IntStream.builder()).add(row);
    }
    long grown = 0;
    for (Map.Entry<List<@Nullable Object>, IntStream.Builder> entry : rowsByKey.entrySet()) {
      grown +=
          partitions
              .computeIfAbsent(
                  entry.getKey(), _ -> new Partition(folderOf(entry.getKey(), draft), memory))
              .append(batch, entry.getValue().build().toArray());
    }
    return grown;
  }

  private Path folderOf(List<@Nullable Object> key, Path root) {
    Path folder = root;
    for (int i = 0; i < keys.size(); i++) {
      Object value = key.get(i);
      String text =
          value == null
              ? AddedColumn.NULL_PARTITION
              : escape(ValueText.format(value, types.get(keys.get(i))));
      folder = folder.resolve(escape(names.get(keys.get(i))) + "=" + text);
      if (value instanceof String && !AddedColumn.typeOf(List.of(text)).isText()) {
        textMarks.add(AddedColumn.textMark(folder));
      }
    }
    return folder;
  }

  /** Text that spells NULL has its first letter escaped, and so reads back as text. */
  private static String escape(String text) {
    return text.equals("NULL") || text.equals(AddedColumn.NULL_PARTITION)
        ? "%%%02X".formatted((int) text.charAt(0)) + text.substring(1)
        : URLEncoder.encode(text, StandardCharsets.UTF_8)
            .replace("+", "%20")
            .replace("*", "%2A")
            .replaceFirst("^\\.", "%2E");
  }

  /** The rows that wait for one folder. */
  private final class Partition {
    private final Path folder;
    private final MemoryAccount parent;
    private final List<SqlType> storedTypes = stored.stream().map(types::get).toList();
    private MemoryAccount memory;
    private RowsBuilder waiting;
    private int files;

    Partition(Path folder, MemoryAccount parent) {
      this.folder = folder;
      this.parent = parent;
      this.memory = parent.temporary();
      this.waiting = new RowsBuilder(storedTypes, memory);
    }

    /** Returns the bytes gained. */
    long append(Batch batch, int[] rows) {
      long before = memory.peak();
      List<Vector> columns = new ArrayList<>();
      for (int column : stored) {
        columns.add(new Vector());
        columns.getLast().gather(batch.column(column), rows, rows.length);
      }
      waiting.append(new Rows(columns, rows.length));
      return memory.peak() - before;
    }

    /** Writes the rows as the folder's next file, and returns the bytes freed. */
    long flush() throws IOException {
      if (waiting.rowCount() > 0) {
        Path file = Files.createDirectories(folder).resolve("data_" + files++ + "." + extension);
        Queue<Batch> once = new ArrayDeque<>(List.of(waiting.finish()));
        new FileExport(UserPath.trusted(file), fileOptions)
            .write(
                stored.stream().map(names::get).toList(),
                storedTypes,
                once::poll,
                storage,
                workers);
      }
      long freed = memory.peak();
      memory.close();
      memory = parent.temporary();
      waiting = new RowsBuilder(storedTypes, memory);
      return freed;
    }
  }
}
